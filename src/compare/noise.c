#include "compare/noise.h"

#include "base/id_map.h"
#include "compare/quantiles.h"

#include <math.h>

// The chance that any of a comparison's tests takes noise for change.
#define FALSE_ALARMS 0.05

// Input whose least weight is more than its total divided by this is not taken to be made of such samples.
enum { FEWEST_SAMPLES = 1000 };

// ---- The limits

static unsigned size_class(const struct noise *noise, const uint64_t weights[SIDES]) {
    double size = (double)weights[AFTER] + (double)weights[BEFORE];
    unsigned level = 0;
    for (; level + 1 < SIZE_CLASSES && size < noise->whole; level++)
        size *= 2;
    return level;
}

// Each test gets a part of FALSE_ALARMS in proportion to its size, so that thousands of tiny functions do not
// hide a change in a large one. A function and its only callee have equal weights, and are one test.
static double count_tests(const struct noise *noise, const struct functions *functions) {
    struct id_map seen = {0};
    double tests = 1; // the whole
    for (size_t i = 0; i < 2 * functions->count; i++) {
        const uint64_t *weights = i % 2 ? functions->items[i / 2].self : functions->items[i / 2].total;
        unsigned level = size_class(noise, weights);
        if (level == 0 || !(weights[AFTER] || weights[BEFORE]))
            continue;
        const struct id_map_entry *first =
            id_map_insert(&seen, weights[AFTER] * 0x9e3779b97f4a7c15U + weights[BEFORE], i);
        if (!first || first->value == i)
            tests += ldexp(1, -(int)level);
    }
    id_map_destroy(&seen);
    return tests;
}

static double weight_of_sample(const struct selection *selection, enum side side) {
    uint64_t count = 0;
    for (size_t node = 0; node < selection->node_count; node++)
        count += selection->evidence.counts[side][node];
    return count ? (double)selection->totals[side] / (double)count : 0;
}

// A rare function can have 1 in every run of one side and 0 in every run of the other, by chance. Those runs
// agree only because weights come in steps.
static double least_step(const struct selection *selection) {
    const struct evidence *evidence = &selection->evidence;
    double least = (double)selection_size(selection) / FEWEST_SAMPLES;
    for (const struct run *run = evidence->runs; run < evidence->runs + evidence->run_count; run++)
        for (size_t row = 0; row < run->row_count; row++) {
            double weight = (double)run->rows[row].weight * run->scale;
            least = weight < least ? weight : least;
        }
    return least;
}

void noise_init(struct noise *noise, const struct selection *selection, const struct functions *functions) {
    *noise = (struct noise){.has_counts = selection->evidence.counts[AFTER],
                            .has_runs = selection->evidence.runs,
                            .runs = {side_run_count(selection, AFTER), side_run_count(selection, BEFORE)},
                            .whole = (double)selection->totals[AFTER] + (double)selection->totals[BEFORE],
                            .sample_ratio = 1};
    if (!noise_is_known(noise))
        return;
    if (noise->has_counts) {
        double after = weight_of_sample(selection, AFTER), before = weight_of_sample(selection, BEFORE);
        noise->sample_ratio = after > 0 && before > 0 ? before / after : 1;
    } else {
        noise->least_spread = least_step(selection);
    }
    double chance = FALSE_ALARMS / count_tests(noise, functions);
    for (int level = 0; level < SIZE_CLASSES; level++) {
        noise->sampling_limits[level] = normal_limit(ldexp(chance, -level));
        if (noise->has_runs)
            noise->spread_limits[level] =
                student_limit(ldexp(chance, -level), selection->evidence.run_count - 2);
    }
}

// ---- The scatter of some stacks

struct scatter {
    double variances[SIDES]; // of each side's weight, from sampling
    double squares;          // of how far each run is from its side's mean
};

