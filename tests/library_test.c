// libflamec, through its public header only.
#include "support.h"

#include <flamec.h>

static const char *written(flamec_profile *profile, flamec_write_options options) {
    enter_scratch_folder();
    cr_assert_eq(flamec_write_file(profile, "out", &options), FLAMEC_OK, "%s", flamec_message(profile));
    return read_file("out").at;
}

static flamec_profile *profile_of(const char *text) {
    flamec_profile *profile = flamec_profile_new();
    cr_assert_eq(flamec_read_memory(profile, text, strlen(text), "text", NULL), FLAMEC_OK);
    return profile;
}

Test(library, adds_reshapes_and_compares) {
    flamec_profile *after = profile_of("main;load 0.5\n"), *before = profile_of("main;wrap;load 7\n");
    cr_expect_eq(flamec_add_stack(after, (const char *[]){"main", "wrap", "load"}, 3, 2), FLAMEC_OK);
    cr_expect_eq(flamec_add_stack(after, NULL, 0, 1), FLAMEC_OK);
    cr_expect_eq(flamec_diff(after, before, false), FLAMEC_OK);
    cr_expect_eq(flamec_reshape(after, &(flamec_reshape_options){.hide = {(const char *[]){"wrap"}, 1}}),
                 FLAMEC_OK);
    cr_expect_str_eq(written(after, (flamec_write_options){.format = "diff"}),
                     "[no stack] 0 1\nmain;load 7 2.5\n");
    flamec_profile_free(before);
    flamec_profile_free(after);
}

Test(library, a_before_side_keeps_the_range_it_was_read_with) {
    struct span text =
        SPAN("app 7 1.0: 1 cycles:\n\t1 early (/app)\n\napp 7 9.0: 2 cycles:\n\t1 late (/app)\n\n");
    flamec_time middle = {FLAMEC_TIME_RELATIVE, 4000000000};
    flamec_profile *after = flamec_profile_new(), *before = flamec_profile_new();
    cr_assert_eq(flamec_read_memory(before, text.at, text.length, "a", &(flamec_read_options){.end = middle}),
                 FLAMEC_OK);
    cr_assert_eq(
        flamec_read_memory(after, text.at, text.length, "b", &(flamec_read_options){.start = middle}),
        FLAMEC_OK);
    cr_expect_eq(flamec_diff(after, before, false), FLAMEC_OK);
    cr_expect_str_eq(written(after, (flamec_write_options){.format = "diff"}),
                     "app;early 1 0\napp;late 0 2\n");
    flamec_profile_free(before);
    flamec_profile_free(after);
}

Test(library, a_profile_can_grow_after_it_was_written) {
    flamec_profile *profile = profile_of("a;b 1\na;c 2\n");
    cr_expect_str_eq(written(profile, (flamec_write_options){.format = "folded"}), "a;b 1\na;c 2\n");
    cr_expect_eq(flamec_add_stack(profile, (const char *[]){"a", "c"}, 2, 4), FLAMEC_OK);
    cr_expect_str_eq(written(profile, (flamec_write_options){.format = "folded"}), "a;b 1\na;c 6\n");
    flamec_profile_free(profile);
}

Test(library, draws_what_the_program_draws) {
    flamec_profile *profile = profile_of("a;b 1\n");
    cr_expect_str_eq(written(profile, (flamec_write_options){0}), output_of(run_on("a;b 1\n", "")));
    flamec_profile_free(profile);
}

static void collect_warning(void *context, const char *message) {
    buffer_add_string(context, message);
}

Test(library, reports_through_the_profile) {
    flamec_profile *profile = flamec_profile_new();
    struct buffer warnings = {0};
    flamec_on_warning(profile, collect_warning, &warnings);
    enter_scratch_folder();
    cr_expect_eq(flamec_write_file(profile, "out", NULL), FLAMEC_NO_STACKS);
    cr_expect_eq(flamec_read_file(profile, "missing", NULL), FLAMEC_ERROR);
    expect_contains(flamec_message(profile), "missing: cannot open");
    cr_expect_eq(flamec_read_memory(profile, "a;b 1\nodd\n", 10, "text", NULL), FLAMEC_OK);
    expect_contains(keep(&warnings), "text: skipped 1 line");
    cr_expect_eq(flamec_add_stack(profile, NULL, 0, UINT64_MAX), FLAMEC_ERROR);
    expect_contains(flamec_message(profile), "too large");
    flamec_profile_free(profile);
}

// With --hash the root's shades are all 1, which is rgb(255,230,55).
Test(library, colours_a_terminal) {
    flamec_profile *profile = profile_of("a;b 1\n");
    flamec_write_options options = {
        .format = "term", .columns = 8, .hash = true, .terminal_color = FLAMEC_COLOR_24BIT};
    expect_contains(written(profile, options),
                    "\033[48;2;255;230;55m\033[38;2;0;0;0mall    \033[0m\033[38;2;255;230;55m▉\033[0m\n");
    options.terminal_color = FLAMEC_COLOR_256;
    expect_contains(written(profile, options), "\033[48;5;221m\033[38;5;16mall    ");
    flamec_profile_free(profile);
}

Test(library, reading_after_reverse_keeps_it) {
    flamec_profile *profile = flamec_profile_new();
    cr_expect_eq(flamec_reshape(profile, &(flamec_reshape_options){.reverse = true}), FLAMEC_OK);
    cr_expect_eq(flamec_read_memory(profile, "a;b 1\n", 6, "one", NULL), FLAMEC_OK);
    cr_expect_eq(flamec_read_memory(profile, "a;c 2\n", 6, "two", NULL), FLAMEC_OK);
    cr_expect_str_eq(written(profile, (flamec_write_options){.format = "folded"}), "b;a 1\nc;a 2\n");
    flamec_profile_free(profile);
}

