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
#include "read/native/perf/perf_bid.h"
#include "read/native/perf/perf_events.h"
#include "read/native/perf/perf_frame.h"
#include "read/native/perf/perf_samples.h"
#include "read/native/perf/perf_switches.h"

enum { FIRST_SURVEY_BYTES = 128 << 10, LAST_SURVEY_BYTES = 8 << 20 };

struct perf {
    struct perf_layout layout;
    struct off_cpu *off_cpu; // NULL unless switches are paired
    struct buffer head;      // a copy of the input's start

    // Gathered from the threads.
    struct perf_samples samples;
    bool has_lines, ends_in_chain;
};

struct worker {
    const struct perf *perf;
    struct frame_cache cache;
    struct perf_samples samples;
    bool has_lines, ends_in_chain;

    bool in_sample;
    struct perf_header header;
    uint64_t place;
};

// A line that starts like a frame may be a header, as for a thread named `dd`, or prose such as `12 errors`.
static bool is_frame(struct span line, const struct perf_layout *layout) {
    struct perf_header header;
    if (!layout->has_chains && !layout->has_time)
        return false;
    if (!perf_is_frame(line))
        return false;
    // As perf prints it. Only an indented copy has a header that starts with a tab.
    if (line.at[0] == '\t' && span_ends(line, ")") && layout->closes_chains && layout->margin == 0)
        return true;
    if (perf_split_timed(line, &header))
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
    // A leaf can be at any instruction, so leaves would crowd the callers out of the cache.
    bool is_cached = reading->frames.count > 0;
    if (is_cached && frame_cache_take_known(&worker->cache, reading, line))
        return true;
    if (!is_frame(line, layout))
        return false;
    size_t first = reading->frames.count;
    struct native_frame frame;
    if (!layout->is_hotspot)
        native_frame_push(reading, perf_parse_frame(line));
    else if (hotspot_parse_frame(line, &frame))
        native_frame_push(reading, frame);
    if (is_cached)
        frame_cache_learn(&worker->cache, reading, line, first);
    else
        frame_cache_pass(&worker->cache);
    return true;
}

static void push_frame_in_header(struct reading *reading, const struct worker *worker) {
    if (reading->frames.count || worker->header.is_side_record)
        return;
    struct span frame = perf_frame_in_header(&worker->header, &worker->perf->layout);
    if (frame.length)
        native_frame_push(reading, perf_parse_frame(frame));
}

// With `-F +srcline`, the word `(inlined)` moves from a frame's line to its location's.
static void take_location(struct reading *reading, struct worker *worker, struct span line) {
    push_frame_in_header(reading, worker);
    bool is_inlined = span_skip_last(&line, " (inlined)");
    struct source_place place = {.may_be_foreign = true};
    if (source_place_parse(span_trim(line), &place) || is_inlined)
        native_frame_amend(reading, place, is_inlined);
    worker->has_lines |= place.line > 0;
}

static void drop_sample(struct reading *reading, struct worker *worker) {
    worker->in_sample = false;
    reading->frames.count = 0;
}

static void end_sample(struct reading *reading, struct worker *worker) {
    if (worker->in_sample) {
        push_frame_in_header(reading, worker);
        perf_samples_add(&worker->samples, reading, &worker->header, worker->place);
    }
    drop_sample(reading, worker);
}

static void start_sample(struct reading *reading, struct worker *worker, const struct perf_header *header) {
    end_sample(reading, worker);
    worker->in_sample = true;
    worker->header = *header;
    worker->place = reading_sequence(reading);
    reading->reported_losses += header->is_side_record && span_has(header->rest, "PERF_RECORD_LOST");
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
    if (line.length && parse_header(reading, worker, line, &header)) {
        if (is_torn(reading, line)) {
            reading_skip_line(reading, line, "a frame breaks off, and a header follows on its line");
            drop_sample(reading, worker);
        } else {
            start_sample(reading, worker, &header);
        }
    } else if (line.length == 0 || perf_is_trailer(line)) {
        end_sample(reading, worker);
    } else if (worker->in_sample && perf_is_location(line)) {
        take_location(reading, worker, line);
    } else if (!is_harmless(line) && !notice_take(reading, line)) {
        reading_skip_line(reading, line, "it is neither a sample's header nor a frame after one");
    }
}

