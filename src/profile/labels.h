// The distinct sets of labels that a profile's samples have, such as {thread: worker-1, tid: 4250}.
#ifndef FLAMEC_PROFILE_LABELS_H
#define FLAMEC_PROFILE_LABELS_H

#include "base/buffer.h"
#include "base/dictionary.h"

// The empty set. It is also what interning returns once memory has run out.
enum { NO_LABELS = 0 };

// The keys that mean something to flamec. A set that has a thread and states no pool is in the pool that is
// named like the thread, less a final number.
#define LABEL_THREAD "thread"
#define LABEL_POOL "pool"
#define LABEL_TID "tid"
#define LABEL_PROCESS "process"
#define LABEL_PID "pid"
#define LABEL_RUN "flamec.run" // see profile/runs.h. It is not listed among the keys
#define LABEL_LANE "lane" // keeps the threads of a stored chart apart, where nothing else is known of them

struct label {
    struct span key, value;
    bool is_root; // the format's graphs have it as a root frame, unless the user groups them otherwise
};

// Starts zeroed. A set's text is, for each label: `^` for a root or else `=`, the key, a tab, the value, a
// tab.
struct label_sets {
    struct dictionary sets; // all but the empty one
    struct buffer text;     // of the set that is being put together
    bool has_roots;
};

void label_sets_destroy(struct label_sets *sets);

// Adds a label to the set that is being put together. Repairs its text, and passes over one that lacks a key
// or a value. Roots are drawn in the order in which they are added.
void labels_add(struct label_sets *sets, struct label label);

// Returns the id of the set that has been put together, adding it if it is new.
uint32_t labels_end_set(struct label_sets *sets);

// Returns an array that gives, for each set in `from`, its id in `into`; NULL when memory has run out.
uint32_t *label_sets_import(struct label_sets *into, const struct label_sets *from);

// The empty set counts too.
static inline size_t label_sets_count(const struct label_sets *sets) {
    return sets->sets.count + 1;
}

// It stays valid for as long as the sets do.
static inline struct span labels_text(const struct label_sets *sets, uint32_t set) {
    return set == NO_LABELS ? SPAN("") : dictionary_key(&sets->sets, set - 1);
}

// Takes the next label from a set's text. Returns false when there is none.
bool labels_next(struct span *text, struct label *label);

// Returns the value that a set's text has for the key, or an empty span.
struct span labels_value(struct span text, struct span key);

// Whether any set has a value for the key.
bool label_sets_have(const struct label_sets *sets, struct span key);

// Which of --threads, --pid and --tid have anything to show.
struct id_options {
    bool threads, pid, tid;
};

struct id_options id_options_for(const struct label_sets *sets);

// Adds the keys that any set has, in alphabetical order, to an empty dictionary.
void label_sets_list_keys(const struct label_sets *sets, struct dictionary *keys);

#endif
