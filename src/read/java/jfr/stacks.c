#include "read/java/jfr/stacks.h"

// Stacks lie anywhere in megabytes of constants, so each is asked for this many events ahead.
enum { PREFETCH_DISTANCE = 8 };

#define FROM_ERROR ((uint64_t)1 << 32)

// The frames of a stack that are still to be read, leaf first.
struct frames {
    const struct jfr_field *field;
    struct cursor cursor;
    size_t count;
    bool is_truncated;
};

void jfr_stacks_destroy(struct jfr_stacks *stacks) {
    jfr_namer_destroy(&stacks->namer);
    id_map_destroy(&stacks->known);
    free(stacks->steps);
}

static struct frames frames_of(struct jfr_chunk *chunk, const struct jfr_field *field, uint64_t key) {
    struct jfr_record stack;
    if (!jfr_resolve(chunk, field, key, &stack) || !stack.type->roles[ROLE_FRAMES])
        return (struct frames){0};
    struct frames frames = {.field = stack.type->roles[ROLE_FRAMES],
                            .cursor = cursor_over(jfr_slot_bytes(chunk, stack.slots[ROLE_FRAMES])),
                            .is_truncated = jfr_number(&stack, ROLE_TRUNCATED)};
    uint64_t count = jfr_count(chunk, &frames.cursor);
    frames.count = count <= cursor_left(&frames.cursor) ? (size_t)count : 0;
    return frames;
}

// The JDK writes frames inline, but a writer is free to pool them.
static inline void take_frame(struct jfr_chunk *chunk, struct frames *frames, struct jfr_record *frame) {
    const struct jfr_field *field = frames->field;
    frames->count--;
    if (field->encoding == ENCODING_STRUCT && field->type)
        jfr_read(chunk, &frames->cursor, field->type, field->type->field_count, frame);
    else if (!jfr_resolve(chunk, field, jfr_read_element(chunk, &frames->cursor, field), frame))
        frame->type = &jfr_null_type;
}

static size_t common_suffix(struct span a, struct span b) {
    size_t most = a.length < b.length ? a.length : b.length, same = 0;
    while (same + 8 <= most && memcmp(span_end(a) - same - 8, span_end(b) - same - 8, 8) == 0)
        same += 8;
    while (same < most && a.at[a.length - same - 1] == b.at[b.length - same - 1])
        same++;
    return same;
}

// Stacks that are close in time share most of their outer frames, which come last. This names frames until
// the rest have the same bytes as the last stack's, and returns how many outer frames have the same names.
static size_t name_frames(struct jfr_stacks *stacks, struct frames frames, size_t comparable_steps) {
    struct span bytes = {(const char *)frames.cursor.at, cursor_left(&frames.cursor)};
    size_t same_bytes = comparable_steps ? common_suffix(bytes, stacks->last_frames) : 0;
    size_t shared = frames.count < comparable_steps ? frames.count : comparable_steps;
    stacks->last_frames = bytes;
    while (frames.count > 0) {
        struct jfr_step *step = &stacks->steps[frames.count - 1];
        size_t left = cursor_left(&frames.cursor);
        bool is_comparable = frames.count <= comparable_steps;
        if (left <= same_bytes && is_comparable && step->bytes_left == left)
            break;
        struct jfr_record frame;
        take_frame(stacks->namer.chunk, &frames, &frame);
        uint32_t name = jfr_frame_name(&stacks->namer, &frame);
        shared = is_comparable && name != step->name ? frames.count : shared;
        step->bytes_left = (uint32_t)left;
        step->name = name;
    }
    return shared;
}

static uint32_t marker_node(struct builder *builder, struct span name) {
    return builder_child(builder, ROOT, builder_name(builder, name, KIND_UNKNOWN));
}

// Returns the node of the last of the frames, all of which are callers.
static uint32_t find_callers(struct jfr_stacks *stacks, struct frames frames) {
    struct builder *builder = stacks->namer.builder;
    if (!ARRAY_RESERVE(stacks->steps, stacks->step_capacity, frames.count)) {
        jfr_abort(stacks->namer.chunk, OUT_OF_MEMORY);
        return ROOT;
    }
    uint32_t base = frames.is_truncated ? marker_node(builder, SPAN("[truncated]")) : ROOT;
    size_t shared = name_frames(stacks, frames, base == stacks->last_base ? stacks->step_count : 0);
    stacks->last_base = base;
    stacks->step_count = frames.count;

    uint32_t node = shared ? stacks->steps[shared - 1].node : base;
    for (size_t i = shared; i < frames.count; i++) {
        struct jfr_step *step = &stacks->steps[i];
        if (step->name != NO_ITEM)
            node = builder_child(builder, node, step->name);
        step->node = node;
    }
    return node;
}

