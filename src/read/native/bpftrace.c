// The maps that bpftrace prints, where keys are stacks and plain values:
//
//     @cpu[
//         vfs_read+141
//     ,
//         read+18
//         main+166
//     , app]: 270
//
// Frames come leaf first and run on from one stack key to the next. Plain keys become roots. An empty
// stack prints nothing, so an entry can be a single line.
#include "read/frame_cache.h"
#include "read/native/keys.h"
#include "read/native/native_frame.h"
#include "read/native/notices.h"

struct bpftrace {
    struct reading *reading;
    struct frame_cache cache;
    struct dictionary maps; // the value says whether a stack has been seen in the map
    bool in_entry;

    // Of the entry in hand:
    uint32_t map, series;
    struct buffer keys;
};

// Removes a final +OFFSET, which is decimal.
static bool skip_offset(struct span *symbol) {
    struct span rest = *symbol;
    if (!span_take_last(&rest, is_digit).length || !span_skip_last(&rest, "+"))
        return false;
    *symbol = rest;
    return true;
}

// Removes a final @FILE:LINE. Both the symbol and the file may hold an @, as in read@plt and mod@v1.2, so it
// is the first @ after an offset. An inlined function has no offset.
static void take_location(struct span *text, struct native_frame *frame) {
    for (size_t at = 0; at < text->length; at++) {
        struct span symbol = span_head(*text, at);
        if (text->at[at] == '@' && (frame->is_inlined || skip_offset(&symbol))) {
            if (source_place_parse(span_from(*text, at + 1), &frame->place))
                text->length = at;
            return;
        }
    }
}

// The perf mode prints HEX NAME+OFFSET, and after a user's frame (MODULE).
static void take_perf_fields(struct span *text, struct native_frame *frame) {
    struct span rest = *text, address = span_take(&rest, is_hex);
    if (address.length == 0 || !span_skip(&rest, " "))
        return;
    frame->address = address;
    *text = symbol_take_module(rest, &frame->module);
}

static bool parse_frame(struct reading *reading, struct span line) {
    struct span text = span_trim(line);
    struct native_frame frame = {.is_inlined = span_skip(&text, "[inlined] ")};
    struct span whole = text;
    take_perf_fields(&text, &frame);
    take_location(&text, &frame);
    bool has_offset = skip_offset(&text);
    // The raw mode prints bare addresses with no indent.
    struct span after_digits = whole;
    span_take(&after_digits, is_hex);
    bool is_sure = has_offset || frame.is_inlined || frame.module.length || after_digits.length == 0 ||
                   span_starts(text, "0x");
    if (!is_sure && (!is_space(line.at[0]) || symbol_is_prose(whole)))
        return false;
    frame.symbol = text;
    native_frame_push(reading, frame);
    return true;
}

// Removes and returns `@NAME` if the line starts `@NAME[`.
static struct span take_map_name(struct span *line) {
    struct span rest = *line;
    if (!span_skip(&rest, "@"))
        return SPAN("");
    struct span name = span_head(*line, 1 + span_take(&rest, is_word).length);
    if (!span_skip(&rest, "["))
        return SPAN("");
    *line = rest;
    return name;
}

// Each map is a metric. The main one is the first.
static uint32_t series_of(struct bpftrace *bpftrace, uint32_t map) {
    struct metric metric = reading_plain_metric(bpftrace->reading);
    metric.name = dictionary_key(&bpftrace->maps, map).at;
    metric.alias = metric.name + strlen("@");
    metric.title = metric.alias[0] ? metric.name : "";
    metric.rank = map;
    return builder_metric(bpftrace->reading->builder, &metric);
}

static void start_entry(struct bpftrace *bpftrace, struct span name) {
    uint32_t map = dictionary_find_or_add(&bpftrace->maps, name, false);
    if (map == NO_ITEM) {
        reading_fail(bpftrace->reading, OUT_OF_MEMORY);
        return;
    }
    if (map != bpftrace->map)
        bpftrace->series = series_of(bpftrace, map);
    bpftrace->map = map;
    bpftrace->in_entry = true;
}

static void end_entry(struct bpftrace *bpftrace, uint64_t weight) {
    struct reading *reading = bpftrace->reading;
    bpftrace->maps.entries[bpftrace->map].value |= reading->frames.count > 0;
    uint32_t labels = keys_take_labels(&bpftrace->keys, reading);
    reading_add_frames(reading, bpftrace->series, (struct sample){.labels = labels, .weight = weight});
    bpftrace->in_entry = false;
}

