#include "read/java/jfr/inventory.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

enum {
    MILLISECOND = 1000000,
    MILLISECOND_PLACES = 3,
    // With the words around it, a longer list would not fit in a message.
    LONGEST_LIST = 600
};

void jfr_inventory_destroy(struct jfr_inventory *inventory) {
    dictionary_destroy(&inventory->versions);
    dictionary_destroy(&inventory->types);
    free(inventory->type_counts);
}

static bool count_type(struct jfr_inventory *inventory, struct span name, uint64_t count) {
    uint32_t place = dictionary_find(&inventory->types, name);
    if (place == NO_ITEM) {
        if (!ARRAY_RESERVE(inventory->type_counts, inventory->type_capacity, inventory->types.count + 1))
            return false;
        place = dictionary_add(&inventory->types, name, 0);
        if (place == NO_ITEM)
            return false;
        inventory->type_counts[place] = 0;
    }
    inventory->type_counts[place] += count;
    return true;
}

static bool add_version(struct jfr_inventory *inventory, const struct jfr_chunk *chunk) {
    char version[32];
    snprintf(version, sizeof version, "%u.%u", chunk->major, chunk->minor);
    return dictionary_find(&inventory->versions, span_of(version)) != NO_ITEM ||
           dictionary_add(&inventory->versions, span_of(version), 0) != NO_ITEM;
}

bool jfr_inventory_add(struct jfr_inventory *inventory, const struct jfr_chunk *chunk,
                       const struct jfr_harvest *harvest) {
    bool is_first = inventory->chunk_count++ == 0;
    if (is_first || chunk->clock.start < inventory->start)
        inventory->start = chunk->clock.start;
    if (is_first || chunk->clock.end > inventory->end)
        inventory->end = chunk->clock.end;
    jfr_tally_add(&inventory->tally, &harvest->tally);
    for (size_t i = 0; i < chunk->schema.type_count; i++) {
        const struct jfr_type *type = &chunk->schema.types[i];
        if (jfr_has_stacks(type) && !count_type(inventory, type->name, type->events.count))
            return false;
    }
    return add_version(inventory, chunk);
}

// ---- Times

static uint64_t milliseconds(int64_t nanoseconds) {
    return nanoseconds > 0 ? (uint64_t)nanoseconds / MILLISECOND : 0;
}

// In the form that --start and --end take.
static void add_date(struct buffer *out, int64_t time) {
    time_t seconds = (time_t)(milliseconds(time) / 1000);
    struct tm fields;
    char date[32] = "";
    if (gmtime_r(&seconds, &fields))
        strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &fields);
    buffer_printf(out, "%s.%03uZ", date, (unsigned)(milliseconds(time) % 1000));
}

static void add_duration(struct buffer *out, const struct jfr_inventory *inventory) {
    uint64_t start = milliseconds(inventory->start), end = milliseconds(inventory->end);
    buffer_add_decimal(out, end > start ? end - start : 0, MILLISECOND_PLACES);
    buffer_add_string(out, " s");
}

static void describe_time(struct reading *reading, const char *key, int64_t time) {
    struct buffer *text = buffer_clear(&reading->scratch);
    add_date(text, time);
    buffer_add_string(text, "  @");
    buffer_add_decimal(text, milliseconds(time), MILLISECOND_PLACES);
    reading_describe(reading, key, "%s", buffer_string(text));
}

// ---- Events

// Something that --event can draw.
struct offer {
    const char *name, *meaning;
    uint64_t count;
};

