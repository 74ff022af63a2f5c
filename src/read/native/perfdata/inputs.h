// The files of a recording: one, or for `perf record --threads` one more for each of perf's threads.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_INPUTS_H
#define FLAMEC_READ_NATIVE_PERFDATA_INPUTS_H

#include "read/native/perfdata/header.h"
#include "read/native/perfdata/order.h"
#include "read/reader.h"

// Starts zeroed.
struct inputs {
    struct opened_file *files; // those that were opened here
    size_t count, capacity;
    int64_t written_at; // in seconds since 1970; 0 if the input is no plain file
};

// Reads the header, and adds every file to the order. Fails the reading, and returns false, if it cannot.
bool inputs_open(struct inputs *inputs, struct reading *reading, struct header *header, struct order *order);

void inputs_close(struct inputs *inputs);

#endif
