#include "stored/encode.h"

#include "base/parallel.h"
#include "stored/pool.h"
#include "view/range.h"

// At four or five bytes a row, this keeps a file under 15 MB. A small metric need not go coarse beside a
// large one.
enum { MOST_STORED_ROWS = 2500000, LEAST_ROWS_A_METRIC = 100000 };

void encoder_destroy(struct encoder *encoder) {
    for (size_t i = 0; i < encoder->metric_count; i++) {
        struct stored_metric *metric = &encoder->metrics[i];
        outline_destroy(&metric->pooled);
        free(metric->pooled_frames);
        free(metric->row_nodes);
        for (size_t run = 0; run < MOST_RUNS; run++)
            run_destroy(&metric->runs[run]);
        for (enum row_section section = 0; section < ROW_SECTION_COUNT; section++)
            buffer_destroy(&metric->rows.sections[section]);
    }
    free(encoder->set_numbers);
    free(encoder->used_names.ids);
    buffer_destroy(&encoder->labels);
    sections_destroy(&encoder->sections);
}

// ---- Labels

struct used_set {
    struct span text;
    uint32_t set;
};

static int compare_sets(const void *left, const void *right) {
    const struct used_set *a = left, *b = right;
    return span_compare(a->text, b->text);
}

static void mark_used_sets(const struct stored_metric *metric, uint32_t *marks) {
    const struct choice *choice = &metric->selection->choice;
    const struct series *series = choice->series[AFTER];
    struct row_range rows = choice_rows(choice, AFTER);
    for (size_t row = rows.first; metric->keeps_facts && series->labels && row < rows.end; row++) {
        struct sample sample;
        if (!marks[series->labels[row]] && choice_take(choice, AFTER, series, row, &sample))
            marks[sample.labels] = true;
    }
}

// Only the sets that stored samples have, and in the order of their text, which no thread count changes.
static bool number_label_sets(struct encoder *encoder) {
    const struct label_sets *sets = &encoder->profile->labels;
    uint32_t *numbers = encoder->set_numbers = array_new(label_sets_count(sets), sizeof *numbers);
    struct used_set *used = numbers ? array_new(label_sets_count(sets), sizeof *used) : NULL;
    if (!used)
        return false;
    for (size_t i = 0; i < encoder->metric_count; i++)
        mark_used_sets(&encoder->metrics[i], numbers);
    size_t count = 0;
    for (uint32_t set = NO_LABELS + 1; set < label_sets_count(sets); set++)
        if (numbers[set])
            used[count++] = (struct used_set){labels_text(sets, set), set};
    qsort(used, count, sizeof *used, compare_sets);
    numbers[NO_LABELS] = NO_LABELS;
    buffer_add_string(&encoder->labels, count ? "\n" : "");
    for (size_t i = 0; i < count; i++) {
        numbers[used[i].set] = (uint32_t)i + 1;
        buffer_add(&encoder->labels, used[i].text);
        buffer_add_byte(&encoder->labels, '\n');
    }
    free(used);
    return true;
}

static void add_lane_sets(struct buffer *labels, size_t count) {
    buffer_add_string(labels, count ? "\n" : "");
    for (size_t lane = 1; lane <= count; lane++)
        buffer_printf(labels, "=" LABEL_LANE "\t%zu\t\n", lane);
}

// ---- The tasks

static const struct outline *stored_outline(const struct stored_metric *metric) {
    return metric->is_pooled ? &metric->pooled : metric->outline;
}

static bool pool_if_too_large(struct stored_metric *metric, uint32_t pool_name) {
    metric->is_pooled = metric->outline->frame_count > MOST_STORED_FRAMES;
    if (metric->is_pooled)
        metric->pooled_frames = outline_pool(&metric->pooled, metric->outline, pool_name, MOST_STORED_FRAMES);
    if (metric->is_pooled && !metric->pooled_frames)
        return false;
    metric->run_count = run_count(stored_outline(metric));
    return true;
}

static void encode_run(const struct encoder *encoder, struct stored_metric *metric, size_t run) {
    run_encode(&metric->runs[run], run, stored_outline(metric), (size_t)encoder->pool_name + 1,
               metric->has_rows);
}

// Returns the number of the leaf that each node of the selection ends up in; NULL when memory has run out.
static uint32_t *number_leaves(const struct stored_metric *metric) {
    uint32_t *of_frame = array_new(stored_outline(metric)->node_count, sizeof *of_frame), number = 0;
    for (size_t run = 0; of_frame && run < metric->run_count; run++)
        for (size_t i = 0; i < metric->runs[run].leaves.count; i++)
            of_frame[metric->runs[run].leaves.ids[i]] = number++;
    if (!of_frame || !metric->is_pooled)
        return of_frame;
    uint32_t *of_node = array_new(metric->outline->node_count, sizeof *of_node);
    for (size_t node = 0; of_node && node < metric->outline->node_count; node++)
        of_node[node] = of_frame[metric->pooled_frames[node]];
    free(of_frame);
    return of_node;
}

