// A speedscope file as it is parsed, before any of it goes into the profile.
#ifndef FLAMEC_READ_WEB_SPEEDSCOPE_DOCUMENT_H
#define FLAMEC_READ_WEB_SPEEDSCOPE_DOCUMENT_H

#include "read/json.h"

enum { MAX_LABELS = 8 };

// Texts are numbers in the document's dictionary, in which the first is empty.
struct frame {
    uint32_t name, file, line;
};

struct thread {
    uint32_t name, unit, metric, metric_unit;
    uint32_t label_keys[MAX_LABELS], label_values[MAX_LABELS];
    size_t label_count;
    struct json_decimal start, end;

    // Each sample's stack and weight, or each event's time and the stack from then on.
    bool is_evented;
    struct id_list stacks;
    struct json_decimal *values;
    size_t value_count, value_capacity;
};

struct document {
    struct json *json;
    struct dictionary texts;
    struct tree stacks;
    struct frame *frames;
    struct thread *threads;
    size_t frame_count, frame_capacity, thread_count, thread_capacity;
    bool has_profiles;
    bool has_sampled_lines; // the frames' lines are not those at which their functions begin
    uint32_t *nodes;        // in the call tree, for each of `stacks`
};

static inline struct span text_of(const struct document *document, uint32_t text) {
    return dictionary_key(&document->texts, text);
}

// Takes the next document. Call the second whether or not the reading has failed.
void speedscope_take(struct document *document, struct json *json);
void speedscope_destroy(struct document *document);

#endif
