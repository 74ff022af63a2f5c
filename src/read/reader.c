#include "read/reader.h"

#include "base/text.h"
#include "io/load.h"
#include "read/formats.h"
#include "read/lines.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_LOADED_BYTES ((size_t)2 << 30)

// Declares `text`, and formats into it the arguments of the variadic function that this stands in.
#define FORMAT_ARGUMENTS(text, format)                                                                       \
    char text[MESSAGE_BYTES / 2];                                                                            \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    vsnprintf(text, sizeof(text), format, arguments);                                                        \
    va_end(arguments)

void reading_destroy(struct reading *reading) {
    buffer_destroy(&reading->scratch);
    buffer_destroy(&reading->block);
    free(reading->frames.ids);
    free(reading->block_lines.ids);
}

const char *reading_fault(const struct reading *reading) {
    if (reading->scratch.failed || reading->frames.failed || reading->block.failed)
        return OUT_OF_MEMORY;
    return profile_build_fault(&reading->builder->profile);
}

// The first failure is the cause; later ones only follow from it.
static bool fail(struct reading *reading, struct place place, const char *text) {
    if (!reading->failed) {
        reading->failure.place = place;
        snprintf(reading->failure.text, sizeof reading->failure.text, "%s", text);
    }
    reading->failed = true;
    return false;
}

bool reading_fail(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    return fail(reading, (struct place){reading->place.block, 0}, text);
}

bool reading_fail_at_line(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    return fail(reading, reading->place, text);
}

bool reading_fail_empty(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    reading->found_no_stacks |= !reading->failed;
    return fail(reading, (struct place){0}, text);
}

bool reading_fail_without_samples(struct reading *reading) {
    if (reading->skipped)
        return reading_fail_empty(reading, "there is no sample; line %" PRIu64 " is %s",
                                  reading->first_skipped.place.line, reading->first_skipped.text);
    return reading_fail_empty(reading, "there is no sample");
}

void reading_skip_line(struct reading *reading, struct span line, const char *fault) {
    if (reading->skipped++ > 0 && !place_is_earlier(reading->place, reading->first_skipped.place))
        return;
    reading->first_skipped.place = reading->place;
    reading->first_skipped.sequel = reader_detect_in(reading_text_from_line(reading));
    snprintf(reading->first_skipped.text, sizeof reading->first_skipped.text, "'%s': %s",
             text_excerpt(span_trim(line)).text, fault);
}

void reading_warn(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    report_warn(reading->report, "%s: %s", reading->name, text);
}

void reading_note(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    builder_note(reading->builder, span_of(text));
}

void reading_describe(struct reading *reading, const char *key, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    struct buffer *info = &reading->builder->profile.info;
    buffer_printf(info, "%s\t", key);
    text_add_clean(info, span_of(text));
    buffer_add_byte(info, '\n');
}

bool reading_load(struct reading *reading, struct buffer *content) {
    if (!source_load(reading->source, content, MAX_LOADED_BYTES))
        return reading_fail(reading, "larger than 2 GiB, the limit for this format");
    return !source_error(reading->source) || reading_fail(reading, "%s", source_error(reading->source));
}
