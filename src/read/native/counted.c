#include "read/native/counted.h"

#include "read/blocks.h"

struct worker {
    struct frame_cache cache;
    struct id_list keys;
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

// DTrace's `12 aggregation drops on CPU 0`, and bcc's `WARNING: 9 stack traces could not be displayed`.
static bool reports_loss(struct span line) {
    return span_has(line, " drops on CPU") || span_has(line, " drop on CPU") ||
           span_has(line, "could not be displayed") || span_has(line, "stack traces lost");
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    const struct counted_format *format = shared;
    struct worker *worker = state;
    struct span last_frame = SPAN("");
    for (struct span line; reading_next_line(reading, &line);) {
        uint64_t count = 0;
        if (!is_indented(line)) {
            if (reports_loss(line))
                reading->reported_losses++;
        } else if (format->take_line && format->take_line(reading, &worker->keys, line)) {
            continue;
        } else if (is_count(line)) {
            if (!integer_parse(span_trim(line), &count))
                reading_skip_line(reading, line, "the count is negative");
            reading_add_roots(reading, &worker->keys);
            reading_add_frames(reading, count, NULL);
        } else if (frame_cache_take(&worker->cache, reading, line, format->parse_frame)) {
            last_frame = line;
        }
    }
    if (reading->frames.count)
        reading_skip_line(reading, last_frame, "the input ends before this stack's count");
    reading->frames.count = worker->keys.count = 0;
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)reading;
    (void)shared;
    struct worker *worker = state;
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
