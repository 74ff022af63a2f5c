// Every row has a rank, its share of the total, and the shares so far. Then come:
//
//     CPU SAMPLES     samples, trace, method
//     CPU TIME        calls, trace, method
//     MONITOR TIME    waits, trace, the monitor's class
//     SITES           live bytes, live objects, bytes, objects, trace, class
//
// Percentages follow the JVM's locale.
#include "read/java/hprof_tables.h"

#include "read/lines.h"
#include "read/thread_series.h"

// Percentages have two decimals, so a share of the whole has four.
enum { SHARE_DECIMALS = 4, WHOLE_SHARE = 10000 };

static const struct table_kind {
    const char *start, *end;
    struct metric metric, second_metric; // those of CPU SAMPLES are the two of any thread sampler
} table_kinds[] = {
    [CPU_SAMPLES] = {.start = "CPU SAMPLES BEGIN (total =", .end = "CPU SAMPLES END"},
    [CPU_TIME] = {.start = "CPU TIME (ms) BEGIN (total =",
                  .end = "CPU TIME (ms) END",
                  .metric = {.name = "time",
                             .title = "method time",
                             .unit = "ms",
                             .decimals = SHARE_DECIMALS,
                             .count_unit = "calls",
                             .count_title = "invocations",
                             .rank = 2}},
    [SITES] = {.start = "SITES BEGIN (",
               .end = "SITES END",
               .metric = {.name = "live",
                          .title = "live heap",
                          .unit = "bytes",
                          .count_unit = "objects",
                          .rank = 3},
               .second_metric = {.name = "alloc",
                                 .title = "allocated bytes",
                                 .unit = "bytes",
                                 .count_unit = "objects",
                                 .count_title = "allocations",
                                 .rank = 4}},
    [MONITOR_TIME] = {.start = "MONITOR TIME BEGIN (total =",
                      .end = "MONITOR TIME END",
                      .metric = {.name = "lock",
                                 .title = "monitor waits",
                                 .unit = "ms",
                                 .decimals = SHARE_DECIMALS,
                                 .count_unit = "waits",
                                 .rank = 5}},
};

struct row {
    uint64_t share, accumulated;
    uint64_t count; // of samples, calls, waits or live objects
    uint64_t live_bytes;
    struct amount allocated;
    uint64_t trace;
    struct span name;
};

struct site {
    uint32_t node, labels;
    struct amount live, allocated;
};

void hprof_tables_destroy(struct hprof_tables *tables) {
    java_frames_destroy(&tables->frames);
    id_map_destroy(&tables->traces);
    free(tables->sites);
}

static void declare_metrics(struct reading *reading, enum hprof_table table, struct coverage *kind) {
    kind->is_present = true;
    if (table == CPU_SAMPLES) {
        struct thread_series series = declare_thread_series(reading);
        kind->series = series.cpu;
        kind->second_series = series.wall;
        return;
    }
    kind->series = builder_metric(reading->builder, &table_kinds[table].metric);
    kind->second_series =
        table == SITES ? builder_metric(reading->builder, &table_kinds[table].second_metric) : NO_ITEM;
}

bool hprof_start_table(struct hprof_tables *tables, struct span line) {
    enum hprof_table table = CPU_SAMPLES;
    while (table < TABLE_KINDS && !span_skip(&line, table_kinds[table].start))
        table++;
    if (table == TABLE_KINDS || (table != SITES && !take_integer(&line, &tables->open_total)))
        return false;
    struct coverage *kind = &tables->kinds[table];
    declare_metrics(tables->reading, table, kind);
    tables->open = table;
    if (tables->main_of_run == NO_TABLE || table < tables->main_of_run)
        tables->main_of_run = table;
    if (table == SITES) {
        tables->site_count = 0;
        kind->total = WHOLE_SHARE;
        kind->listed = 0;
    } else {
        uint64_t scale = table == CPU_SAMPLES ? 1 : WHOLE_SHARE;
        kind->total = saturating_add(kind->total, saturating_multiply(tables->open_total, scale));
    }
    return true;
}

// ---- Rows

// Takes 21.66% or 21,66% as 2166.
static bool take_share(struct span *text, uint64_t *share) {
    uint64_t whole, hundredths;
    if (!take_integer(text, &whole) || !(span_skip(text, ".") || span_skip(text, ",")))
        return false;
    struct span digits = span_take(text, is_digit);
    if (digits.length != 2 || !integer_parse(digits, &hundredths))
        return false;
    *share = saturating_add(saturating_multiply(whole, 100), hundredths);
    return span_skip(text, "%");
}

static bool take_figures(struct span *line, enum hprof_table table, struct row *row) {
    if (table != SITES)
        return take_integer(line, &row->count);
    return take_integer(line, &row->live_bytes) && take_integer(line, &row->count) &&
           take_integer(line, &row->allocated.weight) && take_integer(line, &row->allocated.count);
}

