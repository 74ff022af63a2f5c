#include "tui/pane.h"

enum {
    ROOT = 0,
    NO_FRAME = 0,         // among children and siblings
    ANCESTORS_SHOWN = 2,  // after a zoom; the rest of the screen is for what lies beyond it
    READABLE_COLUMNS = 4, // three for a label, and the box's edge
    ROWS_AHEAD = 2        // that scrolling keeps in sight past the selection
};

void pane_destroy(struct pane *pane) {
    flamec_graph_free(pane->graph);
    if (pane->owns_profile)
        flamec_profile_free(pane->profile);
    free(pane->earlier_zooms.ids);
    free(pane->boxes);
    *pane = (struct pane){0};
}

static uint32_t parent_of(const struct pane *pane, uint32_t frame) {
    return pane_frame(pane, frame).parent;
}

// Returns the frame's child under which `target` is, if there is one.
static uint32_t child_towards(const struct pane *pane, uint32_t frame, uint32_t target) {
    for (; target != ROOT; target = parent_of(pane, target))
        if (parent_of(pane, target) == frame)
            return target;
    return NO_FRAME;
}

static bool is_at_or_under(const struct pane *pane, uint32_t frame, uint32_t ancestor) {
    return frame == ancestor || child_towards(pane, ancestor, frame) != NO_FRAME;
}

static size_t row_of(const struct pane *pane, uint32_t frame) {
    size_t row = 0;
    for (; frame != pane->base; frame = parent_of(pane, frame))
        row++;
    return row;
}

// ---- Layout

static void scroll_to_selection(struct pane *pane) {
    size_t row = row_of(pane, pane->selected), margin = pane->rows > 4 * ROWS_AHEAD ? ROWS_AHEAD : 0;
    size_t most = pane->row_count > pane->rows ? pane->row_count - pane->rows : 0;
    if (row < pane->scroll + margin)
        pane->scroll = row > margin ? row - margin : 0;
    if (row + margin >= pane->scroll + pane->rows)
        pane->scroll = row + margin + 1 - pane->rows;
    pane->scroll = pane->scroll < most ? pane->scroll : most;
}

bool pane_lay_out(struct pane *pane) {
    const flamec_box *boxes;
    size_t count;
    flamec_grid grid = {.zoom = pane->zoom, .marked = pane->selected, .columns = pane->columns};
    pane->box_count = 0;
    pane->row_count = pane->zoom_row = row_of(pane, pane->zoom);
    if (flamec_graph_boxes(pane->graph, &grid, &boxes, &count) != FLAMEC_OK ||
        !ARRAY_RESERVE(pane->boxes, pane->box_capacity, pane->zoom_row + count))
        return false;
    uint32_t ancestor = pane->zoom;
    for (size_t row = pane->zoom_row; row-- > 0;) {
        ancestor = parent_of(pane, ancestor);
        pane->boxes[pane->box_count++] = (flamec_box){ancestor, (uint32_t)row, 0, pane->columns};
    }
    for (size_t i = 0; i < count; i++) {
        flamec_box box = boxes[i];
        box.row += (uint32_t)pane->zoom_row;
        pane->row_count = box.row < pane->row_count ? pane->row_count : (size_t)box.row + 1;
        pane->boxes[pane->box_count++] = box;
    }
    scroll_to_selection(pane);
    return true;
}

int pane_screen_row(const struct pane *pane, const flamec_box *box) {
    if (box->row < pane->scroll || box->row - pane->scroll >= pane->rows)
        return -1;
    unsigned from_root = (unsigned)(box->row - pane->scroll);
    return (int)(pane->top + (pane->grows_down ? from_root : pane->rows - 1 - from_root));
}

const flamec_box *pane_box_at(const struct pane *pane, unsigned row, unsigned column) {
    for (size_t i = pane->box_count; i-- > 0;) {
        const flamec_box *box = &pane->boxes[i];
        if (pane_screen_row(pane, box) == (int)row && column >= box->column &&
            column < box->column + box->columns)
            return box;
    }
    return NULL;
}

// ---- Zooming

static void set_zoom(struct pane *pane, uint32_t frame) {
    size_t row = row_of(pane, frame);
    pane->zoom = frame;
    pane->scroll = row > ANCESTORS_SHOWN ? row - ANCESTORS_SHOWN : 0;
}

bool pane_zoom_to_selected(struct pane *pane) {
    // What a differential has only on its before side has no width to spread.
    if (pane->selected == pane->zoom || pane_frame(pane, pane->selected).total == 0)
        return false;
    id_list_push(&pane->earlier_zooms, pane->zoom);
    set_zoom(pane, pane->selected);
    return true;
}

bool pane_zoom_back(struct pane *pane) {
    struct id_list *earlier = &pane->earlier_zooms;
    uint32_t left = pane->zoom, back = left;
    while (back == left && earlier->count)
        back = earlier->ids[--earlier->count];
    set_zoom(pane, back == left ? pane->base : back);
    if (pane->zoom == left)
        return false;
    pane->selected = is_at_or_under(pane, left, pane->zoom) ? left : pane->zoom;
    return true;
}

