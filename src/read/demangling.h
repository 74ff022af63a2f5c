// Demangles what any reader has read, once for each distinct name.
#ifndef FLAMEC_READ_DEMANGLING_H
#define FLAMEC_READ_DEMANGLING_H

#include "read/reader.h"

// Does what the options ask, once the reader has returned. Frames that then have one name merge.
void demangle_names(struct reading *reading, const struct reader *reader);

// The same for one name, for a reader that has each name only once and would spare its tree that merging.
// What stands around the symbol stays: libc`_ZN3FooC1Ev@plt_[k] becomes libc`Foo::Foo@plt_[k]. Returns false
// if the name stays as it is.
bool demangle_name(const struct reading *reading, struct span name, struct buffer *out);

#endif
