// A run starts without knowing any name's recent callees, so it spells each out once more. What it then
// remembers is the front of what the decoder remembers, so its codes are right.
#include "stored/encode_tree.h"

enum { FRAMES_A_RUN = 150000, STRANDS_A_BATCH = 128 };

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

// Goes through the strands, depth first. `pending` has the places of the siblings that are still to come.
struct strand_walk {
    uint32_t place; // in `families`, unless it is at the root
    struct id_list pending;
};

// Returns false after the last strand.
static inline bool go_on(struct strand_walk *walk, const struct outline *outline, bool enters) {
    uint32_t strand = outline->families[walk->place];
    if (strand != ROOT && outline->families[walk->place + 1] != ROOT)
        id_list_push(&walk->pending, walk->place + 1);
    if (enters && outline->strands[strand].child_count)
        walk->place = outline->strands[strand].first_child_place;
    else if (walk->pending.count > 0)
        walk->place = walk->pending.ids[--walk->pending.count];
    else
        return false;
    prefetch_family(outline, walk->place);
    return true;
}

// Goes to the frame that comes after that many others, and returns how many of those are in its strand.
static uint32_t seek(struct strand_walk *walk, const struct outline *outline, size_t skipped) {
    while (!walk->pending.failed) {
        const struct strand *strand = &outline->strands[outline->families[walk->place]];
        size_t length = strand[1].first_frame - strand->first_frame;
        if (skipped < length)
            break;
        bool is_below = skipped < strand->frame_count;
        skipped -= is_below ? length : strand->frame_count;
        go_on(walk, outline, is_below);
    }
    return (uint32_t)skipped;
}

// The frames of a strand that are in the run, from `first` up to `end`.
struct piece {
    uint32_t first, end;
    uint32_t child_count, stack_plus_one; // of the last
};

// The walk lists a batch of pieces and asks for their memory, which has come by the time that they are
// encoded. Returns their number, and takes their frames from those that are `left`.
static size_t list_pieces(struct piece *pieces, struct strand_walk *walk, const struct outline *outline,
                          uint32_t skipped, size_t *left) {
    size_t count = 0;
    for (; *left > 0 && count < STRANDS_A_BATCH && !walk->pending.failed; skipped = 0) {
        const struct strand *strand = &outline->strands[outline->families[walk->place]];
        struct piece piece = {strand->first_frame + skipped, strand[1].first_frame, strand->child_count,
                              strand->stack_plus_one};
        if (piece.end - piece.first > *left)
            piece = (struct piece){piece.first, piece.first + (uint32_t)*left, 1, 0};
        __builtin_prefetch(&outline->nodes[piece.first]);
        __builtin_prefetch(&outline->nodes[(piece.first + piece.end) / 2]);
        __builtin_prefetch(&outline->nodes[piece.end - 1]);
        if (piece.stack_plus_one)
            __builtin_prefetch(&outline->stacks.weights[AFTER][piece.stack_plus_one - 1]);
        *left -= piece.end - piece.first;
        pieces[count++] = piece;
        go_on(walk, outline, true);
    }
    return count;
}

static inline void encode_frames(struct encoded_run *run, struct recent_callees *recent,
                                 const struct node *nodes, struct piece piece) {
    uint32_t caller = nodes[nodes[piece.first].parent].name;
    for (uint32_t frame = piece.first; frame < piece.end; frame++) {
        uint32_t name = nodes[frame].name;
        uint64_t token = frame + 1 < piece.end ? 1 << CHILDREN_SHIFT
                                               : (uint64_t)piece.child_count << CHILDREN_SHIFT |
                                                     (piece.stack_plus_one ? IS_LEAF : 0);
        unsigned code = frame == ROOT ? CODE_NEW_NAME : encode_name(run, &recent[caller], name);
        buffer_add_varint(&run->tree, token | code);
        caller = name;
    }
}

void run_encode(struct encoded_run *finished, size_t number, const struct outline *shared, size_t name_count,
                bool lists_leaves) {
    // Copies, which stay in registers and off the cache lines of other threads.
    const struct outline outline = *shared;
    struct encoded_run run = {0};
    struct strand_walk walk = {0};
    struct recent_callees *recent = array_new(name_count, sizeof *recent);
    size_t first = outline.frame_count * number / run_count(shared);
    size_t left = outline.frame_count * (number + 1) / run_count(shared) - first;
    for (uint32_t skipped = seek(&walk, shared, first); recent && !walk.pending.failed && left > 0;
         skipped = 0) {
        struct piece pieces[STRANDS_A_BATCH];
        size_t count = list_pieces(pieces, &walk, &outline, skipped, &left);
        for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
            encode_frames(&run, recent, outline.nodes, *piece);
            if (piece->stack_plus_one && lists_leaves)
                id_list_push(&run.leaves, piece->end - 1);
            for (unsigned column = 0; piece->stack_plus_one && !lists_leaves && column < outline.column_count;
                 column++)
                buffer_add_varint(&run.weights, outline.stacks.weights[column][piece->stack_plus_one - 1]);
        }
    }
    run.failed = !recent || walk.pending.failed || run.leaves.failed || run.tree.failed ||
                 run.weights.failed || run.spelled.failed;
    *finished = run;
    free(walk.pending.ids);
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
