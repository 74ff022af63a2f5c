// Where a view changes no frame and takes much of the profile, the selection borrows the profile's nodes.
// Otherwise the stacks that it takes are copied, so the work follows its own size and not the profile's.
#include "view/placing.h"

#include "base/sort.h"
#include "view/granularity.h"
#include "view/roots.h"

// A tree is worth borrowing if the rows to take are at least its nodes divided by this.
enum { NODES_A_ROW = 128, LOOK_AHEAD = 2 };

// Where a node of the profile has been copied to. That holds under one root frame only.
struct copy {
    uint32_t node;
    uint32_t root_plus_one;
};

struct copying {
    struct selection *selection;
    struct profile *to_name;
    struct tree *tree;
    bool renames, joins_neighbours, has_roots;
    struct copy *copies;    // by the profile's node
    uint32_t *new_names;    // by name; ROOT_NAME until it is known
    uint32_t *root_of_set;  // by set of labels, plus one
    struct id_list pending; // nodes that are yet to be copied, or a set's root names
};

void placing_destroy(struct placing *placing) {
    free(placing->leaves[AFTER]);
    free(placing->leaves[BEFORE]);
}

static bool takes_much(const struct selection *selection) {
    size_t row_count = 0;
    for (enum side side = AFTER; side < selection_side_count(selection); side++)
        row_count += choice_rows(&selection->choice, side).end - choice_rows(&selection->choice, side).first;
    return row_count >= selection->profile->tree.node_count / NODES_A_ROW;
}

static uint32_t new_name(struct copying *copying, uint32_t name) {
    if (!copying->renames)
        return name;
    if (copying->new_names[name] == ROOT_NAME) {
        flamec_granularity granularity = copying->selection->view.granularity;
        copying->new_names[name] = name_at_granularity(copying->to_name, name, granularity);
        if (granularity && granularity != FLAMEC_GRANULARITY_FUNCTION)
            id_list_push(&copying->selection->made_names, copying->new_names[name]);
    }
    return copying->new_names[name];
}

// The innermost of a set's root frames; the root itself if it has none.
static uint32_t root_of(struct copying *copying, uint32_t set) {
    if (!copying->has_roots)
        return ROOT;
    if (!copying->root_of_set[set]) {
        uint32_t node = ROOT;
        push_root_names(&copying->pending, copying->to_name, &copying->selection->view, set);
        for (size_t i = 0; i < copying->pending.count; i++) {
            node = tree_child(copying->tree, node, copying->pending.ids[i]);
            id_list_push(&copying->selection->made_names, copying->pending.ids[i]);
        }
        copying->pending.count = 0;
        copying->root_of_set[set] = node + 1;
    }
    return copying->root_of_set[set] - 1;
}

