// The formats that hold a call tree.
#include "workload.h"

#include <inttypes.h>

static void generate_rows(FILE *out, struct workload *workload, const char *header,
                          void (*print)(FILE *out, const struct row *row, const char *name)) {
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count);
    fputs(header, out);
    for (size_t i = 0; i < count; i++)
        print(out, &rows[i], workload_name(workload, rows[i].function));
    free(rows);
}

static void sample_row(FILE *out, const struct row *row, const char *name) {
    fprintf(out, "    %*s%" PRIu64 " %s  (in libserver.dylib) + 41  [0x10384b549]\n", 2 * (int)row->depth, "",
            row->total, name);
}

void generate_sample(FILE *out, struct workload *workload) {
    generate_rows(out, workload, "Call graph:\n", sample_row);
    fputs("\nTotal number in stack (recursive counted multiple, when >=5):\n", out);
}

static void instruments_row(FILE *out, const struct row *row, const char *name) {
    fprintf(out, "%" PRIu64 ".00 ms   0.0%%\t%" PRIu64 ".00 ms\t%*s%s\n", row->total, row->self,
            (int)row->depth, "", name);
}

void generate_instruments(FILE *out, struct workload *workload) {
    generate_rows(out, workload, "Weight\tSelf Weight\tSymbol Names\n", instruments_row);
}

static void vtune_row(FILE *out, const struct row *row, const char *name) {
    fprintf(out, "%*s%s,%" PRIu64 ".%03" PRIu64 ",server.exe\n", (int)row->depth, "", name, row->self / 1000,
            row->self % 1000);
}

void generate_vtune(FILE *out, struct workload *workload) {
    generate_rows(out, workload, "Function Stack,CPU Time:Self,Module\n", vtune_row);
}

// Row i has the id i + 2, and the root 1.
static void print_node(FILE *out, size_t id, const char *name, size_t first_child,
                       const size_t *next_siblings) {
    fprintf(out,
            "%s{\"id\":%zu,\"callFrame\":{\"functionName\":\"%s\",\"scriptId\":\"80\",\"url\":\"file:///srv/"
            "server.js\","
            "\"lineNumber\":41,\"columnNumber\":8},\"hitCount\":0,\"children\":[",
            id > 1 ? "," : "", id, name);
    for (size_t child = first_child; child; child = next_siblings[child - 2])
        fprintf(out, "%s%zu", child == first_child ? "" : ",", child);
    fputs("]}", out);
}

void generate_cpuprofile(FILE *out, struct workload *workload) {
    size_t count = workload->size, following[MAX_DEPTH + 1] = {0};
    struct row *rows = workload_tree(workload, &count);
    size_t *next_siblings = must(calloc(count, sizeof *next_siblings));
    for (size_t i = count; i-- > 0;) {
        next_siblings[i] = following[rows[i].depth];
        following[rows[i].depth] = i + 2;
        following[rows[i].depth + 1] = 0;
    }
    fputs("{\"nodes\":[", out);
    print_node(out, 1, "(root)", 2, next_siblings);
    for (size_t i = 0; i < count; i++)
        print_node(out, i + 2, workload_name(workload, rows[i].function), rows[i].children ? i + 3 : 0,
                   next_siblings);
    const char *separator = "],\"samples\":[";
    for (size_t i = 0; i < count; i++)
        for (uint64_t sample = 0; sample < rows[i].self; sample++, separator = ",")
            fprintf(out, "%s%zu", separator, i + 2);
    fputs("]}", out);
    free(next_siblings);
    free(rows);
}
