// The traces.txt of the Lightweight Java Profiler: a count, a depth and the leaf, then its callers.
//
//     3
//     12 2 <tab>java.util.TreeMap.put(TreeMap.java:575)
//     <tab>demo.Shop.main(Shop.java:20)
//     Total trace count = 15, Total traces = 2
//
// A count alone is a stack walk that failed. What follows the total is a summary, up to the first
// count of another file joined to this one. The depths and the total show whether anything is missing.
#include "read/frame_cache.h"
#include "read/gaps.h"
#include "read/java/java_frames.h"

#include <inttypes.h>

struct trace {
    uint64_t count, depth;
};

struct ljp {
    uint32_t series;
    struct frame_cache callers;
    struct java_frames leaves;
    struct trace trace; // the one in hand, whose frames are the reading's
    uint64_t sum;       // of the counts since the last total
    bool in_summary;
};

static bool parse_caller(struct reading *reading, struct span line) {
    struct java_frames settings = {0};
    if (!java_is_frame(span_trim(line)))
        return false;
    id_list_push(&reading->frames, java_parse_frame(&settings, reading, span_trim(line), false));
    return true;
}

// Removes `COUNT DEPTH ` from a trace's first line, and leaves its leaf.
static bool take_trace_start(struct span *line, struct trace *trace) {
    struct span rest = *line;
    *trace = (struct trace){0};
    if (!integer_parse(span_take(&rest, is_digit), &trace->count))
        return false;
    if (span_skip(&rest, " ") && !integer_parse(span_take(&rest, is_digit), &trace->depth))
        return false;
    if (rest.length && !span_skip(&rest, " \t"))
        return false;
    *line = rest;
    return true;
}

static void end_trace(struct reading *reading, struct ljp *ljp) {
    if (reading->frames.count < ljp->trace.depth)
        id_list_push(&reading->frames, truncated_frame(reading));
    reading_add_frames(reading, ljp->series,
                       (struct sample){.weight = ljp->trace.count, .count = ljp->trace.count});
    ljp->sum = saturating_add(ljp->sum, ljp->trace.count);
    ljp->trace = (struct trace){0};
}

static void read_frame(struct reading *reading, struct ljp *ljp, struct span line) {
    bool is_expected = reading->frames.count < ljp->trace.depth;
    if (is_expected && reading->frames.count == 0 && java_is_frame(span_trim(line)))
        id_list_push(&reading->frames, java_frame_name(&ljp->leaves, reading, span_trim(line), true));
    else if (!is_expected || !frame_cache_take(&ljp->callers, reading, line, parse_caller))
        reading_skip_line(reading, line, "it is not a frame of a trace");
}

static void read_total(struct reading *reading, struct ljp *ljp, struct span figures) {
    uint64_t total;
    end_trace(reading, ljp);
    if (integer_parse(span_take(&figures, is_digit), &total) && total != ljp->sum)
        reading_warn(reading,
                     "line %" PRIu64 " gives a total of %" PRIu64
                     ", but the traces above it add up to %" PRIu64,
                     reading->place.line, total, ljp->sum);
    ljp->sum = 0;
    ljp->in_summary = true;
}

// The summary has headings, the hottest leaves, and the reasons for failed walks, each after its count.
static bool is_summary(struct span line) {
    if (span_is(line, "Hot methods:") || span_is(line, "Failures:") || span_starts(line, "Instances "))
        return true;
    span_take(&line, is_plain_space);
    return span_take(&line, is_digit).length && (span_starts(line, " \t") || span_starts(line, "  "));
}

static void read_line(struct reading *reading, struct ljp *ljp, struct span line) {
    struct trace next;
    if (span_starts(line, "\t")) {
        read_frame(reading, ljp, line);
    } else if (span_is_digits(line) && reading_line_is_cut(reading)) {
        reading_skip_line(reading, line, "the input ends in the middle of it");
    } else if (take_trace_start(&line, &next)) {
        end_trace(reading, ljp);
        ljp->trace = next;
        ljp->in_summary = false;
        if (line.length)
            read_frame(reading, ljp, line);
    } else if (span_skip(&line, "Total trace count = ")) {
        read_total(reading, ljp, line);
    } else if (line.length && !(ljp->in_summary && is_summary(line))) {
        reading_skip_line(reading, line, "it is neither a count nor a frame");
    }
}

static bool read_ljp(struct reading *reading) {
    struct metric samples = {.unit = "samples", .count_unit = "samples"};
    struct ljp ljp = {.series = builder_metric(reading->builder, &samples)};
    for (struct span line; reading_next_line(reading, &line);)
        read_line(reading, &ljp, line);
    end_trace(reading, &ljp);
    if (ljp.sum && !reading->failed)
        report_truncation(reading, "no total follows the last trace");
    frame_cache_destroy(&ljp.callers);
    java_frames_destroy(&ljp.leaves);
    return true;
}

static enum bid bid_ljp(struct span head) {
    struct trace trace;
    for (struct span line; span_next_line(&head, &line);)
        if (take_trace_start(&line, &trace) && java_is_frame(line))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader ljp_reader = {
    .format = {"ljp", "the Lightweight Java Profiler's traces.txt"},
    .bid = bid_ljp,
    .read = read_ljp,
    .honours = HONOURS_LINES,
};
