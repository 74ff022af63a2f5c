// The search goes by functions and not by frames, so that one that is called from many places is one cause.
// It takes the function whose change stands out most, goes down from there while a callee holds that change,
// sets the stacks of the result aside, and starts again.
//
// All that is done on a small tree that has only the functions that changed much, each at its outermost call.
#include "compare/causes.h"

#include "base/id_map.h"

#include <math.h>

enum { MOST_SUSPECTS = 200, MOST_TRIES = 3 * MOST_CAUSES, MOST_LIBRARY_CALLERS = 64 };

#define LEAST_SHARE 0.005        // of the larger side, for a change to be worth naming
#define LEAST_OF_FIRST 0.05      // and of the first cause's
#define HOLDING_SHARE 0.85       // of a change, for a callee to stand for its caller
#define LEAST_PART 0.25          // of a change, for a callee to be split off
#define SPLIT_GAIN 1.5           // how much better the two parts must then explain it
#define EVERYWHERE_SHARE 0.9     // a function on this much of both sides, such as main, explains nothing
#define LEAST_OWN_PROMINENCE 0.5 // of a library function's, for its caller to be named in its place
#define CALLER_SHARE (2.0 / 3)   // of a change, for its caller to be named

// Suspects are numbered from 1, and that number is their name in the small tree.
enum { NO_SUSPECT = 0 };

struct weights {
    uint64_t of[SIDES];
};

struct suspect {
    const struct function *function;
    bool is_tried;
};

struct search {
    struct measured measured;
    const struct functions *functions;
    struct suspect suspects[MOST_SUSPECTS + 1];
    uint32_t suspect_end;
    uint8_t *suspect_of; // by function id

    struct tree tree;
    uint32_t *places;       // in it, by frame
    struct id_list entries; // the frames at which stacks enter a place
    struct weights *self;   // by place; 0 once it is explained
    struct weights *totals; // by place
    bool *is_under;         // by place: whether it is at or under the suspect in hand
    bool *is_explained;
};

static double change_of(const uint64_t weights[SIDES]) {
    return (double)weights[AFTER] - (double)weights[BEFORE];
}

// The change times the share of the weight that it is: large where a change is not thinned by what stayed.
static double contrast(const uint64_t weights[SIDES]) {
    double change = change_of(weights);
    return change == 0 ? 0 : change * change / ((double)weights[AFTER] + (double)weights[BEFORE]);
}

// Contrast alone would prefer a leaf that vanished to the caller that lost it and more.
static double prominence(const uint64_t weights[SIDES]) {
    return contrast(weights) * fabs(change_of(weights));
}

// ---- The small tree

static bool is_more_prominent(const struct function *a, const struct function *b) {
    double difference = prominence(a->total) - prominence(b->total);
    return difference != 0 ? difference > 0 : span_compare(a->text, b->text) < 0;
}

static void list_suspects(struct search *search, const struct margins *margins) {
    double least = LEAST_SHARE * (double)selection_size(search->measured.selection);
    struct suspect *suspects = search->suspects;
    uint32_t end = NO_SUSPECT + 1;
    for (size_t i = 0; i < search->functions->count; i++) {
        const struct function *function = &search->functions->items[i];
        double change = fabs(change_of(function->total));
        if (change < least || (margins && change <= margins[function->id].total))
            continue;
        uint32_t at = end;
        for (; at > NO_SUSPECT + 1 && is_more_prominent(function, suspects[at - 1].function); at--)
            if (at <= MOST_SUSPECTS)
                suspects[at] = suspects[at - 1];
        if (at <= MOST_SUSPECTS)
            suspects[at].function = function;
        end += end <= MOST_SUSPECTS;
    }
    search->suspect_end = end;
    for (uint32_t suspect = NO_SUSPECT + 1; suspect < end; suspect++)
        search->suspect_of[suspects[suspect].function->id] = (uint8_t)suspect;
}

