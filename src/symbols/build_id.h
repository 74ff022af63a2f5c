// The hash by which a linker tells one build of a binary from another.
#ifndef FLAMEC_SYMBOLS_BUILD_ID_H
#define FLAMEC_SYMBOLS_BUILD_ID_H

#include "base/buffer.h"

enum { BUILD_ID_BYTES = 20 }; // the most that the kernel and perf keep

struct build_id {
    uint8_t bytes[BUILD_ID_BYTES]; // zero after `size`
    uint8_t size;                  // 0 if there is none
};

static inline struct build_id build_id_from(struct span bytes) {
    bytes = span_head(bytes, BUILD_ID_BYTES);
    struct build_id id = {.size = (uint8_t)bytes.length};
    memcpy(id.bytes, bytes.at, bytes.length);
    return id;
}

// Sizes are not compared, since perf before 5.11 pads a short id with zeros.
static inline bool build_id_equal(const struct build_id *a, const struct build_id *b) {
    return a->size && b->size && memcmp(a->bytes, b->bytes, BUILD_ID_BYTES) == 0;
}

// Appends /.build-id/ab/cdef..., as both perf's cache and the folder of debug files have it.
static inline void build_id_add_path(struct buffer *path, const struct build_id *id) {
    buffer_add_string(path, "/.build-id/");
    for (size_t i = 0; i < id->size; i++)
        buffer_printf(path, "%02x%s", id->bytes[i], i == 0 ? "/" : "");
}

#endif
