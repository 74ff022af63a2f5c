#include "read/java/jfr/plan.h"

#include "read/java/jfr/values.h"

// Decoded, so many events take about 20 MB.
enum { MOST_DECODED_AT_ONCE = 250000 };

void jfr_plan_destroy(struct jfr_plan *plan) {
    free(plan->types);
    id_map_destroy(&plan->states);
    *plan = (struct jfr_plan){0};
}

// ---- States

static void name_states(struct jfr_plan *plan, struct jfr_chunk *chunk, const struct jfr_type *type) {
    struct buffer text = {0};
    struct jfr_record event;
    for (size_t i = 0; i < type->states.count; i++) {
        uint64_t key = type->states.entries[i].key;
        struct span name = jfr_text(chunk, jfr_record_with(&event, type, ROLE_STATE, key), ROLE_STATE, &text);
        if (span_is(name, "STATE_DEFAULT"))
            jfr_remember(chunk, &plan->states, key, STATE_DEFAULT);
        else if (span_is(name, "STATE_SLEEPING"))
            jfr_remember(chunk, &plan->states, key, STATE_SLEEPING);
    }
    buffer_destroy(&text);
}

static enum jfr_state state_of(const struct jfr_plan *plan, uint64_t key) {
    const struct id_map_entry *known = id_map_find(&plan->states, key);
    return known ? (enum jfr_state)known->value : STATE_OTHER;
}

bool jfr_passes(const struct jfr_plan *plan, enum jfr_filter filter, uint64_t state_key) {
    switch (filter) {
    case FILTER_STATE_DEFAULT:
        return state_of(plan, state_key) == STATE_DEFAULT;
    case FILTER_NOT_SLEEPING:
        return state_of(plan, state_key) != STATE_SLEEPING;
    case FILTER_WALL_STATES:
        return state_of(plan, state_key) != STATE_DEFAULT;
    default:
        return true;
    }
}

static uint64_t count_passing(const struct jfr_plan *plan, const struct jfr_type *type,
                              enum jfr_filter filter) {
    if (filter == FILTER_NONE || !type->roles[ROLE_STATE])
        return filter == FILTER_STATE_DEFAULT ? 0 : type->event_count;
    uint64_t count = 0;
    for (size_t i = 0; i < type->states.count; i++)
        if (jfr_passes(plan, filter, type->states.entries[i].key))
            count += type->states.entries[i].value;
    return count;
}

// Only wall-clock sampling finds threads asleep.
static bool has_sleepers(const struct jfr_plan *plan, const struct jfr_type *type) {
    return count_passing(plan, type, FILTER_NOT_SLEEPING) < type->event_count;
}

// ---- Rules

// An event of a type that we do not know weighs its duration if it is timed, and else its size.
static struct jfr_rule improvise_rule(struct jfr_type *type) {
    struct jfr_rule rule = {.weighing = WEIGH_EVENT};
    // Format 0.9 names its own types by paths.
    rule.is_own_metric = !span_starts(type->name, "jdk.") && !span_starts(type->name, "profiler.") &&
                         !span_has(type->name, "/");
    for (uint32_t i = 0; i < type->field_count && rule.weighing == WEIGH_EVENT; i++)
        if (type->fields[i].is_bytes && type->fields[i].encoding == ENCODING_VARINT) {
            jfr_type_assign(type, ROLE_AMOUNT, &type->fields[i]);
            rule.weighing = WEIGH_BYTES;
        }
    if (type->is_timed)
        rule.weighing = WEIGH_DURATION;
    return rule;
}

static struct jfr_rule apply_rule(struct jfr_type *type) {
    const struct jfr_rule *rule = jfr_rule_for(type->name);
    if (!rule)
        return improvise_rule(type);
    jfr_type_assign(type, ROLE_AMOUNT, jfr_type_field(type, rule->amount));
    jfr_type_assign(type, ROLE_DETAIL, jfr_type_field(type, rule->detail));
    jfr_type_assign(type, ROLE_START_TIME, jfr_type_field(type, rule->time));
    return *rule;
}

// ---- Metrics

struct planner {
    struct jfr_plan *plan;
    const struct jfr_schema *schema;
    const struct wants *wants;
    bool has_main_metric;
};

