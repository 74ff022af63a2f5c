// Folded stacks, as the stackcollapse scripts and many profilers write them:
//
//     main;parse;read 70          one weight
//     main;parse;read 70 95       a differential: before and after
//
// A name may end in a number (`pool;worker 7 60`), so the input is a differential only if every line ends
// in two. The line that decides may be the last of a pipe. Until then, each line is added both ways, to
// different series, and at the end one way is dropped.
//
// Two kinds of line wait until all others are read: prose that ends in a number, which is a stack only if it
// stands among stacks, and a last line without its newline, which may have lost one of two weights.
#include "base/text.h"
#include "io/decode.h"
#include "read/blocks.h"
#include "read/folded/held.h"
#include "read/folded/shape.h"
#include "read/folded/stack.h"
#include "read/log_prefix.h"

#define PROSE_FAULT "it reads as prose that ends in a number"
#define ONE_WEIGHT_FAULT "it does not end in two weights"

struct tally {
    uint64_t shapes[SHAPE_COUNT]; // of the lines that end in a weight
    uint64_t added;               // of those, the ones that have been added
    struct place first, last;     // of those that are no prose; line 0 if there is none
    bool some_have_one_weight;
    struct excerpt comma_in_before; // a number with a comma, if a line has one before its weight
    struct buffer held;
};

struct folded {
    bool may_have_one, may_have_two;
    struct tally tally;
};

// The series for the two ways to read a line.
struct ways {
    uint32_t one_weight, after, before;
};

struct worker {
    struct ways ways;
    struct stack_parser stacks;
    struct tally tally;
};

static bool is_ignored(struct span line) {
    return line.length == 0 || span_starts(line, "# ") || span_is(line, "#");
}

static struct span trim_line(struct span line) {
    span_skip(&line, UTF8_BOM);
    return span_trim(line);
}

static bool is_number_part(char c) {
    return is_digit(c) || c == '.' || c == ',' || c == 'e' || c == 'E' || c == '+' || c == '-';
}

// Removes and returns the last word, if it could be a number, with the white space before it.
static struct span take_number(struct span *text) {
    struct span rest = *text;
    struct span word = span_take_last(&rest, is_number_part);
    if (word.length == 0 || (span_take_last(&rest, is_space).length == 0 && rest.length > 0))
        return SPAN("");
    *text = rest;
    return word;
}

static bool is_digit_or_mark(char c) {
    return is_digit(c) || c == ',' || c == '.';
}

static bool has_comma(struct span word) {
    struct span rest = word;
    span_take(&rest, is_digit_or_mark);
    if (rest.length > 0 || !span_has(word, ","))
        return false;
    // It starts and ends with a digit.
    rest = word;
    return span_take(&rest, is_digit).length > 0 && span_take_last(&rest, is_digit).length > 0;
}

static bool fail_on_comma(struct reading *reading, const char *word) {
    return reading_fail_at_line(reading,
                                "the weight '%s' has a comma, which could mark thousands or decimals; "
                                "write plain digits, with a full stop for decimals",
                                word);
}

static const char *weight_fault(struct span line, struct span word) {
    span_take_last(&line, is_number_part);
    if (span_ends(line, NO_BREAK_SPACE))
        return "a no-break space stands before its weight";
    struct decimal size;
    return span_skip(&word, "-") && decimal_parse(word, &size) ? "the weight is negative"
                                                               : "it does not end in a weight";
}

static bool is_zero(struct decimal weight) {
    return weight.whole == 0 && weight.billionths == 0;
}

static bool is_too_fine(struct span word, struct decimal weight) {
    while (is_zero(weight) && word.length && is_digit_or_mark(word.at[0]) && word.at[0] <= '0')
        word = span_from(word, 1);
    return is_zero(weight) && word.length && is_digit(word.at[0]);
}

