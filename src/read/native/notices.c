#include "read/native/notices.h"

#include "read/native/symbol.h"

static bool reports_loss(struct span line) {
    static const char *const phrases[] = {
        " drops on CPU",          " drop on CPU",       " dynamic variable drop",                   // DTrace
        "could not be displayed", "stack traces lost",  "hash table full",        "Possibly lost ", // bcc
        "Total lost event count",                       // bpftrace
        " events and lost ",      " samples and lost ", // perf
    };
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (span_has(line, phrases[i]))
            return true;
    if (span_has(line, ", skipped probes: ")) // SystemTap
        return !span_ends(line, " 0");
    return span_starts(line, "Lost ") && span_ends(line, " events");
}

static bool is_clock_part(char c) {
    return is_digit(c) || c == ':';
}

// The heading of each report of a tool that prints at intervals.
static bool is_time_of_day(struct span line) {
    return span_take(&line, is_clock_part).length == strlen("hh:mm:ss") && line.length == 0;
}

static bool is_banner(struct span line) {
    static const char *const starts[] = {"Sampling ",
                                         "Tracing ",
                                         "Attaching ",
                                         "Attached ",
                                         "Detaching...",
                                         "Hit Ctrl-C",
                                         "Check IO/CPU overload",
                                         "WARNING: Tracing ",
                                         "WARNING: Time's up",
                                         "WARNING: Missing unwind data "};
    if (starts_with_any(line, starts, COUNT_OF(starts)))
        return true;
    if (span_starts(line, "dtrace: "))
        return span_has(line, " matched ") || span_ends(line, " has exited") ||
               span_has(line, "integrity protection");
    // perf prints this word on a line of its own, and then the warning.
    return span_is(line, "Warning:") || span_ends(line, "FUNCTION:NAME") || is_time_of_day(line);
}

bool notice_take(struct reading *reading, struct span line) {
    line = span_trim(line);
    if (!reports_loss(line))
        return is_banner(line);
    reading->reported_losses++;
    return true;
}

struct span notice_without_interrupt(struct span line) {
    while (span_skip(&line, "^C"))
        continue;
    return line;
}

void notice_warn_of_open_count(struct reading *reading) {
    reading_warn(reading, "the last line has no newline; if the input was cut there, its count is too small");
}
