// Finds frames by name, and weighs and numbers them.
#include "api/graph.h"

#include "base/pattern.h"
#include "base/quoting.h"
#include "reshape/reshape.h"

void search_destroy(struct search *search) {
    free(search->hits);
    free(search->counts);
    for (enum side side = AFTER; side <= BEFORE; side++)
        free(search->totals[side]);
    *search = (struct search){0};
}

// Returns false after reporting why.
static bool mark_names(flamec_graph *graph, struct span query, bool is_text, bool match_case) {
    const struct names *names = graph->writing.outline.names;
    struct buffer expression = {0}, scratch = {0};
    buffer_add_string(&expression, match_case ? "" : "(?i)");
    if (is_text)
        text_add_as_pattern(&expression, query);
    else
        buffer_add(&expression, query);
    struct pattern pattern;
    pattern_init(&pattern, "the search", buffer_string(&expression), graph->writing.report);
    for (uint32_t name = ROOT_NAME + 1; name < graph->name_count; name++)
        graph->search.hits[name] = name_matches(&pattern, names, name, &scratch);
    bool has_memory = !expression.failed && !scratch.failed;
    pattern_destroy(&pattern);
    buffer_destroy(&expression);
    buffer_destroy(&scratch);
    return !pattern.failed && (has_memory || writing_fail(&graph->writing, OUT_OF_MEMORY));
}

// From the last frame to the first: by a frame's turn, all its children have added themselves to it.
static void sum_matches(const struct search *search, const struct outline *outline) {
    memset(search->counts, 0, outline->node_count * sizeof *search->counts);
    for (unsigned side = 0; side < outline->column_count; side++)
        memset(search->totals[side], 0, outline->node_count * sizeof *search->totals[side]);
    for (uint32_t frame = (uint32_t)outline->node_count; --frame > ROOT;) {
        bool is_hit = search->hits[frame_name(outline, frame)];
        bool has_before = outline->column_count > 1 && search->totals[BEFORE][frame];
        if (!is_hit && !search->counts[frame] && !has_before)
            continue;
        uint32_t parent = outline->nodes[frame].parent;
        search->counts[frame] += is_hit && frame_width(outline, frame);
        search->counts[parent] += search->counts[frame];
        for (unsigned side = 0; side < outline->column_count; side++) {
            if (is_hit)
                search->totals[side][frame] = frame_total(outline, frame, side);
            search->totals[side][parent] += search->totals[side][frame];
        }
    }
}

static bool search_init(struct search *search, const struct outline *outline) {
    search->hits = array_new(names_count(outline->names), sizeof *search->hits);
    search->counts = array_new(outline->node_count, sizeof *search->counts);
    bool allocated = search->hits && search->counts;
    for (unsigned side = 0; side < outline->column_count; side++) {
        search->totals[side] = array_new(outline->node_count, sizeof *search->totals[side]);
        allocated = allocated && search->totals[side];
    }
    return allocated;
}

static bool any_name_is_hit(const flamec_graph *graph) {
    return memchr(graph->search.hits, true, graph->name_count);
}

flamec_status flamec_graph_search(flamec_graph *graph, const char *query, bool match_case) {
    const struct outline *outline = &graph->writing.outline;
    struct search *search = &graph->search;
    struct span trimmed = span_trim(span_of(query));
    search->has_hits = false;
    if (trimmed.length == 0)
        return FLAMEC_OK;
    if (!search->hits && !search_init(search, outline)) {
        search_destroy(search);
        return graph_fail(graph, OUT_OF_MEMORY);
    }
    if (!mark_names(graph, trimmed, true, match_case) ||
        (!any_name_is_hit(graph) && !mark_names(graph, trimmed, false, match_case)))
        return FLAMEC_ERROR;
    search->has_hits = any_name_is_hit(graph);
    if (search->has_hits)
        sum_matches(search, outline);
    return FLAMEC_OK;
}

static bool is_match(const flamec_graph *graph, uint32_t frame) {
    const struct outline *outline = &graph->writing.outline;
    return graph->search.hits[frame_name(outline, frame)] && frame_width(outline, frame);
}

flamec_matches flamec_graph_matches(const flamec_graph *graph, uint32_t frame) {
    const struct search *search = &graph->search;
    if (!search->has_hits || !graph_has_frame(graph, frame))
        return (flamec_matches){0};
    return (flamec_matches){is_match(graph, frame), search->counts[frame], search->totals[AFTER][frame],
                            search->totals[BEFORE] ? search->totals[BEFORE][frame] : 0};
}

uint32_t flamec_graph_match_at(const flamec_graph *graph, uint32_t index) {
    const struct outline *outline = &graph->writing.outline;
    if (index >= flamec_graph_matches(graph, ROOT).count)
        return ROOT;
    uint32_t frame = ROOT;
    while (index > 0 || !is_match(graph, frame)) {
        index -= is_match(graph, frame);
        frame = frame_first_child(outline, frame);
        for (; index >= graph->search.counts[frame]; frame = frame_next_sibling(outline, frame))
            index -= graph->search.counts[frame];
    }
    return frame;
}

uint32_t flamec_graph_matches_before(const flamec_graph *graph, uint32_t frame) {
    const struct outline *outline = &graph->writing.outline;
    if (!graph->search.has_hits || !graph_has_frame(graph, frame))
        return 0;
    uint32_t count = 0;
    for (; frame != ROOT; frame = outline->nodes[frame].parent) {
        uint32_t parent = outline->nodes[frame].parent;
        count += is_match(graph, parent);
        FOR_EACH_CHILD (sibling, outline, parent) {
            if (sibling == frame)
                break;
            count += graph->search.counts[sibling];
        }
    }
    return count;
}
