// Other tools' graphs, and call graphs. All are made from a call tree of `size` rows.
#include "workload.h"

#include <inttypes.h>

// As inferno draws it, with --minwidth 0.
void generate_flamegraph(FILE *out, struct workload *workload) {
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count);
    uint64_t total = 0, next_left[MAX_DEPTH + 1] = {0};
    for (size_t i = 0; i < count; i++)
        total += rows[i].self;
    fprintf(out,
            "<svg onload=\"init(evt)\" xmlns=\"http://www.w3.org/2000/svg\"><g><title>all (%" PRIu64
            " samples, 100%%)</title><rect y=\"0\" fg:x=\"0\" fg:w=\"%" PRIu64 "\"/></g>",
            total, total);
    for (const struct row *row = rows; row < rows + count; row++) {
        uint64_t left = next_left[row->depth];
        next_left[row->depth] += row->total;
        next_left[row->depth + 1] = left;
        double percent = 100 * (double)row->total / (double)total;
        fprintf(out,
                "<g><title>%s (%" PRIu64 " samples, %.2f%%)</title><rect x=\"%.4f%%\" y=\"%" PRIu32
                "\" width=\"%.4f%%\" height=\"15\" fill=\"rgb(227,0,7)\" fg:x=\"%" PRIu64 "\" fg:w=\"%" PRIu64
                "\"/><text></text></g>",
                workload_name(workload, row->function), row->total, percent,
                100 * (double)left / (double)total, 16 * (row->depth + 1), percent, left, row->total);
    }
    fputs("</svg>\n", out);
    free(rows);
}

void generate_async_html(FILE *out, struct workload *workload) {
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += rows[i].self;
    fputs("<!DOCTYPE html>\nasync-profiler\n<canvas id='canvas'></canvas>\n<script>\nconst cpool = [\n'all'",
          out);
    for (uint32_t function = 0; function < workload->function_count; function++)
        fprintf(out, ",\n' %s'", workload_name(workload, function));
    fprintf(out, "\n];\nn(3,%" PRIu64 ")\n", total);
    for (const struct row *row = rows; row < rows + count; row++)
        fprintf(out, "f(%" PRIu32 ",%" PRIu32 ",0,%" PRIu64 ")\n", 8 * (row->function + 1), row->depth + 1,
                row->total);
    fputs("</script>\n", out);
    free(rows);
}

// As Xdebug writes it: a record for each call, and not one for each function.
void generate_callgrind(FILE *out, struct workload *workload) {
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count);
    fputs("events: Ir\n", out);
    for (uint32_t function = 0; function < workload->function_count; function++)
        fprintf(out, "fn=(%" PRIu32 ") %s\n", function + 1, workload_name(workload, function));
    uint32_t path[MAX_DEPTH];
    for (const struct row *row = rows; row < rows + count; row++) {
        path[row->depth] = row->function + 1;
        if (row->depth > 0)
            fprintf(out, "fn=(%" PRIu32 ")\ncfn=(%" PRIu32 ")\ncalls=1 10\n+2 %" PRIu64 "\n",
                    path[row->depth - 1], path[row->depth], 1000 * row->total);
        fprintf(out, "fn=(%" PRIu32 ")\n10 %" PRIu64 "\n\n", path[row->depth], 1000 * row->self);
    }
    free(rows);
}

static void add_marshal_integer(struct buffer *out, uint64_t value) {
    buffer_add_byte(out, 'i');
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_byte(out, (uint8_t)(value >> shift));
}

static void add_marshal_key(struct buffer *out, const char *name) {
    buffer_add_string(out, ")\3z\6app.py");
    add_marshal_integer(out, 1);
    buffer_printf(out, "z%c%s", (int)strlen(name), name);
}

// A sample stands for one call of one second.
static void add_marshal_figures(struct buffer *out, const struct row *row) {
    const uint64_t figures[] = {1, 1, row->self, row->total};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_marshal_integer(out, figures[i]);
}

// Each row is an entry of its own. Those of one function add up.
void generate_cprofile(FILE *out, struct workload *workload) {
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count);
    struct buffer file = {0};
    const char *path[MAX_DEPTH];
    buffer_add_byte(&file, '{');
    for (const struct row *row = rows; row < rows + count; row++) {
        path[row->depth] = workload_name(workload, row->function);
        add_marshal_key(&file, path[row->depth]);
        buffer_add_string(&file, ")\5");
        add_marshal_figures(&file, row);
        buffer_add_byte(&file, '{');
        if (row->depth > 0) {
            add_marshal_key(&file, path[row->depth - 1]);
            buffer_add_string(&file, ")\4");
            add_marshal_figures(&file, row);
        }
        buffer_add_byte(&file, '0');
    }
    buffer_add_byte(&file, '0');
    write_and_destroy(out, &file);
    free(rows);
}