static bool is_readable(const struct pane *pane, uint32_t frame, uint32_t zoom) {
    double share = (double)pane_frame(pane, frame).total / (double)pane_frame(pane, zoom).total;
    return share * pane->columns >= READABLE_COLUMNS;
}

void pane_reveal(struct pane *pane, uint32_t frame) {
    pane->selected = frame;
    if (is_at_or_under(pane, frame, pane->zoom) && is_readable(pane, frame, pane->zoom))
        return;
    uint32_t zoom = frame;
    while (zoom != pane->base && is_readable(pane, frame, parent_of(pane, zoom)))
        zoom = parent_of(pane, zoom);
    set_zoom(pane, zoom);
}

// ---- Moving

bool pane_move_to_parent(struct pane *pane) {
    if (pane->selected == pane->base)
        return false;
    if (!is_at_or_under(pane, pane->trail, pane->selected))
        pane->trail = pane->selected;
    pane->selected = parent_of(pane, pane->selected);
    return true;
}

static uint32_t widest_child(const struct pane *pane, uint32_t frame) {
    uint32_t widest = NO_FRAME;
    uint64_t width = 0;
    for (uint32_t child = pane_frame(pane, frame).first_child; child != NO_FRAME;) {
        flamec_frame facts = pane_frame(pane, child);
        if (widest == NO_FRAME || facts.total > width) {
            widest = child;
            width = facts.total;
        }
        child = facts.next_sibling;
    }
    return widest;
}

void pane_move_to_child(struct pane *pane) {
    uint32_t child = child_towards(pane, pane->selected, pane->zoom);
    if (child == NO_FRAME)
        child = child_towards(pane, pane->selected, pane->trail);
    if (child == NO_FRAME)
        child = widest_child(pane, pane->selected);
    if (child != NO_FRAME)
        pane->selected = child;
}

void pane_move_to_tip(struct pane *pane) {
    if (!is_at_or_under(pane, pane->selected, pane->zoom))
        pane->selected = pane->zoom;
    for (uint32_t child = widest_child(pane, pane->selected);
         child != NO_FRAME && is_readable(pane, child, pane->zoom); child = widest_child(pane, child))
        pane->selected = child;
}

void pane_move_along_row(struct pane *pane, int step) {
    const flamec_box *from = NULL, *nearest = NULL;
    for (size_t i = 0; i < pane->box_count; i++)
        from = pane->boxes[i].frame == pane->selected ? &pane->boxes[i] : from;
    int least_distance = 0;
    for (size_t i = 0; from && i < pane->box_count; i++) {
        const flamec_box *box = &pane->boxes[i];
        int distance = step * ((int)box->column - (int)from->column);
        if (box->row == from->row && distance > 0 && (!nearest || distance < least_distance)) {
            nearest = box;
            least_distance = distance;
        }
    }
    if (nearest)
        pane->selected = nearest->frame;
}

static uint32_t previous_sibling(const struct pane *pane, uint32_t frame) {
    uint32_t previous = NO_FRAME;
    for (uint32_t sibling = pane_frame(pane, parent_of(pane, frame)).first_child; sibling != frame;
         sibling = pane_frame(pane, sibling).next_sibling)
        previous = sibling;
    return previous;
}

void pane_move_to_sibling(struct pane *pane, int step) {
    if (pane->selected == pane->base)
        return;
    uint32_t sibling =
        step > 0 ? pane_frame(pane, pane->selected).next_sibling : previous_sibling(pane, pane->selected);
    if (sibling == NO_FRAME)
        return;
    pane->selected = sibling;
    if (!is_at_or_under(pane, sibling, pane->zoom))
        set_zoom(pane, pane_frame(pane, sibling).total ? sibling : parent_of(pane, sibling));
}

// ---- Paths

void pane_add_path(const struct pane *pane, uint32_t frame, struct buffer *out) {
    struct id_list frames = {0};
    for (; frame != ROOT; frame = parent_of(pane, frame))
        id_list_push(&frames, frame);
    while (frames.count)
        buffer_printf(out, "%s\n", pane_frame(pane, frames.ids[--frames.count]).name);
    out->failed |= frames.failed;
    free(frames.ids);
}

// A name that is not there is passed over, since a filter may have hidden its frame and kept its callees.
static uint32_t follow_path(const struct pane *pane, struct span path) {
    uint32_t frame = ROOT;
    for (struct span name; span_next_line(&path, &name);) {
        uint32_t child = pane_frame(pane, frame).first_child;
        while (child != NO_FRAME && !span_is(name, pane_frame(pane, child).name))
            child = pane_frame(pane, child).next_sibling;
        if (child != NO_FRAME && pane_frame(pane, child).total)
            frame = child;
    }
    return frame;
}

void pane_return_to(struct pane *pane, const char *zoom_path, const char *selected_path) {
    set_zoom(pane, follow_path(pane, span_of(zoom_path)));
    pane->selected = follow_path(pane, span_of(selected_path));
    if (!is_at_or_under(pane, pane->selected, pane->zoom))
        pane->selected = pane->zoom;
}
