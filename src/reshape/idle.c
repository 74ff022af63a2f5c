#include "reshape/idle.h"

#include "profile/waits.h"

enum verdict { UNTESTED, WAITS, RUNS };

static void drop_known_waits(const struct profile *profile, struct series *series, uint8_t *verdicts,
                             uint32_t *node_map) {
    for (size_t row = 0; row < series->row_count; row++) {
        uint32_t node = series->nodes[row], leaf = profile->tree.nodes[node].name;
        if (verdicts[leaf] == UNTESTED)
            verdicts[leaf] = is_wait(name_shown(&profile->names, leaf), WAITS_AND_IDLING) ? WAITS : RUNS;
        node_map[node] = verdicts[leaf] == WAITS ? DROPPED : node;
    }
    series_remap(series, &(struct row_map){.nodes = node_map});
}

// By name, since that is all that a stored graph has.
static bool measures_waits(const struct metric *metric) {
    static const char *const names[] = {"lock", "park", "off-cpu", "jdk.ThreadPark", "jdk.JavaMonitorWait"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(metric->name, names[i]) == 0)
            return true;
    return false;
}

// The innermost frame that tells why a thread waits decides. Returns a wait_reason for each node, or NULL.
static uint8_t *find_reasons(const struct profile *profile) {
    const struct names *names = &profile->names;
    const struct tree *tree = &profile->tree;
    uint8_t *of_names = array_new(names_count(names), sizeof *of_names);
    uint8_t *of_nodes = of_names ? array_new(tree->node_count, sizeof *of_nodes) : NULL;
    for (uint32_t name = ROOT_NAME + 1; of_nodes && name < names_count(names); name++)
        of_names[name] = (uint8_t)reason_for_wait(name_shown(names, name), name_kind(names, name));
    for (uint32_t node = ROOT + 1; of_nodes && node < tree->node_count; node++) {
        uint8_t own = of_names[tree->nodes[node].name], callers = of_nodes[tree->nodes[node].parent];
        of_nodes[node] = own == REASON_AS_CALLER || callers == REASON_RESOURCE ? callers : own;
    }
    free(of_names);
    return of_nodes;
}

static void drop_waits_for_work(struct profile *profile, struct series *series, uint32_t *node_map) {
    uint8_t *reasons = find_reasons(profile);
    if (!reasons) {
        profile_fail(profile, OUT_OF_MEMORY);
        return;
    }
    for (uint32_t node = ROOT; node < profile->tree.node_count; node++)
        node_map[node] = reasons[node] == REASON_NO_WORK ? DROPPED : node;
    series_remap(series, &(struct row_map){.nodes = node_map});
    free(reasons);
}

void drop_idle_samples(struct profile *profile) {
    uint8_t *verdicts = array_new(names_count(&profile->names), sizeof *verdicts);
    uint32_t *node_map = array_new(profile->tree.node_count, sizeof *node_map);
    if (!verdicts || !node_map)
        profile_fail(profile, OUT_OF_MEMORY);
    for (size_t i = 0; verdicts && node_map && i < profile->series_count; i++) {
        struct series *series = &profile->series[i];
        if (measures_waits(&series->metric))
            drop_waits_for_work(profile, series, node_map);
        else
            drop_known_waits(profile, series, verdicts, node_map);
    }
    free(verdicts);
    free(node_map);
}
