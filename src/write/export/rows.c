// Puts the rows that an export takes in an order that does not depend on how threads shared out the input, as
// the ids of names, nodes and labels do.
#include "base/sort.h"
#include "write/export/export.h"

struct ranked_text {
    struct span text;
    uint32_t id;
};

static int compare_texts(const void *left, const void *right) {
    return span_compare(((const struct ranked_text *)left)->text, ((const struct ranked_text *)right)->text);
}

// Returns each name's place in alphabetical order or, with `of_labels`, each label set's; NULL on failure.
static uint32_t *rank_texts(const struct profile *profile, bool of_labels) {
    size_t count = of_labels ? label_sets_count(&profile->labels) : names_count(&profile->names);
    struct ranked_text *texts = array_new(count, sizeof *texts);
    uint32_t *ranks = texts ? array_new(count, sizeof *ranks) : NULL;
    if (ranks) {
        for (uint32_t id = 0; id < count; id++)
            texts[id] = (struct ranked_text){
                of_labels ? labels_text(&profile->labels, id) : name_key(&profile->names, id), id};
        qsort(texts, count, sizeof *texts, compare_texts);
        for (uint32_t rank = 0; rank < count; rank++)
            ranks[texts[rank].id] = rank;
    }
    free(texts);
    return ranks;
}

static uint32_t *order_nodes_by_name(const struct profile *profile) {
    size_t count = profile->tree.node_count;
    uint32_t *name_ranks = rank_texts(profile, false), *order = order_new(count);
    uint64_t *keys = name_ranks && order ? array_new(count, sizeof *keys) : NULL;
    for (size_t node = 0; keys && node < count; node++)
        keys[node] = name_ranks[profile->tree.nodes[node].name];
    bool sorted = keys && order_sort(order, count, keys);
    free(keys);
    free(name_ranks);
    if (!sorted)
        free(order);
    return sorted ? order : NULL;
}

// Returns each node's place in a walk that takes siblings in alphabetical order; NULL on failure.
static uint32_t *rank_nodes(const struct profile *profile) {
    const struct node *nodes = profile->tree.nodes;
    size_t count = profile->tree.node_count;
    uint32_t *order = order_nodes_by_name(profile), *below = array_new(count, sizeof *below),
             *passed = array_new(count, sizeof *passed); // of the nodes below each
    uint32_t *ranks = order && below && passed ? array_new(count, sizeof *ranks) : NULL;
    if (ranks) {
        for (size_t node = count; node-- > 1;)
            below[nodes[node].parent] += below[node] + 1;
        // Each is ranked from its parent first, and then from the root.
        for (size_t i = 0; i < count; i++) {
            uint32_t node = order[i];
            if (node == ROOT)
                continue;
            ranks[node] = passed[nodes[node].parent] + 1;
            passed[nodes[node].parent] += below[node] + 1;
        }
        for (size_t node = 1; node < count; node++)
            ranks[node] += ranks[nodes[node].parent];
    }
    free(order);
    free(below);
    free(passed);
    return ranks;
}

// From the one that matters least.
enum sort_key { BY_WEIGHT, BY_STACK, BY_PLACE, BY_TIME, BY_LANE };

static uint64_t key_of(const struct export *export, const struct sample *sample, enum sort_key key,
                       const uint32_t *lanes) {
    switch (key) {
    case BY_WEIGHT:
        return sample->weight;
    case BY_STACK:
        return (uint64_t) export->node_ranks[sample->node] << 32 | export->label_ranks[sample->labels];
    case BY_PLACE:
        return sample->place;
    case BY_TIME:
        return sample->has_time ? (uint64_t)(sample->time + LATEST_TIME) : 0;
    default:
        return lanes[sample->labels];
    }
}

bool export_list_rows(struct export *export, const struct choice *choice, const uint32_t *lanes,
                      struct id_list *rows) {
    const struct series *series = choice->series[AFTER];
    struct row_range near = rows_near(series, choice->windows[AFTER]);
    struct sample sample;
    rows->count = 0;
    for (size_t row = near.first; row < near.end; row++)
        if (choice_take(choice, AFTER, series, row, &sample))
            id_list_push(rows, (uint32_t)row);
    if (!export->node_ranks)
        export->node_ranks = rank_nodes(export->writing->profile);
    if (!export->label_ranks)
        export->label_ranks = rank_texts(export->writing->profile, true);
    uint64_t *keys = array_new(series->row_count, sizeof *keys);
    bool sorted = keys && export->node_ranks && export->label_ranks && !rows->failed;
    for (enum sort_key key = lanes ? BY_WEIGHT : BY_STACK; sorted && key <= (lanes ? BY_LANE : BY_STACK);
         key++) {
        for (size_t i = 0; i < rows->count; i++) {
            sample = series_row(series, rows->ids[i]);
            keys[rows->ids[i]] = key_of(export, &sample, key, lanes);
        }
        sorted = order_sort(rows->ids, rows->count, keys);
    }
    free(keys);
    return sorted;
}
