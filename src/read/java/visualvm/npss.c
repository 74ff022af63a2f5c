// .npss, the stream of thread dumps that the NetBeans platform's sampler writes and VisualVM opens.
//
//     file:    "NPSS", u8 version, gzip of a Java serialization stream
//     stream:  u32 sample count and u64 last time (from version 2), then the samples
//     sample:  u64 time in ns, u32 n, n u64 ids of unchanged threads, u32 m, m new or changed threads
//
// A thread is a java.lang.management.ThreadInfo as JMX open data, and one that is in neither list has ended.
// A stack weighs the time up to the next sample, so the last sample weighs nothing.
#include "base/id_map.h"
#include "io/decode.h"
#include "read/amount.h"
#include "read/gaps.h"
#include "read/java/java_frames.h"
#include "read/java/java_names.h"
#include "read/java/visualvm/measure.h"
#include "read/java/visualvm/serial.h"
#include "read/thread_series.h"

#include <inttypes.h>

#define MAGIC "NPSS"

enum key {
    THREAD_ID,
    THREAD_NAME,
    THREAD_STATE,
    STACK_TRACE,
    CLASS_NAME,
    METHOD_NAME,
    NATIVE_METHOD,
    FILE_NAME,
    LINE_NUMBER
};

static const char *const keys[] = {"threadId",   "threadName",   "threadState", "stackTrace", "className",
                                   "methodName", "nativeMethod", "fileName",    "lineNumber"};

_Static_assert(COUNT_OF(keys) <= SERIAL_MAX_KEYS, "too many keys");

// What one ThreadInfo says.
struct thread_info {
    uint32_t node; // where its stack ends; ROOT if it has none
    uint32_t labels;
    bool is_runnable;
};

struct thread {
    uint32_t info;   // its place in `infos`
    uint64_t sample; // the latest that had it
};

struct sampler {
    struct reading *reading;
    struct thread_series series;
    struct serial_stream stream;
    struct dictionary frames;  // from a struct frame_key to its name
    struct id_list leaf_names; // in step with those
    struct buffer text;
    struct java_details found;
    uint64_t frames_walked;
    struct thread_info *infos;
    size_t info_count, info_capacity;

    struct id_map thread_places;
    struct thread *threads;
    size_t thread_capacity;
    struct id_list present; // places of the threads in the latest sample
    uint64_t sample_count;
    int64_t first_time, time;
};

// ---- Frames and threads

struct frame_key {
    uint32_t class_name, method, is_native, line;
    uint32_t file; // NO_ITEM if unknown
};

static struct span string_text(struct sampler *sampler, uint32_t id) {
    java_add_utf8(buffer_clear(&sampler->text), dictionary_key(&sampler->stream.strings, id));
    sampler->reading->scratch.failed |= sampler->text.failed;
    return buffer_span(&sampler->text);
}

static uint32_t frame_name(struct sampler *sampler, struct frame_key key, bool is_leaf) {
    struct reading *reading = sampler->reading;
    struct buffer *name = buffer_clear(&reading->scratch);
    java_add_class(name, string_text(sampler, key.class_name));
    size_t class_length = name->length;
    buffer_add_byte(name, '.');
    buffer_add(name, string_text(sampler, key.method));
    buffer_add_string(name, key.is_native ? "[native]" : "");
    if (key.line && reading->options->lines)
        buffer_printf(name, ":%" PRIu32, key.line);
    sampler->found.lines |= key.line > 0;
    struct origin origin = {.file = key.file == NO_ITEM ? SPAN("") : string_text(sampler, key.file),
                            .module = java_package_of(span_head(buffer_span(name), class_length)),
                            .line = wants_line(reading, is_leaf) ? key.line : 0};
    return builder_name_at(reading->builder, buffer_span(name), KIND_JAVA, &origin);
}

// Returns its number in `frames`. Whether it is a leaf shows only later.
static uint32_t find_frame(struct sampler *sampler, const struct serial_value *frame) {
    uint64_t line = frame[LINE_NUMBER].number;
    struct frame_key key = {.class_name = frame[CLASS_NAME].id,
                            .method = frame[METHOD_NAME].id,
                            .is_native = frame[NATIVE_METHOD].number != 0,
                            .line =
                                wants_line(sampler->reading, true) && line <= INT32_MAX ? (uint32_t)line : 0,
                            .file = frame[FILE_NAME].kind == SERIAL_STRING ? frame[FILE_NAME].id : NO_ITEM};
    struct span key_bytes = {(const char *)&key, sizeof key};
    uint32_t number = dictionary_find(&sampler->frames, key_bytes);
    if (number != NO_ITEM)
        return number;
    number = dictionary_add(&sampler->frames, key_bytes, frame_name(sampler, key, false));
    id_list_push(&sampler->leaf_names, frame_name(sampler, key, true));
    if (number == NO_ITEM || sampler->leaf_names.failed)
        reading_fail(sampler->reading, OUT_OF_MEMORY);
    return number;
}

