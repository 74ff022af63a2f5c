// Seeded, made-up profiles for the benchmark: random walks over a fixed call graph in which a few callees
// take most calls. A generator writes them in one input format.
#ifndef FLAMEC_BENCH_WORKLOAD_H
#define FLAMEC_BENCH_WORKLOAD_H

#include "base/buffer.h"

#include <stdio.h>

enum { MAX_DEPTH = 250 };

enum name_style {
    JAVA_NAMES,  // org.cache.net.PoolScanTask.readBatch; 20,000 of them, in stacks about 70 deep
    NATIVE_NAMES // read_batch17; 50,000 of them, in stacks about 20 deep
};

struct workload {
    size_t size; // how much to write: bytes of text, unless the generator says otherwise
    enum name_style style;
    uint32_t function_count;
    struct function_model *functions;
    uint64_t random_state;
};

struct stack {
    size_t depth;
    uint32_t functions[MAX_DEPTH]; // root first
};

// A call tree's rows, depth first. The top rows have depth 0.
struct row {
    uint32_t function, depth, children;
    uint64_t self, total; // in samples
};

// The call graph is the same for every seed, so two seeds give two runs of one program.
void workload_init(struct workload *workload, enum name_style style, size_t size, uint64_t seed);
void workload_destroy(struct workload *workload);

uint64_t workload_random(struct workload *workload, uint64_t bound);
const char *workload_name(const struct workload *workload, uint32_t function);
void workload_next_stack(struct workload *workload, struct stack *stack);

// Merges stacks until their tree has at least that many rows. Sets the exact count; free the result.
struct row *workload_tree(struct workload *workload, size_t *row_count);

// Whether the file, which must be seekable, is still shorter than `size`.
bool workload_wants_more(const struct workload *workload, FILE *out);

// The benchmark has no use for a partial input, so it stops when memory runs out.
void *must(void *pointer);

// For binary formats: a number in that many bytes.
void store_big_endian(char *at, uint64_t value, size_t size);
void add_big_endian(struct buffer *out, uint64_t value, size_t size);

void write_and_destroy(FILE *out, struct buffer *file);

typedef void generator(FILE *out, struct workload *workload);

// folded.c
generator generate_distinct, generate_sorted, generate_raw;
// native.c
generator generate_perf, generate_dtrace, generate_bcc, generate_stap, generate_bpftrace, generate_gdb,
    generate_ljp, generate_eu_stack, generate_lldb, generate_goroutines, generate_go_heap,
    generate_async_text;
// xctrace.c
generator generate_xctrace;
// graphs.c, where `size` is rows
generator generate_flamegraph, generate_async_html, generate_callgrind, generate_cprofile;
// trees.c, where `size` is rows
generator generate_sample, generate_instruments, generate_vtune, generate_cpuprofile;
// json.c. `size` is bytes for the first three, and rows for the others
generator generate_speedscope, generate_trace_event, generate_json_dump, generate_d3, generate_heapprofile,
    generate_firefox;
// pprof.c, where `size` is samples
generator generate_pprof;
// jfr.c, where `size` is samples
generator generate_jfr;
// jvm.c. `size` is rows for the first four, and bytes for the others (for .npss, before compression)
generator generate_visualvm_csv, generate_visualvm_xml, generate_visualvm_html, generate_nps, generate_npss,
    generate_hprof, generate_jstack;

#endif
