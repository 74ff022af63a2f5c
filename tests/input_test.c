// Files, pipes, compression, encodings and detection.
#include "support.h"

#include "io/decode.h"
#include "io/load.h"

#include <fcntl.h>
#include <flamec.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAN "app;load 70\napp;save 30\n"

static const char *folded_from(const char *command) {
    write_file("clean", SPAN(CLEAN));
    return output_of(run("%s | flamec -f folded", command));
}

Test(input, gzip_in_any_number_of_members) {
    cr_expect_str_eq(folded_from("gzip < clean"), CLEAN);
    cr_expect_str_eq(folded_from("(head -n 1 clean | gzip; tail -n 1 clean | gzip; printf '\\0\\0')"), CLEAN);
    cr_expect_str_eq(folded_from("gzip < clean | gzip | gzip | gzip"), CLEAN);
}

Test(input, damaged_gzip_is_refused) {
    write_file("clean", SPAN(CLEAN));
    expect_failure(run("gzip < clean | head -c 30 | flamec"), 1, "truncated");
    expect_failure(run("(gzip < clean | head -c 30; echo 'and some more, to the end') | flamec"), 1,
                   "gzip data");
    expect_failure(run("gzip < clean | gzip | gzip | gzip | gzip | flamec"), 1,
                   "compressed more than 4 times");
}

Test(input, bytes_after_gzip_are_a_warning) {
    write_file("clean", SPAN(CLEAN));
    struct result result = run("(gzip < clean; echo more 5) | flamec -f folded");
    cr_expect_str_eq(result.out, CLEAN);
    expect_contains(result.err, "ignored what follows the end of the packed data");
}

Test(input, colour_codes_are_ignored) {
    expect_folded("\033[32mapp;load 70\033[0m\napp;\033[01;31m\033[Ksave\033(B\033[m\033[K 30\n", "", CLEAN);
    expect_folded("\033]0;title\aapp;load 70\napp;\033]8;;file:///a\033\\save\033]8;;\033\\ 30\n", "", CLEAN);
    cr_expect_str_eq(
        output_of(
            run("(yes 'a;b 1' | head -n 200000; printf 'a;\\033[1mb 1\\033[0m\\n') | flamec -f folded")),
        "a;b 200001\n");
}

Test(input, a_prefix_on_every_line_is_named) {
    static const char *const prefixes[] = {"2026-03-01T14:05:00.1Z",
                                           "2026-03-01 14:05:00,123 INFO",
                                           "14:05:00",
                                           "Mar  1 14:05:00",
                                           "[   12.345678]",
                                           "[INFO]",
                                           "web-1  |",
                                           "[pod/web/app]"};
    write_file("clean", SPAN(CLEAN));
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        struct result result = run("sed 's#^#%s #' clean | flamec", prefixes[i]);
        expect_failure(result, 1, "log prefix");
        expect_contains(result.err, prefixes[i]);
    }
    expect_folded("14:05:00 app;load 70\n", "--from folded", "14:05:00 app;load 70\n");
    expect_folded("14:05:00;load 70\nINFO;save 30\n", "", "14:05:00;load 70\nINFO;save 30\n");
}

Test(input, utf16_after_utf8_is_refused) {
    write_file("clean", SPAN(CLEAN));
    expect_failure(run("(cat clean; iconv -f UTF-8 -t UTF-16LE clean) | flamec"), 1,
                   "line 3: the encoding changes to UTF-16");
    expect_failure(run("(yes 'a;b 1' | head -n 200000; iconv -f UTF-8 -t UTF-16 clean; cat clean) | flamec"),
                   1, "line 200001: the encoding changes to UTF-16");
}

Test(input, a_second_format_is_named) {
    expect_contains(run("cat samples/folded/go-cpu.folded samples/native/perf.txt | flamec -f folded").err,
                    "looks like perf input");
}

Test(input, other_formats_are_refused_with_the_way_in) {
    expect_failure(run_on("Flat profile:\n\nEach sample counts.\n", ""), 1, "this is a gprof report");
    expect_failure(run_on("PeriodType: cpu nanoseconds\nPeriod: 100\n", ""), 1, "pprof -proto");
    expect_failure(run_on("<!DOCTYPE html>\n<p>Error 404\n", ""), 1, "a web page");
}

