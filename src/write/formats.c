#include "write/formats.h"

#include "layout/palette.h"

extern const struct writer svg_writer, html_writer, folded_writer, diff_writer, tree_writer, top_writer,
    csv_writer, markdown_writer, term_writer, json_writer, dot_writer, pprof_writer, speedscope_writer,
    info_writer;

static const struct writer *const writers[] = {
    &svg_writer, &html_writer,  &folded_writer,     &diff_writer, &tree_writer,
    &top_writer, &csv_writer,   &markdown_writer,   &term_writer, &json_writer,
    &dot_writer, &pprof_writer, &speedscope_writer, &info_writer};

enum { MAX_PIXELS = 1000000, MAX_FONT_SIZE = 1000 };

const struct writer *writer_at(size_t index) {
    return index < COUNT_OF(writers) ? writers[index] : NULL;
}

static const struct writer *find_writer(const char *name, struct report *report) {
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (strcmp(writers[i]->format.name, name) == 0)
            return writers[i];
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", writers[i]->format.name);
    report_fail(report, "--format: there is no format '%s'; the formats are: %s", name,
                buffer_string(&known));
    buffer_destroy(&known);
    return NULL;
}

static bool is_within(double value, double least, double most) {
    return value == 0 || (value >= least && value <= most);
}

const struct writer *write_check_options(const flamec_write_options *options, struct report *report) {
    struct background background;
    const struct {
        bool holds;
        const char *rule;
    } rules[] = {
        {is_within(options->width, 2 * SIDE_PADDING + 1, MAX_PIXELS), "--width must be from 21 to 1000000"},
        {is_within(options->height, 1, MAX_FONT_SIZE), "--height must be from 1 to 1000"},
        {is_within(options->fontsize, 1, MAX_FONT_SIZE), "--fontsize must be from 1 to 1000"},
        {is_within(options->fontwidth, 0.01, 10), "--fontwidth must be from 0.01 to 10"},
        {is_within(options->factor, 1e-15, 1e15), "--factor must be from 1e-15 to 1e15"},
        {is_within(options->total, 0, (double)MAX_WEIGHT), "--total must be from 0 to 2^63"},
        {is_within(options->fail_above, 0, 1e9), "--fail-above must be from 0% to 1e9%"},
        {options->minwidth >= 0, "--minwidth must not be negative"},
        {options->interval >= 0, "--interval must not be negative"},
        {!options->bgcolors || !options->bgcolors[0] || background_parse(options->bgcolors, &background),
         "--bgcolors must be yellow, blue, green, grey or #rrggbb"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!rules[i].holds) {
            report_fail(report, "%s", rules[i].rule);
            return NULL;
        }
    return find_writer(options->format ? options->format : "svg", report);
}
