#include "read/java/jfr/stacks.h"

#include "profile/profile.h"

// The frames of a stack that are still to be read, leaf first.
struct frames {
    const struct jfr_field *field;
    struct cursor cursor;
    size_t count;
    bool is_truncated;
};

void jfr_stacks_init(struct jfr_stacks *stacks, struct jfr_namer *namer, struct tree *tree) {
    *stacks = (struct jfr_stacks){.namer = namer, .tree = tree};
    if (!tree_init(&stacks->threadless, 0, false))
        jfr_abort(namer->chunk, OUT_OF_MEMORY);
}

void jfr_stacks_destroy(struct jfr_stacks *stacks) {
    tree_destroy(&stacks->threadless);
    id_map_destroy(&stacks->nodes);
    id_map_destroy(&stacks->threaded_nodes);
    free(stacks->names.ids);
    free(stacks->steps);
}

static struct frames frames_of(struct jfr_chunk *chunk, const struct jfr_record *event) {
    struct jfr_record stack;
    if (!jfr_follow(chunk, event, ROLE_STACK, &stack) || !stack.type->roles[ROLE_FRAMES])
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

bool jfr_is_from_error(struct jfr_namer *namer, const struct jfr_record *event) {
    for (struct frames frames = frames_of(namer->chunk, event); frames.count > 0;) {
        struct jfr_record frame;
        take_frame(namer->chunk, &frames, &frame);
        const struct jfr_method *method = jfr_frame_method(namer, &frame);
        if (!method->is_recorder)
            return method->constructs_error;
    }
    return false;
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
        take_frame(stacks->namer->chunk, &frames, &frame);
        uint32_t name = jfr_frame_name(stacks->namer, &frame);
        shared = is_comparable && name != step->name ? frames.count : shared;
        step->bytes_left = (uint32_t)left;
        step->name = name;
    }
    return shared;
}

static uint32_t marker_node(struct jfr_stacks *stacks, struct tree *tree, struct span name) {
    return tree_child(tree, ROOT, names_intern(stacks->namer->names, name, KIND_UNKNOWN));
}

static uint32_t decode_stack(struct jfr_stacks *stacks, struct tree *tree, const struct jfr_record *event) {
    struct frames frames = frames_of(stacks->namer->chunk, event);
    if (frames.count > MAX_STACK_DEPTH)
        jfr_abort(stacks->namer->chunk, TOO_DEEP);
    if (frames.count == 0 || stacks->namer->chunk->fault)
        return ROOT;
    if (!ARRAY_RESERVE(stacks->steps, stacks->step_capacity, frames.count)) {
        jfr_abort(stacks->namer->chunk, OUT_OF_MEMORY);
        return ROOT;
    }
    uint32_t base = frames.is_truncated ? marker_node(stacks, tree, SPAN("[truncated]")) : ROOT;
    size_t shared = name_frames(stacks, frames, base == stacks->last_base ? stacks->step_count : 0);
    stacks->last_base = base;
    stacks->step_count = frames.count;

    uint32_t node = shared ? stacks->steps[shared - 1].node : base;
    for (struct jfr_step *step = &stacks->steps[shared]; step < &stacks->steps[frames.count]; step++)
        step->node = node = step->name == NO_ITEM ? node : tree_child(tree, node, step->name);
    return node;
}

static uint32_t find_stack(struct jfr_stacks *stacks, struct tree *tree, const struct jfr_record *event) {
    uint64_t key = jfr_slot(event, ROLE_STACK);
    const struct id_map_entry *known = id_map_find(&stacks->nodes, key);
    if (known)
        return (uint32_t)known->value;
    uint32_t node = decode_stack(stacks, tree, event);
    node = node != ROOT ? node : marker_node(stacks, tree, SPAN(NO_STACK_NAME));
    jfr_remember(stacks->namer->chunk, &stacks->nodes, key, node);
    return node;
}

static uint32_t copy_under_thread(struct jfr_stacks *stacks, uint32_t leaf, uint32_t thread) {
    const struct tree *from = &stacks->threadless;
    struct jfr_chunk *chunk = stacks->namer->chunk;
    stacks->names.count = 0;
    for (uint32_t node = leaf; node != ROOT; node = from->nodes[node].parent)
        id_list_push(&stacks->names, from->nodes[node].name);
    id_list_push(&stacks->names, thread);
    if (from->fault || stacks->names.failed)
        jfr_abort(chunk, from->fault ? from->fault : OUT_OF_MEMORY);
    jfr_spend(chunk, stacks->names.count);
    return tree_descend_leaf_first(stacks->tree, ROOT, &stacks->names);
}

uint32_t jfr_stack_node(struct jfr_stacks *stacks, const struct jfr_record *event, uint32_t thread) {
    if (thread == NO_ITEM)
        return find_stack(stacks, stacks->tree, event);
    uint32_t leaf = find_stack(stacks, &stacks->threadless, event);
    uint64_t key = (uint64_t)thread << 32 | leaf;
    const struct id_map_entry *known = id_map_find(&stacks->threaded_nodes, key);
    if (known)
        return (uint32_t)known->value;
    uint32_t node = copy_under_thread(stacks, leaf, thread);
    jfr_remember(stacks->namer->chunk, &stacks->threaded_nodes, key, node);
    return node;
}

void jfr_stack_prefetch(const struct jfr_stacks *stacks, const struct jfr_record *event) {
    if (!id_map_find(&stacks->nodes, jfr_slot(event, ROLE_STACK)))
        jfr_prefetch(stacks->namer->chunk, event, ROLE_STACK);
}
