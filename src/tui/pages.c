// Pages of text: the keys, the captions and the command line.
#include "tui/viewer.h"

#include "base/text.h"

#define PAGE_HINT "↑ ↓ scroll  Esc back"
#define EXAMPLE_PATH "graph.svg"

// Breaks lines at spaces where it can. Destroys the text.
static void add_wrapped(struct list *list, struct buffer *text) {
    struct buffer clean = {0};
    for (struct span lines = buffer_span(text), line; span_next_line(&lines, &line);) {
        text_add_clean(buffer_clear(&clean), line);
        struct span rest = buffer_span(&clean);
        do {
            struct span row = text_prefix(rest, terminal_columns());
            size_t space = span_find_last_byte(row, ' ');
            if (row.length < rest.length && space != NOT_FOUND)
                row.length = space + 1;
            list_add_row(list, row, "");
            rest = span_from(rest, row.length);
        } while (rest.length);
    }
    buffer_destroy(&clean);
    buffer_destroy(text);
}

static void fill_keys(struct viewer *viewer) {
    struct buffer text = {0};
    buffer_add_string(&viewer->list.heading, "Keys");
    keys_describe(&text);
    add_wrapped(&viewer->list, &text);
}

const struct list_type keys_page = {.hint = PAGE_HINT, .is_page = true, .fill = fill_keys};

static void fill_captions(struct viewer *viewer) {
    const flamec_graph *graph = viewer->panes[WHOLE].graph;
    struct buffer text = {0};
    buffer_add_string(&text, graph ? flamec_graph_describe(graph)->captions : "");
    buffer_add_string(&viewer->list.heading,
                      text.length ? "Notes on these figures" : "There are no notes on these figures.");
    add_wrapped(&viewer->list, &text);
}

const struct list_type captions_page = {.hint = PAGE_HINT, .is_page = true, .fill = fill_captions};

static void fill_command(struct viewer *viewer) {
    struct buffer text = {0}, fragment = {0};
    buffer_add_string(&viewer->list.heading, "The command line for this view");
    add_command_line(viewer, buffer_clear(&viewer->command), EXAMPLE_PATH);
    buffer_printf(&text, "\n%s\n\n", buffer_string(&viewer->command));
    add_link_fragment(viewer, &fragment);
    if (fragment.length)
        buffer_printf(&text, "For the zoom and the search, open " EXAMPLE_PATH "%s\n\n",
                      buffer_string(&fragment));
    if (viewer->choices.view.granularity == FLAMEC_GRANULARITY_LINE &&
        viewer->first.view.granularity != FLAMEC_GRANULARITY_LINE)
        buffer_add_string(&text,
                          "It gives callers their lines too, which were not read for this screen.\n\n");
    buffer_add_string(&text, "The command is printed when you quit, so that it can be copied.\n");
    add_wrapped(&viewer->list, &text);
    buffer_destroy(&fragment);
}

const struct list_type command_page = {.hint = PAGE_HINT, .is_page = true, .fill = fill_command};
