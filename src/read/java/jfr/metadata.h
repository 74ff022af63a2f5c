// Fills a chunk's schema from the body of its metadata record.
#ifndef FLAMEC_READ_JFR_METADATA_H
#define FLAMEC_READ_JFR_METADATA_H

#include "read/java/jfr/chunk.h"

// In format 0.9, events and pools are numbered apart. This is added to the id of a pool.
#define JFR_LEGACY_POOL ((uint64_t)1 << 32)

// Both return false if the metadata is damaged. The second, for format 0.9, sets the chunk's clock too.
bool jfr_read_metadata(struct jfr_chunk *chunk, struct cursor *body);
bool jfr_read_legacy_metadata(struct jfr_chunk *chunk, struct cursor *body);

#endif
