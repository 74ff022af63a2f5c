// Recognises `perf script` output. The fewer fields it has, the more of it must fit.
#include "read/native/perf/perf_bid.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/perf_frame.h"
#include "read/native/perf/perf_header.h"
#include "read/native/perf/perf_shapes.h"

static bool has_address_and_symbol(struct span line) {
    struct span symbol = line;
    take_column(&symbol);
    return perf_is_frame(line) && symbol.length && !symbol_is_prose(span_trim(symbol)) &&
           !span_ends(symbol, ".");
}

// A header with an id and a time proves the format if it is the first thing in the input.
static enum bid bid_on_times(struct span head) {
    bool is_first = true;
    struct perf_header header;
    for (struct line_pair pair = {0}; perf_next_pair(&head, &pair); is_first = false) {
        if (!perf_split_timed(pair.line, &header))
            continue;
        bool has_ids = perf_read_lead(&header, &(struct perf_layout){.has_tid = true});
        if (has_ids && (header.event.length || header.is_side_record || span_ends(header.rest, ")")))
            return is_first ? BID_CERTAIN : BID_LIKELY;
        if (has_address_and_symbol(pair.next))
            return BID_LIKELY;
        bool has_frame = perf_frame_after_fields(pair.line).length > 0;
        if (header.event.length ? header.is_padded || has_frame : header.is_padded && has_frame)
            return BID_LIKELY;
    }
    return BID_NONE;
}

// Whether some line such as `java 4250 cycles:` has a frame after it.
static bool has_event_header(struct span head) {
    struct perf_header header;
    for (struct line_pair pair = {0}; perf_next_pair(&head, &pair);) {
        if (!span_ends(pair.line, ":") || !has_address_and_symbol(pair.next))
            continue;
        perf_split_untimed(pair.line, true, &header);
        if (perf_read_lead(&header, &(struct perf_layout){.has_tid = true}) && header.event.length)
            return true;
    }
    return false;
}

// The BPF tools print a column of addresses too, but with a count and a task after each stack.
static bool are_whole_samples(const struct perf_shapes *shapes) {
    enum { SAMPLES_FOR_A_STRAY_LINE = 100 };
    size_t strays = shapes->others + shapes->frames + shapes->untimed;
    return shapes->padded_samples > strays && strays <= 1 + shapes->padded_samples / SAMPLES_FOR_A_STRAY_LINE;
}

static bool are_chains(const struct perf_shapes *shapes) {
    size_t chains = shapes->untimed + shapes->headless;
    bool are_frames = is_most(shapes->padded_frames + shapes->telling_frames, shapes->frames) &&
                      !is_most(shapes->wordless_frames, shapes->frames);
    bool are_closed = is_most(shapes->closed_chains, chains) && shapes->others <= chains;
    return are_frames && shapes->counts == 0 && (are_closed || (chains == 1 && shapes->others == 0));
}

enum bid perf_bid(struct span head) {
    enum bid bid = bid_on_times(head);
    if (bid != BID_NONE)
        return bid;
    struct perf_shapes shapes = perf_count_shapes(head);
    bool fits = shapes.hotspot || has_event_header(head) || are_whole_samples(&shapes) || are_chains(&shapes);
    return fits ? BID_LIKELY : BID_NONE;
}
