// The text output of the hprof agent, which came with the JDK up to version 8:
//
//     JAVA PROFILE 1.0.1, created Sat Jan  2 07:06:41 2027
//     THREAD START (obj=5000018f, id = 200001, name="main", group="main")
//     TRACE 300413: (thread=200001)
//             demo.Shop.ledger(Shop.java:12)
//             demo.Shop.main(Shop.java:20)
//     CPU SAMPLES BEGIN (total = 217) Sat Jan  2 07:06:41 2027
//     rank   self  accum   count trace method
//        1 21.66% 21.66%      47 300413 demo.Shop.ledger
//     CPU SAMPLES END
//
// A preamble in prose has lines that start with the same words, so only whole shapes are matched. This file
// reads threads and traces, and hprof_tables.c the tables that weigh them.
#include "read/frame_cache.h"
#include "read/gaps.h"
#include "read/java/hprof_tables.h"
#include "read/lines.h"

#define MAGIC "JAVA PROFILE 1.0."

struct hprof {
    struct reading *reading;
    struct hprof_tables tables;
    struct id_map thread_labels;
    struct frame_cache callers;

    bool in_preamble;
    const char *passed_over_until; // the line that ends the dump in hand, if that holds no profile
    bool awaits_table;             // traces have come since the last table

    bool in_trace;
    uint64_t trace;
    uint32_t trace_labels;
};

// Ids start again in the output of another run that was appended.
static void set_id(struct hprof *hprof, struct id_map *map, uint64_t id, uint64_t value) {
    struct id_map_entry *entry = id_map_insert(map, id, value);
    if (entry)
        entry->value = value;
    else
        reading_fail(hprof->reading, OUT_OF_MEMORY);
}

static uint32_t labels_of_thread(struct hprof *hprof, struct span name) {
    return builder_labels(hprof->reading->builder, &(struct label){SPAN(LABEL_THREAD), name, false}, 1);
}

static bool read_thread(struct hprof *hprof, struct span line) {
    uint64_t id;
    span_cut(&line, ',');
    if (!span_skip(&line, " id =") || !take_integer(&line, &id) || !span_skip(&line, ", name=\""))
        return false;
    struct span name = span_head(line, span_find_last(line, "\", group=\""));
    set_id(hprof, &hprof->thread_labels, id, labels_of_thread(hprof, name));
    return true;
}

static void end_trace(struct hprof *hprof) {
    if (hprof->in_trace)
        set_id(hprof, &hprof->tables.traces, hprof->trace,
               pack_trace(reading_take_frames(hprof->reading), hprof->trace_labels));
    hprof->in_trace = false;
}

static bool start_trace(struct hprof *hprof, struct span line) {
    uint64_t trace, thread;
    if (!take_integer(&line, &trace) || !span_skip(&line, ":"))
        return false;
    end_trace(hprof);
    hprof->in_trace = hprof->awaits_table = true;
    hprof->trace = trace;
    hprof->trace_labels = NO_LABELS;
    if (span_skip(&line, " (thread=") && take_integer(&line, &thread)) {
        const struct id_map_entry *known = id_map_find(&hprof->thread_labels, thread);
        hprof->trace_labels =
            known ? (uint32_t)known->value : labels_of_thread(hprof, SPAN("[unknown thread]"));
    }
    return true;
}

