#include "tui/choices.h"

#include "base/quoting.h"

const char *keep_buffer(struct dictionary *texts, struct buffer *buffer) {
    const char *kept = keep_text(texts, buffer_span(buffer));
    texts->failed |= buffer->failed;
    buffer_destroy(buffer);
    return kept;
}

bool has_line(const char *lines, const char *wanted) {
    for (struct span rest = span_of(lines), line; span_next_line(&rest, &line);)
        if (span_is(line, wanted))
            return true;
    return false;
}

const char *toggle_line(struct dictionary *texts, const char *lines, const char *toggled) {
    struct buffer out = {0};
    for (struct span rest = span_of(lines), line; span_next_line(&rest, &line);)
        if (!span_is(line, toggled))
            buffer_printf(&out, "%.*s\n", SPAN_ARG(line));
    if (!has_line(lines, toggled))
        buffer_printf(&out, "%s\n", toggled);
    return keep_buffer(texts, &out);
}

static size_t count_lines(const char *lines) {
    size_t count = 0;
    for (; *lines; lines++)
        count += *lines == '\n';
    return count;
}

// Appends a pattern that matches any of the texts, whole, and nothing else.
static void add_exact_pattern(struct buffer *out, struct span texts, char separator) {
    bool has_several = span_find_byte(texts, separator) < texts.length - 1;
    buffer_add_string(out, has_several ? "^(?:" : "^");
    while (texts.length) {
        text_add_as_pattern(out, span_cut(&texts, separator));
        buffer_add_string(out, texts.length ? "|" : "");
    }
    buffer_add_string(out, has_several ? ")$" : "$");
}

// Fills a list at `*room` with a pattern for each function, and moves `*room` past it.
static flamec_strings list_patterns(const char ***room, const char *functions, struct dictionary *texts) {
    flamec_strings list = {*room, 0};
    for (struct span rest = span_of(functions), function; span_next_line(&rest, &function); list.count++) {
        struct buffer pattern = {0};
        add_exact_pattern(&pattern, function, '\t');
        *(*room)++ = keep_buffer(texts, &pattern);
    }
    return list;
}

static const char *picking_condition(const struct choices *choices, struct dictionary *texts) {
    if (!choices->label_values[0])
        return NULL;
    struct buffer condition = {0};
    buffer_printf(&condition, "%s=", choices->label_key);
    add_exact_pattern(&condition, span_of(choices->label_values), '\n');
    return keep_buffer(texts, &condition);
}

bool asking_init(struct asking *asking, const struct choices *choices, const char *focus,
                 struct dictionary *texts) {
    size_t count = choices->view.where.count + 2; // with the picking and the focus
    for (enum filter_kind kind = FILTER_KEEP; kind < FILTER_KINDS; kind++)
        count += count_lines(choices->functions[kind]);
    *asking = (struct asking){
        .view = choices->view,
        .reshape = {.hide_libraries = choices->hides_libraries, .fold_recursion = choices->folds_recursion},
        .picking = picking_condition(choices, texts),
        .items = array_new(count, sizeof *asking->items)};
    const char **room = asking->items;
    if (!room)
        return false;
    for (size_t i = 0; i < choices->view.where.count; i++)
        *room++ = choices->view.where.items[i];
    if (asking->picking)
        *room++ = asking->picking;
    asking->view.where = (flamec_strings){asking->items, (size_t)(room - asking->items)};
    asking->reshape.include = list_patterns(&room, choices->functions[FILTER_KEEP], texts);
    asking->reshape.exclude = list_patterns(&room, choices->functions[FILTER_DROP], texts);
    asking->reshape.hide = list_patterns(&room, choices->functions[FILTER_HIDE], texts);
    asking->reshape.focus = list_patterns(&room, focus ? focus : "", texts);
    return !texts->failed;
}

bool asking_reshapes(const struct asking *asking) {
    const flamec_reshape_options *reshape = &asking->reshape;
    return reshape->include.count || reshape->exclude.count || reshape->hide.count || reshape->focus.count ||
           reshape->hide_libraries || reshape->fold_recursion;
}
