#include "reshape/fix_view.h"

#include "base/id_map.h"
#include "profile/rebuild.h"
#include "profile/relabel.h"
#include "view/choice.h"
#include "view/granularity.h"
#include "view/roots.h"
#include "view/where.h"

void list_root_names(struct id_list *names, struct profile *profile, const flamec_view *given) {
    flamec_view view = view_for_profile(given, profile);
    for (uint32_t set = 0; view_has_roots(&view, profile) && set < label_sets_count(&profile->labels); set++)
        push_root_names(names, profile, &view, set);
    if (names->failed)
        profile_fail(profile, OUT_OF_MEMORY);
}

static void add_as_plain(void *context, struct label_sets *into, struct span text) {
    (void)context;
    for (struct label label; labels_next(&text, &label);)
        labels_add(into, (struct label){label.key, label.value, false});
}

void drop_roots(struct profile *profile, flamec_view *view) {
    // A chart that is left to itself would bring the threads back in.
    view->group_by = view_for_profile(view, profile).chart ? NO_GROUPING : NULL;
    profile->stored_view.group_by = NULL;
    view->pid = view->tid = profile->stored_view.pid = profile->stored_view.tid = false;
    if (profile->labels.has_roots)
        profile_relabel(profile, add_as_plain, NULL);
}

struct rooting {
    struct profile *profile;
    flamec_view view;
    struct tree tree;
    struct id_map places; // from a set of labels and an old node to the new node
    struct id_list pending;
};

static uint32_t place_roots(struct rooting *rooting, uint32_t set) {
    uint32_t place = ROOT;
    struct id_list names = {0};
    push_root_names(&names, rooting->profile, &rooting->view, set);
    for (size_t i = 0; i < names.count; i++)
        place = tree_child(&rooting->tree, place, names.ids[i]);
    rooting->pending.failed |= names.failed;
    free(names.ids);
    return place;
}

static uint32_t place_stack(struct rooting *rooting, uint32_t set, uint32_t node) {
    const struct node *nodes = rooting->profile->tree.nodes;
    uint64_t under_set = (uint64_t)set << 32;
    const struct id_map_entry *known;
    for (; !(known = id_map_find(&rooting->places, under_set | node)) && node != ROOT;
         node = nodes[node].parent)
        id_list_push(&rooting->pending, node);
    uint32_t place = known ? (uint32_t)known->value : place_roots(rooting, set);
    id_map_insert(&rooting->places, under_set | node, place);
    while (rooting->pending.count > 0) {
        node = rooting->pending.ids[--rooting->pending.count];
        place = tree_child(&rooting->tree, place, nodes[node].name);
        id_map_insert(&rooting->places, under_set | node, place);
    }
    return place;
}

void fix_roots(struct profile *profile, flamec_view *view) {
    struct rooting rooting = {.profile = profile, .view = view_for_profile(view, profile)};
    if (!tree_init(&rooting.tree)) {
        profile_fail(profile, OUT_OF_MEMORY);
        return;
    }
    for (struct series *series = profile->series; series < profile->series + profile->series_count;
         series++) {
        series_drop_index(series);
        for (size_t row = 0; row < series->row_count; row++)
            series->nodes[row] = place_stack(&rooting, series_row(series, row).labels, series->nodes[row]);
    }
    const char *fault = rooting.places.failed || rooting.pending.failed ? OUT_OF_MEMORY : profile->tree.fault;
    tree_destroy(&profile->tree);
    profile->tree = rooting.tree;
    if (fault)
        profile_fail(profile, fault);
    id_map_destroy(&rooting.places);
    free(rooting.pending.ids);
    drop_roots(profile, view);
}

static void remove_other_rows(struct series *series, const bool *passes) {
    for (size_t row = 0; row < series->row_count; row++)
        if (!passes[series_row(series, row).labels])
            series->nodes[row] = DROPPED;
    series_remap(series, &(struct row_map){0});
}

bool fix_where(struct profile *profile, flamec_view *view, struct report *report) {
    bool *passes;
    bool chosen = choose_label_sets(&passes, &profile->labels, view->where, report);
    for (size_t i = 0; chosen && passes && i < profile->series_count; i++)
        remove_other_rows(&profile->series[i], passes);
    add_conditions_note(&profile->notes, view->where);
    view->where.count = 0;
    free(passes);
    return chosen;
}

struct coarsening {
    const struct names *names;
    const uint32_t *name_map;
    flamec_granularity granularity;
};

static uint32_t place_coarsened(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const struct coarsening *coarsening = context;
    uint32_t coarse = coarsening->name_map[name];
    bool joins = granularity_joins_neighbours(coarsening->granularity) && parent != ROOT &&
                 (tree->nodes[parent].name == coarse ||
                  lies_in_caller(coarsening->names, name, coarsening->granularity));
    return joins ? parent : tree_child(tree, parent, coarse);
}

void fix_granularity(struct profile *profile, flamec_view *view) {
    flamec_granularity granularity = view_for_profile(view, profile).granularity;
    if (!granularity || granularity == FLAMEC_GRANULARITY_FUNCTION)
        return;
    size_t count = names_count(&profile->names);
    uint32_t *name_map = array_new(count, sizeof *name_map);
    for (uint32_t name = ROOT_NAME + 1; name_map && name < count; name++)
        name_map[name] = name_at_granularity(profile, name, granularity);
    if (name_map)
        rebuild_tree(profile, ROOT, place_coarsened,
                     &(struct coarsening){&profile->names, name_map, granularity});
    else
        profile_fail(profile, OUT_OF_MEMORY);
    free(name_map);
    view->granularity = FLAMEC_GRANULARITY_DEFAULT;
    profile->stored_view.granularity = FLAMEC_GRANULARITY_DEFAULT;
}
