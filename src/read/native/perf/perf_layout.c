#include "read/native/perf/perf_layout.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/hotspot.h"
#include "read/native/perf/perf_frame.h"

// A line, and the one after it.
struct pair {
    struct span line, next;
    bool opens_paragraph;
};

// Starts zeroed. Passes over blank lines, comments, and the lines that fields add to frames.
static bool next_pair(struct span *text, struct pair *pair) {
    pair->opens_paragraph = pair->line.at == NULL;
    while (span_next_line(text, &pair->line)) {
        struct span line = pair->line, rest = *text;
        if (line.length == 0 || span_is(line, "#") || span_starts(line, "# ") || perf_is_trailer(line)) {
            pair->opens_paragraph = true;
        } else if (pair->opens_paragraph || perf_is_frame(line) || !perf_is_location(line) ||
                   span_has(span_trim(line), " ")) {
            pair->next = span_trim_end(span_cut(&rest, '\n'));
            return true;
        }
    }
    return false;
}

static bool is_most(size_t part, size_t whole) {
    return part * 2 > whole;
}

static struct span indent_of(struct span line) {
    return span_take(&line, is_space);
}

static size_t tabs_before(struct span line) {
    struct span indent = indent_of(line);
    size_t tabs = 0;
    for (size_t i = 0; i < indent.length; i++)
        tabs += indent.at[i] == '\t';
    return tabs;
}

// Returns the frame that ends the line, if fields stand before it, as they do without call chains.
static struct span frame_after_fields(struct span line) {
    struct perf_header header;
    if (!perf_split_timed(line, &header))
        perf_split_untimed(line, true, &header);
    struct span frame = perf_frame_in_header(&header, &(struct perf_layout){0});
    return frame.at == line.at || !span_has(span_trim(frame), " ") ? SPAN("") : frame;
}

static bool is_bare_frame(struct span line) {
    return perf_is_frame(line) && frame_after_fields(line).length == 0;
}

// Whether an untimed line is a header, and not already the first frame.
static bool is_untimed_header(const struct pair *pair) {
    if ((!pair->opens_paragraph && perf_is_frame(pair->line)) || !is_bare_frame(pair->next))
        return false;
    if (tabs_before(pair->next))
        return tabs_before(pair->line) < tabs_before(pair->next);
    struct span first = pair->line, next = pair->next;
    if (perf_is_padded_frame(next))
        return !perf_is_frame(first) || take_column(&first).width != take_column(&next).width;
    // A name such as `dd` looks like an address, but what follows it does not look like a symbol.
    struct span rest = pair->line;
    take_column(&rest);
    struct span second = take_column(&rest).text;
    return !perf_is_frame(pair->line) || second.length == 0 || perf_is_ids(second) ||
           span_ends(pair->line, ":");
}

// What the lines are, before anything is known of the fields in a header.
struct shapes {
    size_t timed, hotspot, untimed;       // headers of each kind; the last only if frames follow
    size_t whole_samples, padded_samples; // untimed samples of one line
    size_t headless;                      // paragraphs that start with a frame
    size_t frames, indented_frames, tabbed_frames, padded_frames;
    size_t telling_frames; // not padded, but with a symbol after what can hardly be a word or a number
    size_t counts;         // indented numbers, with which other profilers close a stack
    size_t wordless_frames;
    size_t closed_chains;   // those that end in a blank line
    size_t unclosed_chains; // those that the next header follows at once
    size_t side_records, others;
    size_t margin;
};

// A frame starts with a tab, which a copy may have turned into spaces.
static size_t margin_of(struct span frame) {
    enum { EXPANDED_WIDTH = 8 + 16 };
    size_t tab = span_find_last_byte(indent_of(frame), '\t'), width = take_column(&frame).width;
    if (tab != NOT_FOUND)
        return tab;
    return width > EXPANDED_WIDTH ? width - EXPANDED_WIDTH : 0;
}

static bool is_telling_frame(struct span line) {
    enum { LEAST_DIGITS = 4 };
    struct span symbol = line, address = take_column(&symbol).text;
    symbol = span_trim(symbol);
    if (symbol.length == 0 || is_digit(symbol.at[0]) || !is_address(address))
        return false;
    if (span_has(symbol, "+0x") || span_has(symbol, " (/") || span_has(symbol, " (["))
        return true;
    // A list of commits has addresses of a kind too, with a sentence after each.
    bool is_hexadecimal = address.length >= LEAST_DIGITS && !span_is_digits(address);
    return tabs_before(line) ? !symbol_is_prose(symbol) : is_hexadecimal && !span_has(symbol, " ");
}

