// A graph's functions, as the `top` format ranks them.
#include "api/graph.h"

#include "base/kept_text.h"
#include "write/table.h"

// In a reversed graph, the leaves of the stacks are the frames of the first row.
static bool take_self_from_first_row(struct functions *functions, const struct writing *writing,
                                     uint32_t zoom) {
    const struct outline *outline = &writing->outline;
    uint64_t(*self)[SIDES] = array_new(names_count(outline->names), sizeof *self);
    if (!self)
        return false;
    FOR_EACH_CHILD (leaf, outline, ROOT)
        for (unsigned side = 0; side < outline->column_count && (zoom == ROOT || zoom == leaf); side++)
            self[frame_function(functions, outline, leaf)][side] += writing_self(writing, leaf, side);
    for (size_t i = 0; i < functions->count; i++)
        memcpy(functions->items[i].self, self[functions->items[i].id], sizeof *self);
    free(self);
    return true;
}

// `margins` goes by function id, and may be NULL.
static bool hand_over(flamec_graph *graph, const struct functions *functions, const struct margins *margins) {
    bool *matches = array_new(graph->name_count, sizeof *matches);
    free(graph->functions);
    graph->functions = matches ? array_new(functions->count, sizeof *graph->functions) : NULL;
    for (size_t name = 0; matches && graph->search.has_hits && name < graph->name_count; name++)
        matches[functions->names.ids[name]] |= graph->search.hits[name];
    for (size_t i = 0; graph->functions && i < functions->count; i++) {
        const struct function *function = &functions->items[i];
        struct margins noise = margins
                                   ? margins[function->id]
                                   : (struct margins){.self = FLAMEC_UNMEASURED, .total = FLAMEC_UNMEASURED};
        graph->functions[i] =
            (flamec_function){.name = keep_text(&graph->function_texts, function->text),
                              .total = {function->total[AFTER], function->total[BEFORE], noise.total},
                              .self = {function->self[AFTER], function->self[BEFORE], noise.self},
                              .is_match = matches[function->id]};
    }
    free(matches);
    return graph->functions && !graph->function_texts.failed;
}

// This walks every frame, so the sums are kept for the next call.
static bool sum_functions(flamec_graph *graph, uint32_t zoom) {
    const struct writing *writing = &graph->writing;
    if (graph->sums.items && graph->summed_frame == zoom)
        return true;
    functions_destroy(&graph->sums);
    graph->summed_frame = zoom;
    if (functions_sum_under(&graph->sums, &writing->outline, zoom) &&
        (!writing->selection.reversed || take_self_from_first_row(&graph->sums, writing, zoom)))
        return true;
    functions_destroy(&graph->sums);
    graph->sums = (struct functions){0};
    return false;
}

flamec_status flamec_graph_functions(flamec_graph *graph, uint32_t zoom, bool by_total,
                                     const flamec_function **functions, size_t *count) {
    *functions = NULL;
    *count = 0;
    if (!graph_has_frame(graph, zoom))
        return graph_fail(graph, "the graph has no frame of that number");
    // Where noise is known, the whole graph's functions have been summed to measure it.
    struct comparison *comparison = &graph->writing.comparison;
    const struct margins *margins = zoom == ROOT ? comparison->of_functions : NULL;
    struct functions *sums = margins ? &comparison->functions : &graph->sums;
    if (!margins && !sum_functions(graph, zoom))
        return graph_fail(graph, OUT_OF_MEMORY);
    rank_functions(sums, (struct ranking){.by_total = by_total, .margins = margins});
    if (!hand_over(graph, sums, margins))
        return graph_fail(graph, OUT_OF_MEMORY);
    *functions = graph->functions;
    *count = sums->count;
    return FLAMEC_OK;
}

const char *flamec_graph_function_name(flamec_graph *graph, uint32_t frame) {
    const struct outline *outline = &graph->writing.outline;
    struct buffer scratch = {0}, *name = buffer_clear(&graph->function_name);
    if (graph_has_frame(graph, frame))
        buffer_add(name, function_name(name_text(outline->names, frame_name(outline, frame)), &scratch));
    buffer_destroy(&scratch);
    return buffer_string(name);
}

// If one name's function is among the spellings, so is the other's.
static void follow_renaming(flamec_graph *graph, uint32_t from, uint32_t to, struct buffer *scratch) {
    const struct names *names = graph->writing.outline.names;
    if (dictionary_find(&graph->spellings, function_name(name_text(names, from), scratch)) != NO_ITEM)
        keep_text(&graph->spellings, function_name(name_text(names, to), scratch));
}

flamec_status flamec_graph_spellings(flamec_graph *graph, const char *function, flamec_strings *spellings) {
    const struct id_list *renamings = &graph->writing.selection.renamings;
    struct buffer scratch = {0};
    dictionary_destroy(&graph->spellings);
    keep_string(&graph->spellings, function);
    // A name may have changed more than once: on to what it became, and then back to all that became that.
    for (size_t i = 0; i < renamings->count; i += 2)
        follow_renaming(graph, renamings->ids[i], renamings->ids[i + 1], &scratch);
    for (size_t i = renamings->count; i > 0; i -= 2)
        follow_renaming(graph, renamings->ids[i - 1], renamings->ids[i - 2], &scratch);
    free(graph->spelling_list);
    graph->spelling_list = array_new(graph->spellings.count, sizeof *graph->spelling_list);
    bool listed = graph->spelling_list && !graph->spellings.failed && !scratch.failed;
    buffer_destroy(&scratch);
    *spellings = (flamec_strings){graph->spelling_list, listed ? graph->spellings.count : 0};
    for (size_t i = 0; listed && i < spellings->count; i++)
        graph->spelling_list[i] = graph->spellings.entries[i].text;
    return listed ? FLAMEC_OK : graph_fail(graph, OUT_OF_MEMORY);
}
