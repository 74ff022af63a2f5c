#include "reshape/idle.h"

#include "profile/waits.h"

enum verdict { UNTESTED, WAITS, RUNS };

static void drop_from_series(const struct profile *profile, struct series *series, uint8_t *verdicts,
                             uint32_t *node_map) {
    for (size_t row = 0; row < series->row_count; row++) {
        uint32_t node = series->nodes[row], leaf = profile->tree.nodes[node].name;
        if (verdicts[leaf] == UNTESTED)
            verdicts[leaf] = is_wait(name_shown(&profile->names, leaf), WAITS_AND_IDLING) ? WAITS : RUNS;
        node_map[node] = verdicts[leaf] == WAITS ? DROPPED : node;
    }
    series_remap(series, &(struct row_map){.nodes = node_map});
}

void drop_idle_samples(struct profile *profile) {
    uint8_t *verdicts = array_new(names_count(&profile->names), sizeof *verdicts);
    uint32_t *node_map = array_new(profile->tree.node_count, sizeof *node_map);
    if (!verdicts || !node_map)
        profile_fail(profile, OUT_OF_MEMORY);
    for (size_t i = 0; verdicts && node_map && i < profile->series_count; i++)
        drop_from_series(profile, &profile->series[i], verdicts, node_map);
    free(verdicts);
    free(node_map);
}
