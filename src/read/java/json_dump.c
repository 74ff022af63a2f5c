// The thread dump that `jcmd PID Thread.dump_to_file -format=json` writes, with virtual threads too:
//
//     {"threadDump": {"processId": "9746", "time": "2027-01-02T11:40:52.944081423Z", "threadContainers": [
//         {"container": "<root>", "threads": [{"tid": "3", "name": "main", "state": "WAITING", "stack": [
//             "java.base/jdk.internal.misc.Unsafe.park(Native Method)", …]}]}]}}
//
// It follows jstack.c's rules. Before JDK 25 there are no states. `tid` is Java's number, not the system's.
#include "read/java/dump_lines.h"
#include "read/java/java_frames.h"
#include "read/json.h"
#include "read/thread_series.h"

#include <inttypes.h>

struct dump {
    struct json *json;
    struct thread_series series;
    struct java_frames frames;
    struct buffer pid, container, name;
    bool has_time;
    int64_t time;
    uint64_t threads, stateless;
};

static void add_thread(struct dump *dump, enum thread_state state) {
    struct reading *reading = dump->json->reading;
    struct span name = dump->name.length ? buffer_span(&dump->name) : SPAN("[unknown]");
    struct label labels[] = {{SPAN(LABEL_POOL), pool_name(name), true},
                             {SPAN(LABEL_THREAD), name, false},
                             {SPAN(LABEL_PID), buffer_span(&dump->pid), false},
                             {SPAN("container"), buffer_span(&dump->container), false},
                             {SPAN("state"), span_of(state_name(state)), false}};
    struct sample sample = {.node = reading_take_frames(reading),
                            .labels = builder_labels(reading->builder, labels, COUNT_OF(labels)),
                            .weight = 1,
                            .count = 1,
                            .has_time = dump->has_time,
                            .time = dump->time,
                            .place = dump->threads++};
    dump->stateless += state == STATE_UNKNOWN;
    reading_add_thread_sample(reading, dump->series.cpu, dump->series.wall, sample, state_may_run(state));
}

static void take_thread(struct dump *dump) {
    struct json *json = dump->json;
    struct reading *reading = json->reading;
    struct id_list *frames = &reading->frames;
    enum thread_state state = STATE_UNKNOWN;
    frames->count = dump->name.length = 0;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "name"))
            json_copy_text(json, &dump->name);
        else if (span_is(key, "state"))
            state = state_named(json_take_string(json));
        else if (span_is(key, "stack"))
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                id_list_push(frames, java_frame_name(&dump->frames, reading, json_take_string(json),
                                                     frames->count == 0));
        else
            json_skip(json);
    }
    if (frames->count && !is_carrying(name_text(reading_names(reading), frames->ids[0])))
        add_thread(dump, state);
}

static void take_container(struct dump *dump) {
    struct json *json = dump->json;
    buffer_clear(&dump->container);
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "container"))
            json_copy_text(json, &dump->container);
        else if (span_is(key, "threads"))
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_thread(dump);
        else
            json_skip(json);
    }
}

static void take_dump(struct dump *dump) {
    struct json *json = dump->json;
    dump->series = declare_thread_series(json->reading);
    dump->has_time = false;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "processId"))
            json_copy_text(json, &dump->pid);
        else if (span_is(key, "time"))
            dump->has_time = parse_dump_time(json_take_text(json), &dump->time);
        else if (span_is(key, "threadContainers"))
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_container(dump);
        else
            json_skip(json);
    }
}

static bool read_document(struct json *json, void *context) {
    struct dump *dump = context;
    dump->json = json;
    bool is_dump = false;
    if (!json_open_document(json))
        return false;
    for (struct span key; json_next_member(json, &key);) {
        is_dump |= span_is(key, "threadDump");
        if (span_is(key, "threadDump"))
            take_dump(dump);
        else
            json_skip(json);
    }
    return is_dump;
}

static bool read_json_dump(struct reading *reading) {
    struct dump dump = {.frames.has_modules = true};
    bool read = json_read_documents(reading, read_document, &dump);
    if (read && dump.stateless && builder_wants(reading->builder, dump.series.cpu))
        reading_warn(reading, "%" PRIu64 STATELESS_STACKS, dump.stateless);
    if (read)
        warn_of_missing_details(reading, HONOURS_LINES, dump.frames.found);
    java_frames_destroy(&dump.frames);
    buffer_destroy(&dump.pid);
    buffer_destroy(&dump.container);
    buffer_destroy(&dump.name);
    return read;
}

static enum bid bid_json_dump(struct span head) {
    return json_head_has(head, "threadDump") ? BID_CERTAIN : BID_NONE;
}

const struct reader json_dump_reader = {
    .format = {"jstack-json", "Java thread dumps as JSON, from jcmd"},
    .bid = bid_json_dump,
    .read = read_json_dump,
    .honours = HONOURS_LINES,
    .keeps_order = true,
};
