// The text that async-profiler prints by default, or with `-o traces`. Stacks are leaf first.
//
//     --- Execution profile ---
//     Total samples       : 4
//
//     --- 30000000 ns (75.00%), 3 samples
//       [ 0] shop.Cart.add
//       [ 1] [worker-1 tid=4250]
//
// The table of top methods that may follow repeats the stacks' leaves.
#include "base/text.h"
#include "read/gaps.h"

#include <inttypes.h>

#define BANNER "--- Execution profile ---"

struct listing {
    struct reading *reading;
    struct buffer unit;
    uint32_t series;
    struct sample sample; // in hand, if it has a count
    uint64_t stated_samples, listed_samples;
    bool in_table;
};

// Parses `--- 30000000 ns (75.00%), 3 samples` or, from before version 1.3, `Total: 3000 (75.00%)  samples:
// 3`.
static bool parse_heading(struct span line, struct sample *sample, struct span *unit) {
    if ((!span_skip(&line, "--- ") && !span_skip(&line, "Total: ")) ||
        !integer_parse(span_take(&line, is_digit), &sample->weight))
        return false;
    *unit = span_trim(span_cut(&line, '('));
    span_cut(&line, ')');
    return (span_skip(&line, ", ") || span_skip(&line, "  samples: ")) &&
           integer_parse(span_take(&line, is_digit), &sample->count);
}

static void end_stack(struct listing *listing) {
    if (listing->sample.count)
        reading_add_frames(listing->reading, listing->series, listing->sample);
    listing->listed_samples = saturating_add(listing->listed_samples, listing->sample.count);
    listing->sample = (struct sample){0};
}

static void start_stack(struct listing *listing, struct sample sample, struct span unit) {
    // `total` is its word for the events of a perf counter.
    if (unit.length == 0 || span_is(unit, "total"))
        unit = SPAN("events");
    if (listing->unit.length == 0) {
        buffer_add(&listing->unit, unit);
        struct metric metric = {.unit = buffer_string(&listing->unit), .count_unit = "samples"};
        listing->series = builder_metric(listing->reading->builder, &metric);
    } else if (!span_equal(unit, buffer_span(&listing->unit))) {
        reading_fail_at_line(listing->reading,
                             "the unit changes to '%s'; give each profile as a file of its own",
                             text_excerpt(unit).text);
    }
    listing->sample = sample;
}

// With -t, the outermost frame is `[NAME tid=N]` or `[tid=N]`.
static bool take_thread(struct listing *listing, struct span frame) {
    if (!span_skip(&frame, "[") || !span_skip_last(&frame, "]"))
        return false;
    struct span name = frame, tid = span_take_last(&name, is_digit);
    if (!span_skip_last(&name, "tid="))
        return false;
    struct label labels[] = {{SPAN(LABEL_THREAD), name.length ? span_trim(name) : frame, true},
                             {SPAN(LABEL_TID), tid, false}};
    listing->sample.labels = builder_labels(listing->reading->builder, labels, COUNT_OF(labels));
    return true;
}

static bool take_frame(struct listing *listing, struct span text) {
    struct reading *reading = listing->reading;
    if (!listing->sample.count || !span_skip(&text, "[") || !span_is_digits(span_trim(span_cut(&text, ']'))))
        return false;
    text = span_trim(text);
    if (!take_thread(listing, text))
        id_list_push(&reading->frames, reading_name(reading, text, KIND_UNKNOWN));
    return true;
}

// The summary is `KEY : NUMBER`, with a line for each reason why a stack could not be walked.
static bool take_summary(struct listing *listing, struct span text) {
    struct span key = span_trim(span_cut(&text, ':'));
    uint64_t number;
    text = span_trim(text);
    if (listing->sample.count || !integer_parse(span_take(&text, is_digit), &number))
        return false;
    if (span_is(key, "Total samples"))
        listing->stated_samples = saturating_add(listing->stated_samples, number);
    return text.length == 0 || span_ends(text, "%)") || span_ends(text, "%");
}

static bool is_chatter(struct span text) {
    return span_starts(text, "Profiling ") || span_starts(text, "Started [") || span_is(text, "Done");
}

static void parse_line(struct listing *listing, struct span line) {
    struct span text = span_trim(line), unit;
    struct sample sample = {0};
    if (text.length == 0 || take_frame(listing, text))
        return;
    end_stack(listing);
    if (parse_heading(text, &sample, &unit)) {
        listing->in_table = false;
        start_stack(listing, sample, unit);
    } else if (span_is(text, BANNER) || span_ends(text, "percent  samples  top")) {
        listing->in_table = !span_is(text, BANNER);
    } else if (span_starts(text, "Frame buffer overflowed")) {
        listing->reading->reported_losses++;
    } else {
        bool is_table_row = listing->in_table && (span_starts(text, "-----") || span_has(text, "% "));
        if (!is_table_row && !take_summary(listing, text) && !is_chatter(text))
            reading_skip_line(listing->reading, line, "it is not part of a stack");
    }
}

static bool read_async_text(struct reading *reading) {
    struct listing listing = {.reading = reading};
    for (struct span line; next_line_or_warn(reading, &line);)
        parse_line(&listing, line);
    end_stack(&listing);
    buffer_destroy(&listing.unit);
    if (listing.listed_samples == 0)
        return reading_fail_empty(reading,
                                  "it lists no stack; have async-profiler write -o collapsed or -o jfr");
    if (listing.listed_samples < listing.stated_samples && !reading->failed) {
        reading_warn(reading,
                     "it lists the stacks of only %" PRIu64 " of %" PRIu64 " samples; -o collapsed has all",
                     listing.listed_samples, listing.stated_samples);
        reading_note(reading, "The profiler listed the stacks of only %" PRIu64 " of %" PRIu64 " samples.",
                     listing.listed_samples, listing.stated_samples);
    }
    return true;
}

static enum bid bid_async_text(struct span head) {
    struct sample sample;
    bool follows_heading = false;
    for (struct span line, unit; span_next_line(&head, &line);) {
        line = span_trim(line);
        if (span_is(line, BANNER) || (follows_heading && span_starts(line, "[ 0] ")))
            return BID_CERTAIN;
        follows_heading = parse_heading(line, &sample, &unit);
    }
    return BID_NONE;
}

const struct reader async_text_reader = {
    .format = {"async-text", "async-profiler's text, with its top stacks"},
    .bid = bid_async_text,
    .read = read_async_text,
};
