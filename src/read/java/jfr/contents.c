#include "read/java/jfr/contents.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

// With the words around it, a longer list would not fit in a message.
enum { LONGEST_LIST = 600 };

void jfr_contents_destroy(struct jfr_contents *contents) {
    dictionary_destroy(&contents->versions);
    dictionary_destroy(&contents->types);
    free(contents->type_counts);
}

static bool count_type(struct jfr_contents *contents, struct span name, uint64_t count) {
    uint32_t place = dictionary_find(&contents->types, name);
    if (place == NO_ITEM) {
        if (!ARRAY_RESERVE(contents->type_counts, contents->type_capacity, contents->types.count + 1))
            return false;
        place = dictionary_add(&contents->types, name, 0);
        if (place == NO_ITEM)
            return false;
        contents->type_counts[place] = 0;
    }
    contents->type_counts[place] += count;
    return true;
}

static bool add_version(struct jfr_contents *contents, const struct jfr_chunk *chunk) {
    char version[32];
    snprintf(version, sizeof version, "%u.%u", chunk->major, chunk->minor);
    return dictionary_find_or_add(&contents->versions, span_of(version), 0) != NO_ITEM;
}

bool jfr_contents_add(struct jfr_contents *contents, const struct jfr_chunk *chunk,
                      const struct jfr_plan *plan, const char *asked) {
    contents->chunk_count++;
    for (size_t i = 0; i < JFR_METRIC_COUNT; i++)
        contents->metric_counts[i] += plan->metric_counts[i];
    const struct jfr_type *asked_type = asked ? jfr_type_named(&chunk->schema, asked) : NULL;
    contents->asked_type_lacks_stacks |= asked_type && !asked_type->roles[ROLE_STACK];
    for (size_t i = 0; i < chunk->schema.type_count; i++) {
        const struct jfr_type *type = &chunk->schema.types[i];
        if (jfr_has_stacks(type) && !count_type(contents, type->name, type->event_count))
            return false;
    }
    return add_version(contents, chunk);
}

// ---- What --event can draw

struct offer {
    const char *name;
    uint64_t count;
    bool is_type;
};

static int compare_offers(const void *left, const void *right) {
    const struct offer *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

// Returns the metrics that have events, then the types from the most frequent down, then one without a name.
static struct offer *list_offers(const struct jfr_contents *contents, struct reading *reading) {
    struct offer *offers = array_new(JFR_METRIC_COUNT + contents->types.count + 1, sizeof *offers);
    if (!offers) {
        reading_fail(reading, OUT_OF_MEMORY);
        return NULL;
    }
    struct offer *next = offers;
    for (size_t i = 0; i < JFR_METRIC_COUNT; i++)
        if (contents->metric_counts[i])
            *next++ = (struct offer){jfr_metrics[i].name, contents->metric_counts[i], false};
    for (uint32_t i = 0; i < contents->types.count; i++)
        next[i] = (struct offer){dictionary_key(&contents->types, i).at, contents->type_counts[i], true};
    qsort(next, contents->types.count, sizeof *next, compare_offers);
    return offers;
}

void jfr_contents_describe(const struct jfr_contents *contents, struct reading *reading) {
    for (uint32_t i = 0; i < contents->versions.count; i++)
        reading_describe(reading, "version", "%s", dictionary_key(&contents->versions, i).at);
    reading_describe(reading, "chunks", "%" PRIu64, contents->chunk_count);
    if (contents->types.count == 0)
        reading_describe(reading, "types", "none that have stacks");
    struct offer *offers = list_offers(contents, reading);
    for (const struct offer *offer = offers; offer && offer->name; offer++) {
        if (!offer->is_type)
            continue;
        buffer_add_grouped(buffer_clear(&reading->scratch), offer->count, 0);
        reading_describe(reading, "types", "%11s  --event %s", buffer_string(&reading->scratch), offer->name);
    }
    free(offers);
}

static void add_offers(struct buffer *out, const struct offer *offers) {
    if (!offers->name) {
        buffer_add_string(out, "It has no events with stacks at all.");
        return;
    }
    size_t limit = out->length + LONGEST_LIST;
    const struct offer *offer = offers;
    for (; offer->name && out->length < limit; offer++)
        buffer_printf(out, "%s%s (%" PRIu64 ")", offer == offers ? "--event can draw: " : ", ",
                      text_excerpt(span_of(offer->name)).text, offer->count);
    buffer_add_string(out, offer->name ? " and more, which -f info lists." : ".");
}

static void add_setting(struct buffer *out, const char *asked) {
    const struct jfr_metric own = {.sources = {{.types = {asked}}}};
    const struct jfr_metric *metric = jfr_metric_named(asked);
    // Every type has a package or a path, so this is a slip in one of our own names.
    if (!metric && !strpbrk(asked, "./")) {
        buffer_add_string(out, ", which is neither a type's full name nor one of");
        for (size_t i = 0; i < JFR_METRIC_COUNT; i++)
            buffer_printf(out, "%s %s", i ? "," : "", jfr_metrics[i].name);
        return;
    }
    metric = metric ? metric : &own;
    const char *const *types = metric->sources[0].types;
    buffer_printf(out, "; record them with %s", metric->setting ? metric->setting : "");
    if (metric->setting)
        return;
    for (size_t i = 0; i < JFR_MAX_SOURCE_TYPES && types[i]; i++)
        buffer_printf(out, "%s%s#enabled=true", i ? "," : "", text_excerpt(span_of(types[i])).text);
    const struct jfr_rule *rule = types[0] ? jfr_rule_for(span_of(types[0])) : NULL;
    if (rule && rule->weighing == WEIGH_DURATION)
        buffer_add_string(out, ". If that was on, none lasted long enough: lower #threshold");
}

bool jfr_fail_absent(const struct jfr_contents *contents, struct reading *reading, const char *asked) {
    struct offer *offers = list_offers(contents, reading);
    if (!offers)
        return false;
    struct buffer *text = buffer_clear(&reading->scratch);
    buffer_printf(text, "the recording has no stacks for the event '%s'", text_excerpt(span_of(asked)).text);
    if (contents->asked_type_lacks_stacks)
        buffer_add_string(text, ", since that type never has any");
    else
        add_setting(text, asked);
    buffer_add_string(text, ".\n");
    add_offers(text, offers);
    free(offers);
    reading->lacks_event = true;
    return reading_fail(reading, "%s", buffer_string(text));
}
