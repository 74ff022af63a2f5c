#include "profile/rows.h"

void series_drop_index(struct series *series) {
    free(series->row_of_node);
    series->row_of_node = NULL;
    series->rows_indexed = series->nodes_indexed = series->node_capacity = 0;
    hash_index_clear(&series->rows_by_hash);
}

void rows_free_columns(struct series *series) {
    series_drop_index(series);
    free(series->nodes);
    free(series->weights);
    free(series->labels);
    free(series->billionths);
    free(series->counts);
    free(series->durations);
    free(series->places);
    free(series->times);
}

static bool fail(struct series *series, const char *fault) {
    series->fault = series->fault ? series->fault : fault;
    return false;
}

// ---- Columns

// Each of these is true if the column is as it should be, and false when memory has run out.
#define RESIZE(column) (!(column) || array_resize(&(column), series->row_count, capacity, sizeof *(column)))
#define HOLDS(column, value)                                                                                 \
    (!(value) || (column) || ((column) = array_new(series->row_capacity, sizeof *(column))) != NULL)

static bool grow_columns(struct series *series) {
    if (series->row_count >= MAX_NODES)
        return fail(series, TOO_MANY);
    size_t capacity = series->row_capacity;
    if (!ARRAY_RESERVE(series->nodes, capacity, series->row_count + 1) ||
        !array_resize(&series->weights, series->row_count, capacity, sizeof *series->weights) ||
        !RESIZE(series->labels) || !RESIZE(series->billionths) || !RESIZE(series->counts) ||
        !RESIZE(series->durations) || !RESIZE(series->places) || !RESIZE(series->times))
        return fail(series, OUT_OF_MEMORY);
    series->row_capacity = capacity < MAX_NODES ? capacity : MAX_NODES;
    return true;
}

static bool make_room(struct series *series, const struct sample *sample) {
    if (series->fault || (series->row_count == series->row_capacity && !grow_columns(series)))
        return false;
    return (HOLDS(series->labels, sample->labels) && HOLDS(series->billionths, sample->billionths) &&
            HOLDS(series->counts, sample->count) && HOLDS(series->durations, sample->duration) &&
            HOLDS(series->places, sample->place) && HOLDS(series->times, sample->time)) ||
           fail(series, OUT_OF_MEMORY);
}

static void append_row(struct series *series, const struct sample *sample) {
    size_t row = series->row_count++;
    series->nodes[row] = sample->node;
    series->weights[row] = sample->weight;
    if (series->labels)
        series->labels[row] = sample->labels;
    if (series->billionths)
        series->billionths[row] = sample->billionths;
    if (series->counts)
        series->counts[row] = sample->count;
    if (series->durations)
        series->durations[row] = sample->duration;
    if (series->places)
        series->places[row] = sample->place;
    if (series->times)
        series->times[row] = sample->time;
}

static void add_to_row(struct series *series, size_t row, const struct sample *sample) {
    series->weights[row] += sample->weight;
    if (series->counts)
        series->counts[row] += sample->count;
    if (sample->billionths) {
        uint32_t sum = series->billionths[row] + sample->billionths;
        series->weights[row] += sum / BILLION;
        series->billionths[row] = sum % BILLION;
    }
}

// ---- Finding a row by its node

static bool index_up_to_node(struct series *series, uint32_t node) {
    enum { NODES_AT_ONCE = 256 };
    size_t count = (size_t)node + NODES_AT_ONCE;
    if (!ARRAY_RESERVE(series->row_of_node, series->node_capacity, count))
        return fail(series, OUT_OF_MEMORY);
    memset(series->row_of_node + series->nodes_indexed, 0,
           (count - series->nodes_indexed) * sizeof(uint32_t));
    series->nodes_indexed = count;
    return true;
}

static uint32_t *slot_of_node(struct series *series, uint32_t node) {
    return node < series->nodes_indexed || index_up_to_node(series, node) ? &series->row_of_node[node] : NULL;
}

// ---- Finding a row by its node, labels and time

