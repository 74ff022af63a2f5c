#include "read/native/counted.h"

#include "read/blocks.h"
#include "read/native/notices.h"

struct worker {
    struct frame_cache cache;
    struct id_list keys;
    bool has_open_count;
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

// Returns false if the line is not part of a stack.
static bool take_indented_line(struct reading *reading, struct worker *worker,
                               const struct counted_format *format, struct span line) {
    if (format->take_line && format->take_line(reading, &worker->keys, line))
        return true;
    if (!is_count(line))
        return frame_cache_take(&worker->cache, reading, line, format->parse_frame);
    uint64_t count = 0;
    if (!integer_parse(span_trim(line), &count))
        reading_skip_line(reading, line, "the count is negative");
    reading_add_roots(reading, &worker->keys);
    reading_add_frames(reading, count, NULL);
    return true;
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    struct worker *worker = state;
    struct span last_taken = SPAN("");
    for (struct span line; reading_next_line(reading, &line);) {
        line = notice_without_interrupt(line);
        if (is_indented(line) && take_indented_line(reading, worker, shared, line)) {
            last_taken = line;
            worker->has_open_count = reading_line_is_cut(reading) && reading->frames.count == 0;
        } else if (line.length && !notice_take(reading, line)) {
            reading_skip_line(reading, line, "it is neither a frame nor a count");
        }
    }
    if (reading->frames.count || worker->keys.count)
        reading_skip_line(reading, last_taken, "the input ends before this stack's count");
    reading->frames.count = worker->keys.count = 0;
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)shared;
    struct worker *worker = state;
    if (worker->has_open_count)
        notice_warn_of_open_count(reading);
    frame_cache_destroy(&worker->cache);
    free(worker->keys.ids);
}

bool read_counted(struct reading *reading, struct counted_format format) {
    struct block_parser parser = {sizeof(struct worker),
                                  format.has_blank_after_count ? is_blank_after_count : follows_count,
                                  parse_block, collect};
    return read_in_parallel(reading, &parser, &format);
}

enum bid bid_counted(struct span head, bool (*is_telling)(struct span line)) {
    bool told = false, after_frame = false;
    for (struct span line; span_next_line(&head, &line);) {
        struct span keys = line;
        bool ends_in_count =
            span_take_last(&keys, is_digit).length && (is_count(line) || span_ends(keys, "  "));
        if (told && after_frame && ends_in_count)
            return BID_LIKELY;
        told = told || is_telling(line);
        after_frame = line.length ? is_indented(line) && !is_count(line) : after_frame;
    }
    return BID_NONE;
}
