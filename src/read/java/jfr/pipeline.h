// Harvests chunks on several threads, and hands the results over one at a time, in the input's order.
#ifndef FLAMEC_READ_JFR_PIPELINE_H
#define FLAMEC_READ_JFR_PIPELINE_H

#include "read/java/jfr/harvest.h"

// Is given each chunk, on any thread, and returns whether to go on. It may take over what the harvest
// holds. If the chunk has a fault, the harvest means nothing and no other follows.
typedef bool jfr_collector(void *context, const struct jfr_chunk *chunk, struct jfr_harvest *harvest);

// Sets the request's window once the first chunk has told when the recording starts.
void jfr_run_pipeline(struct reading *reading, struct jfr_request *request, jfr_collector *collect,
                      void *context);

#endif
