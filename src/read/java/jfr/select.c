#include "read/java/jfr/select.h"

#include "read/java/jfr/records.h"
#include "read/java/jfr/stacks.h"

#define UNJUDGED UINT64_MAX

struct selection {
    struct jfr_namer *namer;
    void (*visit)(void *context, const struct jfr_event *event);
    void *context;
    struct buffer state;
};

// What a filter makes of the events of one type.
struct sieve {
    enum jfr_filter filter;
    struct id_map verdicts; // by the key of the state or stack that it looks at
    bool saw_sleeping;
};

static bool judge(struct selection *selection, struct sieve *sieve, const struct jfr_record *event) {
    // An Error is recorded twice: by Throwable's constructor, and again by its own.
    if (sieve->filter == FILTER_ERRORS_ONCE)
        return !jfr_is_from_error(selection->namer, event);
    struct span state = jfr_text(selection->namer->chunk, event, ROLE_STATE, &selection->state);
    bool is_default = span_is(state, "STATE_DEFAULT"), is_sleeping = span_is(state, "STATE_SLEEPING");
    sieve->saw_sleeping |= is_sleeping;
    return sieve->filter == FILTER_STATE_DEFAULT  ? is_default
           : sieve->filter == FILTER_NOT_SLEEPING ? !is_sleeping
                                                  : !is_default;
}

static bool passes(struct selection *selection, struct sieve *sieve, const struct jfr_record *event) {
    if (sieve->filter == FILTER_NONE)
        return true;
    uint64_t key = jfr_slot(event, sieve->filter == FILTER_ERRORS_ONCE ? ROLE_STACK : ROLE_STATE);
    struct id_map_entry *verdict = id_map_insert(&sieve->verdicts, key, UNJUDGED);
    if (!verdict)
        return jfr_abort(selection->namer->chunk, OUT_OF_MEMORY);
    if (verdict->value == UNJUDGED)
        verdict->value = judge(selection, sieve, event);
    return verdict->value;
}

// Only wall-clock sampling finds threads asleep.
static bool has_sleepers(struct selection *selection, struct sieve *sieve, const struct jfr_type *type) {
    struct jfr_record event;
    for (size_t i = 0; i < type->events.count && !sieve->saw_sleeping; i++)
        if (jfr_read_event(selection->namer->chunk, type, i, &event))
            passes(selection, sieve, &event);
    return sieve->saw_sleeping;
}

static uint64_t select_of_type(struct selection *selection, const struct jfr_type *type,
                               struct jfr_event *event) {
    struct sieve sieve = {.filter = event->source->filter};
    if (sieve.filter == FILTER_NONE && !selection->visit)
        return type->events.count;
    bool applies = sieve.filter != FILTER_WALL_STATES || has_sleepers(selection, &sieve, type);
    uint64_t count = 0;
    for (size_t i = 0; applies && i < type->events.count; i++) {
        if (!jfr_read_event(selection->namer->chunk, type, i, &event->record) ||
            !passes(selection, &sieve, &event->record))
            continue;
        count++;
        event->offset = type->events.ids[i];
        if (selection->visit)
            selection->visit(selection->context, event);
    }
    id_map_destroy(&sieve.verdicts);
    return count;
}

// A class that is loaded twice declares two types of one name.
static uint64_t select_of_source(struct selection *selection, const struct jfr_source *source) {
    const struct jfr_schema *schema = &selection->namer->chunk->schema;
    uint64_t count = 0;
    for (size_t i = 0; i < JFR_MAX_SOURCE_TYPES && source->types[i]; i++) {
        struct jfr_event event = {.source = source, .rule = jfr_rule_for(source->types[i])};
        for (size_t type = 0; type < schema->type_count; type++)
            if (jfr_has_stacks(&schema->types[type]) && span_is(schema->types[type].name, source->types[i]))
                count += select_of_type(selection, &schema->types[type], &event);
    }
    return count;
}

uint64_t jfr_select(struct jfr_namer *namer, const struct jfr_choice *choice,
                    void (*visit)(void *context, const struct jfr_event *event), void *context) {
    struct selection selection = {.namer = namer, .visit = visit, .context = context};
    uint64_t count = 0;
    for (size_t i = 0; i < JFR_MAX_SOURCES && count == 0; i++)
        count = select_of_source(&selection, &choice->sources[i]);
    buffer_destroy(&selection.state);
    return count;
}