// Climbs to the first frame that has been copied under this root, and copies those below it.
static uint32_t copy_stack(struct copying *copying, uint32_t leaf, uint32_t root) {
    const struct node *nodes = copying->selection->profile->tree.nodes;
    uint32_t node = leaf;
    for (; node != ROOT && copying->copies[node].root_plus_one != root + 1; node = nodes[node].parent)
        id_list_push(&copying->pending, node);
    uint32_t place = node == ROOT ? root : copying->copies[node].node;
    while (copying->pending.count > 0) {
        node = copying->pending.ids[--copying->pending.count];
        uint32_t name = new_name(copying, nodes[node].name);
        bool joins_caller = copying->joins_neighbours && place != root &&
                            (copying->tree->nodes[place].name == name ||
                             lies_in_caller(copying->selection->names, nodes[node].name,
                                            copying->selection->view.granularity));
        if (!joins_caller)
            place = tree_child(copying->tree, place, name);
        copying->copies[node] = (struct copy){place, root + 1};
    }
    if (place != ROOT || !copying->to_name)
        return place;
    profile_restore_name_index(copying->to_name);
    return tree_child(copying->tree, ROOT,
                      names_intern(&copying->to_name->names, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
}

// Rows with one root are copied together, so that they find each other's frames.
static bool copy_side(struct copying *copying, enum side side, uint32_t *leaves) {
    const struct choice *choice = &copying->selection->choice;
    const struct series *series = choice->series[side];
    struct row_range rows = choice_rows(choice, side);
    size_t count = rows.end - rows.first;
    uint32_t *order = order_new(count);
    uint64_t *roots = copying->has_roots ? array_new(count, sizeof *roots) : NULL;
    bool ready = order && (roots || !copying->has_roots);
    for (size_t i = 0; ready && roots && i < count; i++)
        if (leaves[i] != DROPPED)
            roots[i] = root_of(copying, series->labels ? series->labels[rows.first + i] : NO_LABELS);
    ready = ready && (!roots || order_sort(order, count, roots));
    for (size_t i = 0; ready && i < count; i++) {
        if (i + LOOK_AHEAD < count && leaves[order[i + LOOK_AHEAD]] != DROPPED)
            __builtin_prefetch(&copying->copies[leaves[order[i + LOOK_AHEAD]]]);
        uint32_t *leaf = &leaves[order[i]];
        if (*leaf != DROPPED)
            *leaf = copy_stack(copying, *leaf, roots ? (uint32_t)roots[order[i]] : ROOT);
    }
    free(order);
    free(roots);
    return ready;
}

static const char *copy_stacks(struct copying *copying, struct placing *placing) {
    struct selection *selection = copying->selection;
    const struct profile *profile = selection->profile;
    // array_new touches every page, of which a slice of a long recording needs only a few.
    copying->copies =
        (takes_much(selection) ? array_new : calloc)(profile->tree.node_count, sizeof *copying->copies);
    copying->new_names = calloc(names_count(&profile->names), sizeof *copying->new_names);
    copying->root_of_set = calloc(label_sets_count(&profile->labels), sizeof *copying->root_of_set);
    bool copied = tree_init(copying->tree) && copying->copies && copying->new_names && copying->root_of_set;
    if (copied && takes_much(selection))
        tree_expect_nodes(copying->tree, profile->tree.node_count + label_sets_count(&profile->labels));
    for (enum side side = AFTER; copied && side < selection_side_count(selection); side++)
        copied = copy_side(copying, side, placing->leaves[side]);
    copied = copied && !copying->pending.failed && !selection->made_names.failed;
    free(copying->copies);
    free(copying->new_names);
    free(copying->root_of_set);
    free(copying->pending.ids);
    selection->nodes = copying->tree->nodes;
    selection->node_count = copying->tree->node_count;
    return copying->tree->fault ? copying->tree->fault : copied ? NULL : OUT_OF_MEMORY;
}

// Returns the profile's own node for each row that is taken. A view leaves out a row that it would not show.
static uint32_t *list_leaves(const struct selection *selection, enum side side, bool as_viewed) {
    const struct choice *choice = &selection->choice;
    struct row_range rows = choice_rows(&selection->choice, side);
    uint32_t *leaves = array_new(rows.end - rows.first, sizeof *leaves);
    for (size_t row = rows.first; leaves && row < rows.end; row++) {
        struct sample sample;
        bool taken = choice_take(choice, side, choice->series[side], row, &sample) &&
                     (!as_viewed || choice_value(choice, (struct amount){sample.weight, sample.count}));
        leaves[row - rows.first] = taken ? sample.node : DROPPED;
    }
    return leaves;
}

static bool has_row_at_root(const struct series *series) {
    for (size_t row = 0; row < series->row_count; row++)
        if (series->nodes[row] == ROOT)
            return true;
    return false;
}

static bool can_borrow(const struct copying *copying) {
    const struct selection *selection = copying->selection;
    if (copying->renames || copying->has_roots || !takes_much(selection))
        return false;
    for (enum side side = AFTER; copying->to_name && side < selection_side_count(selection); side++)
        if (has_row_at_root(selection->choice.series[side]))
            return false;
    return true;
}

const char *place_rows(struct placing *placing, struct selection *selection, struct profile *to_name) {
    const flamec_view *view = &selection->view;
    struct copying copying = {.selection = selection,
                              .to_name = to_name,
                              .tree = &selection->own_tree,
                              .renames = to_name && granularity_renames(view->granularity, to_name),
                              .joins_neighbours = to_name && granularity_joins_neighbours(view->granularity),
                              .has_roots = to_name && view_has_roots(view, to_name)};
    *placing = (struct placing){0};
    bool borrows = can_borrow(&copying);
    for (enum side side = AFTER; (!borrows || !to_name) && side < selection_side_count(selection); side++) {
        placing->leaves[side] = list_leaves(selection, side, to_name);
        if (!placing->leaves[side])
            return OUT_OF_MEMORY;
    }
    if (!borrows)
        return copy_stacks(&copying, placing);
    selection->nodes = selection->profile->tree.nodes;
    selection->node_count = selection->profile->tree.node_count;
    return NULL;
}
