// The output of `perf script`, and of Android's simpleperf: a header, then frames, leaf first.
//
//     worker 12  4242/4250 [003] 589.185267:  3344481 cpu-clock:
//             ffffffff8103d0ca native_write_msr+0x1a ([kernel.kallsyms])
//                         3469 Vec::operator()+0x19 (/opt/My App (x86)/app)
//
// A sample ends at a blank line, the next header or the end. Recorded without call chains, it is a single
// line, with its one frame after the event. A thread's name may look like a number or start with #.
// `-F` can leave out any field of either line.
#include "read/blocks.h"
#include "read/frame_cache.h"
#include "read/native/notices.h"
#include "read/native/perf/hotspot.h"
#include "read/native/perf/perf_events.h"
#include "read/native/perf/perf_frame.h"

#define RAW_MAGIC "PERFILE2"

enum { FIRST_SAMPLE_WITHIN = 4 << 20, FIRST_SURVEY_BYTES = 128 << 10 };

struct perf {
    struct perf_layout layout;
    struct window window;
    bool needs_time;
    struct perf_events events;
    bool has_lines, ends_in_chain;
};

struct worker {
    const struct perf *perf;
    struct frame_cache cache;
    struct perf_events events;
    bool has_lines, ends_in_chain;

    bool in_sample;
    struct perf_header header;
    uint64_t sequence;
};

// A line that starts like a frame may be a header, as for a thread named `dd`, or prose such as `12 errors`.
static bool is_frame(struct span line, const struct perf_layout *layout) {
    struct perf_header header;
    if (!layout->has_chains && !layout->has_time)
        return false;
    if (!perf_is_frame(line) || perf_split_timed(line, &header))
        return false;
    if (span_ends(line, ")"))
        return true;
    if (layout->has_event && span_ends(line, ":"))
        return false;
    if (layout->has_padded_frames)
        return perf_is_padded_frame(line);
    return is_space(line.at[0]) || !layout->has_indented_frames;
}

