// Java Flight Recorder files, as the JDK and async-profiler write them. A file is a row of chunks:
//
//     header      FLR\0, version, size, where the metadata is, the clock
//     records     size, type, body
//       metadata    the chunk's types and their fields
//       checkpoint  pools of constants by key: stacks, methods, classes, symbols, threads
//       event       its type's fields, which refer to constants
//
// Each chunk has type ids, keys and a clock of its own, so joined files may mix writers and versions.
// Formats 1.0 and 2.x differ only in names; 0.9 has fixed-width numbers and other metadata. Constants have no
// size, so each must be passed over by its type. They may follow the events that use them, and a key that is
// never defined means null.
//
//     input -> records -> select -> stacks, namer -> harvest -> this file
//     cuts     indexes    picks     make frames      a chunk's  adds the trees
//     chunks   one        events    and names        own tree   up, in order
#include "read/java/jfr/inventory.h"
#include "read/java/jfr/pipeline.h"

#include <inttypes.h>

enum { DRAINED_BYTES = 1 << 16 };

struct recording {
    struct reading *reading;
    struct jfr_request request;
    struct jfr_inventory inventory;
    struct jfr_first_samples firsts;
    const char *damage; // of the chunk that reading stopped at
    uint64_t damage_position;
};

static enum bid bid_jfr(struct span head) {
    return span_equal(span_head(head, SPAN(JFR_MAGIC).length), SPAN(JFR_MAGIC)) ? BID_CERTAIN : BID_NONE;
}

// Many recordings are one chunk, whose tree then needs no copy.
static void adopt_harvest(struct recording *recording, struct jfr_harvest *harvest) {
    struct profile *into = recording->reading->profile, *from = &harvest->profile;
    names_destroy(&into->names);
    tree_destroy(&into->tree);
    into->names = from->names;
    into->tree = from->tree;
    recording->firsts = harvest->firsts;
    *harvest = (struct jfr_harvest){0};
}

static void merge_harvest(struct recording *recording, const struct jfr_harvest *harvest) {
    struct profile *into = recording->reading->profile;
    uint32_t *node_map = profile_import_nodes(into, &harvest->profile);
    if (node_map) {
        tree_copy_stacks(&into->tree, &harvest->profile.tree, node_map, 0);
        jfr_first_samples_merge(&recording->firsts, &into->tree, &harvest->firsts, node_map);
    } else {
        into->tree.fault = OUT_OF_MEMORY;
    }
    free(node_map);
}

static bool collect_chunk(void *context, const struct jfr_chunk *chunk, struct jfr_harvest *harvest) {
    struct recording *recording = context;
    if (chunk->is_fatal)
        return reading_fail(recording->reading, "%s", chunk->fault);
    if (chunk->fault) {
        recording->damage = chunk->fault;
        recording->damage_position = chunk->position;
        return false;
    }
    if (!jfr_inventory_add(&recording->inventory, chunk, harvest))
        return reading_fail(recording->reading, OUT_OF_MEMORY);
    if (recording->inventory.chunk_count == 1)
        adopt_harvest(recording, harvest);
    else
        merge_harvest(recording, harvest);
    return !profile_fault(recording->reading->profile);
}

// How far threads had read ahead must not decide whether a fault in the stream, such as gzip's, is seen.
static void drain(struct source *source) {
    for (size_t got; !source_file_left(source) && (got = source_peek(source, DRAINED_BYTES).length) > 0;)
        source_skip(source, got);
}

static bool report_damage(struct recording *recording) {
    struct reading *reading = recording->reading;
    uint64_t number = recording->inventory.chunk_count + 1;
    if (number == 1)
        return reading_fail(reading, "the first chunk %s", recording->damage);
    drain(reading->source);
    if (source_error(reading->source))
        return false;
    reading_warn(reading, "chunk %" PRIu64 ", at byte %" PRIu64 ", %s; only the chunks before it are drawn",
                 number, recording->damage_position, recording->damage);
    reading_note(reading, "The end of %s is missing, from chunk %" PRIu64 " on, which %s.",
                 span_basename(span_of(reading->name)).at, number, recording->damage);
    return true;
}

// Tells the graph's reader of an amount that the graph lacks.
static void note_missing(struct reading *reading, const char *before, uint64_t amount, const char *after) {
    buffer_add_grouped(buffer_clear(&reading->scratch), amount, 0);
    if (amount)
        reading_note(reading, "%s %s %s.", before, buffer_string(&reading->scratch), after);
}

static void finish_graph(struct recording *recording) {
    struct reading *reading = recording->reading;
    const struct jfr_tally *tally = &recording->inventory.tally;
    uint64_t excess = jfr_first_samples_release(&recording->firsts, &reading->profile->tree);
    note_missing(reading, "Each thread's first sample counts from before the recording, so", excess,
                 "bytes are left out");
    note_missing(reading, "The JVM's sampler lost", tally->lost_samples, "samples");
    note_missing(reading, "The JVM's buffers overflowed, and it lost", tally->lost_bytes, "bytes of events");
}

static bool conclude(struct recording *recording) {
    struct reading *reading = recording->reading;
    const struct jfr_inventory *inventory = &recording->inventory;
    if (reading->failed || profile_fault(reading->profile))
        return !reading->failed;
    if (recording->damage && !report_damage(recording))
        return false;
    finish_graph(recording);
    if (reading->options->describe)
        jfr_inventory_describe(inventory, reading);
    if (inventory->tally.selected == 0)
        return (reading->options->describe && !reading->options->event) ||
               jfr_fail_absent(inventory, reading, &recording->request.choice);
    return inventory->tally.in_window > 0 ||
           jfr_fail_empty_window(inventory, reading, &recording->request.choice);
}

static bool read_jfr(struct reading *reading) {
    const flamec_read_options *options = reading->options;
    struct jfr_choice choice = jfr_choice_named(options->event ? options->event : "cpu");
    bool counts = options->weight == FLAMEC_WEIGHT_COUNT;
    profile_measure(reading->profile, jfr_unit(jfr_rule_for(choice.sources[0].types[0]).weighing, counts), 0,
                    counts ? choice.counted : choice.weighed);

    struct recording recording = {
        .reading = reading,
        .request = {.options = options, .choice = choice, .ordered = reading->profile->tree.ordered}};
    jfr_run_pipeline(reading, &recording.request, collect_chunk, &recording);
    bool read = conclude(&recording);
    jfr_inventory_destroy(&recording.inventory);
    jfr_first_samples_destroy(&recording.firsts);
    return read;
}

const struct reader jfr_reader = {
    .format = {"jfr", "Java Flight Recorder, from a JDK or async-profiler"},
    .bid = bid_jfr,
    .read = read_jfr,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_ORDER | HONOURS_TIME | HONOURS_THREADS |
               HONOURS_LINES | HONOURS_SIGNATURES | HONOURS_RETURN_TYPES | HONOURS_ANNOTATE,
    .is_binary = true,
};