static double margin_of(const struct noise *noise, struct scatter scatter, const uint64_t weights[SIDES]) {
    if (weights[AFTER] == 0 && weights[BEFORE] == 0)
        return 0;
    unsigned level = size_class(noise, weights);
    // If nothing changed, each side's samples also tell of the other's variance. That matters where a side
    // has few because its samples are heavy.
    double after = scatter.variances[AFTER], before = scatter.variances[BEFORE];
    double variance = fmax(after + before, after * noise->sample_ratio + before / noise->sample_ratio);
    double margin = noise->sampling_limits[level] * sqrt(variance);
    if (!noise->has_runs)
        return margin;
    double after_runs = (double)noise->runs[AFTER], before_runs = (double)noise->runs[BEFORE];
    double spread = fmax(sqrt(scatter.squares / (after_runs + before_runs - 2)), noise->least_spread);
    return fmax(margin, noise->spread_limits[level] * spread * sqrt(1 / after_runs + 1 / before_runs));
}

// The evidence is gone through in columns, each with a number for every frame that adds up like a weight: the
// variances of each side, and then the weights of each run. So memory does not grow with the runs.
struct column {
    size_t next;
    enum side side;
    bool is_run;
    double *values; // of the stacks that end in each frame
};

static bool column_init(struct column *column, struct measured measured) {
    *column = (struct column){.next = measured.noise->has_counts ? 0 : SIDES,
                              .values = array_new(measured.outline->node_count, sizeof *column->values)};
    return column->values;
}

// The number of samples is Poisson, and those of one stack are taken to weigh the same. The end of a wait
// that began before the range has weight and no count.
static void fill_variances(struct column *column, struct measured measured) {
    const uint64_t *counts = measured.selection->evidence.counts[column->side];
    for (uint32_t frame = 0; frame < measured.outline->node_count; frame++) {
        double weight = (double)frame_self(measured.outline, frame, column->side);
        column->values[frame] = weight * weight / (double)(counts[frame] ? counts[frame] : 1);
    }
}

static bool column_next(struct column *column, struct measured measured) {
    const struct evidence *evidence = &measured.selection->evidence;
    size_t number = column->next++;
    if (number >= SIDES + evidence->run_count)
        return false;
    column->is_run = number >= SIDES;
    if (!column->is_run) {
        column->side = (enum side)number;
        fill_variances(column, measured);
        return true;
    }
    const struct run *run = &evidence->runs[number - SIDES];
    column->side = run->side;
    memset(column->values, 0, measured.outline->node_count * sizeof *column->values);
    for (const struct run_row *row = run->rows; row < run->rows + run->row_count; row++)
        column->values[row->node] += (double)row->weight * run->scale;
    return true;
}

// `value` is the column's sum over stacks that have these weights.
static void scatter_add(struct scatter *scatter, const struct column *column, double value,
                        const uint64_t weights[SIDES]) {
    double distance = value - (double)weights[column->side];
    if (column->is_run)
        scatter->squares += distance * distance;
    else
        scatter->variances[column->side] = value;
}

bool margin_of_stacks(struct measured measured, bool (*takes)(const void *context, uint32_t frame),
                      const void *context, const uint64_t weights[SIDES], double *margin) {
    struct column column;
    struct scatter scatter = {0};
    if (!column_init(&column, measured))
        return false;
    while (column_next(&column, measured)) {
        double sum = 0;
        for (uint32_t frame = 0; frame < measured.outline->node_count; frame++)
            if (column.values[frame] != 0 && takes(context, frame))
                sum += column.values[frame];
        scatter_add(&scatter, &column, sum, weights);
    }
    free(column.values);
    *margin = margin_of(measured.noise, scatter, weights);
    return true;
}

// ---- Functions and frames

struct scatters {
    struct scatter self, total;
};

// Returns whether each frame is outside any other call of its function; NULL when memory has run out.
static bool *find_outermost(const struct outline *outline, const struct functions *functions) {
    uint32_t *open_calls = array_new(names_count(outline->names), sizeof *open_calls);
    bool *is_outermost = open_calls ? array_new(outline->node_count, sizeof *is_outermost) : NULL;
    for (struct walk walk = {0}; is_outermost && walk_next(&walk, outline) && walk.frame != ROOT;) {
        uint32_t id = frame_function(functions, outline, walk.frame);
        if (walk.leaving)
            open_calls[id]--;
        else
            is_outermost[walk.frame] = open_calls[id]++ == 0;
    }
    free(open_calls);
    return is_outermost;
}

