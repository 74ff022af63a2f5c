// Weighs the samples of a V8 profile, once all of it has been read.
#include "read/web/v8_profile.h"

// Finds a node's place in the call tree, from the nearest ancestor that has one.
static bool place_node(struct v8_profile *profile, uint32_t node) {
    struct reading *reading = profile->json->reading;
    struct id_list *path = &reading->frames;
    for (path->count = 0; node != NO_ITEM && profile->nodes[node].place == NO_ITEM;
         node = profile->nodes[node].parent) {
        if (profile->nodes[node].name == NO_ITEM || path->count > profile->ids.count || path->failed)
            return reading_fail(reading, "a sample's node is missing, or is its own ancestor");
        id_list_push(path, node);
    }
    uint32_t place = node == NO_ITEM ? ROOT : profile->nodes[node].place;
    while (path->count > 0) {
        struct v8_node *next = &profile->nodes[path->ids[--path->count]];
        if (next->name != ROOT_NAME)
            place = builder_child(reading->builder, place, next->name);
        next->place = place;
    }
    return !path->failed;
}

// A file without times can only count its samples.
static uint32_t declare_metric(struct reading *reading, bool is_timed) {
    struct metric metric = {
        .name = "cpu", .title = "CPU samples", .unit = "samples", .count_unit = "samples"};
    if (is_timed) {
        metric.title = "sampled time";
        metric.count_title = "CPU samples";
        metric.unit = "ns";
        metric.is_sampled_time = true;
    }
    uint32_t series = builder_metric(reading->builder, &metric);
    if (series != NO_ITEM && builder_stated(reading->builder, series).is_sampled_time != is_timed)
        reading_fail(reading,
                     "some of its joined profiles have times and some do not, so they cannot be added up");
    return series;
}

static void add_sample(struct v8_profile *profile, uint32_t series, uint32_t node, struct sample sample) {
    struct reading *reading = profile->json->reading;
    if (reading->failed || !place_node(profile, node))
        return;
    sample.node = profile->nodes[node].place;
    sample.labels = profile->labels;
    builder_sample(reading->builder, series, sample);
}

struct timed_sample {
    int64_t time;
    uint32_t node, index;
};

static int compare_samples(const void *left, const void *right) {
    const struct timed_sample *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

// V8 writes a few samples out of order, with a negative delta.
static struct timed_sample *samples_by_time(const struct v8_profile *profile) {
    struct timed_sample *samples = array_new(profile->samples.count, sizeof *samples);
    int64_t time = profile->start;
    bool is_sorted = true;
    for (uint32_t i = 0; samples && i < profile->samples.count; i++) {
        time = clamp_time(time + clamp_time(profile->deltas[i]));
        is_sorted &= i == 0 || profile->deltas[i] >= 0;
        samples[i] = (struct timed_sample){time, profile->samples.ids[i], i};
    }
    if (samples && !is_sorted)
        qsort(samples, profile->samples.count, sizeof *samples, compare_samples);
    return samples;
}

// The intervals are uneven: V8 samples nothing while its thread blocks, and adds samples when it deoptimises.
// So a sample weighs the time up to the next.
static void add_timed_samples(struct v8_profile *profile) {
    struct reading *reading = profile->json->reading;
    uint32_t series = declare_metric(reading, true);
    struct timed_sample *samples = samples_by_time(profile);
    if (!samples) {
        reading_fail(reading, OUT_OF_MEMORY);
        return;
    }
    size_t count = profile->samples.count;
    int64_t last = samples[count - 1].time,
            first = samples[0].time < profile->start ? samples[0].time : profile->start;
    // Without a usable end, the last sample lasts as long as the others do on average.
    int64_t end = profile->end > last ? profile->end : last + (last - first) / (int64_t)count;
    for (size_t i = 0; i < count; i++) {
        uint64_t duration = (uint64_t)((i + 1 < count ? samples[i + 1].time : end) - samples[i].time);
        add_sample(profile, series, samples[i].node,
                   (struct sample){.weight = duration,
                                   .count = 1,
                                   .has_time = true,
                                   .time = samples[i].time,
                                   .duration = duration,
                                   .place = i});
    }
    builder_span(reading->builder, (struct window){first, end});
    free(samples);
}

// The samples share the profile's length evenly. `hitCount` does not add up to the samples, so it serves only
// where there are none.
static void add_untimed_samples(struct v8_profile *profile) {
    struct reading *reading = profile->json->reading;
    bool uses_hits = profile->samples.count == 0;
    uint64_t total = profile->samples.count;
    for (size_t node = 0; uses_hits && node < profile->ids.count; node++)
        total += profile->nodes[node].hits;
    if (total == 0)
        return;
    uint64_t interval = profile->end > profile->start ? (uint64_t)(profile->end - profile->start) / total : 0;
    uint32_t series = declare_metric(reading, interval > 0);
    uint64_t weight = interval ? interval : 1;
    for (size_t i = 0; i < profile->samples.count; i++)
        add_sample(profile, series, profile->samples.ids[i],
                   (struct sample){.weight = weight, .count = 1, .place = i});
    for (uint32_t node = 0; uses_hits && node < profile->ids.count; node++) {
        uint64_t hits = profile->nodes[node].hits;
        if (hits)
            add_sample(profile, series, node, (struct sample){.weight = hits * weight, .count = hits});
    }
}

void v8_profile_add(struct v8_profile *profile) {
    if (profile->delta_count == 0 || profile->samples.count == 0)
        add_untimed_samples(profile);
    else if (profile->delta_count >= profile->samples.count)
        add_timed_samples(profile);
    else
        reading_fail(profile->json->reading, "it has %zu samples, but timeDeltas for only %zu",
                     profile->samples.count, profile->delta_count);
}

// V8 has scaled each node's size up from its samples. Older versions do not list those.
void v8_profile_add_heap(struct v8_profile *profile) {
    struct metric metric = {
        .name = "alloc", .title = "allocated bytes", .unit = "bytes", .is_estimate = true};
    if (profile->samples.count) {
        metric.count_unit = "samples";
        metric.count_title = "sampled allocations";
    }
    uint32_t series = builder_metric(profile->json->reading->builder, &metric);
    for (uint32_t node = 0; node < profile->ids.count; node++)
        if (profile->nodes[node].bytes)
            add_sample(profile, series, node, (struct sample){.weight = profile->nodes[node].bytes});
    // An object that was sampled while the profile was being written may have no node.
    for (size_t i = 0; i < profile->samples.count; i++)
        if (profile->nodes[profile->samples.ids[i]].name != NO_ITEM)
            add_sample(profile, series, profile->samples.ids[i], (struct sample){.count = 1});
}