static const char *encode_rows(const struct encoder *encoder, struct stored_metric *metric) {
    uint32_t *leaf_numbers = number_leaves(metric);
    const char *fault = leaf_numbers ? NULL : OUT_OF_MEMORY;
    if (!fault && metric->keeps_facts)
        fault = encode_samples(&metric->rows,
                               &(struct stored_samples){metric->selection, metric->row_nodes, leaf_numbers,
                                                        encoder->set_numbers, metric->most_rows});
    else if (!fault)
        metric->lane_count = encode_chart(&metric->rows, metric->selection, leaf_numbers);
    free(leaf_numbers);
    return fault;
}

static const char *outline_metric(const struct encoder *encoder, struct stored_metric *metric) {
    if (metric->keeps_facts) {
        metric->row_nodes = selection_place_facts(metric->selection);
        if (!metric->row_nodes)
            return OUT_OF_MEMORY;
    }
    const char *fault =
        metric->outline->strands ? NULL : outline_init(metric->outline, metric->selection, ORDER_WIDTH, 1);
    return fault || pool_if_too_large(metric, encoder->pool_name) ? fault : OUT_OF_MEMORY;
}

static void share_out_rows(struct encoder *encoder) {
    uint64_t all_rows = 1;
    for (size_t i = 0; i < encoder->metric_count; i++)
        all_rows += encoder->metrics[i].selection->choice.series[AFTER]->row_count;
    for (struct stored_metric *metric = encoder->metrics; metric < encoder->metrics + encoder->metric_count;
         metric++) {
        const struct series *series = metric->selection->choice.series[AFTER];
        size_t share = multiply_divide(MOST_STORED_ROWS, series->row_count, all_rows);
        metric->most_rows = share > LEAST_ROWS_A_METRIC ? share : LEAST_ROWS_A_METRIC;
        metric->has_rows = metric->keeps_facts ? series_needs_rows(series) : metric->selection->view.chart;
    }
}

// A task outlines one metric. If the first has its outline and no rows, its runs can be tasks instead.
size_t encoder_start(struct encoder *encoder) {
    struct stored_metric *first = encoder->metrics;
    encoder->pool_name = (uint32_t)names_count(&encoder->profile->names);
    share_out_rows(encoder);
    if (!number_label_sets(encoder))
        return 0;
    if (!first->outline->strands || first->has_rows)
        return encoder->metric_count;
    if (!pool_if_too_large(first, encoder->pool_name))
        return 0;
    encoder->shared_runs = first->run_count;
    return encoder->shared_runs + encoder->metric_count - 1;
}

void encoder_run_task(struct encoder *encoder, size_t task) {
    if (task < encoder->shared_runs) {
        encode_run(encoder, encoder->metrics, task);
        return;
    }
    struct stored_metric *metric =
        &encoder->metrics[encoder->shared_runs ? task - encoder->shared_runs + 1 : task];
    metric->fault = outline_metric(encoder, metric);
}

static void encode_any_run(void *context, size_t task) {
    struct encoder *encoder = context;
    struct stored_metric *metric = &encoder->metrics[task / MOST_RUNS];
    bool is_done = metric == encoder->metrics && encoder->shared_runs;
    if (task % MOST_RUNS < metric->run_count && !is_done)
        encode_run(encoder, metric, task % MOST_RUNS);
}

static void encode_any_rows(void *context, size_t task) {
    struct encoder *encoder = context;
    if (encoder->metrics[task].has_rows)
        encoder->metrics[task].fault = encode_rows(encoder, &encoder->metrics[task]);
}

static const char *first_fault(const struct encoder *encoder) {
    for (size_t i = 0; i < encoder->metric_count; i++)
        if (encoder->metrics[i].fault)
            return encoder->metrics[i].fault;
    return NULL;
}

// Rows go by the numbers of leaves, which are known once all of a metric's runs are encoded.
static const char *encode_the_rest(struct encoder *encoder, unsigned jobs) {
    if (first_fault(encoder) || (encoder->shared_runs && encoder->metric_count == 1))
        return first_fault(encoder);
    parallel_run(encoder->metric_count * MOST_RUNS, jobs, encode_any_run, encoder);
    parallel_run(encoder->metric_count, jobs, encode_any_rows, encoder);
    return first_fault(encoder);
}

