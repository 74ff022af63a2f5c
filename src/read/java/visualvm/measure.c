#include "read/java/visualvm/measure.h"

enum { MICROSECOND_DECIMALS = 3 };

static struct metric time_metric(enum measure measure, struct offer offer) {
    struct metric metric = {.name = measure == MEASURE_CPU ? "cpu" : "wall",
                            .title = measure == MEASURE_CPU ? "CPU time" : "wall time",
                            .unit = "ms",
                            .decimals = MICROSECOND_DECIMALS,
                            .rank = measure};
    if (measure == MEASURE_WALL && offer.has[MEASURE_COUNT]) {
        metric.count_unit = offer.instrumented ? "calls" : "hits";
        metric.count_title = offer.instrumented ? "invocations" : "hits (not time)";
    }
    return metric;
}

void measures_init(struct measures *measures, struct reading *reading) {
    *measures = (struct measures){.reading = reading, .common.has = {true, true, true}};
    struct metric wall = time_metric(MEASURE_WALL, measures->common),
                  cpu = time_metric(MEASURE_CPU, measures->common);
    measures->wall = builder_metric(reading->builder, &wall);
    measures->cpu = builder_metric(reading->builder, &cpu);
}

void measures_add_offer(struct measures *measures, struct offer offer) {
    struct offer *common = &measures->common;
    if (measures->part_count++ == 0)
        common->instrumented = offer.instrumented;
    // Hits and invocations do not add up.
    offer.has[MEASURE_COUNT] &= offer.instrumented == common->instrumented;
    for (size_t measure = 0; measure < MEASURES; measure++)
        common->has[measure] &= offer.has[measure];
}

void measures_add(struct measures *measures, uint32_t node, uint32_t labels, struct figures figures) {
    struct builder *builder = measures->reading->builder;
    struct sample sample = {.node = node,
                            .labels = labels,
                            .weight = figures.of[MEASURE_WALL],
                            .count = figures.of[MEASURE_COUNT]};
    if (sample.weight || sample.count)
        builder_sample(builder, measures->wall, sample);
    sample.weight = figures.of[MEASURE_CPU];
    sample.count = 0;
    bool is_spared = builder->wants.main_metric_only && !builder->wants.metric;
    if (sample.weight && !is_spared)
        builder_sample(builder, measures->cpu, sample);
}

static void settle(struct measures *measures, enum measure measure, uint32_t series) {
    struct metric metric = time_metric(measure, measures->common);
    if (measures->common.has[measure])
        builder_restate(measures->reading->builder, series, &metric);
    else
        builder_withdraw(measures->reading->builder, series);
}

bool measures_finish(struct measures *measures) {
    struct reading *reading = measures->reading;
    const bool *has = measures->common.has;
    const char *subject = measures->part_count > 1 ? "a part of this file" : "this file";
    if (!has[MEASURE_WALL] && builder_wants(reading->builder, measures->wall))
        return reading_fail(reading, "%s has no Total Time column; for the CPU time, give --weight cpu",
                            subject);
    if (!has[MEASURE_CPU] && builder_wants(reading->builder, measures->cpu) &&
        !builder_wants(reading->builder, measures->wall))
        return reading_fail(reading, "%s has no CPU times", subject);
    settle(measures, MEASURE_WALL, measures->wall);
    settle(measures, MEASURE_CPU, measures->cpu);
    return true;
}

uint32_t thread_root_labels(struct reading *reading, struct span name, struct span id) {
    struct label labels[] = {{SPAN(LABEL_THREAD), name.length ? name : SPAN("[unknown]"), true},
                             {SPAN(LABEL_TID), id, false}};
    return builder_labels(reading->builder, labels, COUNT_OF(labels));
}

bool refuse_export(struct reading *reading, const char *what) {
    return reading_fail(reading,
                        "this is %s. In VisualVM, take one CPU snapshot, and export its Forward Calls "
                        "view or the snapshot itself (.nps)",
                        what);
}
