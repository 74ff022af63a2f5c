// The reports of mallocstacks and memleak, in which a stack follows its size.
#ifndef FLAMEC_READ_NATIVE_BCC_MEMORY_H
#define FLAMEC_READ_NATIVE_BCC_MEMORY_H

#include "read/reader.h"

bool bcc_has_sizes(struct span head);

bool bcc_read_sizes(struct reading *reading);

#endif
