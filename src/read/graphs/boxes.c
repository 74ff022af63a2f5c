#include "read/graphs/boxes.h"

#include "base/sort.h"

// More boxes than this meet in one point only where widths have been rounded to nothing.
enum { MOST_CANDIDATES = 16 };

struct placed_box {
    struct drawn_box box;
    uint32_t node; // DROPPED until its parent is known
    uint64_t room; // the weight that its children have not taken
};

// The boxes at one height, from left to right.
struct box_row {
    struct placed_box *boxes;
    size_t count;
};

static bool is_root_among(const struct drawn_boxes *drawn, uint64_t y, uint64_t *weight) {
    bool has_root = false;
    *weight = 0;
    for (size_t i = 0; i < drawn->count; i++) {
        if (drawn->boxes[i].y == y) {
            has_root |= drawn->boxes[i].may_be_root;
            *weight = saturating_add(*weight, drawn->boxes[i].weight);
        }
    }
    return has_root;
}

// The root's row is the heavier of the outer two. They weigh the same if all stacks are equally deep.
static bool is_icicle(const struct drawn_boxes *drawn) {
    uint64_t top = UINT64_MAX, bottom = 0, top_weight, bottom_weight;
    for (size_t i = 0; i < drawn->count; i++) {
        top = drawn->boxes[i].y < top ? drawn->boxes[i].y : top;
        bottom = drawn->boxes[i].y > bottom ? drawn->boxes[i].y : bottom;
    }
    bool root_on_top = is_root_among(drawn, top, &top_weight);
    bool root_at_bottom = is_root_among(drawn, bottom, &bottom_weight);
    return root_on_top != root_at_bottom ? root_on_top : top_weight > bottom_weight;
}

static uint64_t middle_of(const struct drawn_box *box) {
    return box->left + (box->right - box->left) / 2;
}

// Returns the boxes by row, from the root's on, and then from left to right; NULL when memory has run out.
static struct placed_box *sort_boxes(const struct drawn_boxes *drawn) {
    size_t count = drawn->count;
    uint32_t *order = order_new(count);
    uint64_t *keys = array_new(count, sizeof *keys);
    bool grows_down = is_icicle(drawn), is_sorted = order && keys;
    for (size_t i = 0; is_sorted && i < count; i++)
        keys[i] = middle_of(&drawn->boxes[i]);
    is_sorted = is_sorted && order_sort(order, count, keys);
    for (size_t i = 0; is_sorted && i < count; i++)
        keys[i] = grows_down ? drawn->boxes[i].y : UINT64_MAX - drawn->boxes[i].y;
    is_sorted = is_sorted && order_sort(order, count, keys);

    struct placed_box *placed = is_sorted ? array_new(count, sizeof *placed) : NULL;
    for (size_t i = 0; placed && i < count; i++)
        placed[i] = (struct placed_box){.box = drawn->boxes[order[i]], .node = DROPPED};
    free(order);
    free(keys);
    return placed;
}

static struct box_row first_row(struct placed_box *boxes, size_t count) {
    struct box_row row = {boxes, 0};
    while (row.count < count && boxes[row.count].box.y == boxes[0].box.y)
        row.count++;
    return row;
}

// Returns the parents that lie under a box's middle, and drops from the row those that lie before it.
static struct box_row candidates_for(const struct drawn_box *box, struct box_row *parents) {
    uint64_t middle = middle_of(box);
    while (parents->count && parents->boxes->box.right < middle) {
        parents->boxes++;
        parents->count--;
    }
    struct box_row found = {parents->boxes, 0};
    while (found.count < parents->count && found.count <= MOST_CANDIDATES &&
           found.boxes[found.count].box.left <= middle)
        found.count++;
    return found;
}

// Returns the one candidate that can hold the weight, or NULL.
static struct placed_box *only_one_with_room(struct box_row candidates, uint64_t weight) {
    struct placed_box *found = NULL;
    if (candidates.count > MOST_CANDIDATES)
        return NULL;
    for (size_t i = 0; i < candidates.count; i++) {
        struct placed_box *candidate = &candidates.boxes[i];
        if ((candidate->node == DROPPED ? candidate->box.weight : candidate->room) < weight)
            continue;
        if (found)
            return NULL;
        found = candidate;
    }
    return found;
}

static void attach(struct builder *builder, struct placed_box *child, struct placed_box *parent) {
    if (!parent || parent->node == DROPPED)
        return;
    // Each weight was rounded on its own, so children may claim a little more than their parent has.
    child->room = child->box.weight < parent->room ? child->box.weight : parent->room;
    parent->room -= child->room;
    child->node = builder_child(builder, parent->node, child->box.name);
}

// Returns the number of boxes that stand on nothing.
static size_t attach_row(struct builder *builder, struct box_row row, struct box_row parents) {
    size_t strays = 0;
    struct box_row ahead = parents;
    for (size_t i = 0; i < row.count; i++) {
        struct box_row candidates = candidates_for(&row.boxes[i].box, &ahead);
        strays += candidates.count == 0;
        if (candidates.count == 1)
            attach(builder, &row.boxes[i], candidates.boxes);
    }
    // The room that the clear cases have left settles most of those on an edge.
    ahead = parents;
    for (size_t i = 0; i < row.count; i++) {
        struct box_row candidates = candidates_for(&row.boxes[i].box, &ahead);
        if (candidates.count > 1)
            attach(builder, &row.boxes[i], only_one_with_room(candidates, row.boxes[i].box.weight));
    }
    return strays;
}

size_t drawn_boxes_to_samples(const struct drawn_boxes *drawn, struct builder *builder, uint32_t series) {
    struct placed_box *placed = sort_boxes(drawn);
    if (!placed) {
        builder_fail(builder, OUT_OF_MEMORY);
        return 0;
    }
    struct box_row row = first_row(placed, drawn->count);
    for (size_t i = 0; i < row.count; i++) {
        const struct drawn_box *box = &placed[i].box;
        placed[i].node = box->may_be_root ? ROOT : builder_child(builder, ROOT, box->name);
        placed[i].room = box->weight;
    }
    size_t strays = 0;
    for (size_t done = row.count, depth = 1; done < drawn->count; done += row.count, depth++) {
        if (depth == MAX_STACK_DEPTH)
            builder_fail(builder, TOO_DEEP);
        struct box_row parents = row;
        row = first_row(placed + done, drawn->count - done);
        strays += attach_row(builder, row, parents);
    }
    for (size_t i = 0; i < drawn->count; i++)
        if (placed[i].room)
            builder_sample(builder, series,
                           (struct sample){.node = placed[i].node, .weight = placed[i].room});
    free(placed);
    return strays;
}

void note_drawn_input(struct reading *reading, bool is_differential) {
    reading_note(reading, "Read from another tool's graph: frames that it dropped count as their parent's "
                          "self weight.");
    if (!is_differential)
        return;
    // It leaves out the stacks that vanished, and may have been negated, so the other side would be wrong.
    reading_warn(reading, "this differential holds only the profile that gave its widths, which is drawn; "
                          "to compare, give both profiles with --diff");
    reading_note(reading, "Of the differential, only the profile that gave its widths is shown.");
}
