// Puts arbitrary bytes through libflamec. The fuzzers and the tests that replay their findings share this.
#ifndef FLAMEC_TESTS_FUZZ_EXERCISE_H
#define FLAMEC_TESTS_FUZZ_EXERCISE_H

#include "base/span.h"

// `target` is an input format, "detect" for none, "stored" or "stored-1" for the unpacked sections of an
// embedded profile in its present or its first version, or the option file "nameattr" or "palette".
// The options and the output format follow from a hash of the bytes, so a sample is a seed as it stands.
// Aborts if a failure has no message, or if a graph that was written is not XML or cannot be read back.
void exercise(const char *target, struct span bytes);

#endif
