// A short comment for a pull request, in GitHub's Markdown: the verdict, the causes and the first functions.
#include "layout/label.h"
#include "write/captions.h"
#include "write/limit.h"
#include "write/table.h"

enum { MOST_ROWS = 10, NAME_COLUMNS = 100 };

// ---- Text that stays text

// Only in a code span does nothing become markup, a link, or a mention that notifies someone.
static void add_code(struct buffer *out, struct span text, bool in_table) {
    size_t fence = 1;
    for (size_t i = 0, run = 0; i < text.length; i++) {
        run = text.at[i] == '`' ? run + 1 : 0;
        fence = run >= fence ? run + 1 : fence;
    }
    const char *padding = fence > 1 ? " " : "";
    buffer_repeat(out, "`", fence);
    buffer_add_string(out, padding);
    for (size_t i = 0; i < text.length; i++) {
        buffer_add_string(out, in_table && text.at[i] == '|' ? "\\" : "");
        buffer_add_byte(out, text.at[i]);
    }
    buffer_add_string(out, padding);
    buffer_repeat(out, "`", fence);
}

static void add_fitted_code(struct buffer *out, struct span name, bool in_table) {
    struct buffer fitted = {0};
    label_fit(&fitted, name, NAME_COLUMNS);
    add_code(out, buffer_span(&fitted), in_table);
    out->failed |= fitted.failed;
    buffer_destroy(&fitted);
}

static void add_name_in_prose(struct buffer *out, struct span name) {
    add_fitted_code(out, name, false);
}

static bool is_plain(char c) {
    return is_letter(c) || is_digit(c) || (c & 0x80) || strchr(".,;%()+-'", c);
}

// Captions and titles quote names and paths, so each word that is not plain becomes code.
static void add_prose(struct buffer *out, struct span line) {
    while (line.length) {
        struct span word = span_cut(&line, ' '), rest = word;
        span_take(&rest, is_plain);
        if ((rest.length && !span_is(rest, ":")) || span_has(word, "www."))
            add_code(out, word, false);
        else
            buffer_add(out, word);
        buffer_add_string(out, line.length ? " " : "");
    }
}

static void add_lines(struct buffer *out, struct span lines, const char *start) {
    for (struct span line; span_next_line(&lines, &line);) {
        buffer_add_string(out, start);
        add_prose(out, line);
        buffer_add_byte(out, '\n');
    }
}

// ---- The parts

static void add_verdict(const struct writing *writing) {
    struct buffer *out = writing->out;
    if (!writing->options->has_fail_above)
        return;
    bool fails = exceeds_limit(writing);
    buffer_add_string(out, fails ? "**Failed.** What " : "**Passed.** Nothing ");
    add_limit_words(writing, out);
    if (fails) {
        buffer_add_string(out, ": ");
        add_excesses(writing, out, add_name_in_prose);
    }
    buffer_add_string(out, ".\n\n");
}

static void add_heading(const struct writing *writing) {
    struct buffer *out = writing->out, text = {0};
    captions_add_heading(writing, &text,
                         writing->selection.differential ? "Profile comparison" : "Hot functions");
    struct span lines = buffer_span(&text);
    add_lines(out, span_cut(&lines, '\n'), "### ");
    buffer_add_byte(out, '\n');
    add_verdict(writing);
    add_lines(out, lines, "- ");
    buffer_add_string(out, lines.length ? "\n" : "");
    out->failed |= text.failed;
    buffer_destroy(&text);
}

static void add_name_cell(const struct writing *writing, struct span name) {
    buffer_add_string(writing->out, "| ");
    add_fitted_code(writing->out, name, true);
}

static void add_weight_cell(const struct writing *writing, uint64_t weight) {
    buffer_add_string(writing->out, " | ");
    writing_add_brief(writing, writing->out, weight);
}

static void add_change_cell(const struct writing *writing, struct change change) {
    buffer_add_string(writing->out, " | ");
    add_change_interval(writing, writing->out, change);
}

static void add_causes(const struct writing *writing) {
    const struct causes *causes = &writing->comparison.causes;
    struct buffer *out = writing->out;
    buffer_add_string(out, causes->count ? "| Cause | Before | After | Change |\n|---|--:|--:|--:|\n" : "");
    for (const struct cause *cause = causes->items; cause < causes->items + causes->count; cause++) {
        struct change change = change_of(writing, cause->weights, cause->margin);
        add_name_cell(writing, function_named(writing, cause->function));
        if (cause->caller != ROOT_NAME) {
            buffer_add_string(out, " in ");
            add_fitted_code(out, function_named(writing, cause->caller), true);
        }
        add_weight_cell(writing, change.before);
        add_weight_cell(writing, change.after);
        add_change_cell(writing, change);
        buffer_add_string(out, " |\n");
    }
    buffer_add_string(out, causes->count ? "\n" : "");
}

static void add_figures(const struct writing *writing, const struct function *function, bool of_self) {
    if (writing->selection.differential) {
        add_change_cell(writing, of_self ? function_self_change(writing, function)
                                         : function_total_change(writing, function));
        return;
    }
    uint64_t weight = of_self ? function->self[AFTER] : function->total[AFTER];
    add_weight_cell(writing, weight);
    buffer_add_string(writing->out, " | ");
    buffer_add_percent(writing->out, (double)weight, table_total(writing));
}

static void add_functions(const struct writing *writing, size_t count) {
    struct buffer *out = writing->out;
    buffer_add_string(out, writing->selection.differential
                               ? "| Function | Self change | Total change |\n|---|--:|--:|\n"
                               : "| Function | Self | % | Total | % |\n|---|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        const struct function *function = &writing->comparison.functions.items[i];
        add_name_cell(writing, function->text);
        add_figures(writing, function, true);
        add_figures(writing, function, false);
        buffer_add_string(out, " |\n");
    }
    if (count > MOST_ROWS) {
        buffer_add_string(out, "\nAnd ");
        buffer_add_grouped(out, count - MOST_ROWS, 0);
        buffer_add_string(out, " more; `-f csv` has every function.\n");
    }
}

// Those whose changes are all within noise are ranked last, and a comment is better without them.
static size_t count_standing(const struct writing *writing, size_t ranked) {
    const struct function *items = writing->comparison.functions.items;
    while (ranked > 0 && !change_stands(function_self_change(writing, &items[ranked - 1])) &&
           !change_stands(function_total_change(writing, &items[ranked - 1])))
        ranked--;
    return ranked;
}

static bool write_markdown(struct writing *writing) {
    double least = writing_least_weight(writing, table_basis(writing), DEFAULT_LEAST_PERCENT);
    size_t count = count_standing(writing, rank_for_report(writing, least));
    add_heading(writing);
    add_causes(writing);
    if (count)
        add_functions(writing, count);
    return true;
}

const struct writer markdown_writer = {
    .format = {"markdown", "a short comment for a pull request: what changed, or the hot functions"},
    .write = write_markdown,
    .order = ORDER_ANY,
    .lists_functions = true,
    .needs_no_width = true,
};
