#include "read/java/jfr/events.h"

#include "base/pipeline.h"
#include "read/java/jfr/records.h"

// Format 0.9 gives every event an end, and some a start.
static inline uint64_t start_ticks(const struct jfr_record *event) {
    return jfr_number(event, event->type->roles[ROLE_START_TIME] ? ROLE_START_TIME : ROLE_END_TIME);
}

static inline uint64_t duration_ticks(const struct jfr_record *event) {
    uint64_t ticks = event->type->roles[ROLE_END_TIME] ? jfr_number(event, ROLE_END_TIME) - start_ticks(event)
                                                       : jfr_number(event, ROLE_DURATION);
    return jfr_not_negative(ticks);
}

enum jfr_role jfr_subject_role(enum jfr_subject subject) {
    if (subject == SUBJECT_OBJECT_LEAF)
        return ROLE_OBJECT;
    return subject == SUBJECT_METHOD_LEAF ? ROLE_METHOD : ROLE_TYPE;
}

// Where events that tell only of leaks were put, by a hash of their address. 0 is nowhere.
struct recent_addresses {
    uint32_t places_plus_one[1 << 12];
};

// Only the last event at an address decides a leak, and most addresses are used again at once. So an event
// takes the place of an earlier one there, which spares most of them all further work. Returns NULL if it is
// the earlier.
static inline struct jfr_event *place_by_address(struct jfr_events *events, struct recent_addresses *recent,
                                                 const struct jfr_record *record) {
    uint64_t address = jfr_number(record, ROLE_DETAIL);
    uint32_t *known = &recent->places_plus_one[hash_integer(address) % COUNT_OF(recent->places_plus_one)];
    struct jfr_event *other = *known ? &events->items[*known - 1] : NULL;
    if (other && other->detail == address)
        return (int64_t)(start_ticks(record) - other->start) >= 0 ? other : NULL;
    *known = (uint32_t)++events->count;
    return &events->items[*known - 1];
}

static inline void add_event(struct jfr_events *events, struct recent_addresses *recent,
                             struct jfr_chunk *chunk, const struct jfr_plan *plan,
                             const struct jfr_record *record, uint32_t offset) {
    if (!ARRAY_RESERVE(events->items, events->capacity, events->count + 1)) {
        jfr_abort(chunk, OUT_OF_MEMORY);
        return;
    }
    uint32_t type = (uint32_t)(record->type - chunk->schema.types);
    const struct jfr_type_plan *use = &plan->types[type];
    bool only_tells_of_leaks = use->route_count == 1 && use->routes[0].treatment == TREAT_LEAKS;
    struct jfr_event *event =
        only_tells_of_leaks ? place_by_address(events, recent, record) : &events->items[events->count++];
    if (!event)
        return;
    *event = (struct jfr_event){
        .start = start_ticks(record),
        .duration = duration_ticks(record),
        .amount = jfr_number(record, ROLE_AMOUNT),
        .detail = jfr_number(record, ROLE_DETAIL),
        .stack = jfr_number(record, ROLE_STACK),
        .thread = jfr_number(record, ROLE_THREAD),
        .state = jfr_number(record, ROLE_STATE),
        .subject = jfr_number(record, jfr_subject_role(use->rule.subject)),
        .offset = offset,
        .type = type,
    };
}

// Decodes the records from `first` on in the chunk's bytes, which begin at `base` in the whole chunk.
static bool decode_records(struct jfr_events *events, struct jfr_chunk *chunk, const struct jfr_plan *plan,
                           uint32_t first, uint32_t base) {
    events->count = 0;
    struct jfr_record record = {0};
    struct recent_addresses recent = {{0}};
    for (struct cursor cursor = jfr_cursor_at(chunk, first); cursor_left(&cursor) && !chunk->fault;) {
        uint32_t offset = base + jfr_offset_of(chunk, &cursor);
        uint64_t type_id;
        struct cursor body = jfr_take_record(chunk, &cursor, &type_id);
        const struct jfr_type *type = jfr_event_type(&chunk->schema, type_id);
        if (body.overrun) // the file has changed since it was skimmed
            jfr_fail(chunk, JFR_IMPOSSIBLE_SIZE);
        else if (type && plan->types[type - chunk->schema.types].route_count &&
                 jfr_read_event(chunk, type, body, &record))
            add_event(events, &recent, chunk, plan, &record, offset);
    }
    return !chunk->fault;
}

