#include "read/java/jfr/threads.h"

#include "read/java/jfr/namer.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_LABELS = 3 }; // thread, tid, class

void jfr_threads_destroy(struct jfr_threads *threads) {
    id_map_destroy(&threads->places);
    free(threads->items);
    id_map_destroy(&threads->class_places);
    id_map_destroy(&threads->class_labels);
    buffer_destroy(&threads->text);
    buffer_destroy(&threads->scratch);
}

static struct span name_of(struct jfr_threads *threads, const struct jfr_record *thread) {
    if (jfr_text(threads->chunk, thread, ROLE_NAME, &threads->text).length ||
        jfr_text(threads->chunk, thread, ROLE_OS_NAME, &threads->text).length)
        return jfr_one_line(&threads->text);
    return jfr_number(thread, ROLE_VIRTUAL) ? SPAN("[virtual thread]") : SPAN("[unknown thread]");
}

static uint32_t label_thread(struct jfr_threads *threads, const struct jfr_record *record,
                             struct jfr_thread thread) {
    // Virtual threads come in millions, and only a chart needs to keep them apart.
    bool is_chart = threads->builder->wants.merging == MERGE_NOTHING;
    uint64_t tid = thread.os_id == 0 && is_chart ? thread.java_id : thread.os_id;
    char digits[24] = "";
    if (tid)
        snprintf(digits, sizeof digits, "%" PRIu64, tid);
    const struct label labels[] = {{SPAN(LABEL_THREAD), name_of(threads, record), false},
                                   {SPAN(LABEL_TID), span_of(digits), false}};
    return builder_labels(threads->builder, labels, COUNT_OF(labels));
}

static struct jfr_thread read_thread(struct jfr_threads *threads, const struct jfr_type *type, uint64_t key) {
    struct jfr_record record;
    if (!jfr_resolve(threads->chunk, type->roles[ROLE_THREAD], key, &record))
        record.type = &jfr_null_type;
    struct jfr_thread thread = {.java_id = jfr_not_negative(jfr_number(&record, ROLE_JAVA_THREAD_ID))};
    // In format 0.9, the key is the system's id.
    if (!jfr_number(&record, ROLE_VIRTUAL))
        thread.os_id = jfr_is_legacy(threads->chunk) ? key : jfr_number(&record, ROLE_OS_THREAD_ID);
    if (threads->builder->wants.labels)
        thread.labels = label_thread(threads, &record, thread);
    return thread;
}

struct jfr_thread jfr_add_thread(struct jfr_threads *threads, const struct jfr_type *type, uint64_t key) {
    struct jfr_thread thread = read_thread(threads, type, key);
    size_t place = threads->places.count;
    if (ARRAY_RESERVE(threads->items, threads->capacity, place + 1) &&
        id_map_insert(&threads->places, key, place))
        threads->items[place] = thread;
    else
        jfr_abort(threads->chunk, OUT_OF_MEMORY);
    return thread;
}

static uint32_t add_class_label(struct jfr_threads *threads, uint32_t set, const struct jfr_record *event) {
    struct label labels[MOST_LABELS];
    size_t count = 0;
    struct span text = labels_text(&threads->builder->profile.labels, set);
    jfr_spend(threads->chunk, text.length);
    while (count + 1 < MOST_LABELS && labels_next(&text, &labels[count]))
        count++;
    struct span name = jfr_spell_class(threads->chunk, event, &threads->scratch, &threads->text);
    labels[count++] = (struct label){SPAN("class"), name, false};
    return builder_labels(threads->builder, labels, count);
}

uint32_t jfr_labels_with_class(struct jfr_threads *threads, uint32_t labels, const struct jfr_type *type,
                               uint64_t key) {
    if (!threads->builder->wants.labels)
        return labels;
    // Classes are numbered as they come, so that one and a set of labels fit in a key together.
    const struct id_map_entry *place =
        id_map_insert(&threads->class_places, key, threads->class_places.count);
    if (!place) {
        jfr_abort(threads->chunk, OUT_OF_MEMORY);
        return labels;
    }
    uint64_t pair = place->value << 32 | labels;
    const struct id_map_entry *known = id_map_find(&threads->class_labels, pair);
    if (known)
        return (uint32_t)known->value;
    struct jfr_record event;
    uint32_t set = add_class_label(threads, labels, jfr_record_with(&event, type, ROLE_TYPE, key));
    jfr_remember(threads->chunk, &threads->class_labels, pair, set);
    return set;
}