// A column's sums for one function.
struct sums {
    double self, total;
};

// `totals` is room for a number for each frame. It comes zeroed, and is left so but for the root's.
static void sum_by_function(struct sums *sums, double *totals, const struct column *column,
                            const struct outline *outline, const struct functions *functions,
                            const bool *is_outermost) {
    for (uint32_t frame = (uint32_t)outline->node_count - 1; frame > ROOT; frame--) {
        double total = totals[frame] + column->values[frame];
        if (total == 0)
            continue;
        totals[frame] = 0;
        totals[outline->nodes[frame].parent] += total;
        struct sums *of_function = &sums[frame_function(functions, outline, frame)];
        of_function->self += column->values[frame];
        of_function->total += is_outermost[frame] ? total : 0;
    }
}

struct margins *margins_of_functions(struct measured measured, const struct functions *functions) {
    const struct outline *outline = measured.outline;
    size_t id_count = names_count(outline->names);
    struct column column;
    struct scatters *scatters = array_new(functions->count, sizeof *scatters);
    struct sums *sums = array_new(id_count, sizeof *sums);
    double *totals = array_new(outline->node_count, sizeof *totals);
    bool *is_outermost = find_outermost(outline, functions);
    bool ready = column_init(&column, measured) && scatters && sums && totals && is_outermost;
    while (ready && column_next(&column, measured)) {
        sum_by_function(sums, totals, &column, outline, functions, is_outermost);
        for (size_t i = 0; i < functions->count; i++) {
            const struct function *function = &functions->items[i];
            scatter_add(&scatters[i].self, &column, sums[function->id].self, function->self);
            scatter_add(&scatters[i].total, &column, sums[function->id].total, function->total);
            sums[function->id] = (struct sums){0};
        }
    }
    struct margins *margins = ready ? array_new(id_count, sizeof *margins) : NULL;
    for (size_t i = 0; margins && i < functions->count; i++) {
        const struct function *function = &functions->items[i];
        margins[function->id] =
            (struct margins){margin_of(measured.noise, scatters[i].self, function->self),
                             margin_of(measured.noise, scatters[i].total, function->total)};
    }
    free(column.values);
    free(scatters);
    free(sums);
    free(totals);
    free(is_outermost);
    return margins;
}

struct frame_weights {
    uint64_t self[SIDES], total[SIDES];
};

static struct frame_weights *weigh_frames(const struct outline *outline) {
    struct frame_weights *weights = array_new(outline->node_count, sizeof *weights);
    for (uint32_t frame = 0; weights && frame < outline->node_count; frame++)
        for (enum side side = AFTER; side <= BEFORE; side++) {
            weights[frame].self[side] = frame_self(outline, frame, side);
            weights[frame].total[side] = outline->totals[side][frame];
        }
    return weights;
}

struct margins *margins_of_frames(struct measured measured) {
    const struct outline *outline = measured.outline;
    struct column column;
    struct scatters *scatters = array_new(outline->node_count, sizeof *scatters);
    struct frame_weights *weights = weigh_frames(outline);
    bool ready = column_init(&column, measured) && scatters && weights;
    while (ready && column_next(&column, measured)) {
        for (size_t frame = 0; frame < outline->node_count; frame++)
            scatter_add(&scatters[frame].self, &column, column.values[frame], weights[frame].self);
        for (size_t frame = outline->node_count; frame-- > 0;) {
            scatter_add(&scatters[frame].total, &column, column.values[frame], weights[frame].total);
            if (frame != ROOT)
                column.values[outline->nodes[frame].parent] += column.values[frame];
        }
    }
    struct margins *margins = ready ? array_new(outline->node_count, sizeof *margins) : NULL;
    for (size_t frame = 0; margins && frame < outline->node_count; frame++)
        margins[frame] =
            (struct margins){margin_of(measured.noise, scatters[frame].self, weights[frame].self),
                             margin_of(measured.noise, scatters[frame].total, weights[frame].total)};
    free(column.values);
    free(scatters);
    free(weights);
    return margins;
}