static struct ways declare_ways(struct reading *reading) {
    struct metric one = reading_plain_metric(reading), two = one;
    two.name = "two weights";
    struct ways ways = {builder_metric(reading->builder, &one), 0, 0};
    ways.after = builder_metric(reading->builder, &two);
    ways.before = builder_metric_before(reading->builder, &two);
    return ways;
}

static void keep_one_way(struct reading *reading, bool is_differential) {
    struct ways ways = declare_ways(reading);
    struct metric metric = reading_plain_metric(reading);
    if (is_differential) {
        builder_withdraw(reading->builder, ways.one_weight);
        builder_restate(reading->builder, ways.after, &metric);
        builder_restate(reading->builder, ways.before, &metric);
    } else {
        builder_withdraw(reading->builder, ways.after);
        builder_withdraw(reading->builder, ways.before);
    }
}

static void add_weight(struct reading *reading, uint32_t series, uint32_t node, struct decimal weight) {
    builder_sample(reading->builder, series,
                   (struct sample){.node = node,
                                   .weight = weight.whole,
                                   .billionths = weight.billionths,
                                   .place = reading_sequence(reading)});
}

// Returns whether the text, which is a line less its last number, ends in another.
static bool add_as_differential(struct reading *reading, struct worker *worker, struct span text,
                                struct decimal after, bool indented) {
    struct span word = take_number(&text);
    struct decimal before;
    // `2024 60` is a frame named 2024. Only ` 20 60` is a differential without a stack.
    if (text.length == 0 && !indented)
        return false;
    if (has_comma(word)) {
        worker->tally.comma_in_before = text_excerpt(word);
        return true;
    }
    if (!decimal_parse(word, &before))
        return false;
    uint32_t node = stack_parse(&worker->stacks, reading->builder, text);
    add_weight(reading, worker->ways.before, node, before);
    add_weight(reading, worker->ways.after, node, after);
    return true;
}

// A line, cut before its last number.
struct weighed_line {
    struct span whole, text;
    struct decimal weight;
};

// Returns false for a line that has no weight, which it has then dealt with.
static bool take_weight(struct reading *reading, struct span whole, struct weighed_line *line) {
    line->whole = whole;
    line->text = trim_line(whole);
    if (is_ignored(line->text))
        return false;
    struct span word = take_number(&line->text);
    if (decimal_parse(word, &line->weight))
        return !is_too_fine(word, line->weight) ||
               reading_fail_at_line(reading, "the weight %s is below 0.000000001; use a smaller unit",
                                    text_excerpt(word).text);
    if (has_comma(word) && shape_of(line->text) != SHAPE_PROSE)
        return fail_on_comma(reading, text_excerpt(word).text);
    reading_skip_line(reading, whole, has_comma(word) ? PROSE_FAULT : weight_fault(whole, word));
    return false;
}

// Returns false, and adds nothing, if the line has one weight and must have two.
static bool add_line(struct reading *reading, struct worker *worker, const struct folded *folded,
                     const struct weighed_line *line) {
    struct tally *tally = &worker->tally;
    if (folded->may_have_two && !tally->some_have_one_weight &&
        !add_as_differential(reading, worker, line->text, line->weight, is_space(line->whole.at[0]))) {
        if (!folded->may_have_one)
            return false;
        tally->some_have_one_weight = true;
    }
    tally->added++;
    if (folded->may_have_one && !is_zero(line->weight))
        add_weight(reading, worker->ways.one_weight,
                   stack_parse(&worker->stacks, reading->builder, line->text), line->weight);
    return true;
}

