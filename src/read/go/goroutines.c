// Go's dump of all goroutines: from a panic, SIGQUIT, runtime.Stack or /debug/pprof/goroutine?debug=2. Each
// weighs 1, and has the labels `state` and `created_by`. See traceback.go in Go's runtime.
//
//     goroutine 8 [chan receive, 2 minutes]:
//     main.(*Cart).wait(0xc000012345, {0x51bf78, 0x9})
//             /src/shop/cart.go:13 +0x19
//     created by main.main in goroutine 1
//             /src/shop/main.go:20 +0x85
#include "read/blocks.h"
#include "read/gaps.h"
#include "read/go/go_text.h"
#include "read/native/symbol.h"

struct goroutine {
    struct span state, creator; // the state is empty between goroutines
    uint64_t place;
    bool is_complete; // further frames are those of its ancestors
};

// Returns the state in a heading, or an empty span. Since Go 1.23 a crash has `gp=0x... m=0` before it.
static struct span state_in_heading(struct span line) {
    if (!span_skip(&line, "goroutine ") || !span_take(&line, is_digit).length || !span_skip_last(&line, ":"))
        return SPAN("");
    span_cut(&line, '[');
    line = span_head(line, span_find(line, " labels:{"));
    line = span_cut(&line, ']');
    return span_cut(&line, ',');
}

// Takes the next line if it is the indented FILE:LINE of the line in hand, and returns that.
static struct span take_location(struct reading *reading) {
    struct span ahead = reading->unread, line;
    if (!span_next_line(&ahead, &line))
        return SPAN("");
    line = span_trim(line);
    line = span_head(line, span_find(line, " fp=0x"));
    line = span_head(line, span_find(line, " +0x"));
    struct span rest = line;
    if (!span_take_last(&rest, is_digit).length || !span_ends(rest, ":"))
        return SPAN("");
    reading_next_line(reading, &rest);
    return line;
}

static void end_goroutine(struct reading *reading, struct goroutine *goroutine, uint32_t series) {
    if (goroutine->state.length) {
        struct label labels[] = {{SPAN("state"), goroutine->state, false},
                                 {SPAN("created_by"), goroutine->creator, false}};
        struct sample sample = {.labels = builder_labels(reading->builder, labels, COUNT_OF(labels)),
                                .weight = 1,
                                .count = 1,
                                .place = goroutine->place};
        reading_add_frames(reading, series, sample);
    }
    *goroutine = (struct goroutine){0};
}

static bool take_stack_line(struct reading *reading, struct goroutine *goroutine, struct span text) {
    if (span_skip(&text, "created by ")) {
        if (!goroutine->is_complete)
            goroutine->creator = span_head(text, span_find(text, " in goroutine "));
        goroutine->is_complete = true;
        take_location(reading);
    } else if (span_starts(text, "[originating from goroutine ")) {
        goroutine->is_complete = true;
    } else if (span_starts(text, "...") && span_ends(text, " elided...")) {
        // Before Go 1.21 the outermost frames were left out, and since then those in the middle.
        if (!goroutine->is_complete)
            id_list_push(&reading->frames, truncated_frame(reading));
    } else if (!span_starts(text, "goroutine running on other thread")) {
        struct span location = take_location(reading);
        if (location.length == 0)
            return false;
        // The arguments hold no round brackets. A C function has none.
        if (span_ends(text, ")"))
            text = span_head(text, span_find_last_byte(text, '('));
        if (!goroutine->is_complete)
            go_frame_push(reading, text, location);
    }
    return true;
}

// What the runtime prints around a dump, down to the registers.
static bool is_chatter(struct span text) {
    static const char *const starts[] = {"panic: ", "fatal error: ", "[signal ", "SIG",
                                         "PC=0x",   "exit status ",  "-----",    "^\\SIG",
                                         "FAIL",    "running tests:"};
    if (starts_with_any(text, starts, COUNT_OF(starts)))
        return true;
    return span_take(&text, is_word).length && span_take(&text, is_space).length && span_skip(&text, "0x") &&
           span_take(&text, is_hex).length && text.length == 0;
}

struct worker {
    bool ends_in_mid_line;
};

static void parse_block(struct reading *reading, void *state, const void *shared) {
    (void)shared;
    uint32_t series = declare_go_count(reading, "goroutine");
    struct worker *worker = state;
    struct goroutine goroutine = {0};
    for (struct span line; reading_next_line(reading, &line);) {
        struct span text = span_trim(line), heading = state_in_heading(text);
        if (heading.length) {
            end_goroutine(reading, &goroutine, series);
            goroutine = (struct goroutine){.state = heading, .place = reading_sequence(reading)};
        } else if (text.length && !(goroutine.state.length && take_stack_line(reading, &goroutine, text)) &&
                   !is_chatter(text)) {
            reading_skip_line(reading, line, "it is not part of a goroutine's stack");
        } else if (text.length == 0 && reading->frames.count) {
            end_goroutine(reading, &goroutine, series);
        }
        worker->ends_in_mid_line |= reading_line_is_cut(reading);
    }
    end_goroutine(reading, &goroutine, series);
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)shared;
    const struct worker *worker = state;
    if (worker->ends_in_mid_line)
        warn_of_open_last_line(reading);
}

static bool starts_goroutine(struct span previous_line, struct span line) {
    (void)previous_line;
    return state_in_heading(span_trim(line)).length;
}

static bool read_goroutines(struct reading *reading) {
    static const struct block_parser parser = {.state_size = sizeof(struct worker),
                                               .starts_record = starts_goroutine,
                                               .parse = parse_block,
                                               .collect = collect};
    return read_in_parallel(reading, &parser, NULL);
}

static enum bid bid_goroutines(struct span head) {
    for (struct span line; span_next_line(&head, &line);)
        if (state_in_heading(span_trim(line)).length)
            return BID_LIKELY;
    return BID_NONE;
}

const struct reader goroutines_reader = {
    .format = {"goroutines", "Go's dump of goroutines, from a panic, SIGQUIT or debug=2"},
    .bid = bid_goroutines,
    .read = read_goroutines,
    .honours = HONOURS_LINES,
    .keeps_order = true,
};
