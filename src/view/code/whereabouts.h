// Where a frame's code is: what its origin says or, for input such as folded stacks, what its name gives
// away. templates/viewer/names.js follows the same rules.
#ifndef FLAMEC_VIEW_CODE_WHEREABOUTS_H
#define FLAMEC_VIEW_CODE_WHEREABOUTS_H

#include "profile/names.h"

// Returns the origin, with a file or a module that it lacks taken from a name, without its mark, such as:
//
//   parse (app/cli.py:12)    JS:*parse /app/cli.js:12:5    py::parse:/app/cli.py    cli.py:parse:12
//   libc.so.6`read           [libc.so.6]                   /usr/lib/libc.so.6
struct origin origin_with_name(struct origin origin, struct span name);

// Returns a C++ or Java name less its return type.
struct span without_return_type(struct span name);

// Returns net/http for net/http.(*conn).serve, and an empty span for a name that does not look like Go's.
struct span go_package(struct span name);

// Whether the module is only perf's list of compiled code, which says nothing of whose that is.
bool is_jit_map(struct span module);

// Each appends what stands for the frame at that granularity: the nearest thing that is known of it.
void add_module_of(struct buffer *out, const struct names *names, uint32_t name);
void add_file_of(struct buffer *out, const struct names *names, uint32_t name);

#endif
