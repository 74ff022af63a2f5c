#include "read/java/jfr/harvest.h"

#include "read/java/jfr/records.h"
#include "read/java/jfr/select.h"
#include "read/java/jfr/stacks.h"

enum { QUEUE_LENGTH = 8 };

struct harvester {
    struct jfr_harvest *harvest;
    const struct jfr_request *request;
    struct jfr_namer namer;
    struct jfr_stacks stacks;
    struct jfr_event queue[QUEUE_LENGTH];
    size_t queued, added; // in all
};

void jfr_harvest_destroy(struct jfr_harvest *harvest) {
    profile_destroy(&harvest->profile);
    jfr_first_samples_destroy(&harvest->firsts);
}

static uint32_t find_leaf(struct harvester *harvester, const struct jfr_event *event, uint32_t thread) {
    uint32_t node = jfr_stack_node(&harvester->stacks, &event->record, thread);
    uint32_t class_name =
        event->rule.ends_in_class ? jfr_class_name(&harvester->namer, &event->record) : NO_ITEM;
    return class_name == NO_ITEM ? node : tree_child(&harvester->harvest->profile.tree, node, class_name);
}

static void add_oldest_event(struct harvester *harvester) {
    const struct jfr_event *event = &harvester->queue[harvester->added++ % QUEUE_LENGTH];
    struct jfr_harvest *harvest = harvester->harvest;
    const struct jfr_chunk *chunk = harvester->namer.chunk;
    bool counts = harvester->request->options->weight == FLAMEC_WEIGHT_COUNT;
    struct jfr_thread thread = jfr_event_thread(&harvester->namer, &event->record);
    struct jfr_sample sample = {.node = DROPPED,
                                .weight =
                                    jfr_weight(&event->record, &chunk->clock, event->rule.weighing, counts),
                                .moment = {thread.lane, jfr_event_time(&event->record, &chunk->clock),
                                           chunk->position + event->offset}};
    if (window_holds(harvester->request->window, sample.moment.time)) {
        harvest->tally.in_window++;
        sample.node = find_leaf(harvester, event, thread.name);
    }
    // Which sample is a thread's first does not depend on the window.
    if (event->source->caps_first_samples)
        jfr_first_samples_offer(&harvest->firsts, &harvest->profile.tree, thread.java_id, sample);
    else if (sample.node != DROPPED)
        tree_add(&harvest->profile.tree, sample.node, sample.weight, &sample.moment);
}

// Stacks lie anywhere in megabytes of constants. Each event waits a little, while its stack is fetched.
static void queue_event(void *context, const struct jfr_event *event) {
    struct harvester *harvester = context;
    jfr_stack_prefetch(&harvester->stacks, &event->record);
    if (harvester->queued - harvester->added == QUEUE_LENGTH)
        add_oldest_event(harvester);
    harvester->queue[harvester->queued++ % QUEUE_LENGTH] = *event;
}

static uint64_t sum_losses(struct jfr_chunk *chunk, const struct jfr_type *type, struct window window) {
    uint64_t sum = 0;
    struct jfr_record event;
    for (size_t i = 0; i < type->events.count && jfr_read_event(chunk, type, i, &event); i++)
        if (window_holds(window, jfr_event_time(&event, &chunk->clock)))
            sum = saturating_add(sum, jfr_number(&event, ROLE_LOST));
    return sum;
}

static void survey(struct harvester *harvester) {
    const struct jfr_request *request = harvester->request;
    struct jfr_tally *tally = &harvester->harvest->tally;
    struct jfr_chunk *chunk = harvester->namer.chunk;
    bool draws_cpu_time = strcmp(request->choice.sources[0].types[0], JFR_CPU_TIME_SAMPLE) == 0;
    for (size_t i = 0; i < chunk->schema.type_count; i++) {
        const struct jfr_type *type = &chunk->schema.types[i];
        tally->lacks_stacks |= !type->roles[ROLE_STACK] && span_is(type->name, request->choice.name);
        if (draws_cpu_time && span_is(type->name, "jdk.CPUTimeSamplesLost"))
            tally->lost_samples = sum_losses(chunk, type, request->window);
        if (span_is(type->name, "jdk.DataLoss"))
            tally->lost_bytes = sum_losses(chunk, type, request->window);
    }
    for (size_t i = 0; i < JFR_CHOICE_COUNT && (request->options->describe || !tally->selected); i++)
        tally->choice_counts[i] = jfr_select(&harvester->namer, &jfr_choices[i], NULL, NULL);
}

void jfr_harvest(struct jfr_harvest *harvest, struct jfr_chunk *chunk, const struct jfr_request *request) {
    struct profile *profile = &harvest->profile;
    if (!profile_init(profile, request->ordered)) {
        jfr_abort(chunk, OUT_OF_MEMORY);
        return;
    }
    profile->names.keep_semicolons = false;
    struct harvester harvester = {
        .harvest = harvest,
        .request = request,
        .namer = {.chunk = chunk, .options = request->options, .names = &profile->names}};
    jfr_stacks_init(&harvester.stacks, &harvester.namer, &profile->tree);
    harvest->tally.selected = jfr_select(&harvester.namer, &request->choice, queue_event, &harvester);
    while (harvester.added < harvester.queued)
        add_oldest_event(&harvester);
    survey(&harvester);
    jfr_stacks_destroy(&harvester.stacks);
    jfr_namer_destroy(&harvester.namer);
    if (profile_fault(profile))
        jfr_abort(chunk, profile_fault(profile));
}

void jfr_tally_add(struct jfr_tally *sum, const struct jfr_tally *part) {
    sum->selected += part->selected;
    sum->in_window += part->in_window;
    sum->lost_samples = saturating_add(sum->lost_samples, part->lost_samples);
    sum->lost_bytes = saturating_add(sum->lost_bytes, part->lost_bytes);
    sum->lacks_stacks |= part->lacks_stacks;
    for (size_t i = 0; i < JFR_CHOICE_COUNT; i++)
        sum->choice_counts[i] += part->choice_counts[i];
}
