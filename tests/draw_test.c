// flamec_draw.h, as a program that draws by itself uses it. tui_test.c covers what the viewer makes of it.
#include "support.h"

#include "flamec_draw.h"

static flamec_profile *profile;
static flamec_graph *graph;

static void draw(const char *stacks, const flamec_write_options *options) {
    profile = flamec_profile_new();
    cr_assert_eq(flamec_read_memory(profile, stacks, strlen(stacks), "stacks", NULL), FLAMEC_OK);
    cr_assert_eq(flamec_graph_new(profile, options, &graph), FLAMEC_OK);
}

static void free_graph(void) {
    flamec_graph_free(graph);
    flamec_profile_free(profile);
}

TestSuite(draw, .fini = free_graph);

static uint32_t frame_named(const char *name) {
    uint32_t number = 0;
    while (strcmp(flamec_graph_frame(graph, number)->name, name) != 0)
        number++;
    return number;
}

// Returns a line for each box: name, row, column and width.
static const char *boxes_of(flamec_grid grid) {
    const flamec_box *boxes;
    size_t count;
    cr_assert_eq(flamec_graph_boxes(graph, &grid, &boxes, &count), FLAMEC_OK);
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&text, "%s %u %u %u\n", flamec_graph_frame(graph, boxes[i].frame)->name, boxes[i].row,
                      boxes[i].column, boxes[i].columns);
    return keep(&text);
}

Test(draw, boxes_spread_the_zoom_and_give_the_marked_frame_a_cell) {
    draw("a;b 600\na;c 199\na;thin;tip 1\nd 200\n", NULL);
    cr_expect_str_eq(boxes_of((flamec_grid){.columns = 10}),
                     "all 0 0 10\na 1 0 8\nb 2 0 6\nc 2 6 2\nd 1 8 2\n");
    cr_expect_str_eq(
        boxes_of((flamec_grid){.zoom = frame_named("a"), .marked = frame_named("tip"), .columns = 8}),
        "a 0 0 8\nb 1 0 6\nc 1 6 2\nthin 1 7 1\ntip 2 7 1\n");
    cr_expect_str_eq(
        boxes_of((flamec_grid){.zoom = frame_named("d"), .marked = frame_named("tip"), .columns = 8}),
        "d 0 0 8\n");
    const flamec_box *boxes;
    size_t count;
    cr_expect_eq(flamec_graph_boxes(graph, &(flamec_grid){.zoom = 99, .columns = 8}, &boxes, &count),
                 FLAMEC_ERROR);
    expect_contains(flamec_message(profile), "no frame of that number");
}

Test(draw, labels_amounts_and_colors_outlast_the_options) {
    char *unit = strdup("ms");
    draw("a;java/util/HashMap.get_[j] 1500\n", &(flamec_write_options){.countname = unit, .colors = "blue"});
    free(unit);
    uint32_t frame = frame_named("java/util/HashMap.get_[j]");
    cr_expect_str_eq(flamec_graph_label(graph, flamec_graph_frame(graph, frame)->name, 12), "HashMap.get");
    cr_expect_str_eq(flamec_graph_function_name(graph, frame), "java/util/HashMap.get");
    cr_expect_str_eq(flamec_graph_amount(graph, 1500, FLAMEC_AMOUNT), "1.50 s");
    uint32_t fill = flamec_graph_colors(graph, frame).fill;
    cr_expect_gt(fill & 0xff, fill >> 16);
}

Test(draw, a_search_weighs_both_sides_and_numbers_what_has_width) {
    draw("x;a;x 1 2\nb;x 4 8\nb;gone;x 16 0\nb 32 32\n", NULL);
    cr_assert_eq(flamec_graph_search(graph, " X ", false), FLAMEC_OK);
    flamec_matches all = flamec_graph_matches(graph, 0);
    cr_expect(all.count == 3 && all.total == 10 && all.total_before == 21);
    for (uint32_t index = 0; index < all.count; index++) {
        uint32_t frame = flamec_graph_match_at(graph, index);
        cr_expect_str_eq(flamec_graph_frame(graph, frame)->name, "x");
        cr_expect_eq(flamec_graph_matches_before(graph, frame), index);
    }
    cr_expect_eq(flamec_graph_match_at(graph, all.count), 0);
    cr_expect_eq(flamec_graph_search(graph, "x(", false), FLAMEC_ERROR);
    cr_expect_eq(flamec_graph_matches(graph, 0).count, 0);
}

// Frees the profile.
static const char *svg_of(flamec_profile *written) {
    cr_assert_eq(flamec_write_file(written, "graph.svg", NULL), FLAMEC_OK);
    flamec_profile_free(written);
    return read_file("graph.svg").at;
}

static flamec_profile *read_and_filter(const char *path) {
    const char *pattern = "price|fib|alloc";
    flamec_profile *read = flamec_profile_new();
    cr_assert_eq(flamec_read_file(read, path, NULL), FLAMEC_OK);
    cr_assert_eq(flamec_reshape(read, &(flamec_reshape_options){.exclude = {&pattern, 1}}), FLAMEC_OK);
    return read;
}

// An SVG holds all that a profile does.
Test(draw, a_copy_has_everything_and_shares_nothing) {
    static const char *const paths[] = {"samples/jfr/shop.jfr", "samples/native/perf.txt",
                                        "samples/other/go-cpu.pprof",
                                        "samples/folded/before-and-after.folded"};
    const flamec_reshape_options filter = {.hide_libraries = true, .fold_recursion = true};
    enter_scratch_folder();
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        flamec_profile *original = read_and_filter(paths[i]), *filtered = read_and_filter(paths[i]);
        flamec_profile *copy = flamec_profile_copy(original), *filtered_copy = flamec_profile_copy(original);
        cr_assert(flamec_reshape(filtered, &filter) == FLAMEC_OK &&
                  flamec_reshape(filtered_copy, &filter) == FLAMEC_OK);
        const char *expected = svg_of(original);
        cr_expect(strcmp(svg_of(copy), expected) == 0, "%s", paths[i]);
        expected = svg_of(filtered);
        cr_expect(strcmp(svg_of(filtered_copy), expected) == 0, "%s", paths[i]);
    }
}
