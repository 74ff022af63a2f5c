#include "read/native/perf/perf_layout.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/perf_header.h"
#include "read/native/perf/perf_shapes.h"

enum { LEAST_ID_DIGITS = 3 };

static struct perf_layout layout_of_shapes(const struct perf_shapes *shapes) {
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
static bool next_header(struct span *text, struct line_pair *pair, const struct perf_layout *layout,
                        struct perf_header *header) {
    while (perf_next_pair(text, pair)) {
        if (layout->has_time) {
            if (perf_split_timed(pair->line, header))
                return true;
        } else if (!layout->has_chains || perf_is_untimed_header(pair)) {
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
    for (struct line_pair pair = {0}; next_header(&head, &pair, layout, &header); headers++)
        events += header.event.length > 0;
    layout->has_event = is_most(events, headers);
}

// Without padding, `java 4250 1000` is an id and a period, while `worker 12 4250` is a name and an id.
static bool ends_in_id_and_number(struct span lead) {
    struct span last = take_last_column(&lead).text, previous = take_last_column(&lead).text;
    return span_is_digits(last) && span_is_digits(previous) && previous.length >= LEAST_ID_DIGITS;
}

static void settle_period(struct span head, struct perf_layout *layout) {
    size_t headers = 0, periods = 0, pairs = 0;
    struct perf_header header;
    for (struct line_pair pair = {0}; next_header(&head, &pair, layout, &header); headers++) {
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
    size_t headers = 0, wide_ids = 0, possible_ids = 0, odd_ids = 0, sure_ids = 0;
    struct perf_header header;
    for (struct line_pair pair = {0}; next_header(&head, &pair, layout, &header); headers++) {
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
        odd_ids +=
            span_is_digits(ids.text) && (ids.text.length >= TID_WIDTH || ids.text.length < LEAST_ID_DIGITS);
        // A list whose indent was stripped keeps its columns, except the first.
        bool is_stripped = !layout->has_chains && ids.text.at == header.lead.at;
        sure_ids +=
            (keeps_columns(&header, layout) && !is_stripped) || span_end(ids.text) < span_end(header.lead);
    }
    // Many names end in a small number, so those count as ids only if hardly a header lacks one.
    layout->has_tid = is_most(wide_ids, headers) || (headers && possible_ids * 10 >= headers * 9);
    layout->tid_may_be_period =
        layout->has_tid && odd_ids && !sure_ids && !layout->has_time && !layout->has_period;
}

// In a list whose indent was stripped, a period or a data address in the first column passes for a name.
static bool has_numbers_for_names(struct span head, const struct perf_layout *layout) {
    size_t headers = 0, numbers = 0;
    struct perf_header header;
    for (struct line_pair pair = {0}; next_header(&head, &pair, layout, &header); headers++) {
        struct span first = span_take(&header.lead, is_not_space);
        numbers += is_address(first) && is_digit(first.at[0]);
    }
    return is_most(numbers, headers);
}

struct span perf_without_margin(struct span line, const struct perf_layout *layout) {
    struct span text = line;
    return span_take(&text, is_space).length >= layout->margin ? span_from(line, layout->margin) : line;
}

struct perf_layout perf_survey(struct span head) {
    struct perf_shapes shapes = perf_count_shapes(head);
    struct perf_layout layout = layout_of_shapes(&shapes);
    if (layout.is_hotspot || !layout.has_headers)
        return layout;
    if (!layout.has_time) {
        settle_event(head, &layout);
        settle_period(head, &layout);
    }
    settle_tid(head, &layout);
    if (!layout.has_chains && !layout.has_time && !layout.has_tid && !layout.has_period)
        layout.name_may_be_number = has_numbers_for_names(head, &layout);
    return layout;
}
