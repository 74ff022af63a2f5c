// The maps that bpftrace prints, where keys are stacks and plain values:
//
//     @cpu[
//         vfs_read+141
//     ,
//         read+18
//         main+166
//     , app]: 270
//
// Frames come leaf first and run on from one stack key to the next. Plain keys become root frames. An empty
// stack prints nothing, so an entry can be a single line.
#include "read/frame_cache.h"
#include "read/native/notices.h"
#include "read/native/symbol.h"

struct bpftrace {
    struct reading *reading;
    struct frame_cache cache;
    struct id_list keys; // of the entry in hand: its map's name, then its plain keys; empty between entries
    struct dictionary maps; // those that have frames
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
            if (symbol_take_location(span_from(*text, at + 1), frame))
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
    symbol_push(reading, frame);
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

static void add_entry(struct bpftrace *bpftrace, uint64_t weight) {
    struct reading *reading = bpftrace->reading;
    struct span map = name_text(&reading->profile->names, bpftrace->keys.ids[0]);
    if (reading->frames.count && dictionary_find(&bpftrace->maps, map) == NO_ITEM)
        dictionary_add(&bpftrace->maps, map, 0);
    reading_add_roots(reading, &bpftrace->keys);
    reading_add_frames(reading, weight, NULL);
}

// Takes the plain keys on a line, and the weight if the entry ends there.
static void parse_keys(struct bpftrace *bpftrace, struct span line, struct span whole_line) {
    struct reading *reading = bpftrace->reading;
    size_t end = span_find_last(line, "]:");
    for (struct span keys = span_head(line, end); keys.length;) {
        struct span key = span_trim(span_cut(&keys, ','));
        if (key.length)
            id_list_push(&bpftrace->keys, reading_name(reading, key, KIND_UNKNOWN));
    }
    if (end == NOT_FOUND || bpftrace->keys.failed)
        return;
    uint64_t weight = 0;
    if (!integer_parse(span_trim(span_from(line, end + 2)), &weight) && reading->frames.count)
        reading_skip_line(reading, whole_line,
                          "a stack's value must be a count or a sum that is not negative");
    if (weight && reading_line_is_cut(reading))
        notice_warn_of_open_count(reading);
    add_entry(bpftrace, weight);
}

static void drop_open_entry(struct bpftrace *bpftrace, struct span line) {
    if (bpftrace->keys.count)
        reading_skip_line(bpftrace->reading, line, "an entry breaks off before its value");
    bpftrace->keys.count = bpftrace->reading->frames.count = 0;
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
        id_list_push(&bpftrace->keys, reading_name(reading, map, KIND_UNKNOWN));
    } else if (text.length == 0) {
        return;
    }
    bool in_entry = bpftrace->keys.count > 0;
    if (map.length || (in_entry && (text.at[0] == ',' || text.at[0] == ']')))
        parse_keys(bpftrace, text, line);
    else if (in_entry && frame_cache_take(&bpftrace->cache, reading, line, parse_frame))
        return;
    else if (!notice_take(reading, line) && (in_entry || !is_other_value(text)))
        reading_skip_line(reading, line, in_entry ? "it is not a frame" : "it is not part of a map");
}

static bool is_same_map(struct span map, const void *chosen) {
    return span_equal(map, *(const struct span *)chosen);
}

static bool choose_map(struct bpftrace *bpftrace) {
    struct reading *reading = bpftrace->reading;
    const char *asked = reading->options->event;
    struct buffer *others = buffer_clear(&reading->scratch);
    struct span chosen = SPAN("");
    for (uint32_t i = 0; i < bpftrace->maps.count; i++) {
        struct span map = dictionary_key(&bpftrace->maps, i);
        reading_describe(reading, "events", "--event %s", map.at);
        if (asked ? span_is(map, asked) || span_is(span_from(map, 1), asked) : i == 0)
            chosen = map;
        else
            buffer_printf(others, "%s%s", others->length ? ", " : "", map.at);
    }
    if (bpftrace->maps.count == 0)
        return reading_fail_empty(reading, "no map has a stack among its keys; use kstack or ustack");
    if (chosen.length == 0)
        return reading_fail(reading, "there is no map '%s'; those with stacks are: %s", asked,
                            buffer_string(others));
    reading_warn_of_others(reading, chosen.at, buffer_string(others));
    profile_measure(reading->profile, reading->options->unit ? reading->options->unit : "samples", 0,
                    chosen.length > 1 ? chosen.at : "");
    reading_keep_events(reading, is_same_map, &chosen);
    return true;
}

static bool read_bpftrace(struct reading *reading) {
    struct bpftrace bpftrace = {.reading = reading};
    for (struct span line; reading_next_line(reading, &line);)
        parse_line(&bpftrace, notice_without_interrupt(line));
    drop_open_entry(&bpftrace, SPAN("the end"));
    bool read = bpftrace.keys.failed || bpftrace.maps.failed ? reading_fail(reading, OUT_OF_MEMORY)
                                                             : choose_map(&bpftrace);
    frame_cache_destroy(&bpftrace.cache);
    dictionary_destroy(&bpftrace.maps);
    free(bpftrace.keys.ids);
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
    .honours = HONOURS_EVENT,
};
