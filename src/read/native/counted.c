#include "read/native/counted.h"

#include "read/blocks.h"
#include "read/native/keys.h"
#include "read/native/notices.h"

struct worker {
    struct frame_cache cache;
    struct counted_roots roots;
    uint32_t series;
    bool has_open_count;
    bool has_foreign_frames; // indented lines were skipped since the last count
};

static bool is_count(struct span line) {
    struct span text = span_trim(line);
    span_skip(&text, "-");
    return is_indented(line) && span_is_digits(text);
}

static bool follows_count(struct span previous_line, struct span line) {
    (void)line;
    return is_count(previous_line);
}

static bool is_blank_after_count(struct span previous_line, struct span line) {
    return line.length == 0 && span_take_last(&previous_line, is_digit).length &&
           span_ends(previous_line, "  ");
}

static void add_stack(struct reading *reading, struct worker *worker, const struct counted_format *format,
                      struct span line) {
    struct span rest = line;
    uint64_t count = 0;
    if (!integer_parse(span_take_last(&rest, is_not_space), &count))
        reading_skip_line(reading, line, "the count is negative");
    if (worker->has_foreign_frames && reading->frames.count == 0) {
        reading_skip_line(reading, line, "none of its stack's frames could be read");
        count = 0;
    }
    worker->has_foreign_frames = false;
    struct counted_roots *roots = &worker->roots;
    struct sample sample = {.labels =
                                roots->keys.length ? keys_take_labels(&roots->keys, reading) : roots->labels,
                            .weight = format->period ? saturating_multiply(count, format->period) : count,
                            .count = format->period ? count : 0};
    reading_add_frames(reading, worker->series, sample);
    roots->labels = NO_LABELS;
}

// Returns false if the line is not part of a stack.
static bool take_indented_line(struct reading *reading, struct worker *worker,
                               const struct counted_format *format, struct span line) {
    if (frame_cache_take_known(&worker->cache, reading, line))
        return true;
    enum line_use use = format->take_line ? format->take_line(reading, &worker->roots, line) : LINE_LEFT;
    if (use == LINE_COUNTS || (use == LINE_LEFT && is_count(line))) {
        add_stack(reading, worker, format, line);
    } else if (use == LINE_LEFT) {
        size_t first = reading->frames.count;
        if (!format->parse_frame(reading, line))
            return false;
        frame_cache_learn(&worker->cache, reading, line, first);
    }
    return true;
}

static bool starts_other_measure(const struct counted_format *format, struct span line) {
    uint64_t measure = format->measure_in ? format->measure_in(line) : 0;
    return measure && format->measure && measure != format->measure;
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    struct worker *worker = state;
    const struct counted_format *format = shared;
    worker->series = builder_metric(reading->builder, &format->metric);
    struct span last_taken = SPAN("");
    for (struct span line; reading_next_line(reading, &line);) {
        line = notice_without_interrupt(line);
        if (is_indented(line) && take_indented_line(reading, worker, format, line)) {
            last_taken = line;
            worker->has_open_count = reading_line_is_cut(reading) && reading->frames.count == 0;
        } else if (starts_other_measure(format, line)) {
            reading_fail_at_line(reading, "output that measures something else, or at another rate, starts "
                                          "here; keep it in a file of its own");
        } else if (line.length && !notice_take(reading, line)) {
            worker->has_foreign_frames |= is_indented(line);
            reading_skip_line(reading, line, "it is neither a frame nor a count");
        }
    }
    if (reading->frames.count || worker->roots.keys.length || worker->roots.labels != NO_LABELS)
        reading_skip_line(reading, last_taken, "the input ends before this stack's count");
    reading->frames.count = 0;
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)shared;
    struct worker *worker = state;
    if (worker->has_open_count)
        notice_warn_of_open_count(reading);
    frame_cache_destroy(&worker->cache);
    buffer_destroy(&worker->roots.keys);
}

bool read_counted(struct reading *reading, struct counted_format format) {
    struct block_parser parser = {.state_size = sizeof(struct worker),
                                  .starts_record =
                                      format.has_blank_after_count ? is_blank_after_count : follows_count,
                                  .parse = parse_block,
                                  .collect = collect};
    return read_in_parallel(reading, &parser, &format);
}

enum bid bid_counted(struct span head, bool (*is_telling)(struct span line)) {
    bool has_banner = false, is_stack_telling = false, after_frame = false;
    for (struct span line; span_next_line(&head, &line);) {
        line = notice_without_interrupt(line);
        if (!is_indented(line)) {
            has_banner |= is_telling(line);
            is_stack_telling &= line.length == 0;
            after_frame &= line.length == 0;
            continue;
        }
        struct span keys = line;
        bool ends_in_count =
            span_take_last(&keys, is_digit).length && (is_count(line) || span_ends(keys, "  "));
        if ((has_banner || is_stack_telling) && after_frame && ends_in_count)
            return BID_LIKELY;
        is_stack_telling |= is_telling(line);
        after_frame = !is_count(line);
    }
    return BID_NONE;
}