static void parse_line(struct reading *reading, struct worker *worker, const struct folded *folded,
                       const struct weighed_line *line) {
    struct tally *tally = &worker->tally;
    enum shape shape = shape_of(line->text);
    // A weight without a stack has a space before it. A bare number is a version or a process id.
    bool is_bare_number = line->text.length == 0 && !is_space(line->whole.at[0]);
    tally->shapes[is_bare_number ? SHAPE_TABLE : shape]++;
    if (shape == SHAPE_PROSE) {
        held_add(&tally->held, reading, line->whole);
        return;
    }
    if (tally->first.line == 0)
        tally->first = reading->place;
    tally->last = reading->place;
    if (reading_line_is_cut(reading)) {
        stack_parse(&worker->stacks, reading->builder, line->text); // is_frame must know its names
        held_add(&tally->held, reading, line->whole);
    } else if (!add_line(reading, worker, folded, line)) {
        reading_skip_line(reading, line->whole, ONE_WEIGHT_FAULT);
    }
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    struct worker *worker = state;
    worker->ways = declare_ways(reading);
    stack_parser_forget(&worker->stacks);
    struct weighed_line line;
    for (struct span whole; reading_next_line(reading, &whole);)
        if (take_weight(reading, whole, &line))
            parse_line(reading, worker, shared, &line);
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)reading;
    struct worker *worker = state;
    struct tally *sum = &((struct folded *)shared)->tally, *part = &worker->tally;
    for (size_t shape = 0; shape < SHAPE_COUNT; shape++)
        sum->shapes[shape] += part->shapes[shape];
    if (part->first.line && (sum->first.line == 0 || place_is_earlier(part->first, sum->first)))
        sum->first = part->first;
    if (place_is_earlier(sum->last, part->last))
        sum->last = part->last;
    sum->added += part->added;
    sum->some_have_one_weight |= part->some_have_one_weight;
    if (!sum->comma_in_before.text[0])
        sum->comma_in_before = part->comma_in_before;
    buffer_move(&sum->held, &part->held);
    stack_parser_destroy(&worker->stacks);
}

static bool is_among(const struct tally *lines, struct place place) {
    return place_is_earlier(lines->first, place) && place_is_earlier(place, lines->last);
}

static bool is_frame(const struct reading *reading, struct span text) {
    return dictionary_find(&reading_names(reading)->clean, text) != NO_ITEM;
}

// Whether prose that ends in a number is a title, a trailer or a line of a log, and no stack of one frame.
static bool is_stray(const struct reading *reading, const struct tally *others, struct span text) {
    enum { FEW = 2 };
    if (others->first.line == 0)
        return false;
    if (log_prefix_of(text).length)
        return true;
    // Where no stack has two frames, many such names are likelier than many titles.
    if (others->shapes[SHAPE_STACK] == 0 && others->shapes[SHAPE_PROSE] > FEW)
        return false;
    struct span name_if_two = text;
    take_number(&name_if_two);
    if (is_among(others, reading->place) || is_frame(reading, text) || is_frame(reading, name_if_two))
        return false;
    // Among lines with two weights, the first is no word.
    return others->some_have_one_weight || name_if_two.length == text.length ||
           shape_of(name_if_two) == SHAPE_PROSE;
}

static void add_held_line(struct reading *reading, struct worker *worker, const struct folded *folded,
                          const struct held_line *held) {
    struct weighed_line line;
    reading->place = held->place;
    if (!take_weight(reading, held->text, &line))
        return;
    // A line that may be cut has no say in whether the input is a differential.
    struct folded rules = *folded;
    if (held->is_cut && worker->tally.added > 0 && folded->may_have_two &&
        !worker->tally.some_have_one_weight)
        rules.may_have_one = false;
    const char *fault = NULL;
    if (shape_of(line.text) == SHAPE_PROSE && is_stray(reading, &folded->tally, line.text))
        fault = PROSE_FAULT;
    else if (!add_line(reading, worker, &rules, &line))
        fault = held->is_cut ? "it has one weight of two, and may have been cut" : ONE_WEIGHT_FAULT;
    if (fault) {
        reading->place = reading_place_from_start(reading, held->place);
        reading_skip_line(reading, held->text, fault);
    }
}

