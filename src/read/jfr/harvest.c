#include "read/jfr/harvest.h"

#include "read/jfr/select.h"
#include "read/jfr/stacks.h"

struct harvester {
    struct jfr_harvest *harvest;
    const struct jfr_request *request;
    struct jfr_namer namer;
    struct jfr_stacks stacks;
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

static void add_event(void *context, const struct jfr_event *event) {
    struct harvester *harvester = context;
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
        harvest->in_window++;
        sample.node = find_leaf(harvester, event, thread.name);
    }
    // Which sample is a thread's first does not depend on the window.
    if (event->source->caps_first_samples)
        jfr_first_samples_offer(&harvest->firsts, &harvest->profile.tree, thread.java_id, sample);
    else if (sample.node != DROPPED)
        tree_add(&harvest->profile.tree, sample.node, sample.weight, &sample.moment);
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
    harvest->selected = jfr_select(&harvester.namer, &request->choice, add_event, &harvester);
    for (size_t i = 0; i < JFR_CHOICE_COUNT && (request->options->describe || !harvest->selected); i++)
        harvest->choice_counts[i] = jfr_select(&harvester.namer, &jfr_choices[i], NULL, NULL);
    jfr_stacks_destroy(&harvester.stacks);
    jfr_namer_destroy(&harvester.namer);
    if (profile_fault(profile))
        jfr_abort(chunk, profile_fault(profile));
}