static uint32_t stack_node(struct sampler *sampler, struct serial_value stack) {
    if (stack.id == 0)
        return ROOT;
    // A real stream spells each stack out. One that shares a deep stack among many threads could fill memory.
    sampler->frames_walked += stack.id;
    if (sampler->frames_walked > serial_position(&sampler->stream)) {
        serial_fail(&sampler->stream, "its threads have more frames than it has bytes");
        return ROOT;
    }
    if (sampler->reading->failed)
        return ROOT;
    struct builder *builder = sampler->reading->builder;
    const uint32_t *frames = sampler->stream.elements.ids + stack.number;
    uint32_t node = ROOT;
    for (size_t i = stack.id - 1; i > 0; i--)
        node = builder_child(builder, node, sampler->frames.entries[frames[i]].value);
    return builder_child(builder, node, sampler->leaf_names.ids[frames[0]]);
}

// Returns its place in `infos`.
static uint32_t add_thread_info(struct sampler *sampler, const struct serial_value *thread) {
    struct reading *reading = sampler->reading;
    if (!ARRAY_RESERVE(sampler->infos, sampler->info_capacity, sampler->info_count + 1))
        return reading_fail(reading, OUT_OF_MEMORY);
    struct thread_info *info = &sampler->infos[sampler->info_count];
    struct serial_value state = thread[THREAD_STATE];
    info->is_runnable = state.kind == SERIAL_STRING &&
                        span_is(dictionary_key(&sampler->stream.strings, state.id), "RUNNABLE");
    info->node = stack_node(sampler, thread[STACK_TRACE]);
    buffer_add_integer(buffer_clear(&reading->scratch), thread[THREAD_ID].number);
    info->labels = thread_root_labels(reading, string_text(sampler, thread[THREAD_NAME].id),
                                      buffer_span(&reading->scratch));
    return (uint32_t)sampler->info_count++;
}

// A frame becomes its number, and a thread its id and the place of its info.
static struct serial_value reduce_map(void *sampler, const struct serial_value *entries) {
    if (entries[CLASS_NAME].kind == SERIAL_STRING && entries[METHOD_NAME].kind == SERIAL_STRING)
        return (struct serial_value){SERIAL_ELEMENT, find_frame(sampler, entries), 0};
    if (entries[THREAD_ID].kind == SERIAL_NUMBER && entries[THREAD_NAME].kind == SERIAL_STRING &&
        entries[STACK_TRACE].kind == SERIAL_ARRAY)
        return (struct serial_value){SERIAL_RECORD, add_thread_info(sampler, entries),
                                     entries[THREAD_ID].number};
    return (struct serial_value){SERIAL_OTHER, 0, 0};
}

// ---- Samples

static void mark_present(struct sampler *sampler, size_t place) {
    if (sampler->threads[place].sample != sampler->sample_count)
        id_list_push(&sampler->present, (uint32_t)place);
    sampler->threads[place].sample = sampler->sample_count;
    sampler->reading->scratch.failed |= sampler->present.failed;
}

static bool read_unchanged_thread(struct sampler *sampler) {
    const struct id_map_entry *known =
        id_map_find(&sampler->thread_places, serial_read_number(&sampler->stream, 8));
    if (!known)
        return serial_fail(&sampler->stream, "a thread is called unchanged before it has appeared");
    mark_present(sampler, known->value);
    return !sampler->reading->failed;
}

static bool read_changed_thread(struct sampler *sampler) {
    struct serial_value thread = serial_read_object(&sampler->stream);
    if (thread.kind != SERIAL_RECORD)
        return serial_fail(&sampler->stream, "an object is not a thread");
    size_t count = sampler->thread_places.count;
    const struct id_map_entry *entry = id_map_insert(&sampler->thread_places, thread.number, count);
    if (!entry || !ARRAY_RESERVE(sampler->threads, sampler->thread_capacity, count + 1))
        return reading_fail(sampler->reading, OUT_OF_MEMORY);
    if (entry->value == count)
        sampler->threads[count] = (struct thread){0};
    sampler->threads[entry->value].info = thread.id;
    mark_present(sampler, entry->value);
    return !sampler->reading->failed;
}

// Gives the threads of the latest sample the nanoseconds from it to `end`.
static void weigh_sample(struct sampler *sampler, int64_t end) {
    uint64_t duration = end > sampler->time ? (uint64_t)end - (uint64_t)sampler->time : 0;
    for (size_t i = 0; i < sampler->present.count; i++) {
        const struct thread_info *info = &sampler->infos[sampler->threads[sampler->present.ids[i]].info];
        struct sample sample = {.node = info->node,
                                .labels = info->labels,
                                .weight = duration,
                                .count = 1,
                                .has_time = true,
                                .time = sampler->time,
                                .duration = duration,
                                .place = sampler->sample_count};
        if (info->node != ROOT)
            reading_add_thread_sample(sampler->reading, sampler->series.cpu, sampler->series.wall, sample,
                                      info->is_runnable);
    }
    sampler->present.count = 0;
}