// Whether some call chain in the text ends with that frame.
static bool is_outermost_in(struct span text, struct span frame) {
    struct span previous = SPAN("");
    for (struct span line; span_next_line(&text, &line); previous = line)
        if (line.length == 0 && span_equal(previous, frame))
            return true;
    return false;
}

// Whether the input may have been cut between two frames. perf closes each call chain with a blank line,
// which is also where blocks end, but a copy often lacks the last one.
static bool ends_in_chain(const struct worker *worker, struct span block) {
    const struct perf *perf = worker->perf;
    if (!perf->layout.closes_chains || !worker->in_sample || worker->header.is_side_record ||
        perf_frame_in_header(&worker->header, &perf->layout).length)
        return false;
    block = span_trim_end(block);
    return !is_outermost_in(buffer_span(&perf->head), span_from(block, span_find_last_byte(block, '\n') + 1));
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    static const struct perf_header no_header = {
        .comm = {"", 0}, .pid = {"", 0}, .tid = {"", 0}, .event = {"", 0}, .rest = {"", 0}};
    struct worker *worker = state;
    worker->perf = shared;
    worker->samples.off_cpu = worker->perf->off_cpu;
    struct span block = reading->unread;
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
    worker->ends_in_chain |= ends_in_chain(worker, block);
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
    perf_samples_gather(&perf->samples, &worker->samples, reading);
    perf->has_lines |= worker->has_lines;
    perf->ends_in_chain |= worker->ends_in_chain;
    perf_samples_destroy(&worker->samples);
    frame_cache_destroy(&worker->cache);
}

// Looks further while comments and side records are all that there is.
static void survey(struct source *source, struct perf *perf) {
    for (size_t size = FIRST_SURVEY_BYTES;; size *= 4) {
        struct span head = source_peek(source, size);
        perf->layout = perf_survey(head);
        if (perf->layout.has_samples || head.length < size || size >= LAST_SURVEY_BYTES) {
            buffer_add(&perf->head, head);
            return;
        }
    }
}

// Pairing needs the switches in order, and so one thread. It is not done for an input that shows none early
// on, unless it is asked for.
static bool pairs_switches(const struct reading *reading, const struct perf *perf) {
    const char *asked = reading->builder->wants.metric;
    return asked ? strcmp(asked, PERF_OFF_CPU) == 0 : perf_has_switches(buffer_span(&perf->head));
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
    if (perf->layout.name_may_be_number)
        reading_warn(reading, "without perf's padding, the number that starts each line is taken for a "
                              "thread's name; print the samples with perf script -F +time");
    if (perf->ends_in_chain)
        reading_warn(reading, "no blank line follows the last frame; if the input was cut there, its last "
                              "sample lacks callers");
}

static bool read_perf(struct reading *reading) {
    struct perf perf = {0};
    struct off_cpu off_cpu = {0};
    survey(reading->source, &perf);
    perf.off_cpu = pairs_switches(reading, &perf) ? &off_cpu : NULL;
    struct block_parser parser = {.state_size = sizeof(struct worker),
                                  .starts_record = sample_test(&perf.layout),
                                  .parse = parse_block,
                                  .collect = collect,
                                  .needs_order = perf.off_cpu != NULL};
    if (perf.head.failed)
        reading_fail(reading, OUT_OF_MEMORY);
    else
        read_in_parallel(reading, &parser, &perf);
    bool read = perf_samples_finish(&perf.samples, reading, &off_cpu);
    if (read)
        warn_of_doubts(reading, &perf);
    perf_samples_destroy(&perf.samples);
    buffer_destroy(&perf.head);
    return read;
}

const struct reader perf_reader = {
    .format = {"perf", "the output of perf script"},
    .bid = perf_bid,
    .read = read_perf,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS,
    .keeps_order = true,
    .names_other_metrics = true,
};
