// pprof's protobuf, with one location for each function. Function i has the id i + 1.
#include "workload.h"

enum { FIRST_NAME_STRING = 3 };

static void add_number(struct buffer *message, unsigned field, uint64_t value) {
    buffer_add_varint(message, field << 3);
    buffer_add_varint(message, value);
}

static void add_bytes(struct buffer *message, unsigned field, struct span bytes) {
    buffer_add_varint(message, field << 3 | 2);
    buffer_add_varint(message, bytes.length);
    buffer_add(message, bytes);
}

// Moves a finished message into the one around it.
static void nest(struct buffer *outer, unsigned field, struct buffer *inner) {
    add_bytes(outer, field, buffer_span(inner));
    buffer_clear(inner);
}

void generate_pprof(FILE *out, struct workload *workload) {
    struct buffer profile = {0}, message = {0}, inner = {0};
    add_number(&message, 1, 1);
    add_number(&message, 2, 2);
    nest(&profile, 1, &message);
    for (size_t sample = 0; sample < workload->size; sample++) {
        struct stack stack;
        workload_next_stack(workload, &stack);
        while (stack.depth > 0)
            buffer_add_varint(&inner, stack.functions[--stack.depth] + 1U);
        nest(&message, 1, &inner);
        add_number(&message, 2, 10000000);
        nest(&profile, 2, &message);
    }
    add_bytes(&profile, 6, SPAN(""));
    add_bytes(&profile, 6, SPAN("cpu"));
    add_bytes(&profile, 6, SPAN("nanoseconds"));
    for (uint32_t function = 0; function < workload->function_count; function++) {
        add_number(&message, 1, function + 1U);
        add_number(&inner, 1, function + 1U);
        nest(&message, 4, &inner);
        nest(&profile, 4, &message);
        add_number(&message, 1, function + 1U);
        add_number(&message, 2, FIRST_NAME_STRING + function);
        nest(&profile, 5, &message);
        add_bytes(&profile, 6, span_of(workload_name(workload, function)));
    }
    fwrite(must(profile.failed ? NULL : profile.data), 1, profile.length, out);
    buffer_destroy(&profile);
    buffer_destroy(&message);
    buffer_destroy(&inner);
}
