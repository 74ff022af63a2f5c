// What the parts of the decoder share.
#ifndef FLAMEC_STORED_DECODER_H
#define FLAMEC_STORED_DECODER_H

#include "profile/builder.h"
#include "stored/format.h"
#include "stored/head.h"
#include "stored/sections.h"

struct stored_name {
    struct span key;
    enum kind kind;
    enum owner owner;
    uint32_t name; // in the profile; ROOT_NAME until a frame uses it
};

struct decoder {
    struct builder *builder;
    struct report *report;
    unsigned version;
    struct sections sections;
    struct head head;
    struct buffer name_text;
    struct stored_name *names;
    size_t name_count, name_capacity;
    struct id_list sets; // each stored set of labels, in the profile
};

// A metric's frames, as the file has them: depth first, with the file's numbers for names.
struct stored_tree {
    struct tree frames;
    struct id_list leaves;
};

// The metric in hand.
struct decoded_metric {
    size_t number; // NO_METRIC in version 1, whose sections have plain names
    const struct metric_head *head;
    uint32_t series[SIDES];
    struct stored_tree tree;
};

// Each of these reports why it fails.
bool fail_damaged(const struct decoder *decoder, const char *section);
bool decode_tree(struct decoder *decoder, struct decoded_metric *metric);
bool decode_rows(struct decoder *decoder, const struct decoded_metric *metric);
bool decode_drawing(struct decoder *decoder,
                    const struct decoded_metric *metric); // version 1's reversed and charts

// Returns the profile's id for a stored name.
uint32_t decoded_name(struct decoder *decoder, uint32_t number);

// Adds the frames to the profile. Returns each one's node there, or NULL when memory has run out.
uint32_t *add_frames(struct decoder *decoder, const struct stored_tree *tree);

// Adds a sample that has a weight for each side.
void add_to_sides(struct decoder *decoder, const struct decoded_metric *metric, struct sample sample,
                  const uint64_t weights[SIDES]);

#endif
