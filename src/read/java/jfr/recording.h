// Adds the events of chunk after chunk to the profile, and keeps what one chunk must know of those before it.
#ifndef FLAMEC_READ_JFR_RECORDING_H
#define FLAMEC_READ_JFR_RECORDING_H

#include "read/java/jfr/events.h"
#include "read/java/jfr/exceptions.h"
#include "read/java/jfr/first_samples.h"
#include "read/java/jfr/native_samples.h"

// Starts zeroed but for the builder. In joined files it stands for one recording after another.
struct jfr_recording {
    struct builder *builder;
    struct window span;
    bool lacks_start; // its first chunk here has no settings, which async-profiler's very first would
    struct jfr_settings settings;
    uint64_t lost_bytes; // in all recordings

    struct jfr_native_samples natives;
    struct jfr_first_samples firsts;
    struct jfr_exceptions exceptions;
    struct jfr_held last_uses; // of each address of native memory: an allocation, or without a count a free
    struct jfr_held live_objects;

    // The chunk in hand.
    struct jfr_chunk *chunk;
    struct jfr_plan *plan;
    struct jfr_threads threads;
};

// Declares the metrics of the chunk's plan. A failure, here or below, is the chunk's fault or the builder's.
void jfr_begin_chunk(struct jfr_recording *recording, struct jfr_chunk *chunk, struct jfr_plan *plan);

// The events' nodes are those of the recording's builder.
void jfr_add_events(struct jfr_recording *recording, const struct jfr_events *events);

void jfr_end_chunk(struct jfr_recording *recording);

// Adds all that is still held back, and frees the rest.
void jfr_end_input(struct jfr_recording *recording);

#endif
