// Where a library call leaves its error message and sends its warnings.
#ifndef FLAMEC_BASE_REPORT_H
#define FLAMEC_BASE_REPORT_H

#include "base/buffer.h"

enum { MESSAGE_BYTES = 2048 };

struct report {
    char message[MESSAGE_BYTES]; // fixed, so that running out of memory can be reported too
    void (*warn)(void *context, const char *message);
    void *context;
};

// Sets the error message and returns false. Both functions make the text safe for a terminal.
bool report_fail(struct report *report, const char *format, ...) PRINTF_LIKE(2);
void report_warn(const struct report *report, const char *format, ...) PRINTF_LIKE(2);

#endif
