// Seeded random profiles, checked against sums taken here from their text.
#include "support.h"

#include "base/number.h"

#include <inttypes.h>

enum { SEEDS = 12 };

struct random_profile {
    const char *text;
    uint64_t total, with_f1; // in thousandths
};

static struct random_profile random_profile(uint64_t seed, size_t lines, bool two_weights) {
    static const char *const names[] = {
        "f1", "f2", "f3_[k]", "all", "a b", "计算", "<&>", "org.shop.Cart.add", "x[u8; 4]"};
    struct random_profile profile = {0};
    struct buffer text = {0};
    while (lines-- > 0) {
        bool has_f1 = false;
        for (uint64_t depth = 1 + random_below(&seed, 12); depth-- > 0;) {
            uint64_t name = random_below(&seed, COUNT_OF(names));
            has_f1 |= name == 0;
            buffer_printf(&text, "%s%s", names[name], depth ? ";" : " ");
        }
        if (two_weights)
            buffer_printf(&text, "%" PRIu64 " ", random_below(&seed, 3));
        uint64_t weight = 1 + random_below(&seed, 5000000);
        buffer_printf(&text, "%" PRIu64 ".%03" PRIu64 "\n", weight / 1000, weight % 1000);
        profile.total += weight;
        profile.with_f1 += has_f1 ? weight : 0;
    }
    profile.text = keep(&text);
    write_file("input", span_of(profile.text));
    return profile;
}

static uint64_t total_after(const char *arguments) {
    struct span folded = span_of(output_of(run("flamec -f folded %s input", arguments)));
    uint64_t total = 0;
    for (struct span line; span_next_line(&folded, &line);) {
        struct decimal weight;
        cr_assert(decimal_parse(span_take_last(&line, is_not_space), &weight));
        total += decimal_scaled(weight, 3);
    }
    return total;
}

Test(property, reshaping_conserves_totals) {
    static const char *const lossless[] = {"",
                                           "--reverse",
                                           "--hide 'f|all'",
                                           "--rename 's/\\d//'",
                                           "--simple-names",
                                           "--fold-recursion",
                                           "--flamechart --hide f2 --reverse",
                                           "--diff input"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct random_profile profile = random_profile(seed, 200, false);
        for (size_t i = 0; i < COUNT_OF(lossless); i++)
            cr_expect_eq(total_after(lossless[i]), profile.total, "seed %" PRIu64 ": %s", seed, lossless[i]);
        cr_expect_eq(total_after("--include f1"), profile.with_f1);
        cr_expect_eq(total_after("--focus f1"), profile.with_f1);
        cr_expect_eq(total_after("--focus f1 --reverse"), profile.with_f1);
        cr_expect_eq(total_after("--exclude f1"), profile.total - profile.with_f1);
    }
}

static void expect_same_output(const char *one, const char *other) {
    cr_expect(strcmp(output_of(run("%s", one)), output_of(run("%s", other))) == 0, "these differ:\n%s\n%s",
              one, other);
}

Test(property, round_trips_are_exact) {
    static const char *const views[] = {"", "--reverse", "--flamechart", "--flamechart --reverse",
                                        "--exclude f2"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_profile(seed, 200, seed % 2);
        expect_same_output("flamec -f folded input", "flamec -f folded input | flamec -f folded");
        expect_same_output("flamec -f folded input", "flamec -f html input | flamec -f folded");
        expect_same_output("flamec input", "flamec --reverse input | flamec --reverse");
        for (size_t i = 0; i < COUNT_OF(views); i++) {
            const char *first = output_of(run("flamec %s input | tee first.svg", views[i]));
            cr_expect(strcmp(output_of(run("flamec first.svg")), first) == 0, "seed %" PRIu64 ": %s", seed,
                      views[i]);
        }
    }
}

static void expect_same_for_any_jobs(const char *arguments) {
    const char *one = output_of(run("flamec -j1 %s input | cksum", arguments));
    cr_expect_str_eq(output_of(run("flamec -j2 %s input | cksum", arguments)), one, "%s", arguments);
    cr_expect_str_eq(output_of(run("flamec -j7 %s input | cksum", arguments)), one, "%s", arguments);
    cr_expect_str_eq(output_of(run("gzip -1 < input | flamec -j3 %s | cksum", arguments)), one, "%s",
                     arguments);
}

Test(threads, folded_output_does_not_depend_on_jobs) {
    struct random_profile profile = random_profile(1, 80000, false);
    cr_expect_eq(total_after("-j5"), profile.total);
    expect_same_for_any_jobs("");
    expect_same_for_any_jobs("--flamechart");
    random_profile(2, 60000, true);
    expect_same_for_any_jobs("");
}

Test(threads, line_numbers_count_from_the_start) {
    run("yes 'main;parse;read_some_bytes 1' | head -n 100000 > part");
    struct result skipped =
        run("(cat part; echo one; cat part; echo two) > input; flamec -j4 -f folded input");
    cr_expect_str_eq(skipped.out, "main;parse;read_some_bytes 200000\n");
    expect_contains(skipped.err, "skipped 2 lines; the first is line 100001, 'one'");
    expect_failure(run("(cat part part; echo 'a 1,5'; cat part; echo 'b 2,5') | flamec -j4"), 1,
                   "line 200001: the weight '1,5'");
}

// Each sample's count is its number, so one that is lost, doubled or cut in two changes the sum.
static void expect_records_stay_whole(const char *opening, const char *frame, const char *closing,
                                      const char *expected) {
    run("awk 'BEGIN { for (n = 1; n <= 20000; n++) { printf \"%s\", n; for (i = 0; i < 9; i++) printf "
        "\"%s\", i; "
        "printf \"%s\", n } }' > input",
        opening, frame, closing);
    cr_expect_str_eq(output_of(run("flamec -j4 -f folded input")), expected);
    expect_same_for_any_jobs("");
}

#define NINE(prefix)                                                                                         \
    prefix "8;" prefix "7;" prefix "6;" prefix "5;" prefix "4;" prefix "3;" prefix "2;" prefix "1;" prefix "0"

Test(threads, records_are_not_cut_between_blocks) {
    expect_records_stay_whole("app 7 1.5: %d cycles:\\n", "\\t7f3a5c42724a f%d+0x10 (/opt/app)\\n", "%.0s",
                              "app;" NINE("f") " 200010000\n");
    expect_records_stay_whole("\\n%.0s", "              app`f%d+0x10\\n\\n", "   %d\\n",
                              NINE("app`f") " 200010000\n");
    expect_records_stay_whole("Thread %d (LWP 1):\\n", "#%d  0x01 in f () at a.c:1\\n", "%.0s",
                              "f;f;f;f;f;f;f;f;f 20000\n");
}
