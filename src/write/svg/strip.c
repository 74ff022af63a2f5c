// The static picture's timeline: a strip of bars that shows when the weight fell, over the recording's clock.
#include "view/range.h"
#include "view/summaries.h"
#include "write/svg/graph.h"

#include <math.h>

enum { BARS_HEIGHT = 28, LEAST_BAR_WIDTH = 2, MOST_BARS = 2000, TICK_HEIGHT = 4, BAR_COLOR = 0xf29b4b };

// These scale with the font, and are given as multiples of it.
#define LABEL_SIZE 0.92
#define LEAST_TICK_DISTANCE 6

struct strip {
    struct buffer *out;
    int64_t origin;     // the recording's start, from which bars and ticks are counted
    struct window span; // the time that is shown
    double width, floor;
};

// A chart's boxes would seem to lie under their times, and a differential has two clocks.
static bool has_strip(const struct writing *writing) {
    const struct selection *selection = &writing->selection;
    return series_is_timed(selection->choice.series[AFTER]) && !writing->profile->mixes_clocks &&
           !selection->differential && !selection->view.chart && !writing->options->stacks_only;
}

static double x_of(const struct strip *strip, int64_t time) {
    double share = (double)(time - strip->span.start) / (double)(strip->span.end - strip->span.start);
    return SIDE_PADDING + strip->width * fmin(1, fmax(0, share));
}

// A step is a bucket's width, so that no bar holds more buckets than its neighbour.
static int64_t step_at_least(const struct strip *strip, double pixels, int64_t bucket) {
    double least = (double)(strip->span.end - strip->span.start) * fmin(1, pixels / strip->width);
    int64_t step = next_bucket_width(0);
    while ((double)step < least || step < bucket)
        step = next_bucket_width(step);
    return step;
}

static int64_t step_before(const struct strip *strip, int64_t time, int64_t step) {
    return strip->origin + floor_time(time - strip->origin, step);
}

static void add_command(struct buffer *out, char command, double pixels) {
    buffer_add_byte(out, command);
    buffer_add_decimal(out, round_scaled(pixels, 1), 1);
}

// Samples outside the range must not show, so the bars at its ends are cut and summed by themselves.
static void sum_bars(uint64_t *sums, size_t count, const struct choice *choice, int64_t first, int64_t step) {
    struct window range = choice->windows[AFTER];
    int64_t last = first + (int64_t)(count - 1) * step;
    sum_over_time(sums, 1, choice, window_overlap(range, (struct window){first, first + step}));
    sum_over_time(sums + count - 1, 1, choice, window_overlap(range, (struct window){last, last + step}));
    if (count > 2)
        sum_over_time(sums + 1, count - 2, choice, (struct window){first + step, last});
}

static void add_bars(const struct strip *strip, const struct choice *choice) {
    struct buffer *out = strip->out;
    int64_t step =
        step_at_least(strip, fmax(LEAST_BAR_WIDTH, strip->width / MOST_BARS), choice->series[AFTER]->bucket);
    int64_t first = step_before(strip, strip->span.start, step);
    size_t count = (size_t)((strip->span.end - first + step - 1) / step);
    uint64_t *sums = array_new(count, sizeof *sums), largest = 1;
    if (!sums) {
        out->failed = true;
        return;
    }
    sum_bars(sums, count, choice, first, step);
    for (size_t bar = 0; bar < count; bar++)
        largest = sums[bar] > largest ? sums[bar] : largest;

    buffer_add_string(out, "<path");
    add_color(out, "fill", BAR_COLOR);
    buffer_add_string(out, " d=\"");
    add_command(out, 'M', SIDE_PADDING);
    add_command(out, ' ', strip->floor);
    for (size_t bar = 0; bar < count; bar++) {
        add_command(out, 'V', strip->floor - ceil(BARS_HEIGHT * (double)sums[bar] / (double)largest));
        add_command(out, 'H', x_of(strip, first + (int64_t)(bar + 1) * step));
    }
    add_command(out, 'V', strip->floor);
    buffer_add_string(out, "z\"/>\n");
    free(sums);
}

// The labels are in seconds, as --start takes them.
static void add_axis(const struct strip *strip, double font_size) {
    struct buffer *out = strip->out;
    double room = LEAST_TICK_DISTANCE * font_size;
    int64_t step = step_at_least(strip, room, 0);
    for (int64_t time = step_before(strip, strip->span.start + step - 1, step);
         x_of(strip, time) < SIDE_PADDING + strip->width - room / 2; time += step) {
        buffer_add_string(out, "<path d=\"");
        add_command(out, 'M', x_of(strip, time));
        add_command(out, ' ', strip->floor);
        buffer_printf(out, "h1v%dh-1z\"/><text", TICK_HEIGHT);
        add_pixels(out, "x", x_of(strip, time) + TICK_HEIGHT);
        add_pixels(out, "y", strip->floor + font_size + 1);
        buffer_add_byte(out, '>');
        buffer_add_seconds(out, time - strip->origin);
        buffer_add_string(out, " s</text>\n");
    }
}

// It sets the strip off from the boxes, whose order is not that of time.
static void add_border(const struct strip *strip, double top, double bottom) {
    buffer_add_string(strip->out, "<rect rx=\"3\" fill=\"none\" stroke=\"#888\" stroke-opacity=\"0.4\"");
    add_pixels(strip->out, "x", SIDE_PADDING - 0.5);
    add_pixels(strip->out, "y", top + 0.5);
    add_pixels(strip->out, "width", strip->width + 1);
    add_pixels(strip->out, "height", bottom - top);
    buffer_add_string(strip->out, "/>\n");
}

double strip_add(const struct graph *graph, struct buffer *out, double top, color ink) {
    const struct writing *writing = graph->writing;
    const struct choice *choice = &writing->selection.choice;
    double font_size = LABEL_SIZE * graph->font_size;
    struct strip strip = {.out = out,
                          .origin = writing->profile->spans[AFTER].start,
                          .span = choice_shown_span(choice, writing->profile, AFTER),
                          .width = graph->width - 2 * SIDE_PADDING,
                          .floor = ceil(top + font_size / 2) + BARS_HEIGHT};
    // Samples that were all taken at one moment have no course to show.
    if (!has_strip(writing) || window_is_empty(strip.span) || strip.span.end - strip.span.start == 1)
        return top;
    buffer_add_string(out, "<g class=\"timeline\"");
    add_pixels(out, "font-size", font_size);
    add_color(out, "fill", ink);
    buffer_add_string(out, ">\n");
    add_bars(&strip, choice);
    add_axis(&strip, font_size);
    double bottom = ceil(strip.floor + 1.5 * font_size);
    add_border(&strip, top, bottom);
    buffer_add_string(out, "</g>\n");
    return ceil(bottom + font_size);
}
