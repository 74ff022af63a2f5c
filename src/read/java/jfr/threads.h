// The threads of one chunk, and the labels of their events.
#ifndef FLAMEC_READ_JFR_THREADS_H
#define FLAMEC_READ_JFR_THREADS_H

#include "profile/builder.h"
#include "read/java/jfr/values.h"

struct jfr_thread {
    uint64_t java_id; // the same in every chunk; 0 if it has none
    uint64_t os_id;   // 0 for a virtual thread
    uint32_t labels;
};

// Starts zeroed but for the first two. A failure is the chunk's fault.
struct jfr_threads {
    struct jfr_chunk *chunk;
    struct builder *builder;

    struct id_map places; // from a key in the chunk to a place in `items`
    struct jfr_thread *items;
    size_t capacity;
    struct id_map class_places, class_labels; // see jfr_labels_with_class
    struct buffer text, scratch;
};

void jfr_threads_destroy(struct jfr_threads *threads);

// The slow path of the function that follows.
struct jfr_thread jfr_add_thread(struct jfr_threads *threads, const struct jfr_type *type, uint64_t key);

// The thread that an event of the type names by that key.
static inline struct jfr_thread jfr_thread_of(struct jfr_threads *threads, const struct jfr_type *type,
                                              uint64_t key) {
    const struct id_map_entry *known = id_map_find(&threads->places, key);
    return known ? threads->items[known->value] : jfr_add_thread(threads, type, key);
}

// Returns a thread's labels with one more, for the class that an event of the type names by that key.
uint32_t jfr_labels_with_class(struct jfr_threads *threads, uint32_t labels, const struct jfr_type *type,
                               uint64_t key);

#endif
