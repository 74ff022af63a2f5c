// The records that fill a chunk: metadata, checkpoints of constants, and events.
#ifndef FLAMEC_READ_JFR_RECORDS_H
#define FLAMEC_READ_JFR_RECORDS_H

#include "read/java/jfr/values.h"

// Builds the chunk's schema from its newest metadata record.
bool jfr_read_schema(struct jfr_chunk *chunk);

// Notes in each type where its constants and events are. An event may come before the constants it uses.
bool jfr_index_records(struct jfr_chunk *chunk);

// Reads the type's event at that place in its list.
bool jfr_read_event(struct jfr_chunk *chunk, const struct jfr_type *type, size_t index,
                    struct jfr_record *event);

#endif
