#include "read/java/visualvm/measure.h"

enum { MICROSECOND_DECIMALS = 3 };

bool measure_choose(struct reading *reading, enum measure *measure) {
    flamec_weight weight = reading->options->weight;
    *measure = weight == FLAMEC_WEIGHT_CPU     ? MEASURE_CPU
               : weight == FLAMEC_WEIGHT_COUNT ? MEASURE_COUNT
                                               : MEASURE_WALL;
    const char *event = reading->options->event;
    if (!event)
        return true;
    enum measure named = strcmp(event, "cpu") == 0 ? MEASURE_CPU : MEASURE_WALL;
    if (named == MEASURE_WALL && strcmp(event, "wall") != 0)
        return reading_fail(reading, "there is no event '%s'; VisualVM records wall and cpu", event);
    if (weight != FLAMEC_WEIGHT_DEFAULT && *measure != named)
        return reading_fail(reading, "--event %s and --weight ask for different figures; give one", event);
    *measure = named;
    return true;
}

static void describe_weights(struct reading *reading, struct figures figures) {
    reading_describe(reading, "weights", "(default)       wall time, waiting included");
    if (figures.has_cpu)
        reading_describe(reading, "weights", "--weight cpu    CPU time");
    if (figures.has_counts)
        reading_describe(reading, "weights", "--weight count  %s",
                         figures.instrumented ? "invocations" : "hits: how often a method was seen to start");
}

bool measure_apply(struct reading *reading, enum measure measure, struct figures figures) {
    if (measure == MEASURE_CPU && !figures.has_cpu)
        return reading_fail(reading, "--weight cpu cannot apply: this file has no CPU times");
    if (measure == MEASURE_COUNT && !figures.has_counts)
        return reading_fail(reading, "--weight count cannot apply: this file has no Hits or Invocations");
    describe_weights(reading, figures);
    if (measure != MEASURE_COUNT)
        profile_measure(reading->profile, "ms", MICROSECOND_DECIMALS,
                        measure == MEASURE_CPU ? "CPU time" : "wall time");
    else if (figures.instrumented)
        profile_measure(reading->profile, "calls", 0, "invocations");
    else
        profile_measure(reading->profile, "hits", 0, "hits (not time)");
    return true;
}

bool refuse_export(struct reading *reading, const char *what) {
    return reading_fail(reading,
                        "this is %s. In VisualVM, take one CPU snapshot, and export its Forward Calls "
                        "view or the snapshot itself (.nps)",
                        what);
}
