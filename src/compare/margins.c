#include "compare/margins.h"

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

// Most frames pass all their weight to one callee, and have its margin. The others are forks, and only those
// are summed.
struct fork {
    uint32_t frame, parent; // the parent is a fork's number
    uint64_t self[SIDES], total[SIDES];
    double from_callees; // of the column in hand
    struct scatters scatters;
};

struct forks {
    struct fork *items; // the root first, and a parent before its children
    size_t count, capacity;
};

static bool list_forks(struct forks *forks, const struct outline *outline) {
    uint32_t *nearest = array_new(outline->node_count, sizeof *nearest); // at each frame, or above it
    bool listed = nearest;
    for (uint32_t frame = ROOT; listed && frame < outline->node_count; frame++) {
        uint32_t parent = nearest[frame] = nearest[outline->nodes[frame].parent];
        if (frame_passes_all_on(outline, frame))
            continue;
        listed = ARRAY_RESERVE(forks->items, forks->capacity, forks->count + 1);
        if (!listed)
            break;
        nearest[frame] = (uint32_t)forks->count;
        forks->items[forks->count++] =
            (struct fork){.frame = frame,
                          .parent = parent,
                          .self = {frame_self(outline, frame, AFTER), frame_self(outline, frame, BEFORE)},
                          .total = {frame_total(outline, frame, AFTER), frame_total(outline, frame, BEFORE)}};
    }
    free(nearest);
    return listed;
}

static void add_column_to_forks(struct forks *forks, const struct column *column) {
    for (size_t i = forks->count; i-- > 0;) {
        struct fork *fork = &forks->items[i];
        double self = column->values[fork->frame], total = self + fork->from_callees;
        scatter_add(&fork->scatters.self, column, self, fork->self);
        scatter_add(&fork->scatters.total, column, total, fork->total);
        forks->items[fork->parent].from_callees += total;
        fork->from_callees = 0;
    }
}

struct margins *margins_of_frames(struct measured measured) {
    const struct outline *outline = measured.outline;
    struct column column;
    struct forks forks = {0};
    bool ready = column_init(&column, measured) && list_forks(&forks, outline);
    while (ready && column_next(&column, measured))
        add_column_to_forks(&forks, &column);
    free(column.values);
    struct margins *margins = ready ? array_new(outline->node_count, sizeof *margins) : NULL;
    for (const struct fork *fork = forks.items; margins && fork < forks.items + forks.count; fork++)
        margins[fork->frame] = (struct margins){margin_of(measured.noise, fork->scatters.self, fork->self),
                                                margin_of(measured.noise, fork->scatters.total, fork->total)};
    for (uint32_t frame = (uint32_t)outline->node_count - 1; margins && frame > ROOT; frame--)
        if (frame_passes_all_on(outline, frame))
            margins[frame].total = margins[frame_first_child(outline, frame)].total;
    free(forks.items);
    return margins;
}