// Takes the plain keys on a line, and the weight if the entry ends there.
static void parse_keys(struct bpftrace *bpftrace, struct span line, struct span whole_line) {
    struct reading *reading = bpftrace->reading;
    size_t end = span_find_last(line, "]:");
    for (struct span keys = span_head(line, end); keys.length;) {
        struct span key = span_trim(span_cut(&keys, ','));
        if (key.length)
            keys_add(&bpftrace->keys, key);
    }
    if (end == NOT_FOUND || !bpftrace->in_entry)
        return;
    uint64_t weight = 0;
    if (!integer_parse(span_trim(span_from(line, end + 2)), &weight) && reading->frames.count)
        reading_skip_line(reading, whole_line,
                          "a stack's value must be a count or a sum that is not negative");
    if (weight && reading_line_is_cut(reading))
        notice_warn_of_open_count(reading);
    end_entry(bpftrace, weight);
}

static void drop_open_entry(struct bpftrace *bpftrace, struct span line) {
    if (bpftrace->in_entry)
        reading_skip_line(bpftrace->reading, line, "an entry breaks off before its value");
    bpftrace->keys.length = bpftrace->reading->frames.count = 0;
    bpftrace->in_entry = false;
}

static bool take_frame(struct bpftrace *bpftrace, struct span line) {
    struct reading *reading = bpftrace->reading;
    // The innermost frame keeps its line number, which the same text further out does not.
    if (reading->frames.count == 0 && native_frame_keeps_line(reading) && span_has(line, "@")) {
        frame_cache_pass(&bpftrace->cache);
        return parse_frame(reading, line);
    }
    return frame_cache_take(&bpftrace->cache, reading, line, parse_frame);
}

// A map without keys, or a row of a histogram.
static bool is_other_value(struct span line) {
    if (span_skip(&line, "@")) {
        span_take(&line, is_word);
        return span_starts(line, ":");
    }
    return span_ends(line, "|") && span_has(line, " |");
}

static void parse_line(struct bpftrace *bpftrace, struct span line) {
    struct reading *reading = bpftrace->reading;
    struct span text = span_trim(line), map = take_map_name(&text);
    if (map.length) {
        drop_open_entry(bpftrace, line);
        start_entry(bpftrace, map);
    } else if (text.length == 0) {
        return;
    }
    bool in_entry = bpftrace->in_entry;
    if (map.length || (in_entry && (text.at[0] == ',' || text.at[0] == ']')))
        parse_keys(bpftrace, text, line);
    else if (in_entry && take_frame(bpftrace, line))
        return;
    else if (!notice_take(reading, line) && (in_entry || !is_other_value(text)))
        reading_skip_line(reading, line, in_entry ? "it is not a frame" : "it is not part of a map");
}

// An empty stack prints nothing, so only at the end is it known which maps have none among their keys.
static bool withdraw_plain_maps(struct bpftrace *bpftrace) {
    bool has_stacks = false;
    for (uint32_t map = 0; map < bpftrace->maps.count; map++) {
        if (bpftrace->maps.entries[map].value)
            has_stacks = true;
        else
            builder_withdraw(bpftrace->reading->builder, series_of(bpftrace, map));
    }
    return has_stacks ||
           reading_fail_empty(bpftrace->reading, "no map has a stack among its keys; use kstack or ustack");
}

static bool read_bpftrace(struct reading *reading) {
    struct bpftrace bpftrace = {.reading = reading, .map = NO_ITEM};
    for (struct span line; reading_next_line(reading, &line);)
        parse_line(&bpftrace, notice_without_interrupt(line));
    drop_open_entry(&bpftrace, SPAN("the end"));
    bool read = withdraw_plain_maps(&bpftrace);
    frame_cache_destroy(&bpftrace.cache);
    dictionary_destroy(&bpftrace.maps);
    buffer_destroy(&bpftrace.keys);
    return read;
}

static enum bid bid_bpftrace(struct span head) {
    for (struct span line; span_next_line(&head, &line);) {
        line = span_trim(notice_without_interrupt(line));
        if (take_map_name(&line).length &&
            (line.length == 0 || span_ends(line, ",") || span_has(line, "]: ")))
            return BID_LIKELY;
    }
    return BID_NONE;
}

const struct reader bpftrace_reader = {
    .format = {"bpftrace", "bpftrace's maps with kstack or ustack keys"},
    .bid = bid_bpftrace,
    .read = read_bpftrace,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS,
    .names_other_metrics = true,
};