// Returns what `known` holds.
static uint64_t decode_stack(struct jfr_stacks *stacks, struct frames frames) {
    struct jfr_namer *namer = &stacks->namer;
    if (frames.count > MAX_STACK_DEPTH)
        jfr_abort(namer->chunk, TOO_DEEP);
    while (frames.count > 0 && !namer->chunk->fault) {
        struct jfr_record frame;
        take_frame(namer->chunk, &frames, &frame);
        uint32_t leaf = jfr_leaf_name(namer, &frame);
        if (leaf == NO_ITEM)
            continue;
        uint64_t flag = jfr_method_of(namer, &frame)->constructs_error ? FROM_ERROR : 0;
        return builder_child(namer->builder, find_callers(stacks, frames), leaf) | flag;
    }
    return marker_node(namer->builder, SPAN(NO_STACK_NAME));
}

static uint64_t find_stack(struct jfr_stacks *stacks, const struct jfr_type *type, uint64_t key) {
    const struct id_map_entry *known = id_map_find(&stacks->known, key);
    if (known)
        return known->value;
    uint64_t found = decode_stack(stacks, frames_of(stacks->namer.chunk, type->roles[ROLE_STACK], key));
    jfr_remember(stacks->namer.chunk, &stacks->known, key, found);
    return found;
}

// Returns the name of the frame that goes on top of an event's stack, or NO_ITEM.
static uint32_t subject_name(struct jfr_namer *namer, const struct jfr_type *type, enum jfr_subject subject,
                             uint64_t key) {
    if (subject == SUBJECT_NONE || subject == SUBJECT_CLASS_LABEL)
        return NO_ITEM;
    struct jfr_record event, object;
    if (subject == SUBJECT_CLASS_LEAF)
        return jfr_class_name(namer, jfr_record_with(&event, type, ROLE_TYPE, key));
    if (subject == SUBJECT_OBJECT_LEAF)
        return jfr_resolve(namer->chunk, type->roles[ROLE_OBJECT], key, &object)
                   ? jfr_class_name(namer, &object)
                   : NO_ITEM;
    // async-profiler names no method, and has it in the stack instead.
    event = (struct jfr_record){.type = type, .slots[ROLE_METHOD] = key};
    const struct jfr_method *method = jfr_method_of(namer, &event);
    return method->is_known ? method->name : NO_ITEM;
}

static void prefetch(const struct jfr_stacks *stacks, const struct jfr_event *event) {
    const struct jfr_chunk *chunk = stacks->namer.chunk;
    if (!id_map_find(&stacks->known, event->stack))
        jfr_prefetch(chunk, chunk->schema.types[event->type].roles[ROLE_STACK], event->stack);
}

void jfr_find_nodes(struct jfr_stacks *stacks, const struct jfr_plan *plan, struct jfr_events *events) {
    struct jfr_namer *namer = &stacks->namer;
    size_t last_new = 0; // once events have only known stacks, looking ahead is in vain
    for (size_t i = 0; i < events->count; i++) {
        if (i + PREFETCH_DISTANCE < events->count && i - last_new < PREFETCH_DISTANCE)
            prefetch(stacks, &events->items[i + PREFETCH_DISTANCE]);
        struct jfr_event *event = &events->items[i];
        const struct jfr_type *type = &namer->chunk->schema.types[event->type];
        size_t known_count = stacks->known.count;
        uint64_t stack = find_stack(stacks, type, event->stack);
        if (stacks->known.count > known_count)
            last_new = i;
        uint32_t subject = subject_name(namer, type, plan->types[event->type].rule.subject, event->subject);
        event->node =
            subject == NO_ITEM ? (uint32_t)stack : builder_child(namer->builder, (uint32_t)stack, subject);
        event->is_from_error = stack & FROM_ERROR;
    }
    if (profile_fault(&namer->builder->profile))
        jfr_abort(namer->chunk, profile_fault(&namer->builder->profile));
}
