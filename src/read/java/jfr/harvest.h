// What one chunk adds to the graph, gathered apart from all other chunks, so that any thread can do it and
// a chunk that proves damaged adds nothing.
#ifndef FLAMEC_READ_JFR_HARVEST_H
#define FLAMEC_READ_JFR_HARVEST_H

#include "read/java/jfr/choices.h"
#include "read/java/jfr/first_samples.h"
#include "read/reader.h"

struct jfr_request {
    const flamec_read_options *options;
    struct jfr_choice choice;
    struct window window;
    bool ordered;
};

// Figures that add up over chunks.
struct jfr_tally {
    uint64_t selected, in_window;      // events of the choice asked for
    uint64_t lost_samples, lost_bytes; // what the JVM says that it could not record
    bool lacks_stacks;                 // the type asked for has no field for a stack
    // The events of every choice. Counted only for `-f info`, or if none was selected.
    uint64_t choice_counts[JFR_CHOICE_COUNT];
};

struct jfr_harvest {
    struct profile profile;
    struct jfr_first_samples firsts;
    struct jfr_tally tally;
};

// Fills a harvest that starts zeroed from a chunk that is open. A failure is the chunk's fault.
void jfr_harvest(struct jfr_harvest *harvest, struct jfr_chunk *chunk, const struct jfr_request *request);
void jfr_harvest_destroy(struct jfr_harvest *harvest);

void jfr_tally_add(struct jfr_tally *sum, const struct jfr_tally *part);

#endif