static uint32_t place_under(struct tree *tree, uint32_t parent, uint32_t suspect) {
    for (uint32_t above = parent; above != ROOT; above = tree->nodes[above].parent)
        if (tree->nodes[above].name == suspect)
            return parent;
    return tree_child(tree, parent, suspect);
}

static bool build_small_tree(struct search *search) {
    const struct outline *outline = search->measured.outline;
    struct id_list *entries = &search->entries;
    for (uint32_t frame = ROOT + 1; frame < outline->node_count; frame++) {
        uint32_t suspect = search->suspect_of[frame_function(search->functions, outline, frame)];
        uint32_t above = search->places[outline->nodes[frame].parent];
        search->places[frame] = suspect ? place_under(&search->tree, above, suspect) : above;
        if (search->places[frame] != above)
            id_list_push(entries, frame);
    }
    size_t count = search->tree.node_count;
    search->self = array_new(count, sizeof *search->self);
    search->totals = array_new(count, sizeof *search->totals);
    search->is_under = array_new(count, sizeof *search->is_under);
    search->is_explained = array_new(count, sizeof *search->is_explained);
    bool built = search->self && search->totals && search->is_under && search->is_explained &&
                 !entries->failed && !search->tree.fault;
    for (size_t i = 0; built && i < entries->count; i++) {
        uint32_t frame = entries->ids[i], place = search->places[frame];
        for (enum side side = AFTER; side <= BEFORE; side++) {
            search->self[place].of[side] += frame_total(outline, frame, side);
            search->self[search->tree.nodes[place].parent].of[side] -= frame_total(outline, frame, side);
        }
    }
    return built;
}

static void sum_unexplained(struct search *search) {
    memcpy(search->totals, search->self, search->tree.node_count * sizeof *search->totals);
    for (size_t place = search->tree.node_count - 1; place > ROOT; place--)
        for (enum side side = AFTER; side <= BEFORE; side++)
            search->totals[search->tree.nodes[place].parent].of[side] += search->totals[place].of[side];
}

// Sums each suspect's weight under one of them, or with NO_SUSPECT everywhere, and sets `is_under`.
static void tally_under(struct search *search, uint32_t suspect, struct weights tally[MOST_SUSPECTS + 1]) {
    memset(tally, 0, (MOST_SUSPECTS + 1) * sizeof *tally);
    search->is_under[ROOT] = suspect == NO_SUSPECT;
    for (size_t place = ROOT + 1; place < search->tree.node_count; place++) {
        struct node node = search->tree.nodes[place];
        search->is_under[place] = node.name == suspect || search->is_under[node.parent];
        for (enum side side = AFTER; search->is_under[place] && side <= BEFORE; side++)
            tally[node.name].of[side] += search->totals[place].of[side];
    }
}

// ---- One cause

static bool is_everywhere(const struct search *search, const uint64_t weights[SIDES]) {
    const uint64_t *totals = search->measured.selection->totals;
    return (double)weights[AFTER] >= EVERYWHERE_SHARE * (double)totals[AFTER] &&
           (double)weights[BEFORE] >= EVERYWHERE_SHARE * (double)totals[BEFORE];
}

// Whether a callee's part of a function's weights says more than they do.
static bool explains_better(const struct search *search, const uint64_t part[SIDES],
                            const uint64_t all[SIDES]) {
    double share = change_of(part) / change_of(all);
    uint64_t rest[SIDES] = {all[AFTER] - part[AFTER], all[BEFORE] - part[BEFORE]};
    return share >= HOLDING_SHARE ||
           (share >= LEAST_PART &&
            (is_everywhere(search, all) || contrast(part) + contrast(rest) >= SPLIT_GAIN * contrast(all)));
}

static bool is_library(const struct search *search, uint32_t suspect) {
    return name_is_library(search->measured.outline->names, search->suspects[suspect].function->id);
}

// One search for a cause.
struct descent {
    struct weights overall[MOST_SUSPECTS + 1]; // each suspect's weight that is not explained yet
    bool is_barred[MOST_SUSPECTS + 1];         // tried before, passed on the way down, or not wanted
};