static bool take_frame(struct reading *reading, struct worker *worker, struct span line) {
    const struct perf_layout *layout = &worker->perf->layout;
    if (frame_cache_take_known(&worker->cache, reading, line))
        return true;
    if (!is_frame(line, layout))
        return false;
    size_t first = reading->frames.count;
    struct native_frame frame;
    if (!layout->is_hotspot)
        symbol_push(reading, perf_parse_frame(line));
    else if (hotspot_parse_frame(line, &frame))
        symbol_push(reading, frame);
    frame_cache_learn(&worker->cache, reading, line, first);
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

static void push_frame_in_header(struct reading *reading, const struct worker *worker) {
    struct span frame =
        reading->frames.count ? SPAN("") : perf_frame_in_header(&worker->header, &worker->perf->layout);
    if (frame.length)
        symbol_push(reading, perf_parse_frame(frame));
}

static void add_sample(struct reading *reading, struct worker *worker) {
    const struct perf_header *header = &worker->header;
    push_frame_in_header(reading, worker);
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

static void drop_sample(struct reading *reading, struct worker *worker) {
    worker->in_sample = false;
    reading->frames.count = 0;
}

static void end_sample(struct reading *reading, struct worker *worker) {
    if (worker->in_sample && !worker->header.is_side_record &&
        window_holds(worker->perf->window, worker->header.time))
        add_sample(reading, worker);
    drop_sample(reading, worker);
}

static void start_sample(struct reading *reading, struct worker *worker, const struct perf_header *header) {
    end_sample(reading, worker);
    worker->in_sample = true;
    worker->header = *header;
    worker->sequence = reading_sequence(reading);
    reading->reported_losses += header->is_side_record && span_has(header->rest, "PERF_RECORD_LOST");
    if (worker->perf->needs_time && !header->has_time)
        reading_fail_at_line(reading, "this sample has no time; print it with perf script -F +time");
}

static struct span line_ahead(const struct reading *reading) {
    struct span rest = reading->unread;
    return span_trim_end(span_cut(&rest, '\n'));
}

// Any line can be read as a name, so what has no time must also stand where a header does.
static bool parse_untimed_header(const struct reading *reading, const struct worker *worker, struct span line,
                                 struct perf_header *header) {
    const struct perf_layout *layout = &worker->perf->layout;
    perf_split_untimed(perf_without_margin(line, layout), layout->has_event, header);
    if (!perf_read_lead(header, layout))
        return false;
    if (header->is_side_record)
        return true;
    if (layout->has_event && header->event.length == 0)
        return false;
    bool has_frame = perf_frame_in_header(header, layout).length > 0;
    bool has_numbers = header->has_period || header->tid.length;
    if (!layout->has_chains)
        return has_frame || (layout->has_event && has_numbers);
    if (worker->in_sample && !worker->header.is_side_record)
        return layout->has_event && (has_numbers || reading->frames.count) &&
               is_frame(line_ahead(reading), layout);
    // A call chain may be empty. perf puts a space after a name, which a stray line hardly has.
    bool ends_in_space = reading->unread.at > span_end(line) && *span_end(line) == ' ';
    return has_numbers || ends_in_space || has_frame || is_frame(line_ahead(reading), layout);
}

static bool parse_header(const struct reading *reading, const struct worker *worker, struct span line,
                         struct perf_header *header) {
    const struct perf_layout *layout = &worker->perf->layout;
    if (perf_split_timed(line, header))
        return perf_read_lead(header, layout) || header->event.length || header->is_side_record;
    if (layout->is_hotspot)
        return hotspot_parse_header(line, header);
    if (span_is(line, "#") || span_starts(line, "# "))
        return false;
    return !layout->has_time && layout->has_headers && parse_untimed_header(reading, worker, line, header);
}

// Whether a last line without a newline is complete all the same: a module or an offset ends its symbol.
static bool is_complete(struct span line) {
    struct span module, symbol = symbol_take_module(line, &module);
    return span_starts(module, "/") || span_starts(module, "[") || (module.length && perf_is_frame(line)) ||
           symbol_without_offset(symbol).length < symbol.length || perf_is_trailer(line);
}

// What a cut input and the next one make when they are joined: half a frame, and then a header.
static bool is_torn(const struct reading *reading, struct span line) {
    return reading->frames.count && line.at[0] == '\t' && perf_is_frame(line);
}

static bool is_harmless(struct span line) {
    line = span_trim(line);
    return span_starts(line, "#") || span_starts(line, "PERF_RECORD_") ||
           span_starts(line, "[ perf record: ");
}

// hotspot prints a sample's events on lines of their own, and under a tracepoint its fields.
static bool take_hotspot_line(struct reading *reading, struct worker *worker, struct span line) {
    if (reading->frames.count)
        return false;
    struct perf_header header = worker->header;
    if (!hotspot_parse_event(line, &header))
        return line.length == 0 || span_starts(line, "\t\t");
    if (worker->header.event.length)
        reading_skip_line(reading, line, "only the first event of a group is read");
    else
        worker->header = header;
    return true;
}

static void parse_other_line(struct reading *reading, struct worker *worker, struct span line) {
    const struct perf_layout *layout = &worker->perf->layout;
    struct perf_header header;
    if (layout->is_hotspot && worker->in_sample && take_hotspot_line(reading, worker, line))
        return;
    if (line.length == 0) {
        end_sample(reading, worker);
    } else if (parse_header(reading, worker, line, &header)) {
        if (is_torn(reading, line)) {
            reading_skip_line(reading, line, "a frame breaks off, and a header follows on its line");
            drop_sample(reading, worker);
        } else {
            start_sample(reading, worker, &header);
        }
    } else if (worker->in_sample && perf_is_location(line)) {
        push_frame_in_header(reading, worker);
        if (reading->options->lines)
            worker->has_lines |= add_line_number(reading, line);
    } else if (perf_is_trailer(line)) {
        end_sample(reading, worker);
    } else if (!is_harmless(line) && !notice_take(reading, line)) {
        reading_skip_line(reading, line, "it is neither a sample's header nor a frame after one");
    }
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    static const struct perf_header no_header = {
        .comm = {"", 0}, .pid = {"", 0}, .tid = {"", 0}, .event = {"", 0}, .rest = {"", 0}};
    struct worker *worker = state;
    worker->perf = shared;
    const struct perf_layout *layout = &worker->perf->layout;
    for (struct span line; reading_next_line(reading, &line);) {
        if (reading_line_is_cut(reading) && line.length && !is_complete(line) && !perf_is_location(line)) {
            reading_skip_line(reading, line, "the input ends in mid-line, so its last sample is left out");
            if (reading->frames.count || perf_is_frame(line))
                drop_sample(reading, worker);
            continue;
        }
        if (!layout->has_headers && !worker->in_sample && is_frame(line, layout))
            start_sample(reading, worker, &no_header);
        if (!worker->in_sample || line.length == 0 || !take_frame(reading, worker, line))
            parse_other_line(reading, worker, line);
    }
    // Blocks end after a blank line where there are any, so this is the end of the input.
    worker->ends_in_chain |= layout->closes_chains && worker->in_sample && !worker->header.is_side_record &&
                             perf_frame_in_header(&worker->header, layout).length == 0;
    end_sample(reading, worker);
}

// A blank line, or the fields that take its place, closes a call chain.
static bool starts_chain(struct span previous_line, struct span line) {
    struct perf_header header;
    if (perf_split_timed(line, &header))
        return true;
    return line.length && (previous_line.length == 0 || perf_is_trailer(previous_line));
}

static bool starts_hotspot_sample(struct span previous_line, struct span line) {
    struct perf_header header;
    return previous_line.length == 0 && hotspot_parse_header(line, &header);
}

static bool starts_single_line(struct span previous_line, struct span line) {
    (void)previous_line;
    return !perf_is_location(line);
}

static record_test *sample_test(const struct perf_layout *layout) {
    if (layout->is_hotspot)
        return starts_hotspot_sample;
    return layout->has_chains || layout->has_time ? starts_chain : starts_single_line;
}

static void collect(struct reading *reading, void *state, void *shared) {
    struct worker *worker = state;
    struct perf *perf = shared;
    for (size_t i = 0; i < worker->events.names.count; i++)
        if (!perf_events_add(&perf->events, worker->events.items[i]))
            reading_fail(reading, OUT_OF_MEMORY);
    perf->has_lines |= worker->has_lines;
    perf->ends_in_chain |= worker->ends_in_chain;
    perf_events_destroy(&worker->events);
    frame_cache_destroy(&worker->cache);
}

static int64_t first_sample_time(struct source *source) {
    struct span head = source_peek(source, FIRST_SAMPLE_WITHIN);
    struct perf_header header;
    for (struct span line; span_next_line(&head, &line);)
        if ((perf_split_timed(line, &header) || hotspot_parse_header(line, &header)) &&
            !header.is_side_record)
            return header.time;
    return 0;
}

// Looks further while comments and side records are all that there is.
static struct perf_layout survey(struct source *source) {
    for (size_t size = FIRST_SURVEY_BYTES;; size *= 4) {
        struct span head = source_peek(source, size);
        struct perf_layout layout = perf_survey(head);
        if (layout.has_samples || head.length < size || size >= FIRST_SAMPLE_WITHIN)
            return layout;
    }
}

static void warn_of_doubts(struct reading *reading, const struct perf *perf) {
    if (reading->options->lines && !perf->has_lines)
        reading_warn(
            reading,
            "--lines has no effect: there are no line numbers; print them with perf script -F +srcline");
    if (perf->layout.tid_may_be_period)
        reading_warn(reading,
                     "without perf's padding, the number in each header is taken for a thread id and "
                     "not a period; print the samples with perf script -F +time");
    if (perf->ends_in_chain)
        reading_warn(reading, "no blank line follows the last frame; if the input was cut there, its last "
                              "sample lacks callers");
}

static bool read_perf(struct reading *reading) {
    const flamec_read_options *options = reading->options;
    if (span_is(source_peek(reading->source, strlen(RAW_MAGIC)), RAW_MAGIC))
        return reading_fail(reading,
                            "this is raw perf data, whose symbols only perf can find; run: "
                            "perf script -i %s | flamec > out.svg",
                            span_has(span_of(reading->name), " ") ? "FILE" : reading->name);
    bool has_window = asks_for_window(options);
    int64_t start = has_window ? first_sample_time(reading->source) : 0;
    struct perf perf = {.layout = survey(reading->source),
                        .window = reading_window(reading, start),
                        .needs_time = has_window || options->timed};
    struct block_parser parser = {sizeof(struct worker), sample_test(&perf.layout), parse_block, collect};
    bool read = reading_check_clock(reading, start) && read_in_parallel(reading, &parser, &perf) &&
                perf_events_choose(&perf.events, reading);
    if (read)
        warn_of_doubts(reading, &perf);
    perf_events_destroy(&perf.events);
    return read;
}

static enum bid bid_perf(struct span head) {
    return span_starts(head, RAW_MAGIC) ? BID_CERTAIN : perf_bid(head);
}

const struct reader perf_reader = {
    .format = {"perf", "the output of perf script"},
    .bid = bid_perf,
    .read = read_perf,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_ORDER | HONOURS_TIME | HONOURS_THREADS |
               HONOURS_IDS | HONOURS_LINES | HONOURS_ADDRS | HONOURS_ANNOTATE,
};
