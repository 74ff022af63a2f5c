// Picks out the events of one chunk that a choice stands for.
#ifndef FLAMEC_READ_JFR_SELECT_H
#define FLAMEC_READ_JFR_SELECT_H

#include "read/java/jfr/choices.h"
#include "read/java/jfr/namer.h"

struct jfr_event {
    struct jfr_record record;
    uint32_t offset; // in the chunk
    const struct jfr_source *source;
    struct jfr_rule rule;
};

// Passes each such event to `visit`, unless that is NULL, and returns how many there are.
uint64_t jfr_select(struct jfr_namer *namer, const struct jfr_choice *choice,
                    void (*visit)(void *context, const struct jfr_event *event), void *context);

#endif
