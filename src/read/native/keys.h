// The plain keys beside a stack in DTrace's and bpftrace's output, such as a process's name. The output does
// not say what they are, so they become the root labels key, key2, key3 and so on.
#ifndef FLAMEC_READ_NATIVE_KEYS_H
#define FLAMEC_READ_NATIVE_KEYS_H

#include "read/reader.h"

// Keys are gathered in a buffer, with a newline after each.
void keys_add(struct buffer *keys, struct span key);

// Returns the labels, and empties the buffer. Call it before the stack's frames are taken.
uint32_t keys_take_labels(struct buffer *keys, struct reading *reading);

#endif