// ---- The end

// What is stored without its facts is simply what is shown.
static void describe_metric(struct metric_head *head, const struct stored_metric *metric) {
    const struct selection *selection = metric->selection;
    const struct series *series = selection->choice.series[AFTER];
    head->metric = choice_metric(&selection->choice);
    head->column_count = selection_side_count(selection);
    head->frame_count = stored_outline(metric)->frame_count;
    head->rows = metric->rows.layout;
    uint64_t whole_weight = series->total.weight + series->removed.weight;
    if (metric->keeps_facts) {
        head->whole[AFTER] = whole_weight;
        head->whole_count = series->total.count + series->removed.count;
        return;
    }
    const struct measure *measure = &selection->choice.measure;
    memcpy(head->whole, selection->whole, sizeof head->whole);
    if (measure->period && measure->period <= INT64_MAX && !selection->differential) {
        head->sample_time = measure->period;
        head->time_title = head->metric.title;
    }
    head->metric.title = measure->title;
    head->metric.unit = measure->unit;
    head->metric.decimals = selection->decimals;
    head->metric.count_title = head->metric.count_unit = "";
    head->metric.is_sampled_time = false;
    head->metric.is_throttled |= head->metric.is_estimate && measure->shows_counts;
    head->metric.is_estimate &= !measure->shows_counts;
    head->metric.waiting =
        whole_weight ? multiply_divide(series->metric.waiting, selection->whole[AFTER], whole_weight) : 0;
}

static void add_metric_sections(struct encoder *encoder, size_t number, uint32_t *name_numbers) {
    struct stored_metric *metric = &encoder->metrics[number];
    struct joined_runs joined = {0};
    runs_join(&joined, metric->runs, metric->run_count, name_numbers, &encoder->used_names);
    sections_add(&encoder->sections, number, "tree", &joined.tree);
    sections_add(&encoder->sections, number, "references", &joined.references);
    sections_add(&encoder->sections, number, "weights", &joined.weights);
    for (enum row_section section = 0; section < ROW_SECTION_COUNT; section++)
        sections_add(&encoder->sections, number, row_section_name(section), &metric->rows.sections[section]);
}

static int compare_pauses(const void *left, const void *right) {
    const struct window *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

static void add_pauses(struct encoder *encoder, const struct head *head) {
    const struct profile *profile = encoder->profile;
    struct window *pauses = array_new(profile->pause_count, sizeof *pauses);
    struct buffer bytes = {.failed = !pauses};
    size_t count = 0;
    for (size_t i = 0; pauses && i < profile->pause_count; i++)
        if (!window_is_empty(window_overlap(profile->pauses[i], head->stored)))
            pauses[count++] = profile->pauses[i];
    if (count)
        qsort(pauses, count, sizeof *pauses, compare_pauses);
    int64_t last = 0;
    for (size_t i = 0; i < count; i++) {
        buffer_add_step(&bytes, &last, pauses[i].start - head->span.start);
        buffer_add_varint(&bytes, (uint64_t)(pauses[i].end - pauses[i].start));
    }
    sections_add(&encoder->sections, NO_METRIC, "pauses", &bytes);
    free(pauses);
}

static void describe_clock(struct head *head, const struct encoder *encoder) {
    for (size_t i = 0; i < encoder->metric_count; i++)
        if (encoder->metrics[i].rows.layout.timed) {
            head->span = encoder->profile->spans[AFTER];
            head->stored = choice_shown_span(&encoder->metrics[i].selection->choice, encoder->profile, AFTER);
        }
}

const char *encoder_finish(struct encoder *encoder, struct head *head, unsigned jobs) {
    const char *fault = encode_the_rest(encoder, jobs);
    if (fault)
        return fault;
    uint32_t *name_numbers = array_new((size_t)encoder->pool_name + 1, sizeof *name_numbers); // 0 until used
    if (!name_numbers)
        return OUT_OF_MEMORY;
    id_list_push(&encoder->used_names, ROOT_NAME);
    for (size_t i = 0; i < encoder->metric_count; i++) {
        describe_metric(&head->metrics[i], &encoder->metrics[i]);
        head->metrics[i].first_name = encoder->used_names.count;
        add_metric_sections(encoder, i, name_numbers);
    }
    free(name_numbers);
    describe_clock(head, encoder);
    add_pauses(encoder, head);
    add_lane_sets(&encoder->labels, encoder->metrics[0].lane_count);
    sections_add(&encoder->sections, NO_METRIC, "labels", &encoder->labels);
    return encoder->sections.failed || encoder->used_names.failed ? OUT_OF_MEMORY : NULL;
}
