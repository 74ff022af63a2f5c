#include "profile/processes.h"

#include "profile/relabel.h"

struct naming {
    const struct label_sets *sets;
    struct dictionary main_threads; // from a pid to the set of its main thread
};

static bool is_main_thread(struct span labels) {
    struct span pid = labels_value(labels, SPAN(LABEL_PID));
    return pid.length && span_equal(pid, labels_value(labels, SPAN(LABEL_TID)));
}

static bool lacks_process(struct span labels) {
    return labels_value(labels, SPAN(LABEL_PROCESS)).length == 0;
}

static bool has_unnamed_process(const struct label_sets *sets) {
    for (uint32_t set = 0; set < label_sets_count(sets); set++)
        if (is_main_thread(labels_text(sets, set)) && lacks_process(labels_text(sets, set)))
            return true;
    return false;
}

static uint64_t *count_samples_by_set(const struct profile *profile) {
    uint64_t *counts = array_new(label_sets_count(&profile->labels), sizeof *counts);
    for (size_t i = 0; counts && i < profile->series_count; i++) {
        const struct series *series = &profile->series[i];
        for (size_t row = 0; series->labels && series->counts && row < series->row_count; row++)
            counts[series->labels[row]] += series->counts[row];
    }
    return counts;
}

// exec gives a main thread another name. The one with the most samples is taken for the other threads, and
// ties go by the text, which no thread count changes.
static bool outweighs(const struct label_sets *sets, const uint64_t *counts, uint32_t set, uint32_t other) {
    if (counts[set] != counts[other])
        return counts[set] > counts[other];
    return span_compare(labels_text(sets, set), labels_text(sets, other)) < 0;
}

static void find_main_threads(struct naming *naming, const uint64_t *counts) {
    struct dictionary *found = &naming->main_threads;
    for (uint32_t set = 0; set < label_sets_count(naming->sets); set++) {
        struct span labels = labels_text(naming->sets, set), pid = labels_value(labels, SPAN(LABEL_PID));
        if (!is_main_thread(labels))
            continue;
        uint32_t entry = dictionary_find(found, pid);
        if (entry == NO_ITEM)
            dictionary_add(found, pid, set);
        else if (outweighs(naming->sets, counts, set, found->entries[entry].value))
            found->entries[entry].value = set;
    }
}

static struct span process_of(const struct naming *naming, struct span labels) {
    if (!is_main_thread(labels)) {
        uint32_t main_set = dictionary_value(&naming->main_threads, labels_value(labels, SPAN(LABEL_PID)));
        labels = labels_text(naming->sets, main_set == NO_ITEM ? NO_LABELS : main_set);
    }
    return labels_value(labels, SPAN(LABEL_THREAD));
}

static void add_with_process(void *naming, struct label_sets *into, struct span labels) {
    struct span rest = labels;
    for (struct label label; labels_next(&rest, &label);) {
        if (span_is(label.key, LABEL_PID) && lacks_process(labels))
            labels_add(into, (struct label){SPAN(LABEL_PROCESS), process_of(naming, labels), false});
        labels_add(into, label);
    }
}

void profile_name_processes(struct profile *profile) {
    if (!has_unnamed_process(&profile->labels))
        return;
    struct naming naming = {.sets = &profile->labels};
    uint64_t *counts = count_samples_by_set(profile);
    if (counts)
        find_main_threads(&naming, counts);
    if (counts && !naming.main_threads.failed)
        profile_relabel(profile, add_with_process, &naming);
    else
        profile_fail(profile, OUT_OF_MEMORY);
    dictionary_destroy(&naming.main_threads);
    free(counts);
}