bool jfr_decode_events(struct jfr_events *events, struct jfr_chunk *chunk, const struct jfr_plan *plan) {
    if (!ARRAY_RESERVE(events->items, events->capacity, (size_t)plan->event_count))
        return jfr_abort(chunk, OUT_OF_MEMORY);
    return decode_records(events, chunk, plan, chunk->records_offset, 0);
}

// ---- Batches

struct batching {
    struct jfr_chunk *chunk;
    struct jfr_chunk pattern; // for views, since the chunk changes while threads read
    const struct jfr_plan *plan;
    void (*consume)(void *context, struct jfr_events *events);
    void *context;
    size_t next_batch;
};

struct batch {
    uint64_t start, end;
    struct jfr_chunk view;
    struct jfr_events events;
};

static enum taken take_batch(void *shared, void *worker) {
    struct batching *batching = shared;
    struct batch *batch = worker;
    const struct id_list *starts = &batching->pattern.batch_starts;
    if (batching->next_batch == starts->count)
        return TAKEN_NOTHING;
    batch->start = starts->ids[batching->next_batch++];
    batch->end =
        batching->next_batch < starts->count ? starts->ids[batching->next_batch] : batching->pattern.size;
    return TAKEN_WANTS_HELP;
}

static bool decode_batch(void *shared, void *worker) {
    const struct batching *batching = shared;
    struct batch *batch = worker;
    struct jfr_chunk *view = &batch->view;
    jfr_view_part(view, &batching->pattern, batch->start, (size_t)(batch->end - batch->start));
    decode_records(&batch->events, view, batching->plan, 0, (uint32_t)batch->start);
    return true;
}

static bool consume_batch(void *shared, void *worker) {
    const struct batching *batching = shared;
    struct batch *batch = worker;
    if (jfr_take_fault(batching->chunk, &batch->view))
        batching->consume(batching->context, &batch->events);
    return !batching->chunk->fault;
}

static void free_batches(void *shared, void *const *workers, size_t count) {
    (void)shared;
    for (size_t i = 0; i < count; i++) {
        struct batch *batch = workers[i];
        buffer_destroy(&batch->view.bytes);
        free(batch->events.items);
    }
}

void jfr_decode_batches(struct jfr_chunk *chunk, const struct jfr_plan *plan, unsigned jobs,
                        void (*consume)(void *context, struct jfr_events *events), void *context) {
    static const struct pipeline pipeline = {sizeof(struct batch), take_batch, decode_batch, consume_batch,
                                             free_batches};
    struct batching batching = {
        .chunk = chunk, .pattern = *chunk, .plan = plan, .consume = consume, .context = context};
    if (!pipeline_run(&pipeline, &batching, jobs))
        jfr_abort(chunk, OUT_OF_MEMORY);
}

// ---- Listings

struct jfr_listing jfr_list(struct jfr_chunk *chunk, const char *type, const char *amount,
                            const char *detail) {
    struct jfr_type *found = jfr_type_named(&chunk->schema, type);
    if (found) {
        jfr_type_assign(found, ROLE_AMOUNT, jfr_type_field(found, amount));
        jfr_type_assign(found, ROLE_DETAIL, jfr_type_field(found, detail));
    }
    return (struct jfr_listing){.chunk = chunk, .type = found};
}

bool jfr_list_next(struct jfr_listing *listing) {
    const struct jfr_clock *clock = &listing->chunk->clock;
    if (!listing->type ||
        !jfr_read_listed_event(listing->chunk, listing->type, listing->next++, &listing->record))
        return false;
    listing->time = jfr_time(clock, start_ticks(&listing->record));
    listing->duration = jfr_duration(clock, duration_ticks(&listing->record));
    listing->amount = jfr_number(&listing->record, ROLE_AMOUNT);
    listing->detail = jfr_number(&listing->record, ROLE_DETAIL);
    return true;
}
