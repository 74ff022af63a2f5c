#include "read/reader.h"

#include "base/text.h"
#include "profile/rebuild.h"
#include "profile/waits.h"
#include "read/formats.h"
#include "read/lines.h"

#include <inttypes.h>
#include <stdio.h>

#define MAX_LOADED_BYTES ((size_t)2 << 30)

// Declares `text`, and formats into it the arguments of the variadic function that this stands in.
#define FORMAT_ARGUMENTS(text, format)                                                                       \
    char text[MESSAGE_BYTES / 2];                                                                            \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    vsnprintf(text, sizeof(text), format, arguments);                                                        \
    va_end(arguments)

void reading_destroy(struct reading *reading) {
    buffer_destroy(&reading->scratch);
    buffer_destroy(&reading->block);
    free(reading->frames.ids);
    free(reading->block_lines.ids);
}

const char *reading_fault(const struct reading *reading) {
    if (reading->scratch.failed || reading->frames.failed || reading->block.failed ||
        reading->profile->names.clean.failed)
        return OUT_OF_MEMORY;
    return reading->profile->tree.fault;
}

// The first failure is the cause; later ones only follow from it.
static bool fail(struct reading *reading, struct place place, const char *text) {
    if (!reading->failed) {
        reading->failure.place = place;
        snprintf(reading->failure.text, sizeof reading->failure.text, "%s", text);
    }
    reading->failed = true;
    return false;
}

bool reading_fail(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    return fail(reading, (struct place){reading->place.block, 0}, text);
}

bool reading_fail_at_line(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    return fail(reading, reading->place, text);
}

bool reading_fail_empty(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    reading->found_no_stacks |= !reading->failed;
    return fail(reading, (struct place){0}, text);
}

bool reading_fail_without_samples(struct reading *reading) {
    if (reading->skipped)
        return reading_fail_empty(reading, "there is no sample; line %" PRIu64 " is %s",
                                  reading->first_skipped.place.line, reading->first_skipped.text);
    bool has_window = asks_for_window(reading->options);
    return reading_fail_empty(reading, "there is no sample%s",
                              has_window ? " between --start and --end" : "");
}

void reading_skip_line(struct reading *reading, struct span line, const char *fault) {
    if (reading->skipped++ > 0 && !place_is_earlier(reading->place, reading->first_skipped.place))
        return;
    reading->first_skipped.place = reading->place;
    reading->first_skipped.sequel = reader_detect_in(reading_text_from_line(reading));
    snprintf(reading->first_skipped.text, sizeof reading->first_skipped.text, "'%s': %s",
             text_excerpt(span_trim(line)).text, fault);
}

void reading_warn(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    report_warn(reading->report, "%s: %s", reading->name, text);
}

void reading_note(struct reading *reading, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    profile_note(reading->profile, span_of(text));
}

void reading_describe(struct reading *reading, const char *key, const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    struct buffer *info = &reading->profile->info;
    buffer_printf(info, "%s\t", key);
    text_add_clean(info, span_of(text));
    buffer_add_byte(info, '\n');
}

bool reading_load(struct reading *reading, struct buffer *content) {
    if (source_file_left(reading->source) > MAX_LOADED_BYTES ||
        source_append(reading->source, content, MAX_LOADED_BYTES + 1) > MAX_LOADED_BYTES)
        return reading_fail(reading, "larger than 2 GiB, the limit for this format");
    return !source_error(reading->source) || reading_fail(reading, "%s", source_error(reading->source));
}

void reading_add_frames(struct reading *reading, uint64_t weight, const struct moment *moment) {
    struct tree *tree = &reading->profile->tree;
    if (reading->frames.count > MAX_STACK_DEPTH) {
        reading_fail(reading, TOO_DEEP);
    } else if (weight) {
        uint32_t leaf = tree_descend_leaf_first(tree, ROOT, &reading->frames);
        tree_add(tree, profile_node_or_no_stack(reading->profile, tree, leaf), weight, moment);
    }
    reading->frames.count = 0;
}

void reading_add_roots(struct reading *reading, struct id_list *keys) {
    reading->frames.failed |= keys->failed;
    while (keys->count > 0)
        id_list_push(&reading->frames, keys->ids[--keys->count]);
}

static bool is_date(flamec_time time) {
    return time.kind == FLAMEC_TIME_ABSOLUTE && time.nanoseconds >= EARLIEST_DATE;
}

bool reading_check_clock(struct reading *reading, int64_t recording_start) {
    if (recording_start < EARLIEST_DATE &&
        (is_date(reading->options->start) || is_date(reading->options->end)))
        return reading_fail(reading, "its clock starts at boot, so --start and --end cannot be dates; give a "
                                     "time from the recording's start");
    return true;
}

static int64_t resolve_time(flamec_time time, int64_t recording_start, int64_t unset) {
    int64_t sum;
    if (time.kind != FLAMEC_TIME_RELATIVE)
        return time.kind == FLAMEC_TIME_ABSOLUTE ? time.nanoseconds : unset;
    return __builtin_add_overflow(recording_start, time.nanoseconds, &sum) ? INT64_MAX : sum;
}

struct window reading_window(const struct reading *reading, int64_t recording_start) {
    return (struct window){resolve_time(reading->options->start, recording_start, INT64_MIN),
                           resolve_time(reading->options->end, recording_start, INT64_MAX)};
}

struct event_test {
    const struct names *names;
    bool (*is_wanted)(struct span event, const void *context);
    const void *context;
};

// Stands for the old root, whose children are the events.
#define ABOVE_EVENTS (DROPPED - 1)

static uint32_t place_under_event(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const struct event_test *test = context;
    if (parent == ABOVE_EVENTS)
        return test->is_wanted(name_text(test->names, name), test->context) ? ROOT : DROPPED;
    return parent == DROPPED ? DROPPED : tree_child(tree, parent, name);
}

void reading_keep_events(struct reading *reading, bool (*is_wanted)(struct span event, const void *context),
                         const void *context) {
    struct event_test test = {&reading->profile->names, is_wanted, context};
    rebuild_tree(reading->profile, ABOVE_EVENTS, place_under_event, &test);
    reading->profile->filtered_out[AFTER] = 0;
}

void reading_warn_of_others(struct reading *reading, const char *drawn, const char *others) {
    if (others[0] && !reading->options->event && !reading->options->describe)
        reading_warn(reading, "drew %s; --event picks one of the others: %s", drawn, others);
}

void reading_use_given_unit(struct reading *reading) {
    if (reading->options->unit)
        profile_measure(reading->profile, reading->options->unit, 0, "");
}

bool reading_choose_cpu_or_wall(struct reading *reading, bool *wall) {
    const char *event = reading->options->event ? reading->options->event : "cpu";
    *wall = strcmp(event, "wall") == 0;
    reading_describe(reading, "events", "--event cpu   threads that were running");
    reading_describe(reading, "events", "--event wall  all threads");
    return *wall || strcmp(event, "cpu") == 0 ||
           reading_fail(reading, "there is no event '%s'; this format has cpu and wall", event);
}

void reading_drop_waits(struct reading *reading) {
    profile_drop_waits(reading->profile, WAITS_OF_THREAD_SAMPLERS, &reading->profile->waiting);
}
