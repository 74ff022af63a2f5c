// xctrace's export of a time profile, in which one row in four has a backtrace of its own.
#include "workload.h"

#include <inttypes.h>

enum { ROWS_A_BACKTRACE = 4 };

struct export {
    FILE *out;
    struct workload *workload;
    uint64_t last_id;
    uint64_t *frame_ids; // by function; 0 until it has been written
};

// Returns its id.
static uint64_t write_backtrace(struct export *export) {
    struct stack stack;
    workload_next_stack(export->workload, &stack);
    uint64_t id = ++export->last_id;
    fprintf(export->out, "<backtrace id=\"%" PRIu64 "\">", id);
    for (size_t at = stack.depth; at-- > 0;) {
        uint64_t *frame = &export->frame_ids[stack.functions[at]];
        if (*frame) {
            fprintf(export->out, "<frame ref=\"%" PRIu64 "\"/>", *frame);
            continue;
        }
        *frame = ++export->last_id;
        fprintf(export->out, "<frame id=\"%" PRIu64 "\" name=\"%s\" addr=\"0x1%08" PRIx64 "\"></frame>",
                *frame, workload_name(export->workload, stack.functions[at]), *frame);
    }
    fputs("</backtrace>", export->out);
    return id;
}

void generate_xctrace(FILE *out, struct workload *workload) {
    const char *first_cells =
        "<thread id=\"1\" fmt=\"main 0x191 (server, pid: 400)\"><tid id=\"2\">401</tid><process id=\"3\" "
        "fmt=\"server (400)\"></process></thread><process ref=\"3\"/><core id=\"4\">3</core>"
        "<thread-state id=\"5\">Running</thread-state><weight id=\"6\">1000000</weight>";
    const char *later_cells = "<thread ref=\"1\"/><process ref=\"3\"/><core ref=\"4\"/><thread-state "
                              "ref=\"5\"/><weight ref=\"6\"/>";
    struct export export = {out, workload, 6, must(array_new(workload->function_count, sizeof(uint64_t)))};
    fputs("<?xml version=\"1.0\"?>\n<trace-query-result>\n<node "
          "xpath='//trace-toc[1]/run[1]/data[1]/table[1]'>",
          out);
    for (uint64_t row = 0, backtrace = 0; workload_wants_more(workload, out); row++) {
        fprintf(out,
                "<row><sample-time id=\"%" PRIu64 "\" fmt=\"00:00.000.000\">%" PRIu64
                "000708</sample-time>%s",
                ++export.last_id, row + 1, row ? later_cells : first_cells);
        if (row % ROWS_A_BACKTRACE == 0)
            backtrace = write_backtrace(&export);
        else
            fprintf(out, "<backtrace ref=\"%" PRIu64 "\"/>", backtrace);
        fputs("</row>\n", out);
    }
    fputs("</node></trace-query-result>\n", out);
    free(export.frame_ids);
}