static const int64_t SECOND = 1000000000;

// Ten bytes at 100 s, thirty at 103 s, and a wait for the four seconds from 100 s.
static flamec_profile *own_recording(void) {
    flamec_profile *profile = flamec_profile_new();
    flamec_metric alloc = {.name = "alloc", .title = "allocated bytes", .unit = "bytes"};
    flamec_sample sample = {.frames = (const char *[]){"main", "grow"},
                            .depth = 2,
                            .weight = 10,
                            .labels = &(flamec_label){"thread", "main"},
                            .label_count = 1,
                            .has_time = true,
                            .time = 100 * SECOND};
    cr_assert_eq(flamec_add_sample(profile, &alloc, &sample), FLAMEC_OK);
    sample.weight = sample.duration = 4 * SECOND;
    cr_assert_eq(flamec_add_sample(profile, &(flamec_metric){.name = "lock", .unit = "ns"}, &sample),
                 FLAMEC_OK);
    sample = (flamec_sample){.frames = (const char *[]){"main", "copy"},
                             .depth = 2,
                             .weight = 30,
                             .labels = &(flamec_label){"thread", "worker-7"},
                             .label_count = 1,
                             .has_time = true,
                             .time = 103 * SECOND};
    cr_assert_eq(flamec_add_sample(profile, &alloc, &sample), FLAMEC_OK);
    return profile;
}

Test(library, one_profile_has_many_views) {
    flamec_profile *profile = own_recording();
    flamec_write_options folded = {.format = "folded"};
    char event[] = "lock";
    flamec_view view = {.event = event, .start = {FLAMEC_TIME_RELATIVE, 3 * SECOND}};
    cr_expect_eq(flamec_set_view(profile, &view), FLAMEC_OK);
    event[0] = 'x'; // the profile has its own copy
    cr_expect_str_eq(written(profile, folded), "main;grow 1000000000\n");
    view = *flamec_get_view(profile);
    view.event = NULL;
    view.group_by = "pool";
    cr_expect_eq(flamec_set_view(profile, &view), FLAMEC_OK);
    cr_expect_str_eq(written(profile, folded), "worker;main;copy 30\n");
    cr_expect_eq(flamec_set_view(profile, NULL), FLAMEC_OK);
    cr_expect_str_eq(written(profile, folded), "main;copy 30\nmain;grow 10\n");
    cr_expect_eq(flamec_set_view(profile, &(flamec_view){.where = {(const char *[]){"thread=("}, 1}}),
                 FLAMEC_ERROR);
    flamec_profile_free(profile);
}

Test(library, lists_metrics_labels_and_time) {
    flamec_profile *profile = own_recording();
    cr_expect_str_eq(flamec_metric_at(profile, 0)->title, "allocated bytes");
    cr_expect_eq(flamec_metric_at(profile, 0)->total, 40);
    cr_expect_str_eq(flamec_metric_at(profile, 1)->unit, "ns");
    cr_expect_null(flamec_metric_at(profile, 2));
    int64_t start, end;
    cr_expect(flamec_time_span(profile, &start, &end) && start == 100 * SECOND && end == 104 * SECOND);

    flamec_strings keys;
    cr_assert(flamec_label_keys(profile, &keys) == FLAMEC_OK && keys.count == 2);
    cr_expect_str_eq(keys.items[0], "pool");
    const flamec_label_weight *values;
    size_t count;
    cr_assert(flamec_label_values(profile, "thread", &values, &count) == FLAMEC_OK && count == 2);
    cr_expect(strcmp(values[0].value, "worker-7") == 0 && values[0].weight == 30);

    uint64_t weights[4];
    cr_expect_eq(flamec_timeline(profile, weights, 4), FLAMEC_OK);
    cr_expect_arr_eq(weights, ((uint64_t[]){10, 0, 0, 30}), sizeof weights);
    cr_expect_eq(flamec_set_view(profile, &(flamec_view){.event = "lock"}), FLAMEC_OK);
    cr_expect_eq(flamec_timeline(profile, weights, 4), FLAMEC_OK);
    cr_expect_arr_eq(weights, ((uint64_t[]){SECOND, SECOND, SECOND, SECOND}), sizeof weights);
    flamec_profile_free(profile);
}

Test(library, a_program_can_walk_the_graph) {
    flamec_profile *profile = own_recording();
    flamec_graph *graph;
    cr_assert_eq(flamec_graph_new(profile, NULL, &graph), FLAMEC_OK);
    cr_expect_str_eq(flamec_graph_describe(graph)->title, "Flame Graph: allocated bytes");
    cr_expect_str_eq(flamec_graph_describe(graph)->unit, "bytes");
    flamec_frame outer = *flamec_graph_frame(graph, flamec_graph_frame(graph, 0)->first_child);
    cr_expect(strcmp(outer.name, "main") == 0 && outer.total == 40 && outer.self == 0);
    flamec_frame widest = *flamec_graph_frame(graph, outer.first_child);
    cr_expect(strcmp(widest.name, "copy") == 0 && widest.self == 30);
    cr_expect_str_eq(flamec_graph_frame(graph, widest.next_sibling)->name, "grow");
    cr_expect_null(flamec_graph_frame(graph, 99));
    flamec_graph_free(graph);
    flamec_profile_free(profile);
}
