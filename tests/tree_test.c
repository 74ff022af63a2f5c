// The call tree and its outline take shortcuts where a node follows its parent. These hold them to plain
// arithmetic, on random trees that have long runs of only children, forks, and frames without weight.
#include "support.h"

#include "layout/outline.h"
#include "profile/builder.h"

enum { NAME_COUNT = 6, STACK_COUNT = 400, DEEPEST = 70, SEEDS = 20 };

// Each goes on from some node that is there already.
static uint32_t add_random_stack(struct tree *tree, uint64_t *seed) {
    uint32_t node = (uint32_t)random_below(seed, tree->node_count);
    for (uint64_t frames = random_below(seed, 4) ? random_below(seed, 4) : random_below(seed, DEEPEST);
         frames > 0; frames--)
        node = tree_child(tree, node, 1 + (uint32_t)random_below(seed, NAME_COUNT));
    return node;
}

static struct tree random_tree(uint64_t seed) {
    struct tree tree;
    cr_assert(tree_init(&tree));
    for (int i = 0; i < STACK_COUNT; i++)
        add_random_stack(&tree, &seed);
    return tree;
}

static void expect_each_node_is_found(struct tree *tree) {
    size_t count = tree->node_count;
    for (uint32_t node = ROOT + 1; node < count; node++)
        cr_assert_eq(tree_child(tree, tree->nodes[node].parent, tree->nodes[node].name), node);
}

Test(tree, nodes_are_found_once_each_after_imports_and_a_dropped_index) {
    static const uint32_t names[NAME_COUNT + 1] = {ROOT_NAME, 2, 1, 3, 4, 6, 5};
    struct tree sum = random_tree(1);
    for (uint32_t seed = 2; seed < SEEDS; seed++) {
        struct tree part = random_tree(seed);
        uint32_t *places = tree_import(&sum, &part, names);
        cr_assert(places);
        for (size_t node = ROOT + 1; node < part.node_count; node++) {
            cr_assert_eq(sum.nodes[places[node]].parent, places[part.nodes[node].parent]);
            cr_assert_eq(sum.nodes[places[node]].name, names[part.nodes[node].name]);
        }
        if (seed % 3 == 0)
            tree_drop_index(&sum);
        if (seed % 2 == 0)
            expect_each_node_is_found(&sum);
        free(places);
        tree_destroy(&part);
    }
    expect_each_node_is_found(&sum);
    tree_destroy(&sum);
}

static void expect_family(const struct outline *outline, uint32_t frame, const uint64_t *totals,
                          uint64_t self) {
    uint64_t rest = totals[frame], widest = UINT64_MAX;
    FOR_EACH_CHILD (child, outline, frame) {
        cr_assert_eq(outline->nodes[child].parent, frame);
        cr_assert(totals[child] > 0 && totals[child] <= widest);
        widest = totals[child];
        rest -= totals[child];
    }
    cr_assert_eq(rest, self);
}

static void expect_outline(const struct outline *outline, const uint64_t *selves) {
    uint64_t *totals = array_new(outline->node_count, sizeof *totals);
    cr_assert(totals);
    for (uint32_t leaf = ROOT + 1; leaf < outline->node_count; leaf++) {
        for (uint32_t node = leaf; node != ROOT; node = outline->nodes[node].parent)
            totals[node] += selves[leaf];
        totals[ROOT] += selves[leaf];
    }
    size_t with_weight = 0, walked = 0;
    for (uint32_t frame = ROOT; frame < outline->node_count; frame++) {
        cr_assert_eq(frame_width(outline, frame), totals[frame]);
        cr_assert_eq(frame_self(outline, frame, AFTER), selves[frame]);
        with_weight += totals[frame] > 0;
    }
    struct walk walk = {0};
    do {
        if (!walk.leaving)
            expect_family(outline, walk.frame, totals, selves[walk.frame]);
        walked += !walk.leaving;
    } while (walk_next(&walk, outline));
    cr_assert_lt(with_weight, outline->node_count);
    cr_assert_eq(walked, with_weight);
    cr_assert_eq(outline->frame_count, with_weight);
    free(totals);
}

Test(tree, an_outline_has_each_frames_weights_and_its_children_widest_first) {
    for (uint32_t first_seed = 1; first_seed < SEEDS; first_seed++) {
        struct builder builder;
        cr_assert(builder_init(&builder, (struct wants){0}));
        uint32_t series = builder_metric(&builder, &(struct metric){.unit = "samples"});
        uint64_t seed = first_seed;
        for (const char *letter = "abcdef"; *letter; letter++)
            builder_name(&builder, (struct span){letter, 1}, KIND_UNKNOWN);
        uint64_t *selves = array_new((size_t)STACK_COUNT * DEEPEST, sizeof *selves);
        cr_assert(selves);
        for (int i = 0; i < STACK_COUNT; i++) {
            uint32_t node = add_random_stack(&builder.profile.tree, &seed);
            uint64_t weight = node == ROOT ? 0 : random_below(&seed, 3);
            builder_sample(&builder, series, (struct sample){.node = node, .weight = weight});
            selves[node] += weight;
        }
        struct report report = {0};
        struct selection selection;
        struct outline outline;
        cr_assert(selection_init(&selection, &builder.profile, &(flamec_view){0}, &report));
        cr_assert_eq(selection.nodes, builder.profile.tree.nodes);
        cr_assert_null(outline_init(&outline, &selection, ORDER_WIDTH, 1));
        expect_outline(&outline, selves);
        outline_destroy(&outline);
        selection_destroy(&selection);
        builder_destroy(&builder);
        free(selves);
    }
}
