// Frames that are the same on the two sides of a differential, under names that differ.
#include "support.h"

static const char *compared(const char *before, const char *after, const char *arguments) {
    write_file("before", span_of(before));
    write_file("after", span_of(after));
    return output_of(run("flamec --diff before after %s", arguments));
}

static void expect_match(const char *before, const char *after, const char *name) {
    struct buffer texts[3] = {0};
    buffer_printf(&texts[0], "main;%s;leaf 1\n", before);
    buffer_printf(&texts[1], "main;%s;leaf 2\n", after);
    if (name)
        buffer_printf(&texts[2], "main;%s;leaf 1 2\n", name);
    else
        buffer_printf(&texts[2], "main;%s;leaf 1 0\nmain;%s;leaf 0 2\n", before, after);
    cr_expect_str_eq(compared(keep(&texts[0]), keep(&texts[1]), "-f diff"), keep(&texts[2]));
}

Test(matching, ignores_what_changes_by_itself) {
    expect_match("0x7f12ab00", "0x7f99cd10", "0x*");
    expect_match("parse+0x1c", "parse+0x2f", "parse+0x*");
    expect_match("a/Shop$$Lambda$14/0x0000000800c01000.run_[j]", "a.Shop$$Lambda.run", "a.Shop$$Lambda.run");
    expect_match("a/Form$MH+0x00007f3bc4009400/2043318969.call", "a.Form$MH.call", "a.Form$MH.call");
    expect_match("Shop.lambda$main$0", "Shop.lambda$main$1", "Shop.lambda$main$*");
    expect_match("jdk.proxy2.$Proxy12.get", "jdk.proxy1.$Proxy9.get", "jdk.proxy*.$Proxy*.get");
    expect_match("app::run::h5c2f0e9a1b3d4c6e", "app::run::h00112233aabbccdd", "app::run::*");
    expect_match("draw /js/main.3f2a9c1b.js", "draw /js/main.77aa01ef.js", "draw /js/main.*.js");
    expect_match("parse.isra.0", "parse.isra.3", "parse.isra.*");
    expect_match("java/lang/String.hashCode_[i]", "java.lang.String.hashCode", "java.lang.String.hashCode");
    expect_match("vfs_read_[k]", "vfs_read", "vfs_read");
}

Test(matching, keeps_numbers_that_a_programmer_wrote) {
    expect_match("sha1", "sha256", NULL);
    expect_match("phase_1", "phase_2", NULL);
    expect_match("step-1", "step-2", NULL);
    expect_match("Shop$1.run", "Shop$2.run", NULL);
    expect_match("migrate_20240101", "migrate_20250101", NULL);
}

Test(matching, a_filter_takes_a_java_name_on_both_sides) {
    const char *before = "m;a/B.hash_[j] 10\nm;a/B.put 5\n", *after = "m;a.B.hash 11\nm;a.B.put 6\n";
    cr_expect_str_eq(compared(before, after, "-f diff --include '^a\\.B\\.hash$'"), "m;a.B.hash 10 11\n");
    cr_expect_str_eq(compared(before, after, "-f diff --exclude 'a\\.B\\.hash'"), "m;a.B.put 5 6\n");
    cr_expect_str_eq(compared(before, before, "-f diff --include a/B.put"), "m;a/B.put 5 5\n");
}

Test(matching, leaves_alone_what_both_sides_have) {
    cr_expect_str_eq(compared("w-1;0x1000 1\nw-2;0x2000 1\n", "w-1;0x1000 2\nw-2;0x3000 2\n", "-f diff"),
                     "w-1;0x1000 1 2\nw-2;0x* 1 2\n");
    cr_expect_str_eq(
        compared("a/B.lambda$f$0 1\na/B.lambda$f$1 1\n", "a.B.lambda$f$0 2\na.B.lambda$f$1 3\n", "-f diff"),
        "a.B.lambda$f$0 1 2\na.B.lambda$f$1 1 3\n");
    cr_expect_str_eq(compared("m;read_[k] 1\n", "m;read 1\nm;write_[k] 1\n", "-f diff"),
                     "m;read 0 1\nm;read_[k] 1 0\nm;write_[k] 0 1\n");
}

Test(matching, joins_numbered_threads_and_processes) {
    const char *before = "pool-1-thread-1;run 1\npool-1-thread-2;run 2\njava-41/42;gc 1\n";
    const char *after = "pool-1-thread-2;run 4\npool-1-thread-3;run 4\njava-77/79;gc 1\n";
    cr_expect_str_eq(compared(before, after, "-f diff"), "java-*/*;gc 1 1\npool-*-thread-*;run 3 8\n");
    expect_contains(compared(before, after, "-f top"),
                    "Matched 5 names across the sides, ignoring thread or process numbers.");
    expect_contains(compared(before, after, "-f diff --no-match"), "java-41/42;gc 1 0\n");
}

Test(matching, finds_a_renamed_binary_by_what_runs_in_it) {
    const char *before = "old;main;slow 60\nold;main;rest 35\nold;[old] 5\ngc;main;sweep 9\n";
    const char *after = "new;main;rest 35\nnew;[new] 5\njit;main;compile 9\n";
    cr_expect_str_eq(
        compared(before, after, "-f diff"),
        "gc;main;sweep 9 0\njit;main;compile 0 9\nnew;[new] 5 5\nnew;main;rest 35 35\nnew;main;slow 60 0\n");
    expect_contains(compared(before, after, ""), "Matched as renamed: old before is new after.");
}

Test(matching, takes_labels_and_events_as_perf_names_them) {
    const char *top = compared("old 11 1.0: 7 cycles:ppp:\n\t1 work (/old)\n",
                               "new 22 1.0: 7 cycles:\n\t1 work (/new)\n", "--pid -f top");
    expect_contains(top, "Matched as one event: cycles:ppp before and cycles after.");
    expect_contains(top, "Matched as renamed: old-");
    write_file("after", SPAN("new 22 1.0: 7 cycles:u:\n\t1 work (/new)\n"));
    expect_contains(run("flamec --diff before after -f top").err, "different things");
}

Test(matching, says_first_that_little_matches) {
    const char *lines = strchr(compared("app;a 9\napp;b 1\n", "app;c 9\napp;b 1\n", "-f top"), '\n');
    cr_expect(span_starts(span_of(lines), "\nLittle matches: 10.00% of before and 10.00% of after"), "%s",
              lines);
    expect_lacks(compared("app;a 9\napp;b 1\n", "app;b 1\n", "-f top"), "Little matches");
}