// Returns the suspect to go on to from `from`, or from nowhere with NO_SUSPECT.
static uint32_t next_suspect(struct search *search, const struct descent *descent, uint32_t from) {
    struct weights under[MOST_SUSPECTS + 1];
    tally_under(search, from, under);
    uint32_t best = NO_SUSPECT;
    for (uint32_t suspect = NO_SUSPECT + 1; suspect < search->suspect_end; suspect++) {
        const uint64_t *part = under[suspect].of;
        if (descent->is_barred[suspect] || prominence(part) <= prominence(under[best].of))
            continue;
        // If the callee lost elsewhere what it gained here, the change is the caller's.
        if (from == NO_SUSPECT ||
            (explains_better(search, part, descent->overall[from].of) &&
             change_of(descent->overall[suspect].of) / change_of(part) >= HOLDING_SHARE))
            best = suspect;
    }
    return best;
}

// Leaves `is_under` set for the suspect that it returns.
static uint32_t descend(struct search *search, struct descent *descent, uint32_t from, bool takes_libraries) {
    for (uint32_t suspect = NO_SUSPECT + 1; suspect < search->suspect_end; suspect++)
        descent->is_barred[suspect] =
            search->suspects[suspect].is_tried || (!takes_libraries && is_library(search, suspect));
    for (uint32_t next = from;; from = next) {
        descent->is_barred[from] = true;
        next = next_suspect(search, descent, from);
        if (next == NO_SUSPECT)
            return from;
    }
}

// Returns the user's function that holds a suspect's change and little else, or NO_SUSPECT.
static uint32_t own_code_above(struct search *search, const struct descent *descent, uint32_t inner) {
    const struct weights *overall = descent->overall;
    uint32_t best = NO_SUSPECT;
    for (uint32_t suspect = NO_SUSPECT + 1; suspect < search->suspect_end; suspect++) {
        const uint64_t *weights = overall[suspect].of;
        if (is_library(search, suspect) || search->suspects[suspect].is_tried ||
            is_everywhere(search, weights) ||
            prominence(weights) < LEAST_OWN_PROMINENCE * prominence(overall[inner].of) ||
            prominence(weights) <= prominence(overall[best].of))
            continue;
        struct weights under[MOST_SUSPECTS + 1];
        tally_under(search, suspect, under);
        if (change_of(under[inner].of) / change_of(overall[inner].of) >= HOLDING_SHARE)
            best = suspect;
    }
    return best;
}

// A library's function that only passes the change on, such as a template between the user's code and memcmp,
// is nothing to act on.
static bool is_library_glue(const struct search *search, uint32_t suspect) {
    const struct function *function = search->suspects[suspect].function;
    return is_library(search, suspect) &&
           change_of(function->self) / change_of(function->total) < HOLDING_SHARE;
}

// Leaves `is_under` set for the suspect that it returns.
static uint32_t find_deepest(struct search *search, struct weights *weights) {
    struct descent descent;
    sum_unexplained(search);
    tally_under(search, NO_SUSPECT, descent.overall);
    uint32_t suspect = descend(search, &descent, NO_SUSPECT, true);
    if (suspect != NO_SUSPECT && is_library_glue(search, suspect)) {
        uint32_t own = own_code_above(search, &descent, suspect);
        suspect = descend(search, &descent, own != NO_SUSPECT ? own : suspect, false);
    }
    *weights = descent.overall[suspect];
    return suspect;
}

static bool is_in_cause(const void *context, uint32_t frame) {
    const struct search *search = context;
    return search->is_under[search->places[frame]] && !search->is_explained[search->places[frame]];
}