static void add_route(struct planner *planner, size_t type, struct jfr_route route) {
    struct jfr_type_plan *use = &planner->plan->types[type];
    route.weighing = use->rule.weighing;
    if (use->route_count == 0)
        planner->plan->event_count += planner->schema->types[type].event_count;
    planner->plan->needs_batches |=
        planner->schema->types[type].is_left_in_file || planner->plan->event_count > MOST_DECODED_AT_ONCE;
    if (use->route_count < JFR_MAX_ROUTES)
        use->routes[use->route_count++] = route;
}

// Returns how many events of the type the source takes. A class that is loaded twice declares two types of
// one name, so every type is asked.
static uint64_t count_taken(const struct planner *planner, const struct jfr_source *source, size_t index) {
    const struct jfr_type *type = &planner->schema->types[index];
    if (!jfr_has_stacks(type) || (source->filter == FILTER_WALL_STATES && !has_sleepers(planner->plan, type)))
        return 0;
    for (size_t i = 0; i < JFR_MAX_SOURCE_TYPES && source->types[i]; i++)
        if (span_is(type->name, source->types[i]))
            return count_passing(planner->plan, type, source->filter);
    return 0;
}

static bool is_wanted(const struct planner *planner, const struct jfr_metric *metric) {
    const char *name = planner->wants->metric;
    if (!name)
        return !metric->is_part && !(planner->wants->main_metric_only && planner->has_main_metric);
    // Only the settings tell whether async-profiler's samples are of an event by that name.
    bool may_be_counter = !jfr_metric_named(name) && !jfr_type_named(planner->schema, name);
    return strcmp(name, metric->name) == 0 || (may_be_counter && metric == &jfr_metrics[JFR_CPU]);
}

// Native samples may all prove to be waits, and sleepers show that it was the wall clock that was sampled.
static bool leaves_doubt(const struct planner *planner, const struct jfr_source *source, size_t type) {
    return planner->plan->types[type].rule.weighing == WEIGH_NATIVE_SAMPLE ||
           (source->filter == FILTER_NOT_SLEEPING &&
            has_sleepers(planner->plan, &planner->schema->types[type]));
}

// Returns how many events the source has.
static uint64_t plan_source(struct planner *planner, const struct jfr_metric *metric,
                            const struct jfr_source *source) {
    bool is_read = is_wanted(planner, metric);
    uint64_t total = 0;
    for (size_t type = 0; type < planner->schema->type_count; type++) {
        uint64_t count = count_taken(planner, source, type);
        if (count == 0)
            continue;
        if (planner->plan->types[type].rule.weighing != WEIGH_NATIVE_SAMPLE)
            total += count;
        if (is_read)
            add_route(planner, type,
                      (struct jfr_route){
                          .metric = metric, .filter = source->filter, .treatment = source->treatment});
        planner->has_main_metric |= is_read && !leaves_doubt(planner, source, type);
    }
    return total;
}

static void plan_own_metric(struct planner *planner, size_t index) {
    const struct jfr_type *type = &planner->schema->types[index];
    const struct wants *wants = planner->wants;
    bool is_read = wants->metric ? span_is(type->name, wants->metric)
                                 : planner->plan->types[index].rule.is_own_metric &&
                                       !(wants->main_metric_only && planner->has_main_metric);
    if (is_read && jfr_has_stacks(type))
        add_route(planner, index, (struct jfr_route){0});
}

bool jfr_make_plan(struct jfr_plan *plan, struct jfr_chunk *chunk, const struct wants *wants) {
    struct jfr_schema *schema = &chunk->schema;
    plan->types = array_new(schema->type_count, sizeof *plan->types);
    if (!plan->types)
        return jfr_abort(chunk, OUT_OF_MEMORY);
    for (size_t i = 0; i < schema->type_count; i++)
        if (jfr_has_stacks(&schema->types[i])) {
            name_states(plan, chunk, &schema->types[i]);
            plan->types[i].rule = apply_rule(&schema->types[i]);
        }

    struct planner planner = {.plan = plan, .schema = schema, .wants = wants};
    for (size_t i = 0; i < JFR_METRIC_COUNT; i++)
        for (size_t source = 0; source < JFR_MAX_SOURCES && plan->metric_counts[i] == 0; source++)
            plan->metric_counts[i] = plan_source(&planner, &jfr_metrics[i], &jfr_metrics[i].sources[source]);
    for (size_t i = 0; i < schema->type_count; i++)
        plan_own_metric(&planner, i);
    return !chunk->fault;
}
