// A run starts without knowing any name's recent callees, so it spells each out once more. What it then
// remembers is the front of what the decoder remembers, so its codes are right.
#include "stored/encode_tree.h"

enum { FRAMES_A_RUN = 150000, LEAVES_A_BATCH = 256 };

// Each run costs a table and some bytes of output, so their number grows more slowly than the frames.
size_t run_count(const struct outline *outline) {
    size_t count = 1;
    while (count < MOST_RUNS && count * count * 2 * FRAMES_A_RUN <= outline->frame_count)
        count *= 2;
    return count;
}

// Whether a name that is spelled out is new or a reference is known only when the runs are joined.
static inline unsigned encode_name(struct encoded_run *run, struct recent_callees *recent, uint32_t name) {
    unsigned matches = 1U << CODE_REFERENCE;
    for (unsigned code = 0; code < RECENT_CALLEES; code++)
        matches |= (unsigned)(recent->names[code] == name) << code;
    unsigned code = (unsigned)__builtin_ctz(matches);
    if (code == CODE_REFERENCE) {
        remember_callee(recent, name);
        id_list_push(&run->spelled, (uint32_t)run->tree.length);
        id_list_push(&run->spelled, name);
    }
    return code;
}

// A loop of its own waits for many weights at once, where the walk would wait for each.
static void weigh_leaves(struct encoded_run *run, const struct outline *outline) {
    const struct id_list *stacks = &run->leaves;
    for (size_t i = 0; i < stacks->count; i++)
        __builtin_prefetch(&outline->stacks.weights[AFTER][stacks->ids[i]]);
    for (size_t i = 0; i < stacks->count; i++)
        for (unsigned column = 0; column < outline->column_count; column++)
            buffer_add_varint(&run->weights, outline->stacks.weights[column][stacks->ids[i]]);
    run->leaves.count = 0;
}

// The siblings still to come are kept in pairs, with their caller's name, instead of climbing back to them.
static inline void push_sibling(struct id_list *pending, const struct outline *outline, uint32_t strand,
                                uint32_t caller) {
    uint32_t sibling = outline->strands[strand].next_sibling;
    if (sibling != ROOT) {
        __builtin_prefetch(&outline->strands[sibling]);
        id_list_push(pending, sibling);
        id_list_push(pending, caller);
    }
}

static uint32_t caller_of(const struct outline *outline, uint32_t frame) {
    return frame_name(outline, outline->nodes[frame].parent);
}

// Returns the frame that comes after that many others, depth first.
static uint32_t seek(const struct outline *outline, size_t skipped, struct id_list *pending) {
    for (uint32_t number = ROOT;;) {
        const struct strand *strand = &outline->strands[number];
        size_t length = strand[1].first_frame - strand->first_frame;
        if (skipped < length)
            return strand->first_frame + (uint32_t)skipped;
        bool is_below = skipped < strand->frame_count;
        if (is_below)
            push_sibling(pending, outline, number, caller_of(outline, strand->first_frame));
        skipped -= is_below ? length : strand->frame_count;
        number = is_below ? strand->first_child : strand->next_sibling;
    }
}

void run_encode(struct encoded_run *finished, size_t number, const struct outline *shared, size_t name_count,
                bool lists_leaves) {
    // Copies, which stay in registers and off the cache lines of other threads.
    const struct outline outline = *shared;
    struct encoded_run run = {0};
    struct id_list pending = {0};
    struct recent_callees *recent = array_new(name_count, sizeof *recent);
    size_t first = outline.frame_count * number / run_count(shared);
    size_t left = outline.frame_count * (number + 1) / run_count(shared) - first;
    uint32_t frame = seek(shared, first, &pending), caller = caller_of(shared, frame);
    uint32_t current = strand_of(shared, frame);
    push_sibling(&pending, shared, current, caller_of(shared, outline.strands[current].first_frame));
    while (recent && !pending.failed && left > 0) {
        const struct strand strand = outline.strands[current];
        for (uint32_t last = outline.strands[current + 1].first_frame - 1; frame <= last && left > 0;
             frame++, left--) {
            uint32_t name = outline.nodes[frame].name;
            __builtin_prefetch(&recent[name]);
            bool is_leaf = frame == last && strand.stack_plus_one;
            if (is_leaf)
                id_list_push(&run.leaves, lists_leaves ? frame : strand.stack_plus_one - 1);
            unsigned code = frame == ROOT ? CODE_NEW_NAME : encode_name(&run, &recent[caller], name);
            uint64_t children = frame == last ? strand.child_count : 1;
            buffer_add_varint(&run.tree, children << CHILDREN_SHIFT | (is_leaf ? IS_LEAF : 0) | code);
            caller = name;
        }
        if (!lists_leaves && run.leaves.count == LEAVES_A_BATCH)
            weigh_leaves(&run, &outline);
        current = strand.first_child;
        if (current == ROOT && pending.count >= 2) {
            caller = pending.ids[--pending.count];
            current = pending.ids[--pending.count];
        }
        frame = outline.strands[current].first_frame;
        push_sibling(&pending, &outline, current, caller);
    }
    if (!lists_leaves)
        weigh_leaves(&run, &outline);
    run.failed = !recent || pending.failed || run.leaves.failed || run.tree.failed || run.weights.failed ||
                 run.spelled.failed;
    *finished = run;
    free(pending.ids);
    free(recent);
}

void run_destroy(struct encoded_run *run) {
    buffer_destroy(&run->tree);
    buffer_destroy(&run->weights);
    free(run->leaves.ids);
    free(run->spelled.ids);
    *run = (struct encoded_run){0};
}

static void number_names(struct encoded_run *run, uint32_t *numbers, struct buffer *references,
                         struct id_list *used) {
    for (size_t i = 0; i < run->spelled.count; i += 2) {
        uint32_t position = run->spelled.ids[i], name = run->spelled.ids[i + 1];
        if (numbers[name]) {
            buffer_add_varint(references, numbers[name]);
        } else {
            run->tree.data[position] += CODE_NEW_NAME - CODE_REFERENCE;
            numbers[name] = (uint32_t)used->count;
            id_list_push(used, name);
        }
    }
}

void runs_join(struct joined_runs *joined, struct encoded_run *runs, size_t count, uint32_t *name_numbers,
               struct id_list *used_names) {
    bool failed = false;
    for (struct encoded_run *run = runs; run < runs + count; run++) {
        failed |= run->failed;
        if (!failed)
            number_names(run, name_numbers, &joined->references, used_names);
        buffer_move(&joined->tree, &run->tree);
        buffer_move(&joined->weights, &run->weights);
        run_destroy(run);
    }
    joined->tree.failed |= failed;
}