// It is the user's own code that is worth naming, if that is near.
static uint32_t caller_of(const struct search *search, uint32_t frame) {
    const struct outline *outline = search->measured.outline;
    uint32_t parent = outline->nodes[frame].parent, above = parent;
    for (size_t steps = 0;
         steps < MOST_LIBRARY_CALLERS && name_is_library(outline->names, frame_name(outline, above)); steps++)
        above = outline->nodes[above].parent;
    bool found = above != ROOT && !name_is_library(outline->names, frame_name(outline, above));
    return frame_function(search->functions, outline, found ? above : parent);
}

static bool name_caller(const struct search *search, uint32_t suspect, struct cause *cause) {
    const struct outline *outline = search->measured.outline;
    struct id_map changes = {0}; // by caller, in two's complement
    for (size_t i = 0; i < search->entries.count; i++) {
        uint32_t frame = search->entries.ids[i], place = search->places[frame];
        if (search->tree.nodes[place].name != suspect || search->is_explained[place])
            continue;
        struct id_map_entry *entry = id_map_insert(&changes, caller_of(search, frame), 0);
        if (entry)
            entry->value += frame_total(outline, frame, AFTER) - frame_total(outline, frame, BEFORE);
    }
    double most = CALLER_SHARE;
    for (size_t i = 0; i < changes.count; i++) {
        double share = (double)(int64_t)changes.entries[i].value / change_of(cause->weights);
        if (share >= most) // of two equals neither is named, whichever came first
            cause->caller = share > most ? (uint32_t)changes.entries[i].key : ROOT_NAME;
        most = fmax(most, share);
    }
    bool named = !changes.failed;
    id_map_destroy(&changes);
    return named;
}

static void add_cause(struct search *search, struct causes *causes, struct cause cause) {
    for (size_t place = ROOT + 1; place < search->tree.node_count; place++)
        if (search->is_under[place]) {
            search->self[place] = (struct weights){0};
            search->is_explained[place] = true;
        }
    size_t at = causes->count++;
    for (; at > 0 && fabs(change_of(cause.weights)) > fabs(change_of(causes->items[at - 1].weights)); at--)
        causes->items[at] = causes->items[at - 1];
    causes->items[at] = cause;
}

static bool search_causes(struct search *search, struct causes *causes) {
    double least = LEAST_SHARE * (double)selection_size(search->measured.selection);
    for (size_t tries = 0; tries < MOST_TRIES && causes->count < MOST_CAUSES; tries++) {
        struct weights weights;
        uint32_t suspect = find_deepest(search, &weights);
        if (suspect == NO_SUSPECT)
            break;
        search->suspects[suspect].is_tried = true;
        struct cause cause = {.function = search->suspects[suspect].function->id,
                              .weights = {weights.of[AFTER], weights.of[BEFORE]}};
        double change = fabs(change_of(cause.weights));
        if (change < least)
            continue;
        if (noise_is_known(search->measured.noise) &&
            !margin_of_stacks(search->measured, is_in_cause, search, cause.weights, &cause.margin))
            return false;
        if (change <= cause.margin)
            continue;
        if (!name_caller(search, suspect, &cause))
            return false;
        add_cause(search, causes, cause);
        least = fmax(least, LEAST_OF_FIRST * change);
    }
    return true;
}

bool find_causes(struct causes *causes, struct measured measured, const struct functions *functions,
                 const struct margins *margins) {
    struct search search = {.measured = measured,
                            .functions = functions,
                            .suspect_of =
                                array_new(names_count(measured.outline->names), sizeof *search.suspect_of),
                            .places = array_new(measured.outline->node_count, sizeof *search.places)};
    causes->count = 0;
    bool found = tree_init(&search.tree) && search.suspect_of && search.places;
    if (found)
        list_suspects(&search, margins);
    if (found && search.suspect_end > NO_SUSPECT + 1)
        found = build_small_tree(&search) && search_causes(&search, causes);
    tree_destroy(&search.tree);
    free(search.suspect_of);
    free(search.places);
    free(search.entries.ids);
    free(search.self);
    free(search.totals);
    free(search.is_under);
    free(search.is_explained);
    return found;
}
