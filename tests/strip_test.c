// The timeline in the static picture.
#include "support.h"

#define SAMPLE(time) "app 7 " time ": 1 cycles:\n\t10 work (/app)\n\n"
#define RECORDING SAMPLE("100.0") SAMPLE("101.0") SAMPLE("101.1") SAMPLE("103.5") SAMPLE("104.0")

// Narrow enough for bars of a second.
#define NARROW "--width 40 --fontsize 1 "

static const char *strip_count(const char *text, const char *arguments) {
    return xpath(run_on(text, arguments), "count(//*[@class='timeline'])");
}

// The height of each bar, with a space after it.
static const char *bar_heights(struct result result) {
    const char *path = xpath(result, "//*[@class='timeline']/s:path[1]/@d");
    double floor = strtod(strchr(path, ' '), NULL);
    struct buffer heights = {0};
    for (const char *at = strchr(path, 'V'); strchr(at, 'H'); at = strchr(at + 1, 'V'))
        buffer_printf(&heights, "%g ", floor - strtod(at + 1, NULL));
    return keep(&heights);
}

Test(strip, bars_show_when_the_weight_fell) {
    cr_expect_str_eq(bar_heights(run_on(RECORDING, NARROW)), "14 28 0 14 14 ");
}

Test(strip, a_range_shows_only_its_own_samples_on_the_recordings_clock) {
    struct result result = run_on(RECORDING, NARROW "--start 1.05 --end 3.9");
    cr_expect_str_eq(bar_heights(result), "28 0 28 ");
    cr_expect_str_eq(xpath(result, "//*[@class='timeline']/s:text[1]"), "2 s");
}

Test(strip, it_stands_above_the_boxes) {
    struct result result = run_on(RECORDING, "--inverted");
    cr_expect_gt(strtod(rect_attribute(result, "all", "y"), NULL),
                 strtod(xpath(result, "//*[@class='timeline']/s:text[1]/@y"), NULL));
}

Test(strip, only_a_plain_graph_with_times_has_one) {
    cr_expect_str_eq(strip_count(RECORDING, "--static"), "1");
    cr_expect_str_eq(strip_count("a;b 1\n", ""), "0");
    cr_expect_str_eq(strip_count(SAMPLE("100.0"), ""), "0");
    cr_expect_str_eq(strip_count(RECORDING, "--stacks-only"), "0");
    cr_expect_str_eq(strip_count(RECORDING, "--flamechart"), "0");
    cr_expect_str_eq(strip_count(RECORDING, "--start 2 --diff-end 2"), "0");
}