static bool read_threads(struct sampler *sampler, bool (*read_thread)(struct sampler *)) {
    for (uint64_t left = serial_read_number(&sampler->stream, 4); left; left--)
        if (!read_thread(sampler))
            return false;
    return !sampler->reading->failed;
}

static bool read_sample(struct sampler *sampler) {
    int64_t time = (int64_t)serial_read_number(&sampler->stream, 8);
    if (sampler->sample_count++ == 0)
        sampler->first_time = sampler->time = time;
    weigh_sample(sampler, time);
    // If the clock was set back, no time is counted twice.
    sampler->time = time > sampler->time ? time : sampler->time;
    return read_threads(sampler, read_unchanged_thread) && read_threads(sampler, read_changed_thread) &&
           !reading_fault(sampler->reading);
}

// ---- The file

static bool read_header(struct sampler *sampler, uint64_t *promised_samples) {
    struct reading *reading = sampler->reading;
    struct span head = source_peek(reading->source, strlen(MAGIC) + 1);
    if (!span_skip(&head, MAGIC) || head.length == 0)
        return reading_fail(reading, "not an .npss stream: it does not start with " MAGIC " and a version");
    int version = (unsigned char)head.at[0];
    if (version != 1 && version != 2)
        return reading_fail(reading, "the stream has version %d; only 1 and 2 are known", version);
    source_skip(reading->source, strlen(MAGIC) + 1);
    if (!decode_gzip(&reading->source) || !serial_start(&sampler->stream))
        return false;
    if (version == 2) {
        *promised_samples = serial_read_number(&sampler->stream, 4);
        serial_read_number(&sampler->stream, 8);
    }
    return !reading->failed;
}

static bool read_samples(struct sampler *sampler) {
    struct reading *reading = sampler->reading;
    uint64_t promised = 0;
    if (!read_header(sampler, &promised))
        return false;
    while (serial_has_more(&sampler->stream))
        if (!read_sample(sampler))
            return false;
    if (sampler->sample_count < promised)
        return reading_fail(reading, "the stream is truncated: it has %" PRIu64 " of its %" PRIu64 " samples",
                            sampler->sample_count, promised);
    if (sampler->sample_count < 2)
        return reading_fail_empty(reading,
                                  "it takes two samples to span any time, and the stream has %" PRIu64,
                                  sampler->sample_count);
    builder_span(reading->builder, (struct window){sampler->first_time, sampler->time});
    reading_describe(reading, "dumps", "%" PRIu64, sampler->sample_count);
    reading_describe(reading, "threads", "%zu", sampler->thread_places.count);
    warn_of_missing_details(reading, HONOURS_LINES, sampler->found);
    return !reading->failed;
}

static bool read_stream(struct reading *reading) {
    struct sampler sampler = {.reading = reading};
    sampler.stream = (struct serial_stream){.reading = reading,
                                            .keys = keys,
                                            .key_count = COUNT_OF(keys),
                                            .reduce_map = reduce_map,
                                            .context = &sampler};
    struct metric wall = {.name = "wall",
                          .title = "wall time",
                          .unit = "ms",
                          .decimals = MILLISECOND_DECIMALS,
                          .count_unit = "samples"};
    struct metric cpu = {.name = "cpu",
                         .title = "CPU time",
                         .unit = "ms",
                         .decimals = MILLISECOND_DECIMALS,
                         .count_unit = "samples",
                         .rank = 1};
    sampler.series.wall = builder_metric(reading->builder, &wall);
    sampler.series.cpu = builder_metric(reading->builder, &cpu);
    bool read = read_samples(&sampler) && leave_packed_part(reading);
    serial_destroy(&sampler.stream);
    dictionary_destroy(&sampler.frames);
    free(sampler.leaf_names.ids);
    buffer_destroy(&sampler.text);
    id_map_destroy(&sampler.thread_places);
    free(sampler.infos);
    free(sampler.threads);
    free(sampler.present.ids);
    return read;
}

// Joined files add up.
static bool read_npss(struct reading *reading) {
    do {
        if (!read_stream(reading))
            return false;
    } while (span_is(source_peek(reading->source, strlen(MAGIC)), MAGIC));
    report_unread_rest(reading, "stream");
    return true;
}

static enum bid bid_npss(struct span head) {
    return span_skip(&head, MAGIC) && span_starts(span_from(head, 1), "\x1f\x8b") ? BID_CERTAIN : BID_NONE;
}

const struct reader npss_reader = {
    .format = {"npss", "the NetBeans sampler's stream of thread dumps"},
    .bid = bid_npss,
    .read = read_npss,
    .honours = HONOURS_LINES,
    .is_binary = true,
};
