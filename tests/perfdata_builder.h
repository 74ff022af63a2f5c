// Writes perf.data files, for what cannot be recorded on every machine or at will.
#ifndef FLAMEC_TESTS_PERFDATA_BUILDER_H
#define FLAMEC_TESTS_PERFDATA_BUILDER_H

#include "support.h"

#include <linux/perf_event.h>

// The binaries that tests/perfdata/make-samples.sh has made, and their build ids.
#define BINARIES SOURCE_FOLDER "/tests/perfdata/bin"
#define SHOP_ID SPAN("\xeb\x4d\xfd\xcb\x80\x98\x14\x5d\x01\x93\x22\x3d\x39\xb3\x35\x38\x89\x24\xc6\xab")
#define SHOP_ARM64_ID SPAN("\xb1\x12\x54\xb7\xec\x0a\x59\xf2")

// Where map_shop puts `shop`, and places in it.
enum {
    SHOP = 0x400000,
    IN_STUB = SHOP + 0x1010,
    IN_WEIGH = SHOP + 0x1047, // inlined into Cart::add
    IN_CHECKOUT = SHOP + 0x1064,
    IN_SERVE = SHOP + 0x10b0,
    BACK_IN_START = SHOP + 0x1027,
    BACK_IN_CHECKOUT = SHOP + 0x1092, // from Cart::add
    BACK_IN_SERVE = SHOP + 0x10ba     // from checkout
};

#define KERNEL UINT64_C(0xffffffff81000000)
#define USER_PART ((uint64_t)PERF_CONTEXT_USER)
#define KERNEL_PART ((uint64_t)PERF_CONTEXT_KERNEL)

// The bytes of a list of 64-bit words.
#define WORDS(...) ((struct span){(const char *)(uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__})})

enum { MOST_BUILT_EVENTS = 4 };

// Starts zeroed. The last members go into each record that is added.
struct built {
    struct perf_event_attr attributes[MOST_BUILT_EVENTS];
    const char *names[MOST_BUILT_EVENTS];
    size_t event_count;
    const char *architecture, *tracing_data; // or NULL
    bool is_folder;
    struct buffer records, build_ids;

    size_t event; // its id is one more
    uint32_t pid, tid;
    uint64_t time;
};

// Its samples have an id, a thread, a time, a period and a chain, and whatever `attributes` adds.
void add_perf_event(struct built *built, const char *name, struct perf_event_attr attributes);

// A recording of cpu-clock, in which process 7 is called app and has `shop` mapped.
struct built shop_recording(void);

// One of the kernel's records gets the thread, the time and the id after its body.
void add_record(struct built *built, uint32_t type, uint16_t misc, struct span body);

void add_comm(struct built *built, const char *comm, uint16_t misc);
void add_fork(struct built *built, uint32_t parent_pid);

// The kernel's mappings are those of `pid` -1.
void add_mapping(struct built *built, uint64_t start, uint64_t size, uint64_t offset, const char *path,
                 uint64_t inode);

void add_build_id(struct built *built, const char *path, struct span id);
void map_shop(struct built *built, const char *path);

// `after_chain` is the fields that the event adds. Each sample moves the time on by a nanosecond.
void add_sample_with(struct built *built, uint64_t period, struct span chain, struct span after_chain);
void add_sample(struct built *built, uint64_t period, struct span chain);

// Writes the file, and frees what was built.
void write_recording(struct built *built, const char *name);

// Writes perf.data, and runs `flamec -f folded ARGUMENTS perf.data`.
struct result run_recording(struct built *built, const char *arguments);

#endif