// The verdict on a held line depends on those of earlier rounds only, since their order depends on threads.
enum round { AMONG_STACKS, AROUND_STACKS, CUT, ROUND_COUNT };

static enum round round_of(const struct held_line *held, const struct tally *others) {
    return held->is_cut ? CUT : is_among(others, held->place) ? AMONG_STACKS : AROUND_STACKS;
}

static void add_held_lines(struct reading *reading, struct folded *folded) {
    struct worker worker = {.ways = declare_ways(reading), .tally = folded->tally};
    struct held_line held;
    reading->unread.at = NULL;
    for (enum round round = 0; round < ROUND_COUNT; round++) {
        for (struct span rest = buffer_span(&folded->tally.held); held_next(&rest, &held);)
            if (round_of(&held, &folded->tally) == round)
                add_held_line(reading, &worker, folded, &held);
        folded->tally.some_have_one_weight = worker.tally.some_have_one_weight;
    }
    folded->tally = worker.tally;
    stack_parser_destroy(&worker.stacks);
}

static bool parse_all(struct reading *reading, struct folded *folded) {
    static const struct block_parser parser = {sizeof(struct worker), NULL, parse_block, collect, false};
    struct tally *tally = &folded->tally;
    if (!read_in_parallel(reading, &parser, folded))
        return false;
    if (tally->held.failed)
        return reading_fail(reading, OUT_OF_MEMORY);
    // A log or a table has lines that end in a number, and is no profile for that.
    reading->unrecognised = !reading->options->format && !shapes_are_stacks(tally->shapes, reading->skipped);
    if (reading->unrecognised)
        return false;
    add_held_lines(reading, folded);
    return tally->added > 0 || reading->skipped == 0 ||
           reading_fail_empty(reading, "no line is a stack with a weight; the first is %s",
                              reading->first_skipped.text);
}

static bool read_stacks(struct reading *reading, bool may_have_one, bool may_have_two) {
    struct folded folded = {.may_have_one = may_have_one, .may_have_two = may_have_two};
    bool parsed = parse_all(reading, &folded);
    buffer_destroy(&folded.tally.held);
    if (!parsed)
        return false;

    bool is_differential = may_have_two && folded.tally.added > 0 && !folded.tally.some_have_one_weight;
    if (is_differential && folded.tally.comma_in_before.text[0]) {
        reading->place.line = 0;
        return fail_on_comma(reading, folded.tally.comma_in_before.text);
    }
    keep_one_way(reading, is_differential);
    return true;
}

static bool read_folded(struct reading *reading) {
    return read_stacks(reading, true, !reading->options->format);
}

static bool read_diff(struct reading *reading) {
    return read_stacks(reading, false, true);
}

static enum bid bid_folded(struct span head) {
    size_t stacks = 0, others = 0;
    bool has_semicolon = false, last_is_stack = true;
    bool ends_in_mid_line = !span_ends(head, "\n");
    for (struct span line; span_next_line(&head, &line);) {
        line = trim_line(line);
        if (is_ignored(line))
            continue;
        struct span word = take_number(&line);
        struct decimal weight;
        last_is_stack = decimal_parse(word, &weight) || has_comma(word);
        has_semicolon = has_semicolon || (last_is_stack && span_has(line, ";"));
        *(last_is_stack ? &stacks : &others) += 1;
    }
    others -= ends_in_mid_line && !last_is_stack;
    return !has_semicolon || stacks < others ? BID_NONE : others ? BID_MOST_LINES : BID_EVERY_LINE;
}

const struct reader folded_reader = {
    .format = {"folded", "folded stacks: root;child;leaf WEIGHT"},
    .bid = bid_folded,
    .read = read_folded,
    .keeps_order = true,
    .keeps_semicolons = true,
};

const struct reader diff_reader = {
    .format = {"diff", "folded stacks with two weights: root;child;leaf BEFORE AFTER"},
    .read = read_diff,
    .keeps_order = true,
    .keeps_semicolons = true,
};
