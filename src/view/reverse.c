#include "view/reverse.h"

#define MAX_REVERSED_STEPS 2000000000U
#define TOO_LARGE "too large to reverse: its distinct stacks hold more than 2,000,000,000 frames"

enum { LOOK_AHEAD = 12 };

// A stack on its way from its leaf to its root.
struct climber {
    uint32_t stack;
    uint32_t next;  // the frame that it takes next
    uint32_t place; // in the reversed tree, so far
};

struct reversal {
    const struct selection *selection;
    struct shown_part part;
    struct tree tree;
    struct climber *climbers; // those before `active` are still climbing
    size_t count, active;
    uint32_t *by_frame; // for each frame of one row: its first child, or how many climbers stand on it
    size_t frame_capacity;
    uint64_t *row_totals; // for each frame of the newest row, a total for each side
    size_t row_capacity;
    uint64_t steps;
};

static bool list_climbers(struct reversal *reversal) {
    const struct stacks *stacks = &reversal->selection->stacks;
    reversal->climbers = array_new(stacks->count, sizeof *reversal->climbers);
    if (!reversal->climbers)
        return false;
    for (uint32_t stack = 0; stack < stacks->count; stack++)
        if (stacks->leaves[stack] != ROOT && stack_has_weight(stacks, stack))
            reversal->climbers[reversal->count++] = (struct climber){stack, stacks->leaves[stack], ROOT};
    reversal->active = reversal->count;
    return true;
}

// With nothing left out, the size is known beforehand and can be refused at once.
static const char *check_whole_size(const struct reversal *reversal) {
    uint32_t *depths = node_depths(reversal->selection->nodes, reversal->selection->node_count);
    if (!depths)
        return OUT_OF_MEMORY;
    uint64_t steps = 0;
    for (size_t i = 0; i < reversal->count; i++)
        steps += depths[reversal->climbers[i].next];
    free(depths);
    return steps > MAX_REVERSED_STEPS ? TOO_LARGE : NULL;
}

// Zeroes `by_frame` for the frames from that one on.
static bool clear_row(struct reversal *reversal, size_t first_frame) {
    size_t count = reversal->tree.node_count - first_frame;
    if (!ARRAY_RESERVE(reversal->by_frame, reversal->frame_capacity, count + 1)) {
        reversal->tree.fault = OUT_OF_MEMORY;
        return false;
    }
    memset(reversal->by_frame, 0, count * sizeof *reversal->by_frame);
    return true;
}

// The climbers stand on the frames from `first_parent` on, most of which get only one child.
static void add_row(struct reversal *reversal, size_t first_parent) {
    const struct node *nodes = reversal->selection->nodes;
    struct climber *climbers = reversal->climbers;
    struct tree *tree = &reversal->tree;
    if (!clear_row(reversal, first_parent))
        return;
    for (size_t i = 0; i < reversal->active; i++) {
        if (i + LOOK_AHEAD < reversal->active)
            __builtin_prefetch(&nodes[climbers[i + LOOK_AHEAD].next]);
        struct node frame = nodes[climbers[i].next];
        uint32_t parent = climbers[i].place, *first = &reversal->by_frame[parent - first_parent];
        if (*first == ROOT)
            *first = tree_append(tree, parent, frame.name);
        bool is_first = tree->nodes[*first].name == frame.name;
        climbers[i].place = is_first ? *first : tree_distant_child(tree, parent, frame.name);
        climbers[i].next = frame.parent;
    }
    reversal->steps += reversal->active;
    // The next row's frames are all new, so nothing that is in this table will be looked up again.
    hash_index_clear(&tree->distant_children);
}

static bool sum_row(struct reversal *reversal, size_t first_frame) {
    const struct selection *selection = reversal->selection;
    size_t size = (reversal->tree.node_count - first_frame) * SIDES;
    if (!ARRAY_RESERVE(reversal->row_totals, reversal->row_capacity, size + 1))
        return false;
    memset(reversal->row_totals, 0, size * sizeof *reversal->row_totals);
    for (size_t i = 0; i < reversal->active; i++) {
        const struct climber *climber = &reversal->climbers[i];
        for (enum side side = AFTER; side < selection_side_count(selection); side++)
            reversal->row_totals[(climber->place - first_frame) * SIDES + side] +=
                selection->stacks.weights[side][climber->stack];
    }
    return true;
}

