#include "profile/profile.h"

#include "base/text.h"

#include <stdio.h>

bool profile_init(struct profile *profile, bool ordered) {
    *profile = (struct profile){0};
    return names_init(&profile->names) && tree_init(&profile->tree, 1, ordered);
}

void profile_destroy(struct profile *profile) {
    names_destroy(&profile->names);
    tree_destroy(&profile->tree);
    buffer_destroy(&profile->notes);
    buffer_destroy(&profile->info);
}

const char *profile_fault(const struct profile *profile) {
    if (profile->tree.fault)
        return profile->tree.fault;
    if (profile->names.clean.failed || profile->notes.failed || profile->info.failed)
        return OUT_OF_MEMORY;
    for (unsigned column = 0; column < profile->tree.column_count; column++)
        if (saturating_add(profile->tree.totals[column], profile->filtered_out[column]) > MAX_WEIGHT)
            return "the sum of the weights is too large: the limit is 2^63 of their last decimal place";
    return NULL;
}

bool profile_check(const struct profile *profile, struct report *report) {
    const char *fault = profile_fault(profile);
    return !fault || report_fail(report, "%s", fault);
}

void profile_drop_indexes(struct profile *profile) {
    hash_index_clear(&profile->names.clean.index);
    hash_index_clear(&profile->tree.later_children);
}

void profile_restore_indexes(struct profile *profile) {
    struct tree *tree = &profile->tree;
    if (profile->names.clean.index.count > 0)
        return;
    dictionary_reindex(&profile->names.clean);
    for (uint32_t child = 1; child < tree->node_count && !tree->fault; child++) {
        const struct node *node = &tree->nodes[child];
        if (tree->nodes[node->parent].first_child != child &&
            !hash_index_add(&tree->later_children, child_hash(node->parent, node->name), child))
            tree->fault = OUT_OF_MEMORY;
    }
}

static void set_label(struct profile *profile, char label[LABEL_BYTES], const char *text) {
    struct buffer clean = {0};
    text_add_clean(&clean, span_of(text));
    struct span fitting = span_head(buffer_span(&clean), LABEL_BYTES - 1);
    while (!text_is_clean(fitting))
        fitting.length--;
    snprintf(label, LABEL_BYTES, "%.*s", SPAN_ARG(fitting));
    profile->notes.failed |= clean.failed;
    buffer_destroy(&clean);
}

void profile_measure(struct profile *profile, const char *unit, unsigned decimals, const char *event) {
    set_label(profile, profile->unit, unit);
    set_label(profile, profile->event, event);
    profile->decimals = decimals;
}

bool profile_check_measures(const struct profile *first, const struct profile *second, const char *context,
                            struct report *report) {
    if (first->unit[0] && second->unit[0] && strcmp(first->unit, second->unit) != 0)
        return report_fail(report,
                           "%s: the inputs have different units: %s and %s. --weight count gives samples "
                           "where a format has them, and --countname names the unit of folded input",
                           context, first->unit, second->unit);
    if (!first->event[0] || !second->event[0] || strcmp(first->event, second->event) == 0)
        return true;
    if (strcmp(first->unit, "events") == 0)
        return report_fail(report, "%s: the inputs count different events: %s and %s", context, first->event,
                           second->event);
    report_warn(report, "%s: the inputs measure different things: %s and %s", context, first->event,
                second->event);
    return true;
}

void profile_note(struct profile *profile, struct span note) {
    struct span notes = buffer_span(&profile->notes);
    for (struct span line; span_next_line(&notes, &line);)
        if (span_equal(line, note))
            return;
    text_add_clean(&profile->notes, note);
    buffer_add_byte(&profile->notes, '\n');
}

void profile_set_decimals(struct profile *profile, unsigned decimals) {
    uint64_t factor = power_of_ten(decimals - profile->decimals);
    tree_multiply(&profile->tree, factor);
    for (unsigned column = 0; column < MAX_COLUMNS; column++)
        profile->filtered_out[column] = saturating_multiply(profile->filtered_out[column], factor);
    profile->waiting = saturating_multiply(profile->waiting, factor);
    profile->decimals = decimals;
}

// A node that starts a run of only children is the one that will need a look-up.
static void prefetch_import(const struct tree *into, const struct node *nodes, size_t node, size_t mapped,
                            const uint32_t *node_map, const uint32_t *name_map) {
    uint32_t parent = nodes[node].parent;
    if (parent < mapped) {
        __builtin_prefetch(&into->nodes[node_map[parent]]);
        hash_index_prefetch(&into->later_children, child_hash(node_map[parent], name_map[nodes[node].name]));
    }
}

uint32_t *profile_import_nodes(struct profile *into, const struct profile *from) {
    enum { LOOK_AHEAD = 24 };
    const struct node *nodes = from->tree.nodes;
    size_t count = from->tree.node_count;
    uint32_t *name_map = names_import(&into->names, &from->names);
    uint32_t *node_map = name_map ? array_new(count, sizeof *node_map) : NULL;
    for (size_t node = 1; node_map && node < count; node++) {
        if (node + 2 * LOOK_AHEAD < count) {
            __builtin_prefetch(&node_map[nodes[node + 2 * LOOK_AHEAD].parent]);
            prefetch_import(&into->tree, nodes, node + LOOK_AHEAD, node, node_map, name_map);
        }
        node_map[node] = tree_child(&into->tree, node_map[nodes[node].parent], name_map[nodes[node].name]);
    }
    free(name_map);
    return node_map;
}

void profile_merge(struct profile *into, struct profile *from, unsigned first_column) {
    unsigned decimals = from->decimals > into->decimals ? from->decimals : into->decimals;
    profile_set_decimals(into, decimals);
    profile_set_decimals(from, decimals);

    uint32_t *node_map = profile_import_nodes(into, from);
    if (!node_map || from->names.clean.failed)
        into->tree.fault = OUT_OF_MEMORY;
    else if (from->tree.fault)
        into->tree.fault = from->tree.fault;
    else
        tree_copy_stacks(&into->tree, &from->tree, node_map, first_column);
    free(node_map);

    for (unsigned column = 0; column < from->tree.column_count; column++) {
        uint64_t *sum = &into->filtered_out[first_column + column];
        *sum = saturating_add(*sum, from->filtered_out[column]);
    }
    if (first_column == AFTER)
        into->waiting = saturating_add(into->waiting, from->waiting);
    profile_merge_remarks(into, from);
}

void profile_merge_remarks(struct profile *into, const struct profile *from) {
    struct span notes = buffer_span(&from->notes);
    for (struct span note; span_next_line(&notes, &note);)
        profile_note(into, note);
    buffer_add(&into->info, buffer_span(&from->info));
}
