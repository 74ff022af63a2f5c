// Which of VisualVM's three figures gives the widths, for text exports and snapshots alike.
#ifndef FLAMEC_READ_VISUALVM_MEASURE_H
#define FLAMEC_READ_VISUALVM_MEASURE_H

#include "read/reader.h"

// Times are added up as whole microseconds, and shown as milliseconds.
enum measure { MEASURE_WALL, MEASURE_CPU, MEASURE_COUNT };

// What a file has to offer beside wall time.
struct figures {
    bool has_cpu, has_counts;
    bool instrumented; // the counts are invocations, not the sampler's hits
};

enum { HONOURS_MEASURES = HONOURS_EVENT | HONOURS_WEIGHT_CPU | HONOURS_THREADS };

// Follows --weight and --event. As for thread dumps, the events are cpu and wall.
bool measure_choose(struct reading *reading, enum measure *measure);

// Checks that the file has the measure, and sets the profile's unit and event.
bool measure_apply(struct reading *reading, enum measure measure, struct figures figures);

// Fails on a file that holds no stacks, such as "a memory snapshot", and says what to save instead.
bool refuse_export(struct reading *reading, const char *what);

#endif
