// Compression other than gzip, archives and folders.
#include "support.h"

#define FIRST "app;load 70\n"
#define SECOND "app;save 30\n"

// The folder `run` holds two profiles, and what macOS and editors leave beside them.
static void make_folder(void) {
    run("mkdir -p run/later run/__MACOSX");
    write_file("run/a.txt", SPAN(FIRST));
    write_file("run/later/\xc3\xa9.txt", SPAN(SECOND));
    write_file("run/.\xc3\xa9.txt", SPAN("app;old 1\n"));
    write_file("run/__MACOSX/a.txt", SPAN("app;old 1\n"));
}

static const char *folded_from(const char *command) {
    return output_of(run("%s | flamec -f folded", command));
}

Test(archive, every_compression_is_read_from_a_pipe) {
    static const char *const programs[] = {"zstd", "xz", "bzip2 -1", "lz4"};
    write_file("one", SPAN(FIRST));
    write_file("two", SPAN(SECOND));
    run("seq 20000 | sed 's/.*/app;f& 1/' > long");
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *program = programs[i];
        cr_expect_str_eq(output_of(run("(%s < one; %s < two) | flamec -f folded", program, program)),
                         FIRST SECOND);
        expect_failure(run("%s < long | head -c 5000 | flamec", program), 1, "cannot unpack");
        expect_failure(run("%s < /dev/null | flamec", program), 2, "No stack counts found");
    }
}

Test(archive, the_profiles_in_it_add_up) {
    make_folder();
    cr_expect_str_eq(output_of(run("flamec -f folded run")), FIRST SECOND);
    cr_expect_str_eq(folded_from("tar cf - ./run"), FIRST SECOND);
    cr_expect_str_eq(folded_from("tar cf - run | zstd"), FIRST SECOND);
    cr_expect_str_eq(folded_from("(tar cf - run/a.txt; tar cf - run/later)"), FIRST SECOND);
    cr_expect_str_eq(folded_from("zip -qr - run"), FIRST SECOND);
    cr_expect_str_eq(folded_from("zip -qr -0 -fz stored.zip run; cat stored.zip"), FIRST SECOND);
    cr_expect_str_eq(folded_from("gzip run/a.txt; zip -qr inner.zip run; tar czf - inner.zip"), FIRST SECOND);
}

Test(archive, other_files_are_passed_over_with_one_warning) {
    make_folder();
    write_file("run/README", SPAN("Recorded on Tuesday.\n"));
    write_file("run/logo.png", SPAN("\x89PNG\0"));
    struct result result = run("flamec run/a.txt > run/0.svg; flamec -f folded run");
    cr_expect_str_eq(result.out, FIRST SECOND);
    expect_contains(result.err, "run: passed over 3 files; the first: ");
    expect_contains(result.err, "run/README: unknown format");
    expect_failure(run("tar cf - run/README | flamec"), 2, "standard input/run/README: unknown format");
    expect_failure(run("mkdir empty; flamec empty"), 2, "No stack counts found");
}

Test(archive, a_file_that_may_be_no_profile_is_named) {
    make_folder();
    expect_contains(run("echo 'port 8080' > run/settings; flamec run").err,
                    "run/settings: added as stacks of one frame");
    cr_expect_str_eq(folded_from("zip -q - run/settings"), "port 8080\n");
    expect_failure(run("zip -q capture.sleepy run/settings; flamec capture.sleepy"), 1, "Very Sleepy");
}

Test(archive, no_samples_count_twice) {
    make_folder();
    expect_failure(run("flamec run > 0.svg; tar cf - 0.svg run | flamec"), 1, "count samples twice");
    cr_expect_str_empty(output_of(run("flamec run -o run/later/sum.folded")));
    expect_failure(run("flamec run -o run/later/sum.folded"), 1, "write it elsewhere");
}

Test(archive, damage_fails_the_whole) {
    make_folder();
    expect_failure(run("zip -qr -0 - run | LC_ALL=C sed s/load/lead/ | flamec"), 1,
                   "cannot unpack the zip data");
    expect_failure(run("tar cf - run/a.txt | head -c 517 | flamec"), 1, "cannot unpack the tar data");
    expect_failure(run("tar cf - run | gzip > whole; head -c $(($(wc -c < whole) - 4)) whole | flamec"), 1,
                   "the gzip data is truncated");
    expect_failure(run("zip -qr -P secret - run | flamec"), 1, "cannot unpack the zip data");
    expect_failure(run("echo 'app;sort 1,5' > run/c.txt; flamec run"), 1, "run/c.txt, line 1");
}

Test(archive, a_damaged_header_hides_no_file) {
    make_folder();
    run("zip -q two.zip run/a.txt run/later/*");
    struct span zip = read_file("two.zip");
    *(char *)span_from(zip, 1 + span_find(span_from(zip, 1), "PK\3\4")).at = 'X';
    write_file("two.zip", zip);
    expect_failure(run("flamec two.zip"), 1, "it holds other files than it lists");
}

Test(archive, what_follows_its_end_is_reported) {
    static const char *const commands[] = {"xz < one",   "bzip2 < one",  "lz4 < one",
                                           "zstd < one", "zip -q - one", "tar cf - one"};
    write_file("one", SPAN(FIRST));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct result result = run("(%s; echo 'a;b 1') | flamec -f folded", commands[i]);
        cr_expect(strstr(result.err, "ignored what follows") || strstr(result.err, "cannot unpack"), "%s",
                  commands[i]);
    }
    expect_contains(run("zip -q one.zip one; cat one.zip one.zip | flamec").err, "ignored what follows");
    cr_expect_str_eq(folded_from("echo comment | zip -qz one.zip; cat one.zip"), FIRST);
}

Test(archive, nesting_is_bounded) {
    write_file("0", SPAN(FIRST));
    run("for n in 1 2 3 4 5; do tar cf $n $((n - 1)); done");
    cr_expect_str_eq(output_of(run("flamec -f folded 4")), FIRST);
    expect_failure(run("flamec 5"), 1, "nested more than 4 deep");
}
