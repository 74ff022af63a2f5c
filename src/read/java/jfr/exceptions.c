#include "read/java/jfr/exceptions.h"

#include "read/java/jfr/events.h"
#include "read/java/jfr/namer.h"

// The throttle lets a fifth of a second's events through in each fifth of a second.
enum { THROTTLE_WINDOWS_A_SECOND = 5 };

// An exception is counted and recorded at slightly different times, so the two figures are never quite equal.
static bool some_were_dropped(uint64_t kept, uint64_t thrown) {
    return thrown > kept + kept / 10 + 2;
}

// Whether the exceptions came fast enough, at some point, for the throttle to have acted.
static bool reach_limit(const struct sample *samples, size_t count, uint64_t limit) {
    size_t burst = (size_t)(limit / THROTTLE_WINDOWS_A_SECOND) * 3 / 4 + 1;
    for (size_t i = 0; i + burst <= count; i++)
        if (samples[i + burst - 1].time - samples[i].time <= BILLION / THROTTLE_WINDOWS_A_SECOND)
            return true;
    return false;
}

// An Error has two events: one from Throwable's constructor, which Error's calls, and then one from Error's.
static bool is_of_error(const struct profile *profile, const struct sample *sample) {
    const struct node *nodes = profile->tree.nodes;
    return sample->count == 0 ||
           span_starts(name_shown(&profile->names, nodes[nodes[sample->node].parent].name),
                       JFR_ERROR_CONSTRUCTOR);
}

// Adds the samples so that they stand for `thrown` together. The throttle may keep one of an Error's two
// events far more often than the other, so each stands for half an Error.
static void add_scaled(struct builder *builder, uint32_t series, const struct sample *samples, size_t count,
                       uint64_t thrown) {
    bool scales = some_were_dropped(count, thrown);
    if (scales)
        jfr_restate(builder, series, (struct metric){.is_estimate = true});
    uint64_t half_errors = 0;
    for (size_t i = 0; i < count; i++) {
        struct sample sample = samples[i];
        sample.weight =
            scales ? multiply_divide(thrown, i + 1, count) - multiply_divide(thrown, i, count) : sample.count;
        if (scales && is_of_error(&builder->profile, &sample)) {
            half_errors += sample.weight;
            sample.weight = half_errors / 2;
            half_errors %= 2;
        }
        builder_sample(builder, series, sample);
    }
}

// After a storm, the throttle may let none through for seconds.
static void add_unseen(struct builder *builder, uint32_t series, struct window window, uint64_t thrown) {
    if (!some_were_dropped(0, thrown))
        return;
    jfr_restate(builder, series, (struct metric){.is_estimate = true});
    uint32_t node = builder_child(builder, ROOT, builder_name(builder, SPAN(NO_STACK_NAME), KIND_UNKNOWN));
    builder_sample(builder, series,
                   (struct sample){.node = node,
                                   .weight = thrown,
                                   .has_time = true,
                                   .time = window.start,
                                   .duration = (uint64_t)(window.end - window.start)});
}

// No two counts enclose the recording's first second, or its last. If the throttle was at work in it, it is
// taken to have been like the second beside it, up to `most` exceptions.
static void add_like_neighbour(const struct jfr_exceptions *exceptions, struct builder *builder,
                               const struct sample *samples, size_t count, uint64_t most) {
    uint64_t thrown = count;
    if (reach_limit(samples, count, exceptions->limit)) {
        if (exceptions->last_kept > 0)
            thrown = multiply_divide(count, exceptions->last_thrown, exceptions->last_kept);
        if (!some_were_dropped(count, thrown))
            jfr_restate(builder, exceptions->held.series, (struct metric){.is_throttled = true});
    }
    add_scaled(builder, exceptions->held.series, samples, count, thrown < most ? thrown : most);
}

// Takes in a count, given that the held samples before `first` have been added. Returns the next `first`.
static size_t add_up_to(struct jfr_exceptions *exceptions, struct builder *builder, size_t first,
                        struct jfr_throwable_count now) {
    const struct jfr_held *held = &exceptions->held;
    size_t end = first;
    while (end < held->count && held->samples[end].time <= now.time)
        end++;
    struct jfr_throwable_count last = exceptions->last;
    exceptions->last = now;
    if (exceptions->counts_seen++ == 0) {
        exceptions->early = end;
        return 0;
    }

    exceptions->last_kept = end - first - exceptions->early;
    exceptions->last_thrown = now.count - last.count;
    if (exceptions->early > 0)
        add_like_neighbour(exceptions, builder, held->samples, exceptions->early, last.count);
    exceptions->early = 0;
    if (exceptions->last_kept > 0)
        add_scaled(builder, held->series, &held->samples[end - exceptions->last_kept], exceptions->last_kept,
                   exceptions->last_thrown);
    else
        add_unseen(builder, held->series, (struct window){last.time, now.time}, exceptions->last_thrown);
    return end;
}

static void add_rest(struct jfr_exceptions *exceptions, struct builder *builder) {
    if (exceptions->held.count > 0)
        add_like_neighbour(exceptions, builder, exceptions->held.samples, exceptions->held.count, UINT64_MAX);
    exceptions->held.count = 0;
    exceptions->early = 0;
    exceptions->counts_seen = 0;
}

void jfr_exceptions_end_chunk(struct jfr_exceptions *exceptions, struct builder *builder,
                              struct jfr_chunk *chunk) {
    struct jfr_held *held = &exceptions->held;
    // Every chunk goes through all that are held, which a real one can well afford.
    if (!held->samples || !jfr_spend(chunk, held->count))
        return;
    qsort(held->samples, held->count, sizeof *held->samples, jfr_compare_times);
    size_t added = 0;
    struct jfr_listing list = jfr_list(chunk, "jdk.ExceptionStatistics", "throwables", NULL);
    while (jfr_list_next(&list)) {
        struct jfr_throwable_count now = {list.time, jfr_not_negative(list.amount)};
        bool is_in_order = now.time > exceptions->last.time && now.count >= exceptions->last.count;
        if (is_in_order)
            added = add_up_to(exceptions, builder, added, now);
    }
    held->count -= added;
    memmove(held->samples, held->samples + added, held->count * sizeof *held->samples);
    // Without counts there is nothing to wait for.
    if (!list.type || list.type->event_count == 0)
        add_rest(exceptions, builder);
}

void jfr_exceptions_release(struct jfr_exceptions *exceptions, struct builder *builder) {
    add_rest(exceptions, builder);
    jfr_release(&exceptions->held, builder);
    *exceptions = (struct jfr_exceptions){0};
}
