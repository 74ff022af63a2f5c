// The search follows each key as it is typed, and stays in force when the graph changes.
#include "tui/viewer.h"

void search_apply(struct viewer *viewer) {
    for (enum pane_role role = WHOLE; role < PANE_COUNT; role++) {
        struct pane *pane = &viewer->panes[role];
        if (pane->graph && flamec_graph_search(pane->graph, buffer_string(&viewer->query),
                                               viewer->matches_case) != FLAMEC_OK)
            say(viewer, "%s", flamec_message(pane->profile));
    }
    viewer->list.is_stale = true;
}

void search_clear(struct viewer *viewer) {
    buffer_clear(&viewer->query);
    search_apply(viewer);
}

static void take_query(struct viewer *viewer) {
    buffer_add(buffer_clear(&viewer->query), buffer_span(&viewer->prompt.text));
    viewer->list.cursor = 0;
    search_apply(viewer);
}

// Searching again brings back the message of a pattern that is wrong.
static bool accept_query(struct viewer *viewer) {
    const struct pane *pane = active_pane(viewer);
    if (pane->graph && flamec_graph_matches(pane->graph, 0).count == 0)
        search_apply(viewer);
    return true;
}

static void toggle_case(struct viewer *viewer) {
    viewer->matches_case = !viewer->matches_case;
    search_apply(viewer);
}

void search_open(struct viewer *viewer) {
    static const struct prompt_type type = {"/", take_query, accept_query, search_clear, toggle_case};
    prompt_open(viewer, &type, "");
    search_clear(viewer);
}

void search_step(struct viewer *viewer, int step) {
    struct pane *pane = active_pane(viewer);
    uint32_t count = flamec_graph_matches(pane->graph, 0).count;
    if (count == 0) {
        say(viewer, viewer->query.length ? "Nothing matches." : "/ starts a search.");
        return;
    }
    uint32_t before = flamec_graph_matches_before(pane->graph, pane->selected);
    uint32_t next = before + flamec_graph_matches(pane->graph, pane->selected).is_match;
    pane_reveal(pane, flamec_graph_match_at(pane->graph, (step > 0 ? next : before + count - 1) % count));
}

void search_add_summary(struct viewer *viewer, struct buffer *out) {
    const struct pane *pane = active_pane(viewer);
    if (!pane->graph)
        return;
    flamec_matches all = flamec_graph_matches(pane->graph, 0);
    buffer_add_string(out, viewer->matches_case ? "Aa  " : "");
    if (all.count == 0 && all.total_before == 0) {
        buffer_add_string(out, "no match");
        return;
    }
    bool is_at_match = flamec_graph_matches(pane->graph, pane->selected).is_match;
    if (is_at_match) {
        buffer_add_grouped(out, flamec_graph_matches_before(pane->graph, pane->selected) + 1, 0);
        buffer_add_string(out, " of ");
    }
    buffer_add_grouped(out, all.count, 0);
    buffer_add_string(out, is_at_match ? ": " : all.count == 1 ? " match: " : " matches: ");
    add_figures(viewer, out, (flamec_weights){all.total, all.total_before, FLAMEC_UNMEASURED});
    add_share_of_zoom(pane, out, flamec_graph_matches(pane->graph, pane->zoom).total);
}