static bool read_frame(struct hprof *hprof, struct span line) {
    struct reading *reading = hprof->reading;
    struct id_list *frames = &reading->frames;
    struct span frame = span_trim(line);
    if (span_is(frame, "<empty>"))
        id_list_push(frames, reading_name(reading, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
    else if (java_is_frame(frame))
        id_list_push(frames, java_frame_name(&hprof->tables.frames, reading, frame, frames->count == 0));
    else
        return false;
    return true;
}

// A leaf can be at any line, so only the frames after it are worth remembering.
static bool take_frame(struct hprof *hprof, struct span line) {
    struct reading *reading = hprof->reading;
    size_t first = reading->frames.count;
    if (first == 0) {
        frame_cache_pass(&hprof->callers);
        return read_frame(hprof, line);
    }
    if (frame_cache_take_known(&hprof->callers, reading, line))
        return true;
    if (!read_frame(hprof, line))
        return false;
    frame_cache_learn(&hprof->callers, reading, line, first);
    return true;
}

static bool start_other_dump(struct hprof *hprof, struct span line) {
    if (span_starts(line, "HEAP DUMP BEGIN"))
        hprof->passed_over_until = "HEAP DUMP END";
    else if (span_starts(line, "MONITOR DUMP BEGIN"))
        hprof->passed_over_until = "MONITOR DUMP END";
    return hprof->passed_over_until;
}

// Returns whether the line starts a record.
static bool start_record(struct hprof *hprof, struct span line) {
    if (span_skip(&line, "TRACE "))
        return start_trace(hprof, line);
    if (span_skip(&line, "THREAD START ("))
        return read_thread(hprof, line);
    if (!hprof_start_table(&hprof->tables, line) && !start_other_dump(hprof, line))
        return span_starts(line, "THREAD END (");
    end_trace(hprof);
    hprof->awaits_table = false;
    return true;
}

static void read_line(struct hprof *hprof, struct span line) {
    if (line.length == 0 || (hprof->in_trace && is_space(line.at[0]) && take_frame(hprof, line)))
        return;
    if (span_starts(line, MAGIC)) {
        hprof->in_preamble = true;
        hprof_end_run(&hprof->tables);
    } else if (hprof->passed_over_until) {
        if (span_is(line, hprof->passed_over_until))
            hprof->passed_over_until = NULL;
    } else if (start_record(hprof, line)) {
        hprof->in_preamble = false;
    } else if (hprof->tables.open != NO_TABLE) {
        hprof_read_row(&hprof->tables, line);
    } else if (!hprof->in_preamble) {
        reading_skip_line(hprof->reading, line, "it belongs to no record");
    }
}

static bool finish(struct hprof *hprof) {
    struct reading *reading = hprof->reading;
    if (!hprof_finish_tables(&hprof->tables))
        return false;
    if (hprof->tables.open != NO_TABLE || hprof->passed_over_until)
        report_truncation(reading, "the last table has no end");
    else if (hprof->awaits_table)
        report_truncation(reading, "no table follows the last traces");
    warn_of_missing_details(reading, HONOURS_LINES, hprof->tables.frames.found);
    reading_describe(reading, "traces", "%zu", hprof->tables.traces.count);
    return true;
}

// Returns the byte after the version, or -1 if the input does not start with one.
static int byte_after_version(struct span head) {
    span_take(&head, is_space);
    return span_skip(&head, MAGIC) && span_take(&head, is_digit).length && head.length ? head.at[0] : -1;
}

static bool read_hprof(struct reading *reading) {
    if (byte_after_version(source_peek(reading->source, sizeof MAGIC + 1)) == '\0')
        return reading_fail(reading, "this is a binary heap dump, which holds no profile. Open it in a heap "
                                     "analyser; for a flame graph, run hprof with format=a");
    struct hprof hprof = {.reading = reading, .tables.reading = reading};
    for (struct span line; reading_next_line(reading, &line);)
        read_line(&hprof, line);
    bool read = !reading->failed && finish(&hprof);
    hprof_tables_destroy(&hprof.tables);
    id_map_destroy(&hprof.thread_labels);
    frame_cache_destroy(&hprof.callers);
    return read;
}

static enum bid bid_hprof(struct span head) {
    int next = byte_after_version(head);
    return next == '\0' ? BID_CERTAIN : next == ',' || next == '\r' || next == '\n' ? BID_LIKELY : BID_NONE;
}

const struct reader hprof_reader = {
    .format = {"hprof", "the hprof agent's text: cpu=samples, cpu=times, heap=sites or monitor=y"},
    .bid = bid_hprof,
    .read = read_hprof,
    .honours = HONOURS_LINES,
    .why_no_threads = "hprof ran without thread=y",
};
