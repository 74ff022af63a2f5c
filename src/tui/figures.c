// Weights and shares in words, as `-f top` has them.
#include "tui/viewer.h"

static flamec_graph *whole_graph(const struct viewer *viewer) {
    return viewer->panes[WHOLE].graph;
}

static bool is_differential(const struct viewer *viewer) {
    return flamec_graph_describe(whole_graph(viewer))->is_differential;
}

// Shares are always of the whole graph, among callers and callees too.
static void add_amounts(const struct viewer *viewer, struct buffer *out, flamec_weights weights,
                        flamec_amount_style style) {
    flamec_graph *graph = whole_graph(viewer);
    // --negate is for input whose sides were swapped.
    bool is_swapped = is_differential(viewer) && viewer->request->write->negate;
    uint64_t before = is_swapped ? weights.after : weights.before,
             after = is_swapped ? weights.before : weights.after;
    if (is_differential(viewer))
        buffer_printf(out, "%s → ", flamec_graph_amount(graph, before, FLAMEC_AMOUNT_BRIEF));
    buffer_printf(out, "%s, ", flamec_graph_amount(graph, after, style));
    const char *share = flamec_graph_share(graph, weights, FLAMEC_SHARE_INTERVAL);
    bool is_noise = strcmp(share, "~") == 0;
    buffer_add_string(out, is_noise && style == FLAMEC_AMOUNT ? "within noise" : share);
    if (!is_noise && style == FLAMEC_AMOUNT)
        buffer_add_string(out, is_differential(viewer) ? " of before" : " of all");
}

void add_figures(const struct viewer *viewer, struct buffer *out, flamec_weights weights) {
    add_amounts(viewer, out, weights, FLAMEC_AMOUNT);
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
    flamec_weights total = {frame.total, frame.total_before, frame.total_noise};
    flamec_weights self = {frame.self, frame.self_before, frame.self_noise};
    buffer_add_string(out, "Total ");
    add_amounts(viewer, out, total, style);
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
