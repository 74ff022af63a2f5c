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

// A loop of its own can look ahead, where the walk would wait for each weight.
static void weigh_leaves(struct encoded_run *run, const struct outline *outline) {
    enum { LOOK_AHEAD = 12 };
    const struct id_list *leaves = &run->leaves;
    for (size_t i = 0; i < leaves->count; i++)
        for (unsigned column = 0; column < outline->column_count; column++) {
            if (i + LOOK_AHEAD < leaves->count)
                __builtin_prefetch(&outline->totals[column][leaves->ids[i + LOOK_AHEAD]]);
            buffer_add_varint(&run->weights, frame_self(outline, leaves->ids[i], column));
        }
    run->leaves.count = 0;
}

// The siblings still to come are kept in pairs, with their caller's name, instead of climbing back to them.
static inline void push_sibling(struct id_list *pending, const struct outline *outline, uint32_t frame,
                                uint32_t caller) {
    uint32_t sibling = outline->links[frame].next_sibling;
    if (sibling != ROOT) {
        prefetch_frame(outline, sibling);
        id_list_push(pending, sibling);
        id_list_push(pending, caller);
    }
}

// Returns the frame that comes after that many others, depth first.
static uint32_t seek(const struct outline *outline, size_t skipped, struct id_list *pending) {
    uint32_t frame = ROOT;
    while (skipped > 0) {
        const struct links *links = &outline->links[frame];
        bool is_below = skipped <= links->descendants;
        if (is_below)
            push_sibling(pending, outline, frame, frame_name(outline, outline->nodes[frame].parent));
        skipped -= is_below ? 1 : (size_t)links->descendants + 1;
        frame = is_below ? links->first_child : links->next_sibling;
    }
    return frame;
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
    uint32_t frame = seek(shared, first, &pending), caller = frame_name(shared, outline.nodes[frame].parent);
    for (; recent && !pending.failed && left > 0; left--) {
        const struct node node = outline.nodes[frame];
        const struct links links = outline.links[frame];
        __builtin_prefetch(&recent[node.name]);
        push_sibling(&pending, &outline, frame, caller);
        if (links.has_self)
            id_list_push(&run.leaves, frame);
        if (!lists_leaves && run.leaves.count == LEAVES_A_BATCH)
            weigh_leaves(&run, &outline);
        unsigned code = frame == ROOT ? CODE_NEW_NAME : encode_name(&run, &recent[caller], node.name);
        buffer_add_varint(&run.tree, (uint64_t)links.child_count << CHILDREN_SHIFT |
                                         (links.has_self ? IS_LEAF : 0) | code);
        frame = links.first_child;
        caller = node.name;
        if (frame == ROOT && pending.count >= 2) {
            caller = pending.ids[--pending.count];
            frame = pending.ids[--pending.count];
        }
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
