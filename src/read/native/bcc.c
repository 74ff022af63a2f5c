// The stacks that bcc's tools and libbpf-tools print:
//
//     Sampling at 49 Hertz of all threads by user + kernel stack... Hit Ctrl-C to end.
//         do_page_fault
//         --
//         main
//         -                app (9036)
//             412
#include "read/native/bcc_frame.h"
#include "read/native/bcc_memory.h"
#include "read/native/counted.h"
#include "read/native/native_frame.h"

enum { HEAD_BYTES = 8 << 10 };

static bool is_bcc_line(struct span line) {
    struct bcc_task task;
    if (!is_indented(line))
        return (span_starts(line, "Sampling ") || span_starts(line, "Tracing ")) &&
               (span_has(line, " stack") || span_has(line, "Ctrl-C") || span_has(line, " (us)") ||
                span_has(line, " for "));
    // Other text has lists and targets too, but not a padded dash or a waker.
    return bcc_parse_task(line, false, &task) &&
           (span_starts(span_trim(line), "-  ") || (task.has_role && span_has(line, "waker:")));
}

static enum bid bid_bcc(struct span head) {
    return bcc_has_sizes(head) ? BID_LIKELY : bid_counted(head, is_bcc_line);
}

// A stack ends with its own task. One that opens a stack is the task that woke it, or that it woke.
static enum line_use take_task(struct reading *reading, struct counted_roots *roots, struct span line,
                               bool roles_have_ids, const char *id_key) {
    struct bcc_task task;
    if (!bcc_parse_task(line, roles_have_ids, &task))
        return LINE_LEFT;
    if (reading->frames.count == 0 && task.has_role) {
        id_list_push(&reading->frames, reading_name(reading, task.comm, KIND_UNKNOWN));
    } else {
        struct label labels[] = {{SPAN(LABEL_THREAD), task.comm, true}, {span_of(id_key), task.id, false}};
        roots->labels = builder_labels(reading->builder, labels, COUNT_OF(labels));
    }
    return LINE_TAKEN;
}

// The id is a process's in profile and stackcount, and a thread's in the tools that time waits.
static enum line_use take_process(struct reading *reading, struct counted_roots *roots, struct span line) {
    return take_task(reading, roots, line, false, LABEL_PID);
}

static enum line_use take_thread(struct reading *reading, struct counted_roots *roots, struct span line) {
    return take_task(reading, roots, line, false, LABEL_TID);
}

static enum line_use take_offwaketime_role(struct reading *reading, struct counted_roots *roots,
                                           struct span line) {
    return take_task(reading, roots, line, true, LABEL_TID);
}

// What a banner says. Any smaller number is a rate of sampling, in Hertz.
enum { MEASURE_WAITS = BILLION + 1, MEASURE_CALLS };

static uint64_t measure_in(struct span text) {
    for (struct span line; span_next_line(&text, &line);) {
        uint64_t hertz;
        if (span_skip(&line, "Sampling at ") && integer_parse(span_take(&line, is_digit), &hertz))
            return hertz <= BILLION ? hertz : 0;
        if (span_starts(line, "Tracing off-CPU time (us)") || span_starts(line, "Tracing blocked time (us)"))
            return MEASURE_WAITS;
        if (span_starts(line, "Tracing ") && span_has(line, " functions for "))
            return MEASURE_CALLS;
    }
    return 0;
}

static bool read_bcc(struct reading *reading) {
    static const struct metric off_cpu = {.name = "off-cpu", .title = "off-CPU time", .unit = "us"};
    static const struct metric cpu = {.name = "cpu",
                                      .title = "CPU time",
                                      .unit = "ns",
                                      .count_unit = "samples",
                                      .count_title = "CPU samples",
                                      .is_sampled_time = true};
    struct span head = source_peek(reading->source, HEAD_BYTES);
    if (bcc_has_sizes(head) || span_has(head, " stacks with outstanding allocations:"))
        return bcc_read_sizes(reading);
    struct counted_format format = {.metric = reading_plain_metric(reading),
                                    .measure_in = measure_in,
                                    .measure = measure_in(head),
                                    .parse_frame = bcc_parse_frame,
                                    .take_line = take_process};
    if (format.measure == MEASURE_WAITS || span_has(head, "waker: ")) {
        format.metric = off_cpu;
        // offwaketime starts a stack with the waker, and wakeuptime with the target.
        format.take_line =
            span_find(head, "waker:") < span_find(head, "target:") ? take_offwaketime_role : take_thread;
    } else if (format.measure && format.measure != MEASURE_CALLS && !reading->options->unit) {
        format.metric = cpu;
        format.period = BILLION / format.measure;
    }
    return read_counted(reading, format);
}

const struct reader bcc_reader = {.format = {"bcc", "the stacks that bcc's tools and libbpf-tools print"},
                                  .bid = bid_bcc,
                                  .read = read_bcc,
                                  .honours = NATIVE_HONOURS | HONOURS_ADDRS | HONOURS_LINES};
