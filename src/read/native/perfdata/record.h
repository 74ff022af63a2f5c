// The records that make up the body of a perf.data file. The kernel's are laid out in <linux/perf_event.h>,
// and perf's own in Linux's tools/lib/perf/include/perf/event.h. All numbers are in this machine's byte
// order.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_RECORD_H
#define FLAMEC_READ_NATIVE_PERFDATA_RECORD_H

#include "base/cursor.h"

#include <linux/perf_event.h>

// perf's own types, and those of the kernel that older headers lack.
enum {
    RECORD_KSYMBOL = 17,
    RECORD_CALLCHAIN_DEFERRED = 22,
    RECORD_FIRST_OF_PERF = 64,
    RECORD_ATTRIBUTES = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_ALIGNED = 83
};

enum { WORD_BYTES = 8, RECORD_HEADER_BYTES = 8 };

struct record {
    uint32_t type;
    uint16_t misc;
    struct span body; // after the header
};

// The record that starts there, which the caller knows to be whole.
static inline struct record record_at(const char *start) {
    struct perf_event_header header;
    memcpy(&header, start, sizeof header);
    return (struct record){header.type, header.misc, {start + sizeof header, header.size - sizeof header}};
}

static inline unsigned record_mode(const struct record *record) {
    return record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

static inline size_t word_count(struct span words) {
    return words.length / WORD_BYTES;
}

// Is 0 past the end.
static inline uint64_t word_at(struct span words, size_t index) {
    uint64_t word = 0;
    if (index < word_count(words))
        memcpy(&word, words.at + index * WORD_BYTES, sizeof word);
    return word;
}

static inline uint64_t take_u64(struct cursor *cursor) {
    return word_at(cursor_bytes(cursor, WORD_BYTES), 0);
}

static inline uint32_t take_u32(struct cursor *cursor) {
    uint32_t value = 0;
    struct span bytes = cursor_bytes(cursor, sizeof value);
    if (bytes.length)
        memcpy(&value, bytes.at, sizeof value);
    return value;
}

static inline struct span take_words(struct cursor *cursor, uint64_t count) {
    return cursor_bytes(cursor, count > UINT32_MAX ? UINT64_MAX : count * WORD_BYTES);
}

static inline struct span up_to_nul(struct span bytes) {
    return span_head(bytes, span_find_byte(bytes, '\0'));
}

// Takes all that is left, and returns the text that it starts with.
static inline struct span take_text(struct cursor *cursor) {
    return up_to_nul(cursor_bytes(cursor, cursor_left(cursor)));
}

#endif
