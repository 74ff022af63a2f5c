// Draws a pane's boxes: coloured where the terminal allows, and else in [brackets], as `-f term` does.
#include "tui/pane.h"

#include "tui/terminal.h"

// Numbers among the terminal's 256 colours.
enum { BLACK = 16, NAVY = 18, MAGENTA = 201, WHITE = 231, DARK_GREY = 240, LIGHT_GREY = 250 };

struct look {
    bool is_selected, is_match;
    bool is_beside_search; // something matches, but nothing at or under this frame
    bool is_ancestor;      // of the zoom, so its width says nothing
};

static struct style colored_style(const struct pane *pane, uint32_t frame, struct look look) {
    if (look.is_selected)
        return (struct style){.text = WHITE, .fill = NAVY, .bold = true};
    if (look.is_match)
        return (struct style){.text = BLACK, .fill = MAGENTA};
    if (look.is_ancestor)
        return (struct style){.text = LIGHT_GREY, .fill = DARK_GREY};
    if (look.is_beside_search)
        return (struct style){.text = DARK_GREY, .fill = LIGHT_GREY};
    flamec_colors colors = flamec_graph_colors(pane->graph, frame);
    return (struct style){.text = flamec_terminal_color(colors.text),
                          .fill = flamec_terminal_color(colors.fill)};
}

// Fills the strip, all but its last cell, which it returns.
static struct strip put_label(const struct pane *pane, uint32_t frame, struct strip strip,
                              struct style style) {
    struct strip last = {strip.row, strip.column + strip.columns - 1, 1};
    strip.columns--;
    terminal_fill(strip, style);
    terminal_put(&strip, style,
                 span_of(flamec_graph_label(pane->graph, pane_frame(pane, frame).name, strip.columns)));
    return last;
}

// The last cell is a block that leaves its right eighth empty, which parts the box from the next.
static void draw_colored(const struct pane *pane, uint32_t frame, struct strip strip, struct look look) {
    struct style style = colored_style(pane, frame, look);
    struct strip last = put_label(pane, frame, strip, style);
    if (look.is_selected)
        terminal_put(&last, style, SPAN("◂"));
    else
        terminal_put(&last, (struct style){.text = style.fill}, SPAN("▉"));
}

static void draw_plain(const struct pane *pane, uint32_t frame, struct strip strip, struct look look) {
    struct style style = {.reverse = look.is_selected,
                          .bold = look.is_match,
                          .dim = !look.is_selected && !look.is_match &&
                                 (look.is_beside_search || look.is_ancestor)};
    if (strip.columns == 1) {
        terminal_put(&strip, style, span_of(look.is_match ? "*" : "|"));
        return;
    }
    int change = flamec_graph_colors(pane->graph, frame).change;
    const char *sign = look.is_match ? "*" : change > 0 ? "+" : change < 0 ? "-" : "";
    terminal_put(&strip, style, SPAN("["));
    if (strip.columns > 1)
        terminal_put(&strip, style, span_of(sign));
    struct strip last = put_label(pane, frame, strip, style);
    terminal_put(&last, style, SPAN("]"));
}

void pane_draw(const struct pane *pane, bool shows_selection) {
    bool has_matches = flamec_graph_matches(pane->graph, 0).count > 0;
    for (size_t i = 0; i < pane->box_count; i++) {
        const flamec_box *box = &pane->boxes[i];
        int row = pane_screen_row(pane, box);
        if (row < 0)
            continue;
        flamec_matches matches = flamec_graph_matches(pane->graph, box->frame);
        struct look look = {.is_selected = shows_selection && box->frame == pane->selected,
                            .is_match = matches.is_match,
                            .is_beside_search = has_matches && matches.count == 0,
                            .is_ancestor = box->row < pane->zoom_row};
        struct strip strip = {(unsigned)row, box->column, box->columns};
        (terminal_has_colors() ? draw_colored : draw_plain)(pane, box->frame, strip, look);
    }
}
