// One graph on the screen: where it is zoomed to, which frame is selected, and how far it is scrolled.
#ifndef FLAMEC_TUI_PANE_H
#define FLAMEC_TUI_PANE_H

#include "base/buffer.h"
#include "flamec_draw.h"

// Starts zeroed.
struct pane {
    flamec_profile *profile;
    bool owns_profile;
    flamec_graph *graph; // NULL if the view has no stacks

    uint32_t base; // the frame in the first row
    uint32_t zoom, selected;
    uint32_t trail;               // where the selection came from on its way to the root
    struct id_list earlier_zooms; // for going back

    bool grows_down;
    unsigned top, rows, columns; // its part of the screen
    size_t scroll;               // the rows at the root's end that are out of sight

    // Rows count from the base here, and the zoom's ancestors have boxes too.
    flamec_box *boxes;
    size_t box_count, box_capacity;
    size_t zoom_row, row_count;
};

void pane_destroy(struct pane *pane);

static inline flamec_frame pane_frame(const struct pane *pane, uint32_t frame) {
    return *flamec_graph_frame(pane->graph, frame);
}

// Places the boxes, and scrolls the selected one into sight. Returns false when memory has run out.
bool pane_lay_out(struct pane *pane);

// Returns the screen's row for a box, or -1 if it is out of sight.
int pane_screen_row(const struct pane *pane, const flamec_box *box);

// Returns the box at a cell of the screen, or NULL.
const flamec_box *pane_box_at(const struct pane *pane, unsigned row, unsigned column);

// Each moves the selection. `step` is 1 or -1. The first returns false at the base.
bool pane_move_to_parent(struct pane *pane);
void pane_move_to_child(struct pane *pane);
void pane_move_along_row(struct pane *pane, int step);
void pane_move_to_sibling(struct pane *pane, int step);

// Follows the widest frames for as long as their labels can be read.
void pane_move_to_tip(struct pane *pane);

// Selects any frame, and zooms in or out if it takes that to read its label.
void pane_reveal(struct pane *pane, uint32_t frame);

// Both return false if they change nothing.
bool pane_zoom_to_selected(struct pane *pane);
bool pane_zoom_back(struct pane *pane);

// A path has the name of each frame from the root on, with a line feed after it. It outlasts the graph.
void pane_add_path(const struct pane *pane, uint32_t frame, struct buffer *out);

// Zooms and selects as far along two paths as the graph allows.
void pane_return_to(struct pane *pane, const char *zoom_path, const char *selected_path);

// Draws the boxes. It is in boxes.c.
void pane_draw(const struct pane *pane, bool shows_selection);

#endif
