// VisualVM's three figures, and the two metrics that they make, for text exports and snapshots alike.
#ifndef FLAMEC_READ_VISUALVM_MEASURE_H
#define FLAMEC_READ_VISUALVM_MEASURE_H

#include "read/reader.h"

// Times are whole microseconds.
enum measure { MEASURE_WALL, MEASURE_CPU, MEASURE_COUNT, MEASURES };

struct figures {
    uint64_t of[MEASURES];
};

// What one export or snapshot has to offer.
struct offer {
    bool has[MEASURES];
    bool instrumented; // the counts are invocations, not the sampler's hits
};

struct measures {
    struct reading *reading;
    uint32_t wall, cpu;
    size_t part_count;
    struct offer common; // to all the parts of a joined file
};

void measures_init(struct measures *measures, struct reading *reading);

// Call it for each part, before or after its figures.
void measures_add_offer(struct measures *measures, struct offer offer);

// Adds what a node has of its own.
void measures_add(struct measures *measures, uint32_t node, uint32_t labels, struct figures figures);

// Takes back what some part lacks, since its sum would be too small. Fails if the user asked for that.
bool measures_finish(struct measures *measures);

// The labels of a thread that is drawn as a root.
uint32_t thread_root_labels(struct reading *reading, struct span name, struct span id);

// Fails on a file that holds no stacks, such as "a memory snapshot", and says what to save instead.
bool refuse_export(struct reading *reading, const char *what);

#endif
