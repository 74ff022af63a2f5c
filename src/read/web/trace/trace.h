// What is gathered of a trace. Its events come in any order, so they wait here until all have been read.
#ifndef FLAMEC_READ_WEB_TRACE_TRACE_H
#define FLAMEC_READ_WEB_TRACE_TRACE_H

#include "read/web/v8_profile.h"

#define NO_TIME INT64_MIN

// The metrics, of which the first that a trace has is the main one. V8's samples have rank 0.
enum { RANK_OF_SAMPLES = 1, RANK_OF_WALL, RANK_OF_THREAD_CPU };

// A complete event, or a begin or end event, whose `end` is unknown until it has been paired.
struct slice {
    int64_t start, end;
    int64_t cpu;   // the thread's CPU time in it or, until it is paired, the thread's CPU clock; or NO_TIME
    uint32_t name; // NO_ITEM for an end event without one
    char phase;
};

struct trace_thread {
    uint32_t pid, tid, name; // among the trace's texts
    uint32_t labels;
    struct slice *slices;
    size_t count, capacity;
};

// A piece of one of V8's profiles.
struct chunk {
    enum { CHUNK_START, CHUNK_MORE, CHUNK_WHOLE } kind;
    uint32_t thread, pid, id;
    uint32_t place; // in the input
    int64_t time;
    struct v8_profile content;
};

// An entry of `stackFrames`, and a sample that ends in one.
struct stack_frame {
    uint32_t name, parent; // the parent is an id; 0 if there is none
    uint32_t node;         // NO_ITEM until a sample needs it
};

struct trace_sample {
    uint32_t thread, frame;
    int64_t time;
    uint64_t weight;
};

struct trace {
    struct json *json;
    // Ids and the names of threads; the first is empty. The value of a pid is the name of its process.
    struct dictionary texts;
    struct id_map thread_ids; // in step with `threads`
    struct trace_thread *threads;
    struct chunk *chunks;
    struct id_map frame_ids; // in step with `frames`
    struct stack_frame *frames;
    struct trace_sample *samples;
    size_t thread_capacity, chunk_count, chunk_capacity, frame_capacity, sample_count, sample_capacity;

    int64_t last_time;
    bool lists_callees_first; // as clang does
    uint64_t events, async_events;
};

// events.c: takes an event, or an entry of `samples`, into the trace. The first starts zeroed.
struct event_texts {
    struct buffer name, detail, file, given_name;
};

void trace_take_event(struct trace *trace, struct event_texts *texts, char default_phase);

// samples.c
void trace_take_stack_frames(struct trace *trace);
void trace_add_samples(struct trace *trace);
void trace_add_v8_profiles(struct trace *trace);

// slices.c
void trace_add_slices(struct trace *trace);

#endif
