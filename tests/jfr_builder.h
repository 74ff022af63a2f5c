// Writes small JFR chunks byte by byte, sharing no code with the reader.
//
// Values are written as text, one word each:
//
//     12  -1      a varint
//     x00ff       those bytes
//     'text'      a tagged UTF-8 string
//     i12  l12    a big-endian number of 4 or 8 bytes
//     "text"      a two-byte length and UTF-8
//
// A type is declared as `Name field:Type pooled:*Type array:Type[] size:long@BYTES`. A name matches the end
// of a full name.
#ifndef FLAMEC_TESTS_JFR_BUILDER_H
#define FLAMEC_TESTS_JFR_BUILDER_H

#include "support.h"

// 2020-09-13T12:26:40Z.
#define CHUNK_EPOCH_SECONDS 1600000000

enum {
    MAX_BUILT_TYPES = 64,
    CHUNK_SECONDS = 10,
    // Offsets in a chunk's header.
    HEADER_MAJOR = 4,
    HEADER_SIZE = 8,
    HEADER_CHECKPOINT = 16,
    HEADER_METADATA = 24,
    HEADER_FREQUENCY = 56,
    HEADER_STATE = 64,
    HEADER_FLAGS = 67
};

struct chunk {
    const char *types[MAX_BUILT_TYPES];
    size_t type_count;
    unsigned major, first_type_id;
    uint64_t start_seconds, start_ticks, ticks_per_second;
    struct buffer records;
};

// Returns a chunk with a JDK's types. A tick is a millisecond, and it starts at tick 0. Its constants are:
//
//     threads      1 main, 2 worker
//     states       0 DEFAULT, 1 RUNNABLE, 2 SLEEPING
//     frame types  0 Interpreted, 1 JIT compiled, 2 Inlined, 3 Native, 4 C++, 5 Kernel, 6 C1 compiled
//     methods      1 a.App.main, 2 a.App.load, 3 a.App.save
//     stacks       1 main;load, 2 main;save, 3 main
//     classes      1 to 3 a.App, 4 byte[], 5 java.lang.String
struct chunk new_chunk(void);

// The same without the constants.
struct chunk bare_chunk(unsigned first_type_id);

// Adds a type, or replaces the one of that name.
void declare(struct chunk *chunk, const char *type);

void add_values(struct buffer *out, const char *format, ...) PRINTF_LIKE(2);

// Each adds a record. A pool's values start with their count, and each entry with its key.
void add_event(struct chunk *chunk, const char *type, const char *format, ...) PRINTF_LIKE(3);
void add_pool(struct chunk *chunk, const char *type, const char *format, ...) PRINTF_LIKE(3);

void add_class(struct chunk *chunk, unsigned key, const char *name);

// Adds a method, its class under the same key, and a stack of that one frame under that key too.
void add_method(struct chunk *chunk, unsigned key, const char *owner, const char *name,
                const char *descriptor);

// Adds that many jdk.ExecutionSample events of the main thread, running.
void add_samples(struct chunk *chunk, unsigned stack, unsigned count);

// Adds a jdk.ActiveSetting at tick 0.
void add_setting(struct chunk *chunk, const char *type, const char *name, const char *value);

// Finishes the chunk as the next function does, and returns one that follows it, with its types and clock.
struct chunk next_chunk(struct chunk *last, struct buffer *file);

// Appends the chunk to a file's bytes, and frees it.
void finish_chunk(struct chunk *chunk, struct buffer *file);

// Both write the file named input, and free what they are given.
void save_file(struct buffer *file);
void save_chunk(struct chunk *chunk);

// `flamec -f folded ARGUMENTS input` must print exactly that, in silence.
void expect_stacks(const char *arguments, const char *expected);

// The picture that `flamec --static ARGUMENTS input` draws must have these words.
void expect_caption(const char *arguments, const char *words);

#endif
