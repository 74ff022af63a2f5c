// The profile embedded in an SVG.
#include "support.h"

#include "profile/builder.h"
#include "stored/pool.h"

// Files in each released version of the format, less their viewer. They must never be regenerated.
#define FIXTURES "'" SOURCE_FOLDER "/tests/stored/'"

Test(stored, version_1_opens_whole) {
    cr_expect_str_eq(
        output_of(run("flamec -f diff " FIXTURES "v1-diff.svg")),
        "app;cache;get 40 0\napp;db;read_[k] 50 150.25\napp;db;计算 9007199254740 1\napp;idle;db 60 60\n");
    expect_contains(output_of(run("flamec -f top " FIXTURES "v1-diff.svg")),
                    "of the whole 218.25 samples after");
    struct result chart = run("flamec -f folded " FIXTURES "v1-reversed-chart.svg");
    cr_expect_str_eq(output_of(chart), "f;app 1\napp 2\nf;app 4\ng;f;app 8\n");
    struct result again = run("flamec " FIXTURES "v1-reversed-chart.svg");
    cr_expect_str_eq(xpath(again, "//*[@id='title']"), "Flame Chart: cpu-clock");
    cr_expect_str_eq(rect_attribute(again, "all (15 ns,", "x"), "10");
    cr_expect_str_eq(xpath(again, "normalize-space(//*[@class='legend'])"),
                     "native kernel other pale: libraries");
}

Test(stored, version_2_opens_whole) {
    cr_expect_str_eq(
        output_of(run("flamec -f diff " FIXTURES "v2-diff.svg")),
        "app;cache;get 40 0\napp;db;read_[k] 50 150.25\napp;db;计算 9007199254740 1\napp;idle;db 60 60\n");

    cr_expect_str_eq(output_of(run("flamec -f folded " FIXTURES "v2-chart.svg")),
                     "app;main;read 1000\napp;main 4000\napp;main;read 8000\nworker;main;计算 2000\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --event page-faults " FIXTURES "v2-chart.svg")),
                     "app;main 7\n");
    cr_expect_str_eq(output_of(run("flamec -f folded --start 0.2 --end 1.5 --granularity module " FIXTURES
                                   "v2-chart.svg")),
                     "app;app 4000\nworker;app;libwork.so 2000\n");

    const char *recording = output_of(run("flamec -f info " FIXTURES "v2-recording.svg"));
    expect_contains(recording, "7.14 s from 2027-01-02 08:51:54 UTC");
    expect_contains(recording, "473 samples  --event cpu");
    expect_contains(recording, "245,233,936 bytes  --event alloc");
    expect_contains(recording, "819,734,582 ns  --event lock");
    expect_contains(recording, "thread: clerk-1 (51.80%), clerk-2 (48.20%)");
}

// v2-recording.svg was made from this sample.
Test(stored, version_2_keeps_stacks_threads_and_times) {
    const char *views[] = {"", "--event alloc --threads", "--event lock --start 1 --end 4",
                           "--granularity module"};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        cr_expect_str_eq(
            output_of(run("flamec -f folded %s " FIXTURES "v2-recording.svg", views[i])),
            output_of(run("flamec -f folded %s '" SOURCE_FOLDER "/samples/jfr/shop.jfr'", views[i])));
    }
}

Test(stored, what_cannot_be_read_is_refused) {
    write_file("input", SPAN("a;b 1\n"));
    expect_failure(run("flamec --static input | flamec"), 1, "holds no profile");
    expect_failure(run("flamec input | sed 's/data-version=\"2\"/data-version=\"3\"/' | flamec"), 1,
                   "needs a newer flamec");
    expect_failure(run("flamec input | sed '/data-section=\"0.weights\"/d' | flamec"), 1, "weights section");
    expect_failure(run("flamec input | flamec --flamechart"), 1, "without their time order");
}

