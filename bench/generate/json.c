// The JSON formats, but for V8's CPU profile.
#include "workload.h"

#include <inttypes.h>

static const char *comma_unless(bool is_first) {
    return is_first ? "" : ",";
}

// ---- Samples

static void end_speedscope(FILE *out, const struct workload *workload) {
    fputs("]}],\"shared\":{\"frames\":[", out);
    for (uint32_t i = 0; i < workload->function_count; i++)
        fprintf(out, "%s{\"name\":\"%s\",\"file\":\"/srv/shop.py\",\"line\":%" PRIu32 "}",
                comma_unless(i == 0), workload_name(workload, i), i + 1);
    fputs("]}}", out);
}

// Draws from a fixed number of stacks, since a profiler's samples repeat.
static void next_stack(struct workload *workload, struct stack *stack) {
    enum { DISTINCT_STACKS = 20000 };
    uint64_t seed = workload_random(workload, DISTINCT_STACKS), state = workload->random_state;
    workload->random_state = seed + 1;
    workload_next_stack(workload, stack);
    workload->random_state = state;
}

void generate_speedscope(FILE *out, struct workload *workload) {
    fputs("{\"profiles\":[{\"type\":\"sampled\",\"name\":\"main\",\"unit\":\"seconds\",\"startValue\":0,"
          "\"samples\":[",
          out);
    size_t count = 0;
    for (struct stack stack; workload_wants_more(workload, out); count++) {
        next_stack(workload, &stack);
        fputs(count ? ",[" : "[", out);
        for (size_t i = 0; i < stack.depth; i++)
            fprintf(out, "%s%" PRIu32, comma_unless(i == 0), stack.functions[i]);
        fputc(']', out);
    }
    fputs("],\"weights\":[", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s0.01", comma_unless(i == 0));
    end_speedscope(out, workload);
}

static void print_event(FILE *out, char phase, const char *name, uint64_t time) {
    fprintf(out,
            "{\"args\":{\"filename\":\"/srv/"
            "shop.py\",\"line\":12},\"cat\":\"py-spy\",\"name\":\"%s\",\"ph\":\"%c\","
            "\"pid\":150,\"tid\":140136568540032,\"ts\":%" PRIu64 "},\n",
            name, phase, time);
}

// As py-spy writes it: each sample ends and begins the frames in which it differs from the last.
void generate_trace_event(FILE *out, struct workload *workload) {
    struct stack last = {0}, stack;
    fputc('[', out);
    for (uint64_t time = 0; workload_wants_more(workload, out); time += 10000, last = stack) {
        next_stack(workload, &stack);
        size_t shared = 0;
        while (shared < last.depth && shared < stack.depth &&
               last.functions[shared] == stack.functions[shared])
            shared++;
        for (size_t i = last.depth; i-- > shared;)
            print_event(out, 'E', workload_name(workload, last.functions[i]), time);
        for (size_t i = shared; i < stack.depth; i++)
            print_event(out, 'B', workload_name(workload, stack.functions[i]), time);
    }
    fputs("{}]", out);
}

void generate_json_dump(FILE *out, struct workload *workload) {
    fputs("{\"threadDump\": {\"processId\": \"97\", \"threadContainers\": [{\"container\": \"<root>\", "
          "\"threads\": [\n",
          out);
    for (size_t tid = 0; workload_wants_more(workload, out); tid++) {
        struct stack stack;
        next_stack(workload, &stack);
        fprintf(out, "%s{\"tid\": \"%zu\", \"name\": \"\", \"state\": \"RUNNABLE\", \"stack\": [",
                comma_unless(tid == 0), tid);
        for (size_t i = stack.depth; i-- > 0;)
            fprintf(out, "\n              \"app\\/%s(Shop.java:12)\"%s",
                    workload_name(workload, stack.functions[i]), comma_unless(i == 0));
        fputs("]}\n", out);
    }
    fputs("]}]}}", out);
}

// ---- Trees

typedef void node_printer(FILE *out, const char *name, const struct row *row);

static void generate_nested(FILE *out, struct workload *workload, const char *root, node_printer *print) {
    size_t count = workload->size;
    struct row *rows = workload_tree(workload, &count), top = {0};
    for (size_t i = 0; i < count; i++)
        top.total += rows[i].self;
    print(out, root, &top);
    for (size_t i = 0; i < count; i++) {
        print(out, workload_name(workload, rows[i].function), &rows[i]);
        uint32_t next_depth = i + 1 < count ? rows[i + 1].depth : 0;
        for (uint32_t depth = next_depth; depth <= rows[i].depth; depth++)
            fputs("]}", out);
        fputs(comma_unless(i + 1 == count || rows[i].children), out);
    }
    fputs("]}", out);
    free(rows);
}

static void print_d3_node(FILE *out, const char *name, const struct row *row) {
    fprintf(out, "{\"name\":\"%s\",\"value\":%" PRIu64 ",\"children\":[", name, row->total);
}

void generate_d3(FILE *out, struct workload *workload) {
    generate_nested(out, workload, "all", print_d3_node);
}

static void print_heap_node(FILE *out, const char *name, const struct row *row) {
    fprintf(out,
            "{\"callFrame\":{\"functionName\":\"%s\",\"scriptId\":\"80\",\"url\":\"file:///srv/"
            "server.js\",\"lineNumber\":41,"
            "\"columnNumber\":8},\"selfSize\":%" PRIu64 ",\"children\":[",
            name, row->self << 19);
}

void generate_heapprofile(FILE *out, struct workload *workload) {
    fputs("{\"head\":", out);
    generate_nested(out, workload, "(root)", print_heap_node);
    fputc('}', out);
}

static void print_counting(FILE *out, const char *start, size_t count) {
    fputs(start, out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%zu", comma_unless(i == 0), i);
}

static void print_firefox_stacks(FILE *out, const struct row *rows, size_t count) {
    size_t last_at_depth[MAX_DEPTH + 1] = {0};
    fputs("\"stackTable\":{\"prefix\":[null", out);
    for (size_t i = 1; i < count; last_at_depth[rows[i].depth] = i, i++)
        if (rows[i].depth)
            fprintf(out, ",%zu", last_at_depth[rows[i].depth - 1]);
        else
            fputs(",null", out);
    fputs("],\"frame\":[", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%" PRIu32, comma_unless(i == 0), rows[i].function);
}

// The processed format, with a sample a millisecond.
void generate_firefox(FILE *out, struct workload *workload) {
    size_t count = workload->size, samples = 0;
    struct row *rows = workload_tree(workload, &count);
    fputs("{\"meta\":{\"preprocessedProfileVersion\":49},\"threads\":[{\"name\":\"main\",", out);
    print_firefox_stacks(out, rows, count);
    fputs("]},\"samples\":{\"stack\":[", out);
    for (size_t i = 0; i < count; i++)
        for (uint64_t sample = 0; sample < rows[i].self; sample++)
            fprintf(out, "%s%zu", comma_unless(samples++ == 0), i);
    print_counting(out, "],\"time\":[", samples);
    print_counting(out, "]},\"frameTable\":{\"func\":[", workload->function_count);
    print_counting(out, "]},\"funcTable\":{\"name\":[", workload->function_count);
    fputs("]},\"stringArray\":[", out);
    for (uint32_t i = 0; i < workload->function_count; i++)
        fprintf(out, "%s\"%s\"", comma_unless(i == 0), workload_name(workload, i));
    fputs("]}]}", out);
    free(rows);
}
