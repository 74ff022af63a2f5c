// The output of `perf script`, and of Android's simpleperf: a header, then frames, leaf first.
//
//     worker 12  4242/4250 [003] 589.185267:  3344481 cpu-clock:
//             ffffffff8103d0ca native_write_msr+0x1a ([kernel.kallsyms])
//                         3469 Vec::operator()+0x19 (/opt/My App (x86)/app)
//
// A sample ends at a blank line, the next header or the end. Recorded without call chains, it is a single
// line, with its one frame after the event. A thread's name may look like a number or start with #.
#include "read/blocks.h"
#include "read/frame_cache.h"
#include "read/native/perf/perf_events.h"
#include "read/native/perf/perf_line.h"
#include "read/native/symbol.h"

#define RAW_MAGIC "PERFILE2"

enum { FIRST_SAMPLE_WITHIN = 4 << 20 };

struct perf {
    struct window window;
    bool needs_time;
    struct perf_events events;
    bool has_lines;
};

struct worker {
    struct frame_cache cache;
    struct perf_events events;
    bool has_lines;

    bool in_sample;
    struct perf_header header;
    uint64_t sequence;
};

static bool parse_frame(struct reading *reading, struct span line) {
    struct perf_header header;
    if (!perf_is_frame(line) || perf_parse_header(line, &header))
        return false;
    perf_push_frame(reading, line);
    return true;
}

// With `-F +srcline`, a line such as `  file.cc:20` follows each frame.
static bool add_line_number(struct reading *reading, struct span location) {
    span_skip_last(&location, " (inlined)");
    struct span number = span_line_number(location);
    if (number.length == 0 || reading->frames.count == 0)
        return false;
    const struct names *names = &reading->profile->names;
    uint32_t *name = &reading->frames.ids[reading->frames.count - 1];
    struct span shown = name_shown(names, *name), mark = span_from(name_text(names, *name), shown.length);
    buffer_printf(buffer_clear(&reading->scratch), "%.*s:%.*s%.*s", SPAN_ARG(shown), SPAN_ARG(number),
                  SPAN_ARG(mark));
    *name = reading_name(reading, buffer_span(&reading->scratch), name_kind(names, *name));
    return true;
}

static void push_task(struct reading *reading, const struct perf_header *header) {
    struct buffer *name = buffer_clear(&reading->scratch);
    buffer_add(name, header->comm);
    for (size_t i = 0; i < name->length; i++)
        if (name->data[i] == ' ')
            name->data[i] = '_';
    if (reading->options->pid || reading->options->tid)
        buffer_printf(name, "-%.*s", SPAN_ARG(header->pid.length ? header->pid : SPAN("?")));
    if (reading->options->tid)
        buffer_printf(name, "/%.*s", SPAN_ARG(header->tid));
    if (name->length)
        id_list_push(&reading->frames, reading_name(reading, buffer_span(name), KIND_UNKNOWN));
}

static bool is_modifier(char c) {
    return c && strchr("ukhpPGHSDIWeb:", c);
}

// Returns the one frame that follows the event when there is no call chain, or an empty span. What follows
// a tracepoint is its data, which may start with something like an address.
static struct span frame_in_header(const struct perf_header *header) {
    struct span rest = header->rest,
                after_colon = span_from(header->event, span_find_byte(header->event, ':'));
    span_take(&after_colon, is_modifier);
    if (!perf_is_frame(rest) ||
        (after_colon.length && !header->has_period && opening_bracket(rest) == NOT_FOUND))
        return SPAN("");
    // `-F +addr` puts a data address in front of the instruction's.
    struct span second = rest;
    span_take(&second, is_hex);
    second = span_trim(second);
    return perf_is_frame(second) && is_digit(second.at[0]) && span_has(second, " ") ? second : rest;
}

static void add_sample(struct reading *reading, struct worker *worker) {
    const struct perf_header *header = &worker->header;
    struct span only_frame = reading->frames.count ? SPAN("") : frame_in_header(header);
    if (only_frame.length)
        perf_push_frame(reading, only_frame);
    push_task(reading, header);
    perf_add_event_name(buffer_clear(&reading->scratch), header->event);
    uint32_t event = reading_name(reading, buffer_span(&reading->scratch), KIND_UNKNOWN);
    id_list_push(&reading->frames, event);
    struct perf_event tally = {name_text(&reading->profile->names, event), worker->sequence, 1,
                               header->has_period};
    if (!perf_events_add(&worker->events, tally))
        reading_fail(reading, OUT_OF_MEMORY);

    struct moment moment = {.time = header->time, .sequence = worker->sequence};
    integer_parse(header->tid, &moment.lane);
    bool counts = !header->has_period || reading->options->weight == FLAMEC_WEIGHT_COUNT;
    reading_add_frames(reading, counts ? 1 : header->period, &moment);
}

