// The traces.txt of the Lightweight Java Profiler: a count, a depth and the leaf, then its callers.
//
//     3
//     12 2 <tab>java.util.TreeMap.put(TreeMap.java:575)
//     <tab>demo.Shop.main(Shop.java:20)
//     Total trace count = 15, Total traces = 2
//
// A count alone is a stack walk that failed. What follows the total is a summary, up to the first
// count of another file joined to this one.
#include "read/frame_cache.h"

static bool parse_frame(struct reading *reading, struct span line) {
    struct span location = span_trim(line);
    struct buffer *name = buffer_clear(&reading->scratch);
    buffer_add(name, span_cut(&location, '('));
    span_skip_last(&location, ")");
    if (reading->options->lines && span_line_number(location).length)
        buffer_printf(name, ":%.*s", SPAN_ARG(span_line_number(location)));
    id_list_push(&reading->frames, reading_name(reading, buffer_span(name), KIND_JAVA));
    return true;
}

// Removes `COUNT DEPTH ` from a trace's first line, and leaves its leaf.
static bool take_count(struct span *line, uint64_t *count) {
    struct span rest = *line;
    if (!integer_parse(span_take(&rest, is_digit), count) ||
        (rest.length &&
         !(span_skip(&rest, " ") && span_take(&rest, is_digit).length && span_skip(&rest, " \t"))))
        return false;
    *line = rest;
    return true;
}

static bool read_ljp(struct reading *reading) {
    struct frame_cache cache = {0};
    uint64_t count = 0, next_count;
    bool in_summary = false;
    for (struct span line; reading_next_line(reading, &line);) {
        bool is_frame = span_starts(line, "\t");
        if (take_count(&line, &next_count)) {
            reading_add_frames(reading, count, NULL);
            count = next_count;
            is_frame = line.length;
            in_summary = false;
        } else if (in_summary || span_starts(line, "Total trace count")) {
            in_summary = true;
            continue;
        }
        if (is_frame)
            frame_cache_take(&cache, reading, line, parse_frame);
        else if (line.length)
            reading_skip_line(reading, line, "it is neither a count nor a frame");
    }
    reading_add_frames(reading, count, NULL);
    frame_cache_destroy(&cache);
    return true;
}

static enum bid bid_ljp(struct span head) {
    uint64_t count;
    for (struct span line; span_next_line(&head, &line);)
        if (take_count(&line, &count) && span_has(line, "(") && span_ends(line, ")"))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader ljp_reader = {
    .format = {"ljp", "the Lightweight Java Profiler's traces.txt"},
    .bid = bid_ljp,
    .read = read_ljp,
    .honours = HONOURS_WEIGHT_COUNT | HONOURS_LINES,
};
