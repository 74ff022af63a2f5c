// From the top: the title, the timeline, the captions, the graph or a list, two rows of details, and a last
// row for what is being typed, a message, the search or some keys.
#include "tui/viewer.h"

#include "base/text.h"

enum { LEAST_ROWS = 8, LEAST_COLUMNS = 20, DETAIL_ROWS = 2, ROWS_A_CAPTION = 8, TAG_NAME_COLUMNS = 24 };

static const struct style plain, bold = {.bold = true}, dim = {.dim = true}, bar = {.reverse = true};

static struct strip whole_row(unsigned row) {
    return (struct strip){row, 0, terminal_columns()};
}

// Takes room for the text from the strip's end.
static void put_at_end(struct strip *strip, struct style style, struct span text) {
    unsigned width = (unsigned)text_width(text);
    if (width > strip->columns)
        return;
    strip->columns -= width;
    terminal_put(&(struct strip){strip->row, strip->column + strip->columns, width}, style, text);
}

// Shows that there is more, if the text does not fit.
static void put_cut(struct strip strip, struct style style, struct span text) {
    if (text_width(text) > strip.columns)
        put_at_end(&strip, style, SPAN("…"));
    terminal_put(&strip, style, text);
}

void say(struct viewer *viewer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer_clear(&viewer->message), format, arguments);
    va_end(arguments);
}

void say_at_once(const char *text) {
    struct strip strip = whole_row(terminal_rows() - 1);
    terminal_fill(strip, plain);
    terminal_put(&strip, dim, span_of(text));
    terminal_show();
}

// ---- The title and the captions

static void add_filter_tags(const struct viewer *viewer, struct buffer *out) {
    static const char *const words[] = {
        [FILTER_KEEP] = "only", [FILTER_DROP] = "drop", [FILTER_HIDE] = "hide"};
    flamec_graph *graph = viewer->panes[WHOLE].graph;
    for (enum filter_kind kind = FILTER_KEEP; graph && kind < FILTER_KINDS; kind++)
        for (struct span rest = span_of(viewer->choices.functions[kind]), line;
             span_next_line(&rest, &line);) {
            struct buffer name = {0};
            buffer_add(&name, span_cut(&line, '\t'));
            buffer_printf(out, " · %s %s", words[kind],
                          flamec_graph_label(graph, buffer_string(&name), TAG_NAME_COLUMNS));
            buffer_destroy(&name);
        }
}

static void add_title(const struct viewer *viewer, struct buffer *out) {
    const struct choices *choices = &viewer->choices;
    const struct pane *whole = &viewer->panes[WHOLE];
    if (whole->graph) {
        const flamec_graph_summary *summary = flamec_graph_describe(whole->graph);
        buffer_printf(out, " %s (%s)%s", summary->title,
                      flamec_graph_amount(whole->graph, pane_frame(whole, 0).total, FLAMEC_AMOUNT),
                      summary->is_reversed ? " · reversed" : "");
    } else {
        buffer_add_string(out, " No samples");
    }
    if (choices->view.granularity && choices->view.granularity != FLAMEC_GRANULARITY_FUNCTION)
        buffer_printf(out, " · by %s", flamec_granularity_name(choices->view.granularity));
    buffer_add_string(out, choices->hides_libraries ? " · my code" : "");
    buffer_add_string(out, choices->folds_recursion ? " · recursion folded" : "");
    add_filter_tags(viewer, out);
}

static void draw_title(const struct viewer *viewer, struct buffer *text) {
    struct strip strip = whole_row(0);
    terminal_fill(strip, bar);
    put_at_end(&strip, bar, SPAN("  ? keys "));
    add_title(viewer, buffer_clear(text));
    put_cut(strip, bar, buffer_span(text));
}

// They get a small part of the screen, and a page of their own if that is too little. Returns the next row.
static unsigned draw_captions(const struct viewer *viewer, unsigned row) {
    const flamec_graph *graph = viewer->panes[WHOLE].graph;
    struct span rest = span_of(graph ? flamec_graph_describe(graph)->captions : "");
    unsigned end = row + terminal_rows() / ROWS_A_CAPTION;
    for (struct span line; row < end && span_next_line(&rest, &line); row++) {
        struct strip strip = whole_row(row);
        if (text_width(line) > strip.columns || (row + 1 == end && rest.length))
            put_at_end(&strip, bold, SPAN(" ! more"));
        put_cut(strip, plain, line);
    }
    return row;
}

// ---- The graphs

static void draw_pane(struct viewer *viewer, enum pane_role role, unsigned top, unsigned rows) {
    struct pane *pane = &viewer->panes[role];
    pane->top = top;
    pane->rows = rows;
    pane->columns = terminal_columns();
    if (!pane->graph)
        put_cut(whole_row(top + rows / 2), plain, SPAN("No sample is in this view. u goes back."));
    else if (pane_lay_out(pane))
        pane_draw(pane, role == viewer->active);
    else
        say(viewer, OUT_OF_MEMORY);
}