Test(input, lines_that_end_in_numbers_need_not_be_stacks) {
    static const char *const inputs[] = {
        "1 2 3\n4 5 6\n7 8 9\n",
        "4711\n",
        "sym1 \"shop\" \"main\" \"main.c\" 12\n",
        "Samples: 12\nThreads: 3\n",
        "name, weight\nadd, 1.5\nmix, 2.5\n",
        "add   Main   90.0\nmain  Main   10.0\n",
        "request to /cart took 12\nrequest to /pay took 140\nworker has now served 2\n",
        "int main() {\n  for (int i = 0; i < 10\n       ; i++)\n    work();\n}\n",
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect_failure(run_on(inputs[i], ""), 2, "unknown format");
    expect_folded("add 5\nmix 7\n", "", "add 5\nmix 7\n");
    expect_folded("1 2 3\n4 5 6\n7 8 9\n", "--from folded", "1 2 3\n4 5 6\n7 8 9\n");
}

Test(input, byte_order_marks_name_the_encoding) {
    cr_expect_str_eq(folded_from("(printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE clean)"), CLEAN);
    cr_expect_str_eq(folded_from("(printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE clean) | gzip"), CLEAN);
    expect_failure(run("iconv -f UTF-8 -t UTF-16LE clean | flamec"), 1, "--encoding");
    cr_expect_str_eq(
        output_of(run("iconv -f UTF-8 -t UTF-16LE clean | flamec -f folded --encoding UTF-16LE")), CLEAN);
    expect_failure(run("flamec --encoding no-such clean"), 1, "no-such");
    expect_failure(run("printf 'a;\\377 1\\n' | flamec --encoding ASCII"), 1, "byte 2");
}

Test(input, carriage_returns_alone_are_refused) {
    expect_failure(run_on("a;b 1\ra;c 2\r", ""), 1, "carriage return");
}

Test(input, several_inputs_add_up) {
    write_file("one", SPAN("a;b 1\na;c 0.5\n"));
    write_file("two", SPAN("a;b 2\n"));
    write_file("none", SPAN(""));
    struct result result = run("flamec -f folded none two - one none < two");
    cr_expect_str_eq(result.out, "a;b 5\na;c 0.5\n");
    cr_expect_str_eq(
        result.err,
        "flamec: warning: the input before two holds no stacks\nflamec: warning: none: holds no stacks\n");
    cr_expect_str_eq(
        output_of(run("flamec --reverse --flamechart two > view.svg; flamec -f folded view.svg one")),
        "a;b 3\na;c 0.5\n");
    expect_failure(run("flamec one missing"), 1, "missing: cannot open");
    expect_failure(run("flamec one - < samples"), 1, "standard input: cannot read");
}

Test(input, different_units_do_not_add_up) {
    write_file("plain", SPAN("app;main 5\n"));
    write_file("perf", SPAN("app 1 1.0: 7 cpu-clock:\n\t1 main (/app)\n"));
    write_file("two", SPAN("app;main 5 6\n"));
    expect_failure(run("flamec plain perf"), 1, "different units");
    expect_failure(run("flamec plain two"), 1, "one weight a stack and input with two");
    cr_expect_str_eq(output_of(run("flamec -f folded --countname ns plain perf")), "app;main 12\n");
}

Test(input, folded_lines_are_not_taken_for_other_formats) {
    static const char *const inputs[] = {
        "{\"nodes\";\"callFrame\" 5\n",
        "\"main\";java.lang.Thread.State: 5\n",
        "\"Name\",\"Total Time\";x 5\n",
        "<html>;<svg xmlns=\"http://www.w3.org/2000/svg\" >;x 5\n",
        "<?xml;<dataview 5\n",
        "#0  main ();x 5\n",
        "FLR;x 5\n",
        "@[;x]: 5\n",
        "Full thread dump;x 5\n",
        "Call graph:;x 5\n",
        "JAVA PROFILE;x 5\n",
        "NPSS;x 5\n",
        "PK;x 5\n",
        "{a} 5\n",
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        expect_folded(inputs[i], "", inputs[i]);
}

Test(input, an_unknown_format_shows_its_start_and_the_known_ones) {
    struct result text = run_on("GET /index.html\nPOST /cart\nstatus 200\n", "");
    expect_failure(text, 2, "unknown format; it starts 'GET /index.html'");
    expect_contains(text.err, "The formats are: folded, diff, perf, ");
    expect_failure(run("printf '\\177ELF\\0\\033[2J' | flamec"), 1,
                   "it starts '\xef\xbf\xbd"
                   "ELF");
    expect_failure(run("flamec --from nothing input"), 1, "there is no format 'nothing'");
}

Test(input, options_that_the_format_cannot_honour) {
    expect_failure(run_on(CLEAN, "--event alloc"), 1, "--event cannot apply");
    expect_failure(run_on(CLEAN, "--start 1"), 1, "has no timestamps");
    struct result result = run_on(CLEAN, "--lines -f folded");
    cr_expect_str_eq(result.out, CLEAN);
    expect_contains(result.err, "--lines has no effect");
}

Test(input, limits_are_refused_by_name) {
    expect_failure(run("yes a | head -n 1000001 | tr '\\n' ';' | sed 's/$/ 1/' | flamec"), 1,
                   "deeper than the limit");
    expect_failure(run("yes abcdefg | head -n 17000000 | tr -d '\\n' | flamec"), 1,
                   "longer than the limit of 64 MiB");
}

// Runs the command at the other end of a pipe whose end here does not block.
static FILE *open_slow_pipe(const char *command, const char *mode) {
    FILE *end = popen(command, mode); // NOLINT(cert-env33-c)
    cr_assert(end && fcntl(fileno(end), F_SETFL, O_NONBLOCK) == 0);
    return end;
}

Test(input, descriptors_may_be_non_blocking) {
    run("seq 100000 199999 | sed 's/.*/app;f& 1/' > stacks");
    flamec_profile *profile = flamec_profile_new();
    FILE *in = open_slow_pipe("sleep 0.1; cat stacks", "r");
    cr_expect_eq(flamec_read_fd(profile, fileno(in), "pipe", NULL), FLAMEC_OK, "%s", flamec_message(profile));
    pclose(in);
    FILE *out = open_slow_pipe("sleep 0.1; cat > copy", "w");
    cr_expect_eq(flamec_write_fd(profile, fileno(out), &(flamec_write_options){.format = "folded"}),
                 FLAMEC_OK);
    pclose(out);
    flamec_profile_free(profile);
    cr_expect(span_equal(read_file("copy"), read_file("stacks")));
}

Test(input, a_rule_copes_with_a_long_name_and_names_the_match) {
    run("(printf 'main;f<'; yes 'pair<int, long>, ' | head -n 2000 | tr -d '\\n'; echo '> 1') > long");
    cr_expect_str_eq(output_of(run("flamec -f folded --rename 's/<(?:[^<>]|(?R))*>//g' long")), "main;f 1\n");
    expect_folded("a;load 1\n", "--rename 's/o./[$&]\\$&/'", "a;l[oa]$&d 1\n");
}

// Returns whether the file named large is within the limit, and sets how much of it was held in memory.
static bool load_large(size_t limit, size_t *held) {
    int fd = open("large", O_RDONLY);
    struct source *source = source_from_fd(fd, (struct progress){0});
    struct buffer content = {0};
    cr_assert(decode_compression(&source));
    bool fits = source_load(source, &content, limit);
    cr_expect_null(source_error(source));
    *held = content.length;
    buffer_destroy(&content);
    source_free(source);
    close(fd);
    return fits;
}

Test(input, a_packed_file_past_the_limit_is_refused_before_it_fills_memory) {
    run("head -c 10000000 /dev/zero | gzip -1 > part; for n in $(seq 14); do cat part; done > large");
    size_t size = 140000000, held;
    cr_expect(load_large(size, &held));
    cr_expect_eq(held, size);
    cr_expect_not(load_large(size - 1, &held));
    cr_expect_lt(held, size - 1);
}
