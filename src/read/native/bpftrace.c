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
#include "read/native/symbol.h"

struct bpftrace {
    struct reading *reading;
    struct frame_cache cache;
    struct id_list keys; // of the entry in hand: its map's name, then its plain keys; empty between entries
    struct dictionary maps; // those that have frames
};

static bool parse_frame(struct reading *reading, struct span line) {
    struct span symbol = span_trim(line), rest = symbol, module;
    // ustack(perf) prints HEX NAME+OFF (MODULE).
    if (span_take(&rest, is_hex).length && span_skip(&rest, " ") && span_ends(rest, ")"))
        symbol = symbol_take_module(rest, &module);
    rest = symbol;
    if (span_take_last(&rest, is_digit).length && span_skip_last(&rest, "+"))
        symbol = rest;
    symbol_push(reading, symbol, KIND_UNKNOWN, "");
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
    add_entry(bpftrace, weight);
}

static void drop_open_entry(struct bpftrace *bpftrace, struct span line) {
    if (bpftrace->keys.count)
        reading_skip_line(bpftrace->reading, line, "an entry breaks off before its value");
    bpftrace->keys.count = bpftrace->reading->frames.count = 0;
}

static void parse_line(struct bpftrace *bpftrace, struct span line) {
    struct reading *reading = bpftrace->reading;
    struct span rest = line, map = take_map_name(&rest);
    if (map.length) {
        drop_open_entry(bpftrace, line);
        id_list_push(&bpftrace->keys, reading_name(reading, map, KIND_UNKNOWN));
    }
    reading->reported_losses += span_starts(line, "Lost ") && span_ends(line, " events");
    if (bpftrace->keys.count == 0 || line.length == 0)
        return;
    if (map.length || line.at[0] == ',' || line.at[0] == ']')
        parse_keys(bpftrace, rest, line);
    else
        frame_cache_take(&bpftrace->cache, reading, line, parse_frame);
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
        parse_line(&bpftrace, line);
    drop_open_entry(&bpftrace, SPAN("the end"));
    bool read = bpftrace.keys.failed || bpftrace.maps.failed ? reading_fail(reading, OUT_OF_MEMORY)
                                                             : choose_map(&bpftrace);
    frame_cache_destroy(&bpftrace.cache);
    dictionary_destroy(&bpftrace.maps);
    free(bpftrace.keys.ids);
    return read;
}

static enum bid bid_bpftrace(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (take_map_name(&line).length &&
            (line.length == 0 || span_ends(line, ",") || span_has(line, "]: ")))
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader bpftrace_reader = {
    .format = {"bpftrace", "bpftrace's maps with kstack or ustack keys"},
    .bid = bid_bpftrace,
    .read = read_bpftrace,
    .honours = HONOURS_EVENT,
};
