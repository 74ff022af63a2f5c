#include "profile/import.h"

void merged_ids_destroy(struct merged_ids *ids) {
    free(ids->nodes);
    free(ids->labels);
    *ids = (struct merged_ids){0};
}

struct merged_ids profile_import_ids(struct profile *into, const struct profile *from) {
    struct merged_ids ids = {0};
    uint32_t *name_map = names_import(&into->names, &from->names);
    if (name_map) {
        ids.nodes = tree_import(&into->tree, &from->tree, name_map);
        ids.labels = label_sets_import(&into->labels, &from->labels);
    }
    free(name_map);
    bool lost_text = from->names.clean.failed || from->labels.sets.failed || from->texts.failed;
    if (from->tree.fault || lost_text || !ids.nodes || !ids.labels) {
        profile_fail(into, from->tree.fault ? from->tree.fault : OUT_OF_MEMORY);
        merged_ids_destroy(&ids);
    }
    return ids;
}

void profile_import_remarks(struct profile *into, const struct profile *from) {
    notes_add_all(&into->notes, &from->notes);
    buffer_add(&into->info, buffer_span(&from->info));
    into->info.failed |= from->info.failed;
    if (into->skipped.input_count == 0)
        into->skipped.first_input = profile_keep_text(into, from->skipped.first_input);
    into->skipped.count += from->skipped.count;
    into->skipped.input_count += from->skipped.input_count;
}

void series_absorb(struct series *into, const struct series *from, const struct row_map *map) {
    series_add_all(into, from, map);
    metric_add_caveats(&into->metric, &from->metric);
    notes_add_all(&into->notes, &from->notes);
}
