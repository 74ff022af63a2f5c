#include "write/export/export.h"

#include "view/granularity.h"
#include "view/roots.h"
#include "write/other_metrics.h"

#include <inttypes.h>

static bool add_metric(struct export *export, const struct series *series) {
    struct writing *writing = export->writing;
    struct selection *selection = &export->metrics[export->metric_count];
    flamec_view view = view_of_metric(&writing->selection, series);
    bool chosen = selection_choose(selection, writing->profile, &view, writing->report);
    if (chosen && takes_any_row(&selection->choice))
        export->metric_count++;
    else
        selection_destroy(selection);
    return chosen;
}

bool export_init(struct export *export, struct writing *writing, const char *format, bool has_roots) {
    const struct selection *shown = &writing->selection;
    struct profile *profile = writing->profile;
    *export = (struct export){.writing = writing, .has_roots = has_roots};
    if (shown->differential)
        return report_fail(writing->report, "-f %s cannot hold a differential; write each side by itself",
                           format);
    // These formats tell functions apart themselves, by their origins.
    bool renames = shown->view.granularity && shown->view.granularity != FLAMEC_GRANULARITY_FUNCTION;
    export->metrics = array_new(profile->series_count, sizeof *export->metrics);
    export->renamed = renames ? array_new(names_count(&profile->names), sizeof *export->renamed) : NULL;
    if (!export->metrics || (renames && !export->renamed))
        return writing_fail(writing, OUT_OF_MEMORY);
    if (renames)
        profile_restore_name_index(profile);
    bool added = add_metric(export, shown->choice.series[AFTER]);
    for (size_t i = 0; added && i < profile->series_count && !writing->options->stacks_only; i++)
        if (&profile->series[i] != shown->choice.series[AFTER] && can_follow(shown, &profile->series[i]))
            added = add_metric(export, &profile->series[i]);
    return added;
}

bool export_finish(struct export *export, bool lacked_memory) {
    lacked_memory |= export->stack.failed || export->key.failed;
    for (size_t i = 0; i < export->metric_count; i++)
        selection_destroy(&export->metrics[i]);
    free(export->metrics);
    free(export->renamed);
    free(export->node_ranks);
    free(export->label_ranks);
    free(export->stack.ids);
    buffer_destroy(&export->key);
    struct writing *writing = export->writing;
    return lacked_memory ? writing_fail(writing, OUT_OF_MEMORY)
                         : profile_check(writing->profile, writing->report);
}

static uint32_t rename_frame(struct export *export, uint32_t name) {
    if (export->renamed && export->renamed[name] == ROOT_NAME)
        export->renamed[name] =
            name_at_granularity(export->writing->profile, name, export->writing->selection.view.granularity);
    return export->renamed ? export->renamed[name] : name;
}

void export_find_stack(struct export *export, const struct sample *sample) {
    struct profile *profile = export->writing->profile;
    const flamec_view *view = &export->writing->selection.view;
    struct id_list *stack = &export->stack;
    stack->count = 0;
    if (export->has_roots)
        push_root_names(stack, profile, view, sample->labels);
    size_t root_count = stack->count;
    bool joins = granularity_joins_neighbours(view->granularity);
    for (uint32_t node = sample->node; node != ROOT; node = profile->tree.nodes[node].parent) {
        uint32_t name = rename_frame(export, profile->tree.nodes[node].name);
        if (!joins || stack->count == root_count || stack->ids[stack->count - 1] != name)
            id_list_push(stack, name);
    }
    for (size_t low = root_count, high = stack->count; low + 1 < high; low++, high--) {
        uint32_t name = stack->ids[low];
        stack->ids[low] = stack->ids[high - 1];
        stack->ids[high - 1] = name;
    }
    if (stack->count == 0) {
        profile_restore_name_index(profile);
        id_list_push(stack, names_intern(&profile->names, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
    }
}

struct span export_function_key(struct export *export, uint32_t name) {
    const struct names *names = &export->writing->profile->names;
    struct origin origin = name_origin(names, name);
    buffer_add(buffer_clear(&export->key), name_text(names, name));
    if (origin.first_line)
        buffer_printf(&export->key, "\t%.*s\t%" PRIu32, SPAN_ARG(origin.file), origin.first_line);
    return buffer_span(&export->key);
}

const char *export_metric_name(const struct metric *metric) {
    return metric->name[0] ? metric->name : metric->unit[0] ? metric->unit : "samples";
}

uint64_t export_nanoseconds(const struct metric *metric) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (unsigned i = 0; i < COUNT_OF(units); i++)
        if (strcmp(metric->unit, units[i]) == 0 && metric->decimals <= 3 * i)
            return power_of_ten(3 * i - metric->decimals);
    return 0;
}