// Random names do not compress, so these fill more than one element.
Test(stored, a_large_section_is_split_into_elements) {
    struct buffer text = {0};
    uint64_t seed = 1;
    for (int line = 0; line < 50000; line++) {
        for (int i = 0; i < 100; i++)
            buffer_add_byte(
                &text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_:<>"[random_below(&seed, 56)]);
        buffer_add_string(&text, ";leaf 1\n");
    }
    write_file("input", span_of(keep(&text)));
    struct result result = run("flamec input | tee graph.svg");
    cr_expect_str_eq(xpath(result, "count(//s:metadata[@data-section='names'])"), "2");
    cr_expect_str_eq(xpath(result, "string-length(//s:metadata[@data-section='names'][1])"), "4000000");
    cr_expect_str_empty(
        output_of(run("LC_ALL=C sort input > sorted; flamec -f folded graph.svg | cmp - sorted")));
}

// Returns the outline as `name=total` for each frame, depth first, with `*` for a pool.
static const char *pooled(const char *const *stacks, const uint64_t *weights, enum order order,
                          size_t most_frames) {
    struct builder builder;
    struct profile *profile = &builder.profile;
    cr_assert(builder_init(&builder, (struct wants){0}));
    uint32_t series = builder_metric(&builder, &(struct metric){.unit = "samples"});
    for (; *stacks; stacks++, weights++) {
        uint32_t node = ROOT;
        for (const char *letter = *stacks; *letter; letter++)
            node =
                builder_child(&builder, node, builder_name(&builder, (struct span){letter, 1}, KIND_UNKNOWN));
        builder_sample(&builder, series, (struct sample){.node = node, .weight = *weights});
    }
    struct report report = {0};
    struct selection selection;
    struct outline whole, outline;
    cr_assert(selection_init(&selection, profile, &(flamec_view){0}, &report));
    cr_assert_null(outline_init(&whole, &selection, order, 1));
    uint32_t *places =
        outline_pool(&outline, &whole, builder_name(&builder, SPAN("*"), KIND_UNKNOWN), most_frames);
    cr_assert(places);
    // Rows find their new leaves through these places, so each new frame must weigh what has gone into it.
    for (uint32_t frame = 0; frame < outline.node_count; frame++) {
        uint64_t self = 0;
        for (uint32_t old = 0; old < whole.node_count; old++)
            self += places[old] == frame ? frame_self(&whole, old, AFTER) : 0;
        cr_expect_eq(self, frame_self(&outline, frame, AFTER));
    }
    free(places);
    struct buffer text = {0};
    for (struct walk walk = {0}; walk_next(&walk, &outline);)
        if (!walk.leaving)
            buffer_printf(&text, "%s=%d ", name_text(&profile->names, frame_name(&outline, walk.frame)).at,
                          (int)frame_width(&outline, walk.frame));
    outline_destroy(&outline);
    outline_destroy(&whole);
    selection_destroy(&selection);
    builder_destroy(&builder);
    return keep(&text);
}

Test(stored, the_lightest_subtrees_are_pooled_and_totals_stay) {
    static const char *const stacks[] = {"apq", "ars", "ab", "atu", "cde", NULL};
    static const uint64_t weights[] = {1, 2, 100, 4, 50};
    cr_expect_str_eq(pooled(stacks, weights, ORDER_WIDTH, 7), "a=107 b=100 *=7 c=50 d=50 e=50 ");
    cr_expect_str_eq(pooled(stacks, weights, ORDER_NAME, 5), "a=107 b=100 *=7 *=50 ");
}

#define BCC(hertz, count)                                                                                    \
    "Sampling at " #hertz " Hertz of all threads by user stack\n    main\n    -   app (7)\n        " #count  \
    "\n\n"

Test(stored, stacks_alone_keep_the_length_of_their_samples) {
    write_file("slow", SPAN(BCC(100, 200)));
    write_file("fast", SPAN(BCC(500, 1000)));
    output_of(run("flamec slow --stacks-only -o slow.svg && flamec fast --stacks-only -o fast.svg"));
    cr_expect_str_eq(output_of(run("flamec slow.svg -f folded")), "app;main 200\n");
    cr_expect_str_eq(output_of(run("flamec --diff slow.svg fast.svg -f diff")),
                     "app;main 2000000000 2000000000\n");
}

Test(stored, a_graph_opens_though_none_of_its_samples_has_the_label_it_is_grouped_by) {
    write_file("input", SPAN("a 1/1 1.0: 1 cycles:\n\t1 f (/app)\n\n"));
    write_file("plain", SPAN("g 5\n"));
    cr_expect_str_eq(
        output_of(
            run("flamec input plain --countname cycles --group-by pid --exclude '^f$' | flamec -f folded")),
        "[no pid];g 5\n");
}

Test(stored, a_thread_that_is_left_without_frames_stays_so) {
    write_file("input", SPAN("Thread 1 (Thread 0x1 (LWP 7) \"t\"):\n#0  0x1 in f () at a.c:1\n"));
    cr_expect_str_eq(output_of(run("flamec -q input --tid --hide '^f$' | flamec -f folded")), "t-?/7 1\n");
}

// Writes a graph with too many samples to keep their own times.
static void write_graph_in_buckets(const char *name) {
    struct buffer text = {0};
    for (int sample = 0; sample < 60000; sample++)
        buffer_printf(&text, "app 7 %d.%03d: 1 cycles:\n\t1 f (/app)\n\n", 100 + sample / 1000,
                      sample % 1000);
    write_file("many", span_of(keep(&text)));
    output_of(run("flamec -q many -o %s", name));
}

Test(stored, samples_in_buckets_add_to_a_chart_and_make_none) {
    write_graph_in_buckets("many.svg");
    write_file("few", SPAN("app 7 100.5: 1 cycles:\n\t1 g (/app)\n\n"));
    cr_expect_str_eq(output_of(run("flamec -q few --flamechart | flamec -q - many.svg | flamec -f folded")),
                     "app;f 60000\napp;g 1\n");
    expect_failure(run("flamec few many.svg --flamechart"), 1, "kept without their time order");
}

Test(stored, slices_take_whole_buckets) {
    write_graph_in_buckets("many.svg");
    expect_failure(run("flamec many.svg --interval 30ms -f json"), 1, "a multiple of 20 ms");
    expect_contains(output_of(run("flamec many.svg --interval 40ms -f json")),
                    "\"100.04\":{\"name\":\"all\",\"value\":40,");
}
