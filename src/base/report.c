#include "base/report.h"

#include "base/text.h"

#include <stdio.h>

// Messages quote file names and input, which may hold escape codes.
static void compose(char message[MESSAGE_BYTES], const char *format, va_list arguments) {
    vsnprintf(message, MESSAGE_BYTES, format, arguments);
    for (struct span rest = span_of(message); rest.length;) {
        struct span before = rest;
        text_take_character(&rest);
        struct span character = span_head(before, before.length - rest.length);
        if (!span_is(character, "\n") && !text_is_clean(character))
            memset(message + (character.at - message), '?', character.length);
    }
}

bool report_fail(struct report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compose(report->message, format, arguments);
    va_end(arguments);
    return false;
}

void report_warn(const struct report *report, const char *format, ...) {
    if (!report->warn)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    compose(message, format, arguments);
    va_end(arguments);
    report->warn(report->context, message);
}