static void count_frame(struct shapes *shapes, const struct pair *pair) {
    struct perf_header header;
    shapes->frames++;
    shapes->tabbed_frames += tabs_before(pair->line) > 0;
    shapes->unclosed_chains += perf_split_timed(pair->next, &header);
    shapes->headless += pair->opens_paragraph;
    shapes->indented_frames += indent_of(pair->line).length > 0;
    shapes->closed_chains +=
        pair->next.length == 0 || perf_is_trailer(pair->next) || perf_is_location(pair->next);
    // A column of hashes is as wide, but has neither a tab nor symbols.
    shapes->wordless_frames += !tabs_before(pair->line) && !span_has(span_trim(pair->line), " ");
    if (!perf_is_padded_frame(pair->line)) {
        shapes->telling_frames += is_telling_frame(pair->line);
        shapes->counts += indent_of(pair->line).length && span_is_digits(span_trim(pair->line));
    } else if (shapes->padded_frames++ == 0) {
        shapes->margin = margin_of(pair->line);
    }
}

static void count_whole_sample(struct shapes *shapes, struct span line) {
    shapes->whole_samples++;
    shapes->padded_samples += perf_is_padded_frame(frame_after_fields(line));
}

static struct shapes count_shapes(struct span head) {
    struct shapes shapes = {0};
    struct perf_header header;
    for (struct pair pair = {0}; next_pair(&head, &pair);) {
        if (perf_split_timed(pair.line, &header)) {
            shapes.timed++;
            shapes.side_records += header.is_side_record;
        } else if (hotspot_parse_header(pair.line, &header) &&
                   (hotspot_parse_event(pair.next, &header) ||
                    (tabs_before(pair.next) && perf_is_frame(pair.next))))
            shapes.hotspot++;
        else if (is_untimed_header(&pair))
            shapes.untimed++;
        else if (!shapes.timed && frame_after_fields(pair.line).length)
            count_whole_sample(&shapes, pair.line);
        else if (perf_is_frame(pair.line))
            count_frame(&shapes, &pair);
        else
            shapes.others++;
    }
    return shapes;
}

static struct perf_layout layout_of_shapes(const struct shapes *shapes) {
    bool is_hotspot = shapes->hotspot > shapes->timed;
    bool has_time = is_hotspot || (shapes->timed && shapes->timed >= shapes->untimed);
    // Under `-F ip,sym`, only tabs and blank lines tell call chains from a list of samples.
    bool is_list = !has_time && !shapes->untimed && !shapes->tabbed_frames && shapes->headless <= 1;
    bool has_chains = shapes->frames > shapes->whole_samples && !is_list;
    bool is_padded =
        is_most(shapes->padded_frames + shapes->padded_samples, shapes->frames + shapes->whole_samples);
    return (struct perf_layout){.has_samples = shapes->frames || shapes->whole_samples ||
                                               shapes->timed > shapes->side_records,
                                .is_hotspot = is_hotspot,
                                .has_time = has_time,
                                .has_chains = has_chains,
                                .has_headers = has_time || !has_chains || shapes->untimed > shapes->headless,
                                .margin = has_chains ? shapes->margin : 0,
                                .has_indented_frames = is_most(shapes->indented_frames, shapes->frames),
                                .has_padded_frames = is_padded,
                                .closes_chains = has_chains && is_padded && !shapes->unclosed_chains};
}

// Steps to the next header. Its lead is left unread.
static bool next_header(struct span *text, struct pair *pair, const struct perf_layout *layout,
                        struct perf_header *header) {
    while (next_pair(text, pair)) {
        if (layout->has_time) {
            if (perf_split_timed(pair->line, header))
                return true;
        } else if (!layout->has_chains || is_untimed_header(pair)) {
            perf_split_untimed(perf_without_margin(pair->line, layout), layout->has_event, header);
            return true;
        }
    }
    return false;
}

static void settle_event(struct span head, struct perf_layout *layout) {
    size_t headers = 0, events = 0;
    struct perf_header header;
    layout->has_event = true;
    for (struct pair pair = {0}; next_header(&head, &pair, layout, &header); headers++)
        events += header.event.length > 0;
    layout->has_event = is_most(events, headers);
}

// Without padding, `java 4250 1000` is an id and a period, while `worker 12 4250` is a name and an id.
static bool ends_in_id_and_number(struct span lead) {
    enum { LEAST_ID_DIGITS = 3 };
    struct span last = take_last_column(&lead).text, previous = take_last_column(&lead).text;
    return span_is_digits(last) && span_is_digits(previous) && previous.length >= LEAST_ID_DIGITS;
}

