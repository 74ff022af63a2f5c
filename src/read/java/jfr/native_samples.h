// A JDK samples threads in Java code and threads in native calls apart. A jdk.NativeMethodSample may be work,
// as in zlib, or a thread that is blocked, and does not say which. So it counts as far as the thread's
// jdk.ThreadCPULoad shows CPU time that its Java samples do not explain, and never in a known wait.
//
// That event comes every ten seconds and when a thread ends, but not for a thread that has been idle. Where
// there is none to go by, only calls that are known to compute count.
#ifndef FLAMEC_READ_JFR_NATIVE_SAMPLES_H
#define FLAMEC_READ_JFR_NATIVE_SAMPLES_H

#include "read/java/jfr/settings.h"
#include "read/java/jfr/threads.h"

enum jfr_call { CALL_IN_JAVA, CALL_WORKS, CALL_UNCLEAR, CALL_WAITS, CALL_KINDS };

// A sample of either kind.
struct jfr_sighting {
    struct sample sample; // its weight is the time that it stands for
    uint64_t java_id, os_id;
    enum jfr_call call;
};

struct jfr_sightings {
    struct jfr_sighting *items;
    size_t count, capacity;
};

// Starts zeroed. When memory runs out, the builder gets the fault.
struct jfr_native_samples {
    struct metric cpu;            // declared only if a sample counts, since it would be the main metric
    struct jfr_sightings fresh;   // the native samples of the chunk in hand
    struct jfr_sightings pending; // those of any kind that no load has covered yet
    struct id_map calls;          // from a frame's name to a jfr_call

    struct id_map history_places; // from a thread's Java id
    struct jfr_thread_history *histories;
    size_t history_capacity;

    uint64_t native_period, load_period;
    double highest_load;         // of any thread, as a share of all cores
    double process_cores;        // how many the whole JVM kept busy in the last chunk; 0 if unknown
    uint64_t unjudged;           // samples that no load covered
    uint64_t on_virtual_threads; // likewise, since only their carriers have loads
};

// Takes in a sample of either kind. A Java sample has its weight, and it is for the caller to add.
void jfr_native_samples_note(struct jfr_native_samples *natives, struct builder *builder, bool is_native,
                             struct jfr_thread thread, struct sample sample);

// Adds the samples that the chunk's loads cover. `span` is the recording's so far.
void jfr_native_samples_end_chunk(struct jfr_native_samples *natives, struct jfr_threads *threads,
                                  const struct jfr_settings *settings, struct window span);

// Adds what can be told of the rest, and leaves `natives` zeroed.
void jfr_native_samples_release(struct jfr_native_samples *natives, struct builder *builder,
                                struct window span);

#endif
