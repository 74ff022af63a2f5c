// Reads a large chunk of a plain file without holding it. async-profiler's run to 100 MB and more, of which
// nearly all is events of two or three types, and fresh memory for those would cost more than all the rest.
//
// So threads read it in small blocks, and take turns to walk the records, since only one record tells where
// the next begins. The chunk's bytes get all but the events that are too many to hold. If those are wanted,
// they are read again, in batches.
#ifndef FLAMEC_READ_JFR_SKIM_H
#define FLAMEC_READ_JFR_SKIM_H

#include "read/java/jfr/chunk.h"

// Reads the schema too, and counts the events that it leaves in the file.
bool jfr_skim(struct jfr_chunk *chunk, unsigned jobs);

#endif
