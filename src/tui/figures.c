// Weights and shares in words, as `-f top` has them.
#include "tui/viewer.h"

static flamec_graph *whole_graph(const struct viewer *viewer) {
    return viewer->panes[WHOLE].graph;
}

static bool is_differential(const struct viewer *viewer) {
    return flamec_graph_describe(whole_graph(viewer))->is_differential;
}

// --negate is for input whose sides were swapped.
static struct weights in_order(const struct viewer *viewer, struct weights weights) {
    bool is_swapped = viewer->request->write->negate && is_differential(viewer);
    return is_swapped ? (struct weights){weights.before, weights.after} : weights;
}

// Appends a change's sign and returns its size. Outside a differential, that is the weight itself.
static uint64_t add_sign(const struct viewer *viewer, struct buffer *out, struct weights given) {
    struct weights weights = in_order(viewer, given);
    if (is_differential(viewer) && weights.after != weights.before)
        buffer_add_byte(out, weights.after > weights.before ? '+' : '-');
    return weights.after > weights.before ? weights.after - weights.before : weights.before - weights.after;
}

double whole_weight(const struct viewer *viewer) {
    return (double)flamec_graph_frame(whole_graph(viewer), 0)->total;
}

void add_brief(const struct viewer *viewer, struct buffer *out, struct weights weights) {
    uint64_t size = add_sign(viewer, out, weights);
    buffer_add_string(out, flamec_graph_amount(whole_graph(viewer), size, FLAMEC_AMOUNT_BRIEF));
}

void add_share(const struct viewer *viewer, struct buffer *out, struct weights weights) {
    uint64_t size = add_sign(viewer, out, weights);
    buffer_add_percent(out, (double)size, whole_weight(viewer));
}

static void add_amounts(const struct viewer *viewer, struct buffer *out, struct weights weights,
                        flamec_amount_style style) {
    struct weights sides = in_order(viewer, weights);
    if (is_differential(viewer))
        buffer_printf(out, "%s → ",
                      flamec_graph_amount(whole_graph(viewer), sides.before, FLAMEC_AMOUNT_BRIEF));
    buffer_printf(out, "%s, ", flamec_graph_amount(whole_graph(viewer), sides.after, style));
    add_share(viewer, out, weights);
}

void add_figures(const struct viewer *viewer, struct buffer *out, struct weights weights) {
    add_amounts(viewer, out, weights, FLAMEC_AMOUNT);
    buffer_add_string(out, " of all");
}

void add_share_of_zoom(const struct pane *pane, struct buffer *out, uint64_t weight) {
    uint64_t zoom = pane_frame(pane, pane->zoom).total;
    if (pane->zoom == 0 || weight > zoom)
        return;
    buffer_add_string(out, ", ");
    buffer_add_percent(out, (double)weight, (double)zoom);
    buffer_add_string(out, pane->zoom == pane->base ? " of function" : " of zoom");
}

void add_frame_figures(struct viewer *viewer, struct buffer *out, flamec_amount_style style) {
    const struct pane *pane = active_pane(viewer);
    flamec_frame frame = pane_frame(pane, pane->selected);
    struct weights total = {frame.total, frame.total_before}, self = {frame.self, frame.self_before};
    buffer_add_string(out, "Total ");
    add_amounts(viewer, out, total, style);
    buffer_add_string(out, style == FLAMEC_AMOUNT ? " of all" : "");
    if (!is_differential(viewer))
        add_share_of_zoom(pane, out, frame.total);
    // In a reversed graph only the first row has self weight, and among callers that is not the function's
    // own.
    bool is_reversed = flamec_graph_describe(pane->graph)->is_reversed;
    if (viewer->active == CALLERS || pane->selected == 0 || (is_reversed && frame.parent != 0))
        return;
    buffer_add_string(out, " · Self ");
    add_amounts(viewer, out, is_reversed ? total : self, FLAMEC_AMOUNT_BRIEF);
}
