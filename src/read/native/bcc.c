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

enum { HEAD_BYTES = 8 << 10 };

static bool is_bcc_line(struct span line) {
    struct bcc_task task;
    return span_starts(line, "Sampling at") || span_starts(line, "Tracing") ||
           (is_indented(line) && !span_has(line, "`") && bcc_parse_task(line, false, &task));
}

static enum bid bid_bcc(struct span head) {
    return bcc_has_sizes(head) ? BID_LIKELY : bid_counted(head, is_bcc_line);
}

static bool read_bcc(struct reading *reading) {
    struct span head = source_peek(reading->source, HEAD_BYTES);
    if (bcc_has_sizes(head) || span_has(head, " stacks with outstanding allocations:"))
        return bcc_read_sizes(reading);
    reading_use_given_unit(reading);
    if (span_has(head, "Tracing off-CPU time (us)") || span_has(head, "Tracing blocked time (us)"))
        profile_measure(reading->profile, "us", 0, "off-CPU time");
    // offwaketime starts a stack with the waker, and wakeuptime with the target.
    bool is_offwaketime = span_find(head, "waker:") < span_find(head, "target:");
    frame_parser *parse_frame = is_offwaketime ? bcc_parse_offwaketime_frame : bcc_parse_frame;
    return read_counted(reading, (struct counted_format){.parse_frame = parse_frame});
}

const struct reader bcc_reader = {.format = {"bcc", "the stacks that bcc's tools and libbpf-tools print"},
                                  .bid = bid_bcc,
                                  .read = read_bcc};
