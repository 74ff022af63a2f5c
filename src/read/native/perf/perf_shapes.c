#include "read/native/perf/perf_shapes.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/hotspot.h"
#include "read/native/perf/perf_frame.h"

bool perf_next_pair(struct span *text, struct line_pair *pair) {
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

struct span perf_frame_after_fields(struct span line) {
    struct perf_header header;
    if (!perf_split_timed(line, &header))
        perf_split_untimed(line, true, &header);
    struct span frame = perf_frame_in_header(&header, &(struct perf_layout){0});
    return frame.at == line.at || !span_has(span_trim(frame), " ") ? SPAN("") : frame;
}

static bool is_bare_frame(struct span line) {
    return perf_is_frame(line) && perf_frame_after_fields(line).length == 0;
}

bool perf_is_untimed_header(const struct line_pair *pair) {
    if ((!pair->opens_paragraph && perf_is_frame(pair->line)) || !is_bare_frame(pair->next))
        return false;
    // Frames line up with each other, and a header does not.
    if (tabs_before(pair->next))
        return tabs_before(pair->line) < tabs_before(pair->next);
    struct span first = pair->line, next = pair->next;
    if (perf_is_padded_frame(next))
        return !perf_is_frame(first) || take_column(&first).width != take_column(&next).width;
    // An id, or a name such as `dd`, looks like an address, but what follows it does not look like a symbol.
    struct span rest = pair->line;
    take_column(&rest);
    struct span second = take_column(&rest).text;
    return !perf_is_frame(pair->line) || second.length == 0 || perf_is_ids(second) || perf_is_cpu(second) ||
           span_ends(second, ":") || span_ends(pair->line, ":");
}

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

static void count_frame(struct perf_shapes *shapes, const struct line_pair *pair) {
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

static void count_whole_sample(struct perf_shapes *shapes, struct span line) {
    shapes->whole_samples++;
    shapes->padded_samples += perf_is_padded_frame(perf_frame_after_fields(line));
}

static bool is_hotspot_header(const struct line_pair *pair) {
    struct perf_header header;
    if (!hotspot_parse_header(pair->line, &header))
        return false;
    return hotspot_parse_event(pair->next, &header) || (tabs_before(pair->next) && perf_is_frame(pair->next));
}

struct perf_shapes perf_count_shapes(struct span head) {
    struct perf_shapes shapes = {0};
    struct perf_header header;
    for (struct line_pair pair = {0}; perf_next_pair(&head, &pair);) {
        if (perf_split_timed(pair.line, &header)) {
            shapes.timed++;
            shapes.side_records += header.is_side_record;
        } else if (is_hotspot_header(&pair)) {
            shapes.hotspot++;
        } else if (perf_is_untimed_header(&pair)) {
            shapes.untimed++;
        } else if (!shapes.timed && perf_frame_after_fields(pair.line).length) {
            count_whole_sample(&shapes, pair.line);
        } else if (perf_is_frame(pair.line)) {
            count_frame(&shapes, &pair);
        } else {
            shapes.others++;
        }
    }
    return shapes;
}
