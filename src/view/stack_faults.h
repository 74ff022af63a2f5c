// Measures how much of a series has stacks that the profiler could not record properly.
#ifndef FLAMEC_VIEW_STACK_FAULTS_H
#define FLAMEC_VIEW_STACK_FAULTS_H

#include "profile/profile.h"

// Each stack has one at most: the first of these that applies.
enum stack_fault {
    STACK_SOUND,
    STACK_TRUNCATED,   // it stands on [truncated]
    STACK_AT_LIMIT,    // it is as deep as Linux records by default
    STACK_UNNAMED_JIT, // as the next, in code that a virtual machine compiled
    STACK_UNNAMED,     // its two innermost frames, or most of all, have no symbol
    STACK_SHALLOW,     // it has one or two native frames, and does not reach the start of its thread
    STACK_FAULT_COUNT
};

// Sets each fault's share of the weight, from 0 to 1. If none is anywhere near a half, they may all be left
// at 0. Returns false when memory has run out.
bool measure_stack_faults(const struct profile *profile, const struct series *series,
                          double shares[STACK_FAULT_COUNT]);

#endif
