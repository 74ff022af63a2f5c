#include "profile/relabel.h"

void profile_relabel(struct profile *profile, set_maker *make, void *context) {
    uint32_t *set_map = array_new(label_sets_count(&profile->labels), sizeof *set_map);
    if (!set_map) {
        profile_fail(profile, OUT_OF_MEMORY);
        return;
    }
    struct label_sets made = {0};
    for (uint32_t set = 0; set < label_sets_count(&profile->labels); set++) {
        make(context, &made, labels_text(&profile->labels, set));
        set_map[set] = labels_end_set(&made);
    }
    for (size_t i = 0; i < profile->series_count; i++) {
        struct series *series = &profile->series[i];
        series_remap(series, &(struct row_map){.labels = set_map});
        if (series->removed_rows)
            series_remap(series->removed_rows, &(struct row_map){.labels = set_map});
    }
    made.sets.failed |= profile->labels.sets.failed;
    label_sets_destroy(&profile->labels);
    profile->labels = made;
    free(set_map);
}