static uint32_t hash_sample(const struct sample *sample) {
    uint64_t when = (uint64_t)sample->time * 0x9e3779b97f4a7c15U + sample->duration * 0xd6e8feb86659fd93U;
    return hash_integer(((uint64_t)sample->node << 32 | sample->labels) + when);
}

static bool may_share(const struct series *series, size_t row, const struct sample *sample) {
    return series->nodes[row] == sample->node && (!series->labels || series->labels[row] == sample->labels) &&
           (!series->times || series->times[row] == sample->time) &&
           (!series->durations || series->durations[row] == sample->duration);
}

static uint32_t find_by_hash(struct series *series, const struct sample *sample, uint32_t own_row) {
    uint32_t hash = hash_sample(sample);
    size_t probe = hash;
    for (uint32_t row; (row = hash_index_next(&series->rows_by_hash, hash, &probe)) != NO_ITEM;)
        if (may_share(series, row, sample))
            return row;
    if (!hash_index_add(&series->rows_by_hash, hash, own_row))
        fail(series, OUT_OF_MEMORY);
    return own_row;
}

static void prefetch_row(const struct series *series, uint32_t row) {
    __builtin_prefetch(&series->nodes[row]);
    __builtin_prefetch(&series->weights[row]);
    if (series->labels)
        __builtin_prefetch(&series->labels[row]);
    if (series->times)
        __builtin_prefetch(&series->times[row]);
    if (series->counts)
        __builtin_prefetch(&series->counts[row]);
}

// The slots come first, since they tell which rows to ask for.
void rows_prefetch(const struct series *series, const struct sample *samples, size_t count) {
    uint32_t hashes[SAMPLES_A_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_sample(&samples[i]);
        hash_index_prefetch(&series->rows_by_hash, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t probe = hashes[i];
        uint32_t row = hash_index_next(&series->rows_by_hash, hashes[i], &probe);
        if (row != NO_ITEM)
            prefetch_row(series, row);
    }
}

// ---- Putting a sample into its row

// Returns the row that the sample can share. If there is none, it indexes `own_row` and returns that.
static inline uint32_t find_row(struct series *series, const struct sample *sample, uint32_t own_row) {
    if (series->some_have_time)
        return find_by_hash(series, sample, own_row);
    uint32_t *first_plus_one = slot_of_node(series, sample->node);
    if (!first_plus_one)
        return own_row;
    if (*first_plus_one == 0)
        *first_plus_one = own_row + 1;
    else if (series->labels && series->labels[*first_plus_one - 1] != sample->labels)
        return find_by_hash(series, sample, own_row);
    return *first_plus_one - 1;
}

static void index_all_rows(struct series *series) {
    for (; series->rows_indexed < series->row_count; series->rows_indexed++) {
        struct sample known = series_row(series, series->rows_indexed);
        find_row(series, &known, (uint32_t)series->rows_indexed);
    }
}

void rows_put(struct series *series, const struct sample *sample) {
    if (!make_room(series, sample))
        return;
    if (series->merging == MERGE_NOTHING || (series->some_have_time && !series->bucket)) {
        append_row(series, sample);
        return;
    }
    if (series->rows_indexed < series->row_count)
        index_all_rows(series);
    uint32_t row = find_row(series, sample, (uint32_t)series->row_count);
    if (row < series->row_count) {
        add_to_row(series, row, sample);
    } else {
        append_row(series, sample);
        series->rows_indexed++;
    }
}

bool rows_reorder(struct series *series, const uint32_t *order) {
    struct series copy = {.merging = MERGE_NOTHING};
    for (size_t i = 0; i < series->row_count; i++) {
        struct sample sample = series_row(series, order[i]);
        rows_put(&copy, &sample);
    }
    bool copied = !copy.fault;
    if (copied) {
        series_drop_index(series);
        series->row_count = 0;
        for (size_t row = 0; row < copy.row_count; row++) {
            struct sample sample = series_row(&copy, row);
            append_row(series, &sample);
        }
    }
    rows_free_columns(&copy);
    return copied;
}
