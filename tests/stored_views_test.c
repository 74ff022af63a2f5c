// Any view of a stored graph equals that view of its source. The sources and the views are seeded and random.
#include "support.h"

#include "base/number.h"

#include <flamec.h>

enum { SECOND = BILLION, MILLISECOND = 1000000, LENGTH_IN_SECONDS = 40 };

struct recording {
    uint64_t seed;
    size_t sample_count;
};

static void add_random_sample(flamec_profile *profile, uint64_t *seed, bool is_first) {
    static const char *const names[] = {"main", "parse", "read_[k]",         "all",
                                        "计算", "<&>",   "org.shop.Cart.add"};
    static const char *const threads[] = {"main", "worker-1", "worker-2", "a;b", "GC Thread#0"};
    static const flamec_metric metrics[] = {
        {.name = "cpu"}, {.name = "alloc", .unit = "bytes"}, {.name = "lock", .unit = "ns"}};
    const char *frames[6];
    size_t metric = is_first ? 0 : random_below(seed, COUNT_OF(metrics)),
           depth = random_below(seed, COUNT_OF(frames));
    for (size_t i = 0; i < depth; i++)
        frames[i] = names[random_below(seed, COUNT_OF(names))];
    flamec_label labels[] = {{"thread", threads[random_below(seed, COUNT_OF(threads))]},
                             {"tenant", random_below(seed, 2) ? "acme" : "globex"}};
    uint64_t duration =
        metric == 2 ? 1 + random_below(seed, random_below(seed, 4) ? MILLISECOND : 3ULL * SECOND) : 0;
    uint64_t offset = is_first ? 0 : random_below(seed, (uint64_t)LENGTH_IN_SECONDS * SECOND);
    flamec_sample sample = {.frames = frames,
                            .depth = depth,
                            .weight = metric == 2   ? duration
                                      : metric == 1 ? 8 + 8 * random_below(seed, 999)
                                                    : 1,
                            .labels = labels,
                            .label_count = is_first ? 2 : random_below(seed, 3),
                            .has_time = true,
                            .time = 1234567891 + (int64_t)offset,
                            .duration = duration};
    cr_assert_eq(flamec_add_sample(profile, &metrics[metric], &sample), FLAMEC_OK);
}

static flamec_profile *random_recording(struct recording recording) {
    flamec_profile *profile = flamec_profile_new();
    for (size_t i = 0; i < recording.sample_count; i++)
        add_random_sample(profile, &recording.seed, i == 0);
    return profile;
}

// `step` is what the ends of a range are multiples of.
static flamec_view random_view(uint64_t *seed, int64_t step) {
    static const char *const events[] = {NULL, "cpu", "alloc", "lock"};
    static const char *const groups[] = {NULL, NULL, "thread", "pool", "tenant,thread", "none"};
    static const char *const conditions[] = {"thread=^worker", "pool!=worker", "tenant=acme"};
    uint64_t steps = (uint64_t)LENGTH_IN_SECONDS * SECOND / 2 / (uint64_t)step;
    flamec_view view = {0};
    view.event = events[random_below(seed, COUNT_OF(events))];
    view.group_by = groups[random_below(seed, COUNT_OF(groups))];
    view.where.items = conditions + random_below(seed, 2);
    view.where.count = random_below(seed, 3);
    view.reverse = random_below(seed, 4) == 0;
    if (random_below(seed, 2))
        view.start = (flamec_time){FLAMEC_TIME_RELATIVE, step * (int64_t)random_below(seed, steps)};
    if (random_below(seed, 2))
        view.end = (flamec_time){FLAMEC_TIME_RELATIVE, step * (int64_t)(steps + random_below(seed, steps))};
    if (random_below(seed, 5) == 0)
        view.diff_end = (flamec_time){FLAMEC_TIME_RELATIVE, step * (int64_t)(1 + random_below(seed, steps))};
    return view;
}

// A refusal is an answer too, and must be the same one.
static const char *answer(flamec_profile *profile, const flamec_view *view, const char *format) {
    cr_assert_eq(flamec_set_view(profile, view), FLAMEC_OK);
    if (flamec_write_file(profile, "answer", &(flamec_write_options){.format = format}) == FLAMEC_OK)
        return read_file("answer").at;
    struct buffer message = {0};
    buffer_add_string(&message, flamec_message(profile));
    return keep(&message);
}

static void expect_same_views(struct recording recording, int64_t step, size_t view_count) {
    enter_scratch_folder();
    flamec_profile *source = random_recording(recording), *stored = flamec_profile_new();
    cr_assert_eq(flamec_write_file(source, "graph.svg", NULL), FLAMEC_OK);
    cr_assert_eq(flamec_read_file(stored, "graph.svg", NULL), FLAMEC_OK, "%s", flamec_message(stored));
    size_t drawn = 0;
    for (size_t i = 0; i < view_count; i++) {
        flamec_view view = random_view(&recording.seed, step);
        const char *format = view.diff_end.kind ? "diff" : i % 2 ? "folded" : "top";
        const char *expected = answer(source, &view, format);
        cr_expect(strcmp(answer(stored, &view, format), expected) == 0, "view %zu differs", i);
        drawn += strchr(expected, '\n') != NULL;
    }
    cr_expect_gt(drawn, view_count / 2);
    flamec_profile_free(source);
    flamec_profile_free(stored);
}

Test(stored_views, with_exact_times_any_range_is_the_same) {
    for (uint64_t seed = 1; seed <= 8; seed++)
        expect_same_views((struct recording){seed, 600}, 1, 40);
}

Test(stored_views, with_buckets_any_range_of_whole_ones_is_the_same) {
    expect_same_views((struct recording){9, 180000}, 20 * MILLISECOND, 24);
}

static void add_random_option(struct buffer *out, uint64_t *seed) {
    static const char *const options[] = {"--weight count",
                                          "--threads",
                                          "--group-by none",
                                          "--group-by pool",
                                          "--reverse",
                                          "--start 0.05",
                                          "--end -0.1",
                                          "--flamechart",
                                          "--granularity module",
                                          "--granularity file",
                                          "--fold-recursion",
                                          "--where thread=a",
                                          "--no-idle",
                                          "--event wall",
                                          "--event alloc",
                                          "--tid"};
    buffer_printf(out, " %s", options[random_below(seed, COUNT_OF(options))]);
}

// These come from the readers, so they have counts, periods, origins and root labels too.
Test(stored_views, so_it_is_for_recordings) {
    static const char *const sources[] = {"jfr/shop.jfr",       "native/perf.txt",
                                          "other/go-cpu.pprof", "other/node20.cpuprofile",
                                          "visualvm/shop.npss", "visualvm/shop.nps"};
    uint64_t seed = 1;
    size_t drawn = 0, view_count = 0;
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        run("flamec -q samples/%s > graph.svg", sources[source]);
        for (size_t view = 0; view < 12; view++, view_count++) {
            struct buffer text = {0};
            add_random_option(&text, &seed);
            add_random_option(&text, &seed);
            const char *options = keep(&text);
            struct result expected = run("flamec -q -f folded %s samples/%s", options, sources[source]);
            struct result got = run("flamec -q -f folded %s graph.svg", options);
            cr_expect(strcmp(got.out, expected.out) == 0, "%s:%s: %s", sources[source], options, got.err);
            drawn += expected.status == 0;
        }
    }
    cr_expect_gt(drawn, view_count / 2);
}
