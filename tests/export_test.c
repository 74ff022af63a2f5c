// The writers of pprof's and speedscope's formats, by reading back what they write.
#include "outcome.h"
#include "support.h"

#define JFR "samples/jfr/*.jfr"

static const char *const formats[] = {"pprof", "speedscope"};

static void expect_same(const char *command, const char *other_command) {
    const char *expected = output_of(run("%s", other_command));
    cr_expect(expected[0] && strcmp(output_of(run("%s", command)), expected) == 0, "%s", command);
}

// Weights are left out, since times become nanoseconds.
Test(export, keeps_the_stacks_of_every_sample) {
    for (const char *const *path = sample_paths(); *path; path++) {
        run("cp '%s' sample", *path);
        if (run("flamec -f diff sample").status == 0)
            continue;
        const char *stacks =
            output_of(run("flamec -f folded sample | sed 's/ [^ ]*$//' | tr ';' : | sort -u"));
        const char *back = output_of(
            run("flamec -f speedscope sample | flamec -f folded | sed 's/ [^ ]*$//' | tr ';' : | sort -u"));
        cr_expect(strcmp(back, stacks) == 0, "%s", *path);
        stacks = output_of(run("flamec -f folded --group-by none sample | sed 's/ [^ ]*$//' | sort -u"));
        back = output_of(run("flamec -f pprof sample | flamec -f folded | sed 's/ [^ ]*$//' | sort -u"));
        cr_expect(strcmp(back, stacks) == 0, "%s", *path);
    }
}

Test(export, keeps_every_metric_and_thread) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        output_of(run("flamec -f %s " JFR " > out", formats[i]));
        expect_same("flamec -f folded --event alloc --threads out",
                    "flamec -f folded --event alloc --threads " JFR);
        expect_same("flamec -f folded --event lock out", "flamec -f folded --event lock " JFR);
    }
}

Test(export, takes_what_the_view_leaves) {
    const char *view = "--event cpu --weight count --start 0.2 --hide java --granularity module --threads";
    const char *expected = output_of(run("flamec -f folded %s " JFR, view));
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        cr_expect_str_eq(output_of(run("flamec -f %s %s " JFR " | flamec -f folded", formats[i], view)),
                         expected);
}

Test(export, pprof_keeps_counts_labels_and_lines) {
    output_of(run("flamec samples/other/go-cpu.pprof -o go.pb.gz && gzip -t go.pb.gz"));
    expect_same("flamec -f folded --weight count go.pb.gz",
                "flamec -f folded --weight count samples/other/go-cpu.pprof");
    expect_same("flamec -f folded --granularity file go.pb.gz",
                "flamec -f folded --granularity file samples/other/go-cpu.pprof");
    output_of(run("flamec samples/jstack/jdk17.txt -o dump.pprof"));
    expect_same("flamec -f folded --event wall --group-by state dump.pprof",
                "flamec -f folded --event wall --group-by state samples/jstack/jdk17.txt");
}

Test(export, speedscope_keeps_times_where_samples_fill_them) {
    output_of(run("flamec samples/json/clang14-time-trace.json -o out.speedscope.json"));
    expect_contains(read_file("out.speedscope.json").at, "\"evented\"");
    expect_same("flamec -f folded --start 0.1 --end 0.3 out.speedscope.json",
                "flamec -f folded --start 0.1 --end 0.3 samples/json/clang14-time-trace.json");
}

Test(export, fractions_stay_exact) {
    write_file("input", SPAN("a;\"b\\ 0.25\na 3\n"));
    cr_expect_str_eq(output_of(run("flamec -f speedscope input | flamec -f folded")), "a 3\na;\"b\\ 0.25\n");
    expect_contains(output_of(run("flamec -f pprof input | flamec -f csv")), "325,100,\"0.01 samples\"");
    cr_expect_str_eq(output_of(run("flamec -f pprof --countname ms input | flamec -f folded")),
                     "a 3000000\na;\"b\\ 250000\n");
}

Test(export, does_not_depend_on_jobs) {
    struct buffer stacks = {0};
    uint64_t seed = 1;
    for (int line = 0; line < 150000; line++)
        buffer_printf(&stacks, "main;f%d;g%d 1\n", (int)random_below(&seed, 300),
                      (int)random_below(&seed, 300));
    write_file("input", span_of(keep(&stacks)));
    expect_same("flamec -j 4 -f pprof input | cksum", "flamec -j 1 -f pprof input | cksum");
    expect_same("flamec -j 4 -f speedscope input | cksum", "flamec -j 1 -f speedscope input | cksum");
}

Test(export, refuses_a_differential) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        expect_failure(run("flamec -f %s samples/folded/before-and-after.folded", formats[i]), 1,
                       "cannot hold a differential");
}