static void end_sample(struct reading *reading, struct worker *worker, const struct perf *perf) {
    if (worker->in_sample && !worker->header.is_side_record &&
        window_holds(perf->window, worker->header.time))
        add_sample(reading, worker);
    worker->in_sample = false;
    reading->frames.count = 0;
}

static void parse_other_line(struct reading *reading, struct worker *worker, const struct perf *perf,
                             struct span line) {
    struct perf_header header;
    if (line.length == 0) {
        end_sample(reading, worker, perf);
    } else if (perf_parse_header(line, &header) ||
               (!worker->in_sample && perf_parse_bare_header(line, reading->unread, &header))) {
        end_sample(reading, worker, perf);
        worker->in_sample = true;
        worker->header = header;
        worker->sequence = reading_sequence(reading);
        reading->reported_losses += header.is_side_record && span_has(line, "PERF_RECORD_LOST");
        if (perf->needs_time && !header.has_time)
            reading_fail_at_line(reading, "this sample has no time; print it with perf script -F +time");
    } else if (worker->in_sample && is_space(line.at[0])) {
        if (reading->options->lines)
            worker->has_lines |= add_line_number(reading, line);
    } else if (line.at[0] != '#' && !span_has(line, "PERF_RECORD_")) {
        // The frames after a header that cannot be read must not join the sample before it.
        end_sample(reading, worker, perf);
        reading_skip_line(reading, line, "it is neither a sample's header nor a frame after one");
    }
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    struct worker *worker = state;
    for (struct span line; reading_next_line(reading, &line);)
        if (!worker->in_sample || line.length == 0 ||
            !frame_cache_take(&worker->cache, reading, line, parse_frame))
            parse_other_line(reading, worker, shared, line);
    end_sample(reading, worker, shared);
}

static bool starts_sample(struct span previous_line, struct span line) {
    struct perf_header header;
    return previous_line.length == 0 || perf_parse_header(line, &header);
}

static void collect(struct reading *reading, void *state, void *shared) {
    struct worker *worker = state;
    struct perf *perf = shared;
    for (size_t i = 0; i < worker->events.names.count; i++)
        if (!perf_events_add(&perf->events, worker->events.items[i]))
            reading_fail(reading, OUT_OF_MEMORY);
    perf->has_lines |= worker->has_lines;
    perf_events_destroy(&worker->events);
    frame_cache_destroy(&worker->cache);
}

static int64_t first_sample_time(struct source *source) {
    struct span head = source_peek(source, FIRST_SAMPLE_WITHIN);
    struct perf_header header;
    for (struct span line; span_next_line(&head, &line);)
        if (perf_parse_header(line, &header) && !header.is_side_record)
            return header.time;
    return 0;
}

static bool read_perf(struct reading *reading) {
    static const struct block_parser parser = {sizeof(struct worker), starts_sample, parse_block, collect};
    const flamec_read_options *options = reading->options;
    if (span_is(source_peek(reading->source, strlen(RAW_MAGIC)), RAW_MAGIC))
        return reading_fail(reading,
                            "this is raw perf data, whose symbols only perf can find; run: "
                            "perf script -i %s | flamec > out.svg",
                            span_has(span_of(reading->name), " ") ? "FILE" : reading->name);
    bool has_window = asks_for_window(options);
    int64_t start = has_window ? first_sample_time(reading->source) : 0;
    struct perf perf = {.window = reading_window(reading, start), .needs_time = has_window || options->timed};
    bool read = reading_check_clock(reading, start) && read_in_parallel(reading, &parser, &perf) &&
                perf_events_choose(&perf.events, reading);
    if (read && options->lines && !perf.has_lines)
        reading_warn(
            reading,
            "--lines has no effect: there are no line numbers; print them with perf script -F +srcline");
    perf_events_destroy(&perf.events);
    return read;
}

// A header proves the format if it is the first thing in the input, or has a frame after it.
static enum bid bid_perf(struct span head) {
    if (span_starts(head, RAW_MAGIC))
        return BID_CERTAIN;
    bool is_first = true, after_header = false;
    for (struct span line; span_next_line(&head, &line);) {
        struct perf_header header;
        bool is_header = perf_parse_header(line, &header);
        if (is_header && header.has_time && header.tid.length &&
            (header.event.length || header.is_side_record || span_ends(header.rest, ")")))
            return is_first ? BID_CERTAIN : BID_LIKELY;
        if (!is_header && is_first && perf_parse_bare_header(line, head, &header))
            return BID_LIKELY;
        if (after_header && !is_header && perf_is_frame(line) && span_has(span_trim(line), " "))
            return BID_LIKELY;
        after_header = is_header;
        is_first = is_first && (line.length == 0 || line.at[0] == '#');
    }
    return BID_NONE;
}

const struct reader perf_reader = {
    .format = {"perf", "the output of perf script"},
    .bid = bid_perf,
    .read = read_perf,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_ORDER | HONOURS_TIME | HONOURS_THREADS |
               HONOURS_IDS | HONOURS_LINES | HONOURS_ADDRS | HONOURS_ANNOTATE,
};