static void settle_period(struct span head, struct perf_layout *layout) {
    size_t headers = 0, periods = 0, pairs = 0;
    struct perf_header header;
    for (struct pair pair = {0}; next_header(&head, &pair, layout, &header); headers++) {
        periods += perf_ends_in_period(header.lead);
        pairs += ends_in_id_and_number(header.lead);
    }
    layout->has_period =
        is_most(periods, headers) || (!layout->has_padded_frames && headers && pairs == headers);
}

// Whether the header shows the columns that perf gives it, so that a narrow number is part of a name.
static bool keeps_columns(const struct perf_header *header, const struct perf_layout *layout) {
    if (span_has(span_trim(header->lead), "\t"))
        return false;
    return header->has_time ? header->is_padded : layout->has_padded_frames;
}

static void settle_tid(struct span head, struct perf_layout *layout) {
    size_t headers = 0, wide_ids = 0, possible_ids = 0, long_numbers = 0, sure_ids = 0;
    struct perf_header header;
    for (struct pair pair = {0}; next_header(&head, &pair, layout, &header); headers++) {
        struct span lead = header.lead;
        if (layout->has_period)
            take_last_column(&lead);
        lead = perf_lead_up_to_ids(lead);
        struct column ids = take_last_column(&lead);
        bool is_comm = lead.length == 0 && ids.width == COMM_WIDTH && !layout->has_chains;
        if (!perf_is_ids(ids.text) || is_comm)
            continue;
        wide_ids += ids.width >= TID_WIDTH;
        possible_ids += ids.width >= TID_WIDTH || !keeps_columns(&header, layout);
        long_numbers += span_is_digits(ids.text) && ids.text.length >= TID_WIDTH;
        // A list whose indent was stripped keeps its columns, except the first.
        bool is_stripped = !layout->has_chains && ids.text.at == header.lead.at;
        sure_ids +=
            (keeps_columns(&header, layout) && !is_stripped) || span_end(ids.text) < span_end(header.lead);
    }
    // Many names end in a small number, so those count as ids only if hardly a header lacks one.
    layout->has_tid = is_most(wide_ids, headers) || (headers && possible_ids * 10 >= headers * 9);
    layout->tid_may_be_period =
        layout->has_tid && long_numbers && !sure_ids && !layout->has_time && !layout->has_period;
}

struct span perf_without_margin(struct span line, const struct perf_layout *layout) {
    return indent_of(line).length >= layout->margin ? span_from(line, layout->margin) : line;
}

struct perf_layout perf_survey(struct span head) {
    struct shapes shapes = count_shapes(head);
    struct perf_layout layout = layout_of_shapes(&shapes);
    if (layout.is_hotspot || !layout.has_headers)
        return layout;
    if (!layout.has_time) {
        settle_event(head, &layout);
        settle_period(head, &layout);
    }
    settle_tid(head, &layout);
    return layout;
}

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
    for (struct pair pair = {0}; next_pair(&head, &pair); is_first = false) {
        if (!perf_split_timed(pair.line, &header))
            continue;
        bool has_ids = perf_read_lead(&header, &(struct perf_layout){.has_tid = true});
        if (has_ids && (header.event.length || header.is_side_record || span_ends(header.rest, ")")))
            return is_first ? BID_CERTAIN : BID_LIKELY;
        if (has_address_and_symbol(pair.next))
            return BID_LIKELY;
        bool has_frame = frame_after_fields(pair.line).length > 0;
        if (header.event.length ? header.is_padded || has_frame : header.is_padded && has_frame)
            return BID_LIKELY;
    }
    return BID_NONE;
}

// Whether some line such as `java 4250 cycles:` has a frame after it.
static bool has_event_header(struct span head) {
    struct perf_header header;
    for (struct pair pair = {0}; next_pair(&head, &pair);) {
        if (!span_ends(pair.line, ":") || !has_address_and_symbol(pair.next))
            continue;
        perf_split_untimed(pair.line, true, &header);
        if (perf_read_lead(&header, &(struct perf_layout){.has_tid = true}) && header.event.length)
            return true;
    }
    return false;
}

// The BPF tools print a column of addresses too, but with a count and a task after each stack.
static bool are_whole_samples(const struct shapes *shapes) {
    enum { SAMPLES_FOR_A_STRAY_LINE = 100 };
    size_t strays = shapes->others + shapes->frames + shapes->untimed;
    return shapes->padded_samples > strays && strays <= 1 + shapes->padded_samples / SAMPLES_FOR_A_STRAY_LINE;
}

static bool are_chains(const struct shapes *shapes) {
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
    struct shapes shapes = count_shapes(head);
    bool fits = shapes.hotspot || has_event_header(head) || are_whole_samples(&shapes) || are_chains(&shapes);
    return fits ? BID_LIKELY : BID_NONE;
}
