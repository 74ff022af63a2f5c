//     4096 bytes allocated at:                        mallocstacks
//         grow+0x17
//
//     [11:16:33] Top 10 stacks with outstanding allocations:
//         80 bytes in 5 allocations from stack        memleak
//             grow+0x17 [app]
//
// memleak repeats its report, each time with all that is still allocated. So only the last one counts.
#include "read/native/bcc_memory.h"

#include "read/native/bcc_frame.h"
#include "read/native/counted.h"
#include "read/native/notices.h"

struct allocation {
    uint64_t bytes, count;
    size_t first_frame, depth; // in the report's `frames`
};

struct memory_report {
    struct allocation *stacks;
    size_t count, capacity;
    struct id_list frames;
    bool in_stack;
    size_t reports;
};

static bool parse_size(struct span line, struct allocation *stack) {
    line = span_trim(line);
    *stack = (struct allocation){0};
    if (!integer_parse(span_take(&line, is_digit), &stack->bytes))
        return false;
    return span_is(line, " bytes allocated at:") ||
           (span_skip(&line, " bytes in ") && integer_parse(span_take(&line, is_digit), &stack->count) &&
            span_is(line, " allocations from stack"));
}

bool bcc_has_sizes(struct span head) {
    struct allocation stack;
    for (struct span line; span_next_line(&head, &line);)
        if (parse_size(notice_without_interrupt(line), &stack))
            return true;
    return false;
}

static void end_stack(struct reading *reading, struct memory_report *report) {
    if (report->in_stack) {
        struct allocation *stack = &report->stacks[report->count++];
        stack->first_frame = report->frames.count;
        stack->depth = reading->frames.count;
        for (size_t i = 0; i < stack->depth; i++)
            id_list_push(&report->frames, reading->frames.ids[i]);
    }
    report->in_stack = false;
    reading->frames.count = 0;
}

static void start_stack(struct reading *reading, struct memory_report *report, struct allocation stack) {
    end_stack(reading, report);
    report->in_stack = ARRAY_RESERVE(report->stacks, report->capacity, report->count + 1);
    if (report->in_stack)
        report->stacks[report->count] = stack;
    else
        reading_fail(reading, OUT_OF_MEMORY);
}

// `memleak -a` lists the addresses, and mallocstacks repeats the size after the stack.
static bool is_harmless(struct span line) {
    line = span_trim(line);
    return line.length == 0 || span_starts(line, "addr = ") || span_is_digits(line) ||
           span_starts(line, "Executing '");
}

static void parse_line(struct reading *reading, struct memory_report *report, struct span line) {
    struct allocation stack;
    if (parse_size(line, &stack)) {
        start_stack(reading, report, stack);
    } else if (span_ends(line, " stacks with outstanding allocations:")) {
        end_stack(reading, report);
        report->count = report->frames.count = 0;
        report->reports++;
    } else if (is_harmless(line)) {
        return;
    } else if (reading_line_is_cut(reading) && !span_has(line, "+0x")) {
        reading_skip_line(reading, line, "the input ends in mid-line, so its last stack is left out");
        report->in_stack &= !is_indented(line);
    } else if (!(report->in_stack && is_indented(line) && bcc_parse_frame(reading, line)) &&
               !notice_take(reading, line)) {
        reading_skip_line(reading, line, "it is neither a size nor a frame after one");
    }
}

static void add_stacks(struct reading *reading, const struct memory_report *report) {
    // Only memleak counts the allocations.
    static const struct metric allocated = {.name = "alloc", .title = "allocated bytes", .unit = "bytes"};
    static const struct metric outstanding = {.name = "leak",
                                              .title = "outstanding bytes",
                                              .unit = "bytes",
                                              .count_unit = "allocations",
                                              .count_title = "outstanding allocations"};
    bool has_counts = report->count && report->stacks[0].count;
    uint32_t series = builder_metric(reading->builder, has_counts ? &outstanding : &allocated);
    for (size_t i = 0; i < report->count; i++) {
        const struct allocation *stack = &report->stacks[i];
        for (size_t frame = 0; frame < stack->depth; frame++)
            id_list_push(&reading->frames, report->frames.ids[stack->first_frame + frame]);
        reading_add_frames(reading, series, (struct sample){.weight = stack->bytes, .count = stack->count});
    }
}

bool bcc_read_sizes(struct reading *reading) {
    struct memory_report report = {0};
    for (struct span line; reading_next_line(reading, &line);)
        parse_line(reading, &report, notice_without_interrupt(line));
    end_stack(reading, &report);
    if (report.reports > 1)
        reading_note(reading, "This is the last of %zu reports.", report.reports);
    if (report.frames.failed)
        reading_fail(reading, OUT_OF_MEMORY);
    else
        add_stacks(reading, &report);
    free(report.stacks);
    free(report.frames.ids);
    return !reading->failed;
}
