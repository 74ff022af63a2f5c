#include "read/java/jfr/first_samples.h"

void jfr_first_samples_destroy(struct jfr_first_samples *firsts) {
    id_map_destroy(&firsts->threads);
    free(firsts->samples);
}

static void note_later(struct jfr_first_samples *firsts, uint64_t weight) {
    firsts->has_later = true;
    firsts->heaviest_later = weight > firsts->heaviest_later ? weight : firsts->heaviest_later;
}

static void hold(struct jfr_first_samples *firsts, struct tree *tree, uint64_t thread,
                 struct jfr_sample sample) {
    size_t place = firsts->threads.count;
    if (ARRAY_RESERVE(firsts->samples, firsts->capacity, place + 1) &&
        id_map_insert(&firsts->threads, thread, place))
        firsts->samples[place] = sample;
    else
        tree->fault = OUT_OF_MEMORY;
}

void jfr_first_samples_offer(struct jfr_first_samples *firsts, struct tree *tree, uint64_t thread,
                             struct jfr_sample sample) {
    const struct id_map_entry *known = id_map_find(&firsts->threads, thread);
    if (!known) {
        hold(firsts, tree, thread, sample);
        return;
    }
    struct jfr_sample *held = &firsts->samples[known->value], later = sample;
    if (sample.moment.time < held->moment.time) {
        later = *held;
        *held = sample;
    }
    note_later(firsts, later.weight);
    if (later.node != DROPPED)
        tree_add(tree, later.node, later.weight, &later.moment);
}

void jfr_first_samples_merge(struct jfr_first_samples *firsts, struct tree *tree,
                             const struct jfr_first_samples *from, const uint32_t *node_map) {
    if (from->has_later)
        note_later(firsts, from->heaviest_later);
    for (size_t i = 0; i < from->threads.count; i++) {
        struct jfr_sample sample = from->samples[i];
        sample.node = sample.node == DROPPED ? DROPPED : node_map[sample.node];
        jfr_first_samples_offer(firsts, tree, from->threads.entries[i].key, sample);
    }
}

uint64_t jfr_first_samples_release(const struct jfr_first_samples *firsts, struct tree *tree) {
    uint64_t cap = firsts->has_later ? firsts->heaviest_later : UINT64_MAX, excess = 0;
    for (size_t i = 0; i < firsts->threads.count; i++) {
        const struct jfr_sample *sample = &firsts->samples[i];
        if (sample->node == DROPPED)
            continue;
        uint64_t weight = sample->weight < cap ? sample->weight : cap;
        tree_add(tree, sample->node, weight, &sample->moment);
        excess = saturating_add(excess, sample->weight - weight);
    }
    return excess;
}