// The function is in the middle. Its callees grow the way that the whole graph does.
static void draw_callers_and_callees(struct viewer *viewer, unsigned top, unsigned rows,
                                     struct buffer *text) {
    bool has_callers_above = !viewer->panes[CALLERS].grows_down;
    unsigned upper_rows = (rows - 1) / 2, middle = top + upper_rows;
    draw_pane(viewer, has_callers_above ? CALLERS : CALLEES, top, upper_rows);
    draw_pane(viewer, has_callers_above ? CALLEES : CALLERS, middle + 1, rows - upper_rows - 1);
    buffer_add_string(buffer_clear(text),
                      has_callers_above ? "── ↑ callers ── ↓ callees " : "── ↑ callees ── ↓ callers ");
    buffer_repeat(text, "─", terminal_columns());
    struct strip strip = whole_row(middle);
    terminal_put(&strip, dim, buffer_span(text));
}

static void draw_details(struct viewer *viewer, unsigned row, struct buffer *text) {
    const struct pane *pane = active_pane(viewer);
    struct strip strip = whole_row(row);
    size_t rows_beyond =
        pane->row_count - pane->scroll > pane->rows ? pane->row_count - pane->scroll - pane->rows : 0;
    if (rows_beyond) {
        buffer_printf(buffer_clear(text), "  %zu more %s", rows_beyond, pane->grows_down ? "↓" : "↑");
        put_at_end(&strip, dim, buffer_span(text));
    }
    const char *name = pane_frame(pane, pane->selected).name;
    if (text_width(span_of(name)) > strip.columns)
        name = flamec_graph_label(pane->graph, name, strip.columns);
    terminal_put(&strip, bold, span_of(name));
    add_frame_figures(viewer, buffer_clear(text), FLAMEC_AMOUNT);
    if (text_width(buffer_span(text)) > terminal_columns())
        add_frame_figures(viewer, buffer_clear(text), FLAMEC_AMOUNT_BRIEF);
    put_cut(whole_row(row + 1), plain, buffer_span(text));
}

static void draw_graphs(struct viewer *viewer, unsigned top, unsigned end, struct buffer *text) {
    unsigned rows = end - top - DETAIL_ROWS;
    if (viewer->centre)
        draw_callers_and_callees(viewer, top, rows, text);
    else
        draw_pane(viewer, WHOLE, top, rows);
    if (active_pane(viewer)->graph)
        draw_details(viewer, top + rows, text);
}

// ---- The last row

static void draw_prompt(struct viewer *viewer, struct strip *strip) {
    terminal_put(strip, bold, span_of(viewer->prompt.type->label));
    // Of a long text, it is the end that is being typed.
    struct span text = buffer_span(&viewer->prompt.text);
    while (text.length && text_width(text) >= strip->columns)
        text_take_character(&text);
    terminal_put(strip, plain, text);
    terminal_put(strip, bar, SPAN(" "));
    terminal_put(strip, plain, SPAN(" "));
}

static void draw_last_row(struct viewer *viewer, struct buffer *text) {
    struct strip strip = whole_row(terminal_rows() - 1);
    const struct list_type *list = viewer->list.type;
    bool shows_search = viewer->query.length && (!list || list == &function_list);
    if (viewer->prompt.type)
        draw_prompt(viewer, &strip);
    if (viewer->message.length) {
        put_cut(strip, bold, buffer_span(&viewer->message));
    } else if (shows_search) {
        buffer_clear(text);
        if (!viewer->prompt.type)
            buffer_printf(text, "/%s  ", buffer_string(&viewer->query));
        search_add_summary(viewer, text);
        put_cut(strip, plain, buffer_span(text));
    } else if (!viewer->prompt.type) {
        put_cut(strip, dim,
                span_of(list ? list->hint
                             : "Enter zoom  Esc back  / search  f functions  c callers  r reverse  q quit"));
    }
}

void screen_draw(struct viewer *viewer) {
    struct buffer text = {0};
    terminal_erase();
    if (terminal_rows() < LEAST_ROWS || terminal_columns() < LEAST_COLUMNS) {
        put_cut(whole_row(0), plain, SPAN("Too small; q quits"));
    } else {
        unsigned row = 1, last = terminal_rows() - 1;
        draw_title(viewer, &text);
        if (viewer->timeline.is_shown)
            timeline_draw(viewer, row++);
        if (!viewer->list.type || !viewer->list.type->is_page)
            row = draw_captions(viewer, row);
        if (viewer->list.type)
            list_draw(viewer, row, last - row);
        else
            draw_graphs(viewer, row, last, &text);
        draw_last_row(viewer, &text);
    }
    terminal_show();
    buffer_destroy(&text);
}
