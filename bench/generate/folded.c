#include "workload.h"

#include "base/dictionary.h"

#include <inttypes.h>

// Three native stacks in ten end in an address without a symbol, which makes for many distinct names.
static struct span next_line(struct workload *workload, struct buffer *line) {
    struct stack stack;
    workload_next_stack(workload, &stack);
    buffer_clear(line);
    for (size_t i = 0; i < stack.depth; i++) {
        buffer_add_string(line, i ? ";" : "");
        buffer_add_string(line, workload_name(workload, stack.functions[i]));
    }
    if (workload->style == NATIVE_NAMES && workload_random(workload, 10) < 3)
        buffer_printf(line, ";0x7f%010" PRIx64, workload_random(workload, UINT32_MAX));
    return buffer_span(line);
}

void generate_raw(FILE *out, struct workload *workload) {
    struct buffer line = {0};
    for (size_t written = 0; written < workload->size && !ferror(out); written += line.length + 3) {
        struct span stack = next_line(workload, &line);
        fprintf(out, "%.*s 1\n", SPAN_ARG(stack));
    }
    buffer_destroy(&line);
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const struct dictionary_entry *)left)->text,
                  ((const struct dictionary_entry *)right)->text);
}

static void generate_summed(FILE *out, struct workload *workload, bool sorted) {
    struct dictionary stacks = {0};
    struct buffer line = {0};
    for (size_t size = 0; size < workload->size && !stacks.failed;) {
        uint32_t entry = dictionary_find(&stacks, next_line(workload, &line));
        if (entry < stacks.count)
            stacks.entries[entry].value++;
        else if (dictionary_add(&stacks, buffer_span(&line), 1) != NO_ITEM)
            size += line.length + 3;
    }
    stacks.entries = must(stacks.failed ? NULL : stacks.entries);
    if (sorted)
        qsort(stacks.entries, stacks.count, sizeof *stacks.entries, compare_entries);
    for (size_t i = 0; i < stacks.count; i++)
        fprintf(out, "%s %" PRIu32 "\n", stacks.entries[i].text, stacks.entries[i].value);
    dictionary_destroy(&stacks);
    buffer_destroy(&line);
}

void generate_distinct(FILE *out, struct workload *workload) {
    generate_summed(out, workload, false);
}

void generate_sorted(FILE *out, struct workload *workload) {
    generate_summed(out, workload, true);
}
