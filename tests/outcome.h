// Runs the library in this process, for tests that try thousands of inputs.
#ifndef FLAMEC_TESTS_OUTCOME_H
#define FLAMEC_TESTS_OUTCOME_H

#include "base/report.h"

#include <flamec.h>

struct outcome {
    flamec_status status;
    char message[MESSAGE_BYTES]; // the error, or else the first warning; empty if there was neither
    struct span out;             // lives until the test ends
};

// What to do with a profile. Zeros give its folded stacks.
struct job {
    struct span inputs[2]; // the second may be left out
    struct span before;    // for a differential
    flamec_view view;
    flamec_read_options read;
    flamec_reshape_options reshape;
    flamec_write_options write;
    void (*on_start)(void), (*on_end)(void); // called around the library's work
};

struct outcome outcome_of(struct job job);

// The paths of the profiles in samples/, and then NULL.
const char *const *sample_paths(void);

#endif
