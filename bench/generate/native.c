// The formats that print a frame a line.
#include "workload.h"

#include <inttypes.h>

// A leaf is caught anywhere in its function; a caller is always at its call.
static unsigned offset_of(struct workload *workload, const struct stack *stack, size_t at) {
    return at + 1 == stack->depth ? (unsigned)workload_random(workload, 64) : stack->functions[at + 1] % 512;
}

static uint64_t address_of(uint32_t function, unsigned offset) {
    return 0x7f3a5c000000U + (uint64_t)function * 1024 + offset;
}

struct layout {
    void (*opening)(FILE *out, const struct stack *stack, uint64_t number);
    void (*frame)(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset);
    const char *banner, *closing;
};

// Returns the number of stacks.
static uint64_t generate(FILE *out, struct workload *workload, struct layout layout) {
    fputs(layout.banner, out);
    uint64_t number = 0;
    for (; workload_wants_more(workload, out); number++) {
        struct stack stack;
        workload_next_stack(workload, &stack);
        if (layout.opening)
            layout.opening(out, &stack, number);
        for (size_t at = stack.depth; at-- > 0;) {
            unsigned offset = offset_of(workload, &stack, at);
            layout.frame(out, stack.depth - 1 - at, workload_name(workload, stack.functions[at]),
                         address_of(stack.functions[at], offset), offset);
        }
        fputs(layout.closing, out);
    }
    return number;
}

static void perf_opening(FILE *out, const struct stack *stack, uint64_t number) {
    fprintf(out, "server %5" PRIu32 " %5" PRIu64 ".%03" PRIu64 "217:    1001001 cpu-clock: \n",
            4000 + stack->functions[0] % 8, 500 + number / 1000, number % 1000);
}

static void perf_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)level;
    fprintf(out, "\t%16" PRIx64 " %s+0x%x (/opt/server/lib/libserver.so)\n", address, name, offset);
}

void generate_perf(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){perf_opening, perf_frame, "", "\n"});
}

static void dtrace_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)level, (void)address;
    fprintf(out, "              libserver.so`%s+0x%x\n", name, offset);
}

void generate_dtrace(FILE *out, struct workload *workload) {
    const char *banner =
        "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s \n\n\n";
    generate(out, workload, (struct layout){NULL, dtrace_frame, banner, "                3\n\n"});
}

static void bcc_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)level, (void)address, (void)offset;
    fprintf(out, "    %s\n", name);
}

void generate_bcc(FILE *out, struct workload *workload) {
    generate(out, workload,
             (struct layout){NULL, bcc_frame, "Sampling at 49 Hertz\n",
                             "    -                server (4000)\n        3\n\n"});
}

static void stap_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)level;
    fprintf(out, " 0x%" PRIx64 " : %s+0x%x/0x400 [/opt/server/bin/server]\n", address, name, offset);
}

void generate_stap(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){NULL, stap_frame, "", "\t3\n"});
}

static void bpftrace_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)address;
    fprintf(out, "%s    %s+%u\n", level ? "" : "@[\n", name, offset);
}

void generate_bpftrace(FILE *out, struct workload *workload) {
    generate(out, workload,
             (struct layout){NULL, bpftrace_frame, "Attaching 1 probe...\n\n", ", server]: 3\n"});
}

static void gdb_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    fprintf(out, "%s#%-2zu 0x%016" PRIx64 " in %s (this=0x55dd9a3bc068, size=%u) at server.cc:%u\n",
            level ? "" : "Thread 2 (Thread 0x7f2b8013d6c0 (LWP 4001) \"server\"):\n", level, address, name,
            offset, offset + 1);
}

void generate_gdb(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){NULL, gdb_frame, "", "\n"});
}

static uint64_t ljp_count(uint64_t number) {
    return 1 + number % 3;
}

static void ljp_opening(FILE *out, const struct stack *stack, uint64_t number) {
    fprintf(out, "%" PRIu64 " %zu ", ljp_count(number), stack->depth);
}

static void ljp_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)level, (void)address;
    fprintf(out, "\t%s(Source.java:%u)\n", name, offset + 1);
}

void generate_ljp(FILE *out, struct workload *workload) {
    uint64_t traces = generate(out, workload, (struct layout){ljp_opening, ljp_frame, "", ""}), total = 0;
    for (uint64_t number = 0; number < traces; number++)
        total += ljp_count(number);
    fprintf(out, "Total trace count = %" PRIu64 ", Total traces = %" PRIu64 "\n", total, traces);
}

static void eu_stack_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)offset;
    fprintf(out, "%s#%-2zu 0x%016" PRIx64 " %s\n", level ? "" : "TID 4001:\n", level, address, name);
}

void generate_eu_stack(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){NULL, eu_stack_frame, "PID 4000 - process\n", ""});
}

static void lldb_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    fprintf(out, "%s    frame #%zu: 0x%016" PRIx64 " server`%s(size=%u) at server.cc:%u:5\n",
            level ? "" : "  thread #2, name = 'server'\n", level, address, name, offset, offset + 1);
}

void generate_lldb(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){NULL, lldb_frame, "(lldb) bt all\n", ""});
}

static void goroutine_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    fprintf(out, "%smain.%s(0x%" PRIx64 ")\n\t/src/server/main.go:%u +0x%x\n",
            level ? "" : "goroutine 8 [chan receive]:\n", name, address, offset + 1, offset);
}

void generate_goroutines(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){NULL, goroutine_frame, "", "\n"});
}

static void go_heap_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    fprintf(out, "%s#\t0x%" PRIx64 "\tmain.%s+0x%x\t/src/server/main.go:%u\n",
            level ? "" : "1: 4096 [3: 12288] @ 0x47e58e\n", address, name, offset, offset + 1);
}

void generate_go_heap(FILE *out, struct workload *workload) {
    generate(out, workload,
             (struct layout){NULL, go_heap_frame, "heap profile: 1: 4096 [3: 12288] @ heap/1048576\n", "\n"});
}

static void async_frame(FILE *out, size_t level, const char *name, uint64_t address, unsigned offset) {
    (void)address, (void)offset;
    fprintf(out, "%s  [%2zu] %s\n", level ? "" : "--- 30000000 ns (0.01%), 3 samples\n", level, name);
}

void generate_async_text(FILE *out, struct workload *workload) {
    generate(out, workload, (struct layout){NULL, async_frame, "--- Execution profile ---\n\n", "\n"});
}