static bool count_row(struct reversal *reversal, size_t first_frame) {
    if (!clear_row(reversal, first_frame))
        return false;
    for (size_t i = 0; i < reversal->active; i++)
        reversal->by_frame[reversal->climbers[i].place - first_frame]++;
    return true;
}

static bool builds_all(struct shown_part part) {
    return part.least_weight <= 0 && !part.most_rows && !part.most_frames;
}

static bool goes_on(const struct reversal *reversal, const struct climber *climber, size_t first_frame) {
    if (builds_all(reversal->part) && reversal->by_frame[climber->place - first_frame] == 1)
        return false;
    if (climber->next == ROOT || reversal->part.least_weight <= 0)
        return climber->next != ROOT;
    const uint64_t *totals = &reversal->row_totals[(climber->place - first_frame) * SIDES];
    return (double)totals[AFTER] >= reversal->part.least_weight ||
           (double)totals[BEFORE] >= reversal->part.least_weight;
}

// Those that go on keep their order, in which neighbours are near each other in memory.
static void stop_climbers(struct reversal *reversal, size_t first_frame) {
    size_t kept = 0;
    for (size_t i = 0; i < reversal->active; i++) {
        struct climber climber = reversal->climbers[i];
        if (goes_on(reversal, &climber, first_frame)) {
            reversal->climbers[i] = reversal->climbers[kept];
            reversal->climbers[kept++] = climber;
        }
    }
    reversal->active = kept;
}

// Where all is built, a climber that is alone on its frame has stopped there. The rest of its stack is added
// in one piece, which makes a strand of the outline.
static const char *finish_lone_climbers(struct reversal *reversal) {
    const struct node *nodes = reversal->selection->nodes;
    for (struct climber *climber = reversal->climbers; climber < reversal->climbers + reversal->count;
         climber++)
        for (; climber->next != ROOT && !reversal->tree.fault; climber->next = nodes[climber->next].parent)
            climber->place = tree_append(&reversal->tree, climber->place, nodes[climber->next].name);
    return reversal->tree.fault;
}

static const char *climb(struct reversal *reversal) {
    struct shown_part part = reversal->part;
    for (size_t rows = 1, first_parent = ROOT; reversal->active > 0; rows++) {
        size_t first_frame = reversal->tree.node_count;
        if (rows == part.most_rows || (part.most_frames && rows > 1 && first_frame > part.most_frames))
            break;
        add_row(reversal, first_parent);
        first_parent = first_frame;
        if (reversal->tree.fault || reversal->steps > MAX_REVERSED_STEPS)
            return reversal->tree.fault ? reversal->tree.fault : TOO_LARGE;
        if ((part.least_weight > 0 && !sum_row(reversal, first_frame)) ||
            (builds_all(part) && !count_row(reversal, first_frame)))
            return OUT_OF_MEMORY;
        stop_climbers(reversal, first_frame);
    }
    return builds_all(part) ? finish_lone_climbers(reversal) : NULL;
}

// Returns where each leaf of the selection has got to, or NULL when memory has run out.
static uint32_t *list_places(const struct reversal *reversal) {
    uint32_t *places = array_new(reversal->selection->node_count, sizeof *places);
    for (size_t i = 0; places && i < reversal->count; i++)
        places[reversal->selection->stacks.leaves[reversal->climbers[i].stack]] = reversal->climbers[i].place;
    return places;
}

const char *selection_reverse(struct selection *selection, struct shown_part part) {
    struct reversal reversal = {.selection = selection, .part = part};
    const char *fault = tree_init(&reversal.tree) && list_climbers(&reversal) ? NULL : OUT_OF_MEMORY;
    if (!fault && part.least_weight <= 0 && !part.most_rows)
        fault = check_whole_size(&reversal);
    fault = fault ? fault : climb(&reversal);
    uint32_t *places = fault ? NULL : list_places(&reversal);
    if (!selection_move(selection, &reversal.tree, places) && !fault)
        fault = OUT_OF_MEMORY;
    free(places);
    selection->reversed = true;
    selection->lacks_rows = reversal.active > 0;
    free(reversal.climbers);
    free(reversal.by_frame);
    free(reversal.row_totals);
    return fault;
}