static bool parse_row(struct span line, enum hprof_table table, struct row *row) {
    uint64_t rank;
    bool parsed = take_integer(&line, &rank) && take_share(&line, &row->share) &&
                  take_share(&line, &row->accumulated) && take_figures(&line, table, row) &&
                  take_integer(&line, &row->trace);
    row->name = span_trim(line);
    return parsed && row->name.length;
}

static void add_site(struct hprof_tables *tables, struct sample trace, const struct row *row) {
    struct reading *reading = tables->reading;
    if (!ARRAY_RESERVE(tables->sites, tables->site_capacity, tables->site_count + 1)) {
        reading_fail(reading, OUT_OF_MEMORY);
        return;
    }
    uint32_t class_name = java_frame_name(&tables->frames, reading, row->name, false);
    tables->sites[tables->site_count++] =
        (struct site){builder_child(reading->builder, trace.node, class_name),
                      trace.labels,
                      {row->live_bytes, row->count},
                      row->allocated};
    tables->kinds[SITES].listed = row->accumulated;
}

static void add_row(struct hprof_tables *tables, uint64_t trace, const struct row *row) {
    struct coverage *kind = &tables->kinds[tables->open];
    struct sample sample = {.node = (uint32_t)trace, .labels = (uint32_t)(trace >> 32), .count = row->count};
    if (tables->open == SITES) {
        add_site(tables, sample, row);
    } else if (tables->open == CPU_SAMPLES) {
        sample.weight = row->count;
        reading_add_thread_sample(tables->reading, kind->series, kind->second_series, sample, true);
    } else {
        sample.weight = saturating_multiply(tables->open_total, row->share);
        builder_sample(tables->reading->builder, kind->series, sample);
    }
    kind->listed = saturating_add(kind->listed, sample.weight);
}

void hprof_read_row(struct hprof_tables *tables, struct span line) {
    struct span text = span_trim(line);
    if (span_starts(text, "rank ") || span_starts(text, "percent "))
        return;
    struct row row = {0};
    const struct id_map_entry *trace;
    if (span_is(text, table_kinds[tables->open].end))
        tables->open = NO_TABLE;
    else if (reading_line_is_cut(tables->reading))
        reading_skip_line(tables->reading, line, "the input ends in the middle of it");
    else if (!parse_row(text, tables->open, &row))
        reading_skip_line(tables->reading, line, "it is not a row of the table");
    else if (!(trace = id_map_find(&tables->traces, row.trace)))
        reading_skip_line(tables->reading, line, "its TRACE is not in the file");
    else
        add_row(tables, trace->value, &row);
}

// ---- The end

void hprof_end_run(struct hprof_tables *tables) {
    struct builder *builder = tables->reading->builder;
    const struct coverage *kind = &tables->kinds[SITES];
    for (size_t i = 0; i < tables->site_count; i++) {
        const struct site *site = &tables->sites[i];
        struct sample sample = {.node = site->node,
                                .labels = site->labels,
                                .weight = site->live.weight,
                                .count = site->live.count};
        builder_sample(builder, kind->series, sample);
        sample.weight = site->allocated.weight;
        sample.count = site->allocated.count;
        builder_sample(builder, kind->second_series, sample);
    }
    // The rows are in order of their live bytes, and the cutoff goes by those.
    if (tables->site_count && tables->sites[tables->site_count - 1].live.weight)
        builder_metric_note(
            builder, kind->second_series,
            SPAN("hprof leaves out the sites that have few live bytes, unless it runs with cutoff=0."));
    tables->site_count = 0;

    if (tables->main_of_first_run == NO_TABLE)
        tables->main_of_first_run = tables->main_of_run;
    tables->runs_differ |=
        tables->main_of_run != NO_TABLE && tables->main_of_run != tables->main_of_first_run;
    tables->main_of_run = NO_TABLE;
}

static void note_unlisted(struct reading *reading, enum hprof_table table, const struct coverage *kind) {
    if (kind->listed >= kind->total)
        return;
    struct buffer *note = buffer_clear(&reading->scratch);
    buffer_add_string(note, "hprof lists only its heaviest stacks: ");
    buffer_add_percent(note, (double)kind->listed, (double)kind->total);
    buffer_add_string(note, " of its total.");
    builder_metric_note(reading->builder, kind->series, buffer_span(note));
    if (table == CPU_SAMPLES)
        builder_metric_note(reading->builder, kind->second_series, buffer_span(note));
}

bool hprof_finish_tables(struct hprof_tables *tables) {
    struct reading *reading = tables->reading;
    bool has_table = false;
    hprof_end_run(tables);
    for (enum hprof_table table = CPU_SAMPLES; table < TABLE_KINDS; table++) {
        has_table |= tables->kinds[table].is_present;
        note_unlisted(reading, table, &tables->kinds[table]);
    }
    if (tables->runs_differ && !reading->builder->wants.metric)
        reading_warn(reading,
                     "its joined runs have different tables, which cannot be added up; --event picks one");
    return has_table || reading_fail_empty(
                            reading, "there is no table of CPU SAMPLES, CPU TIME or SITES. hprof writes one "
                                     "when the JVM exits, given cpu=samples, cpu=times or heap=sites");
}
