#include "read/native/perf/hotspot.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/perf_frame.h"

bool hotspot_parse_header(struct span line, struct perf_header *header) {
    struct span comm = line, time = take_last_column(&comm).text;
    struct span tid = take_last_column(&comm).text, pid = take_last_column(&comm).text;
    struct decimal seconds;
    if (!span_is_digits(pid) || !span_is_digits(tid) || !span_has(time, ".") ||
        !decimal_parse(time, &seconds))
        return false;
    *header = (struct perf_header){.comm = span_trim(comm),
                                   .pid = pid,
                                   .tid = tid,
                                   .event = SPAN(""),
                                   .rest = SPAN(""),
                                   .has_time = true,
                                   .time = (int64_t)(decimal_scaled(seconds, DECIMAL_PLACES) & INT64_MAX)};
    return true;
}

bool hotspot_parse_event(struct span line, struct perf_header *header) {
    if (line.length == 0 || !is_space(line.at[0]))
        return false;
    struct span event = take_column(&line).text;
    if (!span_skip_last(&event, ":") || event.length == 0)
        return false;
    // A tracepoint has its system and name in place of a period.
    header->event = event;
    header->has_period = integer_parse(span_trim(line), &header->period);
    return true;
}

static bool is_source_place(struct span field) {
    for (int number = 0; number < 2; number++) {
        if (!span_take_last(&field, is_digit).length)
            return false;
        span_skip_last(&field, "-");
        if (!span_skip_last(&field, ":"))
            return false;
    }
    return true;
}

bool hotspot_parse_frame(struct span line, struct native_frame *frame) {
    struct span text = line;
    *frame = (struct native_frame){.address = take_column(&text).text, .kind = KIND_NATIVE};
    struct span after_place = span_trim(text);
    if (is_source_place(span_cut(&after_place, '\t')))
        text = after_place;
    text = span_trim(text);
    if (text.length == 0)
        return false;
    if (span_skip_last(&text, " [kernel]"))
        frame->kind = KIND_KERNEL;
    // The symbol and the path may both hold spaces, but the path starts with a slash and ends in the module.
    size_t path = span_find_last(text, " /");
    if (path != NOT_FOUND) {
        frame->module = span_from(text, path + 1);
        text = span_head(text, path);
        struct span file = span_basename(frame->module);
        if (text.length >= file.length && span_equal(span_from(text, text.length - file.length), file))
            text.length -= file.length;
        else
            take_last_column(&text);
    } else if (frame->kind == KIND_KERNEL) {
        text = take_column(&text).text;
    } else if (span_ends(text, ")")) {
        *frame = perf_parse_frame(line);
        return true;
    }
    frame->symbol = span_trim(text);
    return true;
}
