// The head of an embedded profile, and its JSON in both directions.
#ifndef FLAMEC_STORED_HEAD_H
#define FLAMEC_STORED_HEAD_H

#include "profile/profile.h"

#include <jansson.h>

// How a metric's rows are coded.
struct row_layout {
    uint64_t count;
    bool ordered, timed, exact;
    int64_t bucket, origin; // the origin counts from the recording's start
    uint64_t grain;         // what weights are multiples of
    uint64_t period;        // the weight of each sample, if counts stand for weights
};

struct metric_head {
    struct metric metric;
    struct buffer notes;
    unsigned column_count;
    uint64_t whole[SIDES], whole_count;
    uint64_t frame_count, first_name;
    struct row_layout rows;

    // Only where the weights are samples of one length, and nothing else is stored of them.
    uint64_t sample_time;
    const char *time_title;
};

// Starts zeroed. Texts are borrowed: once decoded, from `json`.
struct head {
    uint64_t name_count;
    struct buffer notes;
    struct window span;   // of the recording; empty without times
    struct window stored; // the part of that whose samples are there; when decoding, empty if that is all
    struct stored_view view;
    struct metric_head *metrics;
    size_t metric_count;
    json_t *json;
};

void head_destroy(struct head *head);

// Failure shows in the buffer.
void head_encode(const struct head *head, struct buffer *out);

// Reads the head of any version. Returns false if it is damaged, or memory has run out.
bool head_decode(struct head *head, struct span text, unsigned version);

#endif
