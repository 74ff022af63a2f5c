// generate FILE [TIMES]: writes the benchmark input that has the file's name, at that many times its size.
#include "workload.h"

enum { MB = 1000000 };

static const struct input {
    const char *name;
    generator *generate;
    enum name_style style;
    size_t size;
    uint64_t seed;
} inputs[] = {
    {"service.folded", generate_distinct, JAVA_NAMES, 300 * MB, 0},
    {"service-before.folded", generate_distinct, JAVA_NAMES, 300 * MB, 1},
    {"sorted.folded", generate_sorted, JAVA_NAMES, 300 * MB, 0},
    {"raw.folded", generate_raw, JAVA_NAMES, 300 * MB, 0},
    {"native.folded", generate_distinct, NATIVE_NAMES, 100 * MB, 0},
    {"small.folded", generate_sorted, JAVA_NAMES, MB / 4, 0},
    {"perf.txt", generate_perf, JAVA_NAMES, 400 * MB, 0},
    {"dtrace.txt", generate_dtrace, JAVA_NAMES, 200 * MB, 0},
    {"bcc.txt", generate_bcc, NATIVE_NAMES, 50 * MB, 0},
    {"stap.txt", generate_stap, NATIVE_NAMES, 100 * MB, 0},
    {"bpftrace.txt", generate_bpftrace, NATIVE_NAMES, 50 * MB, 0},
    {"gdb.txt", generate_gdb, NATIVE_NAMES, 100 * MB, 0},
    {"ljp.txt", generate_ljp, JAVA_NAMES, 100 * MB, 0},
    {"eu-stack.txt", generate_eu_stack, NATIVE_NAMES, 50 * MB, 0},
    {"lldb.txt", generate_lldb, NATIVE_NAMES, 100 * MB, 0},
    {"goroutines.txt", generate_goroutines, NATIVE_NAMES, 100 * MB, 0},
    {"go-heap.txt", generate_go_heap, NATIVE_NAMES, 50 * MB, 0},
    {"async-profiler.txt", generate_async_text, JAVA_NAMES, 100 * MB, 0},
    {"xctrace.xml", generate_xctrace, NATIVE_NAMES, 200 * MB, 0},
    {"inferno.svg", generate_flamegraph, JAVA_NAMES, 300000, 0},
    {"async-profiler.html", generate_async_html, JAVA_NAMES, 1000000, 0},
    {"callgrind.out", generate_callgrind, NATIVE_NAMES, 1000000, 0},
    {"cprofile.prof", generate_cprofile, NATIVE_NAMES, 200000, 0},
    {"sample.txt", generate_sample, NATIVE_NAMES, 1000000, 0},
    {"instruments.txt", generate_instruments, NATIVE_NAMES, 1000000, 0},
    {"vtune.csv", generate_vtune, NATIVE_NAMES, 1000000, 0},
    {"v8.cpuprofile", generate_cpuprofile, NATIVE_NAMES, 200000, 0},
    {"v8.heapprofile", generate_heapprofile, NATIVE_NAMES, 500000, 0},
    {"speedscope.json", generate_speedscope, JAVA_NAMES, 100 * MB, 0},
    {"trace.json", generate_trace_event, NATIVE_NAMES, 200 * MB, 0},
    {"firefox.json", generate_firefox, JAVA_NAMES, 1000000, 0},
    {"d3.json", generate_d3, JAVA_NAMES, 1000000, 0},
    {"jstack.json", generate_json_dump, JAVA_NAMES, 100 * MB, 0},
    {"pprof.pb", generate_pprof, JAVA_NAMES, 200000, 0},
    {"visualvm.csv", generate_visualvm_csv, JAVA_NAMES, 1000000, 0},
    {"visualvm.xml", generate_visualvm_xml, JAVA_NAMES, 200000, 0},
    {"visualvm.html", generate_visualvm_html, JAVA_NAMES, 300000, 0},
    {"visualvm.nps", generate_nps, JAVA_NAMES, 1000000, 0},
    {"visualvm.npss", generate_npss, JAVA_NAMES, 100 * MB, 0},
    {"day.jfr", generate_jfr, JAVA_NAMES, 50000000, 0},
    {"hprof.txt", generate_hprof, JAVA_NAMES, 100 * MB, 0},
    {"jstack.txt", generate_jstack, JAVA_NAMES, 100 * MB, 0},
};

static int write_input(const struct input *input, const char *path, size_t times) {
    FILE *out = fopen(path, "wb");
    if (out) {
        struct workload workload;
        workload_init(&workload, input->style, input->size * times, input->seed);
        input->generate(out, &workload);
        workload_destroy(&workload);
    }
    if (out && !ferror(out) && fclose(out) == 0)
        return EXIT_SUCCESS;
    perror(path);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    size_t times = argc == 3 ? strtoul(argv[2], NULL, 10) : argc == 2;
    for (size_t i = 0; times > 0 && i < COUNT_OF(inputs); i++)
        if (span_is(span_basename(span_of(argv[1])), inputs[i].name))
            return write_input(&inputs[i], argv[1], times);
    fputs("usage: generate FILE [TIMES], where the file's name is one of:\n", stderr);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        fprintf(stderr, "  %s\n", inputs[i].name);
    return EXIT_FAILURE;
}