static int compare_offers(const void *left, const void *right) {
    const struct offer *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

// Returns the choices that have events, then the types from the most frequent down, then one without a name.
static struct offer *list_offers(const struct jfr_inventory *inventory, struct reading *reading) {
    struct offer *offers = array_new(JFR_CHOICE_COUNT + inventory->types.count + 1, sizeof *offers);
    if (!offers) {
        reading_fail(reading, OUT_OF_MEMORY);
        return NULL;
    }
    struct offer *next = offers;
    for (size_t i = 0; i < JFR_CHOICE_COUNT; i++)
        if (inventory->tally.choice_counts[i])
            *next++ = (struct offer){jfr_choices[i].name, jfr_choices[i].weighed,
                                     inventory->tally.choice_counts[i]};
    for (uint32_t i = 0; i < inventory->types.count; i++)
        next[i] = (struct offer){dictionary_key(&inventory->types, i).at, NULL, inventory->type_counts[i]};
    qsort(next, inventory->types.count, sizeof *next, compare_offers);
    return offers;
}

static void describe_offer(struct reading *reading, struct offer offer) {
    struct buffer *count = buffer_clear(&reading->scratch);
    buffer_add_grouped(count, offer.count, 0);
    if (offer.meaning)
        reading_describe(reading, "events", "%11s  --event %-24s %s", buffer_string(count), offer.name,
                         offer.meaning);
    else
        reading_describe(reading, "types", "%11s  --event %s", buffer_string(count), offer.name);
}

void jfr_inventory_describe(const struct jfr_inventory *inventory, struct reading *reading) {
    for (uint32_t i = 0; i < inventory->versions.count; i++)
        reading_describe(reading, "version", "%s", dictionary_key(&inventory->versions, i).at);
    describe_time(reading, "start", inventory->start);
    describe_time(reading, "end", inventory->end);
    add_duration(buffer_clear(&reading->scratch), inventory);
    reading_describe(reading, "duration", "%s", buffer_string(&reading->scratch));
    reading_describe(reading, "chunks", "%" PRIu64, inventory->chunk_count);
    struct offer *offers = list_offers(inventory, reading);
    if (offers && !offers->name)
        reading_describe(reading, "events", "none that have stacks");
    for (const struct offer *offer = offers; offer && offer->name; offer++)
        describe_offer(reading, *offer);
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

static void add_setting(struct buffer *out, const struct jfr_choice *choice) {
    const char *const *types = choice->sources[0].types;
    // Every type has a package or a path, so this is a slip in one of our own names.
    if (types[0] == choice->name && !strpbrk(choice->name, "./")) {
        buffer_add_string(out, ", which is neither a type's full name nor one of");
        for (size_t i = 0; i < JFR_CHOICE_COUNT; i++)
            buffer_printf(out, "%s %s", i ? "," : "", jfr_choices[i].name);
        return;
    }
    buffer_printf(out, "; record them with %s", choice->setting ? choice->setting : "");
    for (size_t i = 0; !choice->setting && i < JFR_MAX_SOURCE_TYPES && types[i]; i++)
        buffer_printf(out, "%s%s#enabled=true", i ? "," : "", text_excerpt(span_of(types[i])).text);
    if (jfr_rule_for(types[0]).weighing == WEIGH_DURATION)
        buffer_add_string(out, ". If that was on, none lasted long enough: lower #threshold");
}

bool jfr_fail_absent(const struct jfr_inventory *inventory, struct reading *reading,
                     const struct jfr_choice *choice) {
    struct offer *offers = list_offers(inventory, reading);
    if (!offers)
        return false;
    struct buffer *text = buffer_clear(&reading->scratch);
    buffer_printf(text, "the recording has no stacks for the event '%s'",
                  text_excerpt(span_of(choice->name)).text);
    if (inventory->tally.lacks_stacks)
        buffer_add_string(text, ", since that type never has any");
    else
        add_setting(text, choice);
    buffer_add_string(text, ".\n");
    add_offers(text, offers);
    free(offers);
    return reading_fail(reading, "%s", buffer_string(text));
}

bool jfr_fail_empty_window(const struct jfr_inventory *inventory, struct reading *reading,
                           const struct jfr_choice *choice) {
    struct buffer *span = buffer_clear(&reading->scratch);
    add_duration(span, inventory);
    buffer_add_string(span, ", from ");
    add_date(span, inventory->start);
    buffer_add_string(span, " to ");
    add_date(span, inventory->end);
    return reading_fail_empty(reading, "no '%s' event lies between --start and --end; the recording spans %s",
                              choice->name, buffer_string(span));
}
