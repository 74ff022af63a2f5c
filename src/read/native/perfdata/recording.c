#include "read/native/perfdata/recording.h"

#include "read/native/perfdata/inputs.h"
#include "read/native/perfdata/warnings.h"

struct recording {
    struct reading *reading;
    struct header header;
    struct inputs inputs;
    struct order order;

    // Made for the first of the kernel's records. By then a pipe too has said what it will of the machine.
    struct buffer kernel_release;
    struct symbols *symbols;
    struct replay *replay;
    uint64_t damaged_records;
};

static bool start_replay(struct recording *recording) {
    struct reading *reading = recording->reading;
    buffer_add(&recording->kernel_release, buffer_span(&recording->header.kernel_release));
    if (recording->kernel_release.failed)
        return reading_fail(reading, OUT_OF_MEMORY);
    struct symbol_search search = {
        .root = reading->options->symfs,
        .kernel_release = recording->kernel_release.length ? buffer_string(&recording->kernel_release) : NULL,
        .recorded_by = recording->inputs.written_at};
    const char *fault;
    if (!(recording->symbols = symbols_new(&search, &fault))) {
        buffer_printf(buffer_clear(&reading->scratch), "reading perf.data needs elfutils (%s)", fault);
        return perfdata_refuse(reading, buffer_string(&reading->scratch), "");
    }
    recording->replay = replay_new(reading, &recording->header, recording->symbols);
    return (recording->replay && !replay_failed(recording->replay)) || reading_fail(reading, OUT_OF_MEMORY);
}

static void take_own_record(struct recording *recording, const struct record *record) {
    enum { LARGEST_TRACING_DATA = 1 << 28 };
    if (record->type != RECORD_TRACING_DATA) {
        recording->damaged_records += !header_add_record(&recording->header, record);
        return;
    }
    // This record is followed by its data, which its size does not count.
    struct cursor body = cursor_over(record->body);
    uint32_t size = take_u32(&body);
    struct stream *stream = &recording->order.current->stream;
    struct buffer data = {0};
    stream->is_damaged |= size > LARGEST_TRACING_DATA;
    if (!stream->is_damaged)
        stream_take_bytes(stream, size, &data);
    header_add_tracing_data(&recording->header, buffer_span(&data));
    recording->header.failed |= data.failed;
    buffer_destroy(&data);
}

// Returns false, after failing the reading, once it is clear that no right graph can come of it.
static bool can_go_on(struct recording *recording) {
    struct reading *reading = recording->reading;
    const struct replay *replay = recording->replay;
    if (recording->header.has_trace)
        return perfdata_refuse(reading,
                               "it holds a hardware trace, such as Intel PT, which only perf can decode",
                               " --itrace=i100usg");
    if (recording->header.events.failed)
        return reading_fail(reading, "there are more than %d events, or memory has run out", MOST_EVENTS);
    if (recording->header.failed || recording->order.failed || (replay && replay_failed(replay)))
        return reading_fail(reading, OUT_OF_MEMORY);
    if (replay && replay->shortfalls.has_foreign_stacks)
        return perfdata_refuse(reading, "flamec unwinds DWARF call graphs only for x86-64 and ARM64", "");
    if (replay && replay->shortfalls.has_deferred_stacks)
        return perfdata_refuse(reading, "its call graphs are deferred, and only perf can join them", "");
    return true;
}

static bool read_records(struct recording *recording) {
    struct record record;
    uint64_t time;
    while (can_go_on(recording) && order_next(&recording->order, &record, &time)) {
        if (record.type >= RECORD_FIRST_OF_PERF)
            take_own_record(recording, &record);
        else if (recording->replay || start_replay(recording))
            replay_record(recording->replay, &record, time);
        else
            break;
    }
    return !recording->reading->failed;
}

static void warn_of_early_end(struct reading *reading, const char *cause) {
    reading_warn(reading, "%s; the samples up to there are drawn", cause);
    reading_note(reading, "%s is incomplete.", span_basename(span_of(reading->name)).at);
}

static void warn_of_sequel(struct reading *reading) {
    reading_warn(reading, "ignored what follows the end of the recording; give each file on its own");
    reading_note(reading, "The end of %s could not be read.", span_basename(span_of(reading->name)).at);
}

// Returns false after failing the reading.
static bool check_ends(struct recording *recording) {
    struct reading *reading = recording->reading;
    const char *cause =
        recording->header.is_unfinished ? "perf did not finish this file, or it has been cut short" : NULL;
    for (size_t i = 0; i < recording->order.input_count; i++) {
        const struct stream *stream = &recording->order.inputs[i].stream;
        const char *fault = stream->fault ? stream->fault : source_error(stream->source);
        if (fault)
            return reading_fail(reading, "%s", fault);
        if (stream->is_damaged)
            cause = "a record is damaged, and what follows it cannot be read";
        else if (stream->is_cut && !cause)
            cause = "the recording ends in the middle of a record";
    }
    const struct replay *replay = recording->replay;
    if (replay && replay->sample_count + replay->batch.off_cpu.paired > 0) {
        if (cause)
            warn_of_early_end(reading, cause);
        if (recording->header.is_followed)
            warn_of_sequel(reading);
        return true;
    }
    if (cause)
        return reading_fail(reading, "%s; there is no sample before that", cause);
    if (replay && replay->shortfalls.damaged_records + replay->shortfalls.records_of_no_event > 0)
        return reading_fail(reading, "the records are damaged, and no sample can be read");
    return reading_fail_empty(reading, "the recording has no samples");
}

bool perfdata_read_recording(struct reading *reading) {
    struct recording recording = {.reading = reading};
    recording.order.events = &recording.header.events;
    bool read = inputs_open(&recording.inputs, reading, &recording.header, &recording.order) &&
                read_records(&recording);
    if (recording.replay) {
        recording.replay->shortfalls.damaged_records += recording.damaged_records;
        replay_finish(recording.replay);
    }
    read = read && !reading->failed && can_go_on(&recording) && check_ends(&recording);
    if (read)
        warn_of_shortfalls(recording.replay);

    replay_free(recording.replay);
    symbols_free(recording.symbols);
    buffer_destroy(&recording.kernel_release);
    order_destroy(&recording.order);
    inputs_close(&recording.inputs);
    header_destroy(&recording.header);
    return read;
}
