// Two roots are one if each is on one side only, and they spend their time in the same functions. Their
// direct callees would not tell: every thread starts in the same way.
#include "compare/renamed_roots.h"

// On average over the two, this much of a root's self weight is in functions that the other has too. A fix
// can remove most of one side, but then nearly all that is left is found there.
#define LEAST_LIKENESS 0.5

// The heaviest of the roots that only one side has.
struct lone_roots {
    uint32_t frames[MOST_RENAMED_ROOTS];
    uint64_t weights[MOST_RENAMED_ROOTS];
    uint64_t shared[MOST_RENAMED_ROOTS][MOST_RENAMED_ROOTS]; // of that, with each of the other side's
    size_t count;
};

struct search {
    const struct selection *selection;
    const struct presence *presence;
    uint32_t *root_of; // by node
    struct lone_roots lone[SIDES];
};

static bool has_lone_roots_on_both_sides(const struct presence *presence) {
    unsigned sides = 0;
    for (size_t i = 0; i < presence->roots.count; i++)
        if (is_one_sided(presence->of_node[presence->roots.ids[i]]))
            sides |= presence->of_node[presence->roots.ids[i]];
    return sides == ON_BOTH;
}

static struct span frame_text(const struct selection *selection, uint32_t frame) {
    return name_text(selection->names, selection->nodes[frame].name);
}

static void rank_root(struct lone_roots *lone, const struct selection *selection, uint32_t frame,
                      uint64_t weight) {
    size_t at = lone->count;
    for (; at > 0; at--) {
        uint64_t other = lone->weights[at - 1];
        if (other > weight || (other == weight && span_compare(frame_text(selection, lone->frames[at - 1]),
                                                               frame_text(selection, frame)) < 0))
            break;
        if (at < MOST_RENAMED_ROOTS) {
            lone->frames[at] = lone->frames[at - 1];
            lone->weights[at] = other;
        }
    }
    if (at < MOST_RENAMED_ROOTS) {
        lone->frames[at] = frame;
        lone->weights[at] = weight;
    }
    lone->count += lone->count < MOST_RENAMED_ROOTS;
}

// A name that the other side has further up, as a callee, is a function's and was not changed.
static bool list_lone_roots(struct search *search, enum side side) {
    const struct selection *selection = search->selection;
    const struct presence *presence = search->presence;
    uint64_t *weights = array_new(selection->node_count, sizeof *weights);
    if (!weights)
        return false;
    for (size_t stack = 0; stack < selection->stacks.count; stack++)
        weights[search->root_of[selection->stacks.leaves[stack]]] += selection->stacks.weights[side][stack];
    for (size_t i = 0; i < presence->roots.count; i++) {
        uint32_t frame = presence->roots.ids[i];
        if (presence->of_name[selection->nodes[frame].name] == 1 << side)
            rank_root(&search->lone[side], selection, frame, weights[frame]);
    }
    free(weights);
    return true;
}

// Returns the place among the side's lone roots of the one that a node is under, or their count.
static size_t lone_root_above(const struct search *search, enum side side, uint32_t node) {
    size_t place = 0;
    while (place < search->lone[side].count && search->lone[side].frames[place] != search->root_of[node])
        place++;
    return place;
}

static bool weigh_shared(struct search *search, enum side side, enum side other_side) {
    const struct selection *selection = search->selection;
    struct lone_roots *own = &search->lone[side];
    const struct lone_roots *other = &search->lone[other_side];
    uint8_t *others_with_name = array_new(search->presence->name_count, sizeof *others_with_name); // bits
    if (!others_with_name)
        return false;
    for (uint32_t node = ROOT + 1; node < selection->node_count; node++) {
        size_t place =
            search->presence->of_node[node] ? lone_root_above(search, other_side, node) : other->count;
        if (place < other->count)
            others_with_name[selection->nodes[node].name] |= 1 << place;
    }
    for (size_t stack = 0; stack < selection->stacks.count; stack++) {
        uint32_t node = selection->stacks.leaves[stack];
        uint64_t weight = selection->stacks.weights[side][stack];
        size_t place = weight ? lone_root_above(search, side, node) : own->count;
        for (size_t i = 0; place < own->count && i < other->count; i++)
            if (others_with_name[selection->nodes[node].name] >> i & 1)
                own->shared[place][i] += weight;
    }
    free(others_with_name);
    return true;
}

static double likeness(const struct lone_roots lone[SIDES], size_t after, size_t before) {
    return ((double)lone[AFTER].shared[after][before] / (double)lone[AFTER].weights[after] +
            (double)lone[BEFORE].shared[before][after] / (double)lone[BEFORE].weights[before]) /
           2;
}

// Threads that run the same code are all alike, and then the heaviest goes with the heaviest.
static void pair_roots(struct renamed_roots *renamed, const struct lone_roots lone[SIDES]) {
    const double clearly_more = 0.2;
    bool is_taken[MOST_RENAMED_ROOTS] = {0};
    for (size_t after = 0; after < lone[AFTER].count; after++) {
        size_t best = NOT_FOUND;
        double needed = LEAST_LIKENESS;
        for (size_t before = 0; before < lone[BEFORE].count; before++)
            if (!is_taken[before] && likeness(lone, after, before) >= needed) {
                best = before;
                needed = likeness(lone, after, before) + clearly_more;
            }
        if (best == NOT_FOUND)
            continue;
        is_taken[best] = true;
        renamed->frames[renamed->count][AFTER] = lone[AFTER].frames[after];
        renamed->frames[renamed->count++][BEFORE] = lone[BEFORE].frames[best];
    }
}

bool find_renamed_roots(struct renamed_roots *renamed, const struct selection *selection,
                        const struct presence *presence) {
    renamed->count = 0;
    if (!has_lone_roots_on_both_sides(presence))
        return true;
    struct search search = {
        .selection = selection, .presence = presence, .root_of = root_of_each_node(selection)};
    bool searched = search.root_of && list_lone_roots(&search, AFTER) && list_lone_roots(&search, BEFORE) &&
                    weigh_shared(&search, AFTER, BEFORE) && weigh_shared(&search, BEFORE, AFTER);
    if (searched)
        pair_roots(renamed, search.lone);
    free(search.root_of);
    return searched;
}
