// Which frames are one function. A frame's name may also say how its code ran: compiled, interpreted or
// inlined. templates/viewer/names.js follows the same rules.
#ifndef FLAMEC_PROFILE_FUNCTION_NAMES_H
#define FLAMEC_PROFILE_FUNCTION_NAMES_H

#include "profile/names.h"

// Returns the name less a final _[j], _[i], _[0] or _[1], and less V8's tier: JS:*parse is JS:parse. A _[k]
// or
// _[w] stays, since the kernel's read is not the C library's. The result may be in `scratch`.
struct span function_name(struct span text, struct buffer *scratch);

struct function_names {
    const struct names *names;
    uint32_t *ids;           // for each name, the one name that stands for all of its function's
    struct dictionary texts; // of the functions that have a frame with a mark or an origin
    uint32_t *entries;       // by id: the entry in `texts` plus one, or 0
};

// Returns false when memory has run out. Either way, call function_names_destroy.
bool function_names_init(struct function_names *functions, const struct names *names);
void function_names_destroy(struct function_names *functions);

// The name of the function that has that id.
struct span function_text(const struct function_names *functions, uint32_t id);

#endif
