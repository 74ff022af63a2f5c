#include "read/native/keys.h"

void keys_add(struct buffer *keys, struct span key) {
    buffer_add(keys, key);
    buffer_add_byte(keys, '\n');
}

uint32_t keys_take_labels(struct buffer *keys, struct reading *reading) {
    static const char *const names[] = {"key", "key2", "key3", "key4", "key5", "key6", "key7", "key8"};
    if (keys->failed)
        builder_fail(reading->builder, OUT_OF_MEMORY);
    struct label labels[COUNT_OF(names)];
    struct span rest = buffer_span(keys);
    size_t count = 0;
    for (; rest.length && count < COUNT_OF(names); count++)
        labels[count] = (struct label){span_of(names[count]), span_cut(&rest, '\n'), true};
    // Any more keys are the stack's outermost frames.
    while (span_skip_last(&rest, "\n")) {
        struct span key = span_from(rest, span_find_last_byte(rest, '\n') + 1);
        id_list_push(&reading->frames, reading_name(reading, key, KIND_UNKNOWN));
        rest.length -= key.length;
    }
    buffer_clear(keys);
    return count ? builder_labels(reading->builder, labels, count) : NO_LABELS;
}
