//     Name                  Total Time
//     main                  22,016 ms       a thread: it has children, and no Self time
//      demo.Shop.main ()    22,016 ms
//       demo.Shop.nap ()    17,065 ms       a leaf: its total is its own
//       Self time            4,951 ms       the own time of demo.Shop.main
//
// VisualVM cuts each total off, and corrects it for overhead, apart from the others, so children may exceed
// their parent. Hence a method weighs its Self time, and totals are subtracted only where that row is missing
// or, below `Filtered out`, wrong.
//
// A thread keeps the brackets in its name and a method does not. Which of the two a top row is shows only
// after its last child, so the rows below it wait in `calls` until then.
#include "read/java/visualvm/rows.h"

#include "base/text.h"
#include "read/gaps.h"
#include "read/java/visualvm/cells.h"

#include <inttypes.h>

#define SELF_TIME "Self time"
#define FILTERED_OUT "Filtered out"
#define OLD_ROOT "All threads"

struct call {
    uint32_t parent; // among the calls
    union {
        uint32_t name;
        uint32_t node; // once it is in the tree
    };
    struct figures own;
};

struct open_call {
    size_t indent;
    uint32_t call;
    struct figures total, callees, self;
    size_t self_rows;
    bool has_callees, is_filtered;
};

void rows_init(struct rows *rows, struct reading *reading) {
    *rows = (struct rows){.reading = reading, .frames.has_arguments = true};
    measures_init(&rows->measures, reading);
    rows->main_measure = builder_wants(reading->builder, rows->measures.wall) ? MEASURE_WALL : MEASURE_CPU;
}

void rows_destroy(struct rows *rows) {
    java_frames_destroy(&rows->frames);
    buffer_destroy(&rows->top_name);
    free(rows->calls);
    free(rows->path);
}

bool rows_set_view(struct rows *rows, enum view view) {
    static const char *const refusals[] = {
        [VIEW_REVERSE] = "a Reverse Calls export, whose times overlap and cannot be added up",
        [VIEW_HOT_SPOTS] = "a Hot Spots export, which lists methods without their callers",
        [VIEW_MEMORY] = "a memory export, which holds no CPU profile"};
    if (view != VIEW_UNSTATED)
        rows->view = view;
    return !refusals[view] || refuse_export(rows->reading, refusals[view]);
}

bool rows_set_columns(struct rows *rows, const struct columns *columns) {
    struct reading *reading = rows->reading;
    rows->columns = *columns;
    rows->first_indent_plus_one = 0;
    rows->frames.empty_lists_are_real = columns->instrumented;
    if (!rows_set_view(rows, columns->view))
        return false;
    if (!columns_are_known(columns) || column_place(columns, ROLE_NAME) == NOT_FOUND)
        return refuse_export(reading, "a table without the columns Name and Total Time");
    struct offer offer = {.instrumented = columns->instrumented};
    for (enum measure measure = 0; measure < MEASURES; measure++)
        offer.has[measure] = column_place(columns, (enum role)measure) != NOT_FOUND;
    measures_add_offer(&rows->measures, offer);
    if (offer.has[rows->main_measure])
        return true;
    // This fails with the cause, unless --event names neither metric.
    rows->main_measure = rows->main_measure == MEASURE_WALL ? MEASURE_CPU : MEASURE_WALL;
    return measures_finish(&rows->measures);
}

// ---- From rows to stacks

static uint32_t method_name(struct rows *rows, struct span text) {
    return span_is(text, FILTERED_OUT) ? reading_name(rows->reading, text, KIND_UNKNOWN)
                                       : java_frame_name(&rows->frames, rows->reading, text, false);
}

// The current layout puts a space before the first bracket of any name.
static uint32_t thread_labels(struct rows *rows, struct span text) {
    struct span head = span_head(text, rows->columns.is_old ? NOT_FOUND : span_find_byte(text, '('));
    struct span tail = span_from(text, head.length);
    span_skip_last(&head, " ");
    struct buffer *name = buffer_clear(&rows->reading->scratch);
    buffer_add(name, head);
    buffer_add(name, tail);
    return thread_root_labels(rows->reading, buffer_span(name), SPAN(""));
}

static void move_calls_to_tree(struct rows *rows, bool top_is_thread) {
    struct builder *builder = rows->reading->builder;
    struct call *calls = rows->calls;
    struct span top_name = buffer_span(&rows->top_name);
    uint32_t labels = top_is_thread ? thread_labels(rows, top_name) : NO_LABELS;
    calls[0].node = top_is_thread ? ROOT : builder_child(builder, ROOT, method_name(rows, top_name));
    for (size_t i = 0; i < rows->call_count; i++) {
        if (i > 0)
            calls[i].node = builder_child(builder, calls[calls[i].parent].node, calls[i].name);
        measures_add(&rows->measures, calls[i].node, labels, calls[i].own);
    }
    rows->call_count = 0;
}

static void add_figures(struct figures *sum, struct figures more) {
    for (size_t measure = 0; measure < MEASURES; measure++)
        sum->of[measure] = saturating_add(sum->of[measure], more.of[measure]);
}

static uint64_t own_time(const struct open_call *row, enum measure measure) {
    if (row->self_rows && !row->is_filtered)
        return row->self.of[measure];
    uint64_t total = row->total.of[measure], callees = row->callees.of[measure];
    return total > callees ? total - callees : 0;
}

// A method's count never includes its callees'.
static struct figures own_figures(const struct open_call *row) {
    return (struct figures){
        {own_time(row, MEASURE_WALL), own_time(row, MEASURE_CPU), row->total.of[MEASURE_COUNT]}};
}

// A spreadsheet's sum under the table would count everything again.
static bool skip_if_sum(struct rows *rows) {
    struct span name = buffer_span(&rows->top_name);
    if (name.length && !is_in_any_case(name, "total") && !is_in_any_case(name, "sum"))
        return false;
    reading_skip_earlier_line(rows->reading, rows->top_place, name, "it names no thread or method");
    rows->row_count--;
    rows->call_count = 0;
    return true;
}

static void close_row(struct rows *rows) {
    const struct open_call *row = &rows->path[--rows->depth];
    if (rows->depth == 0 && !row->has_callees && skip_if_sum(rows))
        return;
    bool is_thread = rows->depth == 0 && row->has_callees && !row->self_rows && !row->is_filtered;
    struct figures own = is_thread ? (struct figures){0} : own_figures(row);
    rows->calls[row->call].own = own;
    rows->thread_count += is_thread;
    rows->irregular_count += !is_thread && row->has_callees && row->self_rows != 1;
    if (rows->depth == 0)
        move_calls_to_tree(rows, is_thread);
    else if (!(own.of[MEASURE_WALL] || own.of[MEASURE_CPU] || own.of[MEASURE_COUNT]) &&
             row->call == rows->call_count - 1)
        rows->call_count--;
}

static void close_rows(struct rows *rows, size_t indent) {
    while (rows->depth && rows->path[rows->depth - 1].indent >= indent)
        close_row(rows);
}

static bool open_row(struct rows *rows, size_t indent, struct span name, struct figures total) {
    if (rows->call_count == MAX_NODES ||
        !ARRAY_RESERVE(rows->calls, rows->call_capacity, rows->call_count + 1) ||
        !ARRAY_RESERVE(rows->path, rows->path_capacity, rows->depth + 1))
        return reading_fail(rows->reading, OUT_OF_MEMORY);
    struct call call = {0};
    if (rows->depth) {
        struct open_call *parent = &rows->path[rows->depth - 1];
        add_figures(&parent->callees, total);
        parent->has_callees = true;
        call = (struct call){.parent = parent->call, .name = method_name(rows, name)};
    } else {
        buffer_add(buffer_clear(&rows->top_name), name);
        rows->top_place = rows->reading->place;
    }
    bool is_filtered = span_is(name, FILTERED_OUT);
    rows->is_filtered |= is_filtered;
    rows->has_three_levels |= rows->depth >= 2;
    rows->path[rows->depth++] = (struct open_call){
        .indent = indent, .call = (uint32_t)rows->call_count, .total = total, .is_filtered = is_filtered};
    rows->calls[rows->call_count++] = call;
    return !rows->top_name.failed || reading_fail(rows->reading, OUT_OF_MEMORY);
}

static bool add_self_time(struct rows *rows, struct figures time) {
    if (rows->depth == 0)
        return reading_fail_at_line(rows->reading,
                                    "this " SELF_TIME " row has no method above it: the spaces in front of "
                                    "the names were trimmed, or the rows sorted. Use the export as saved");
    struct open_call *method = &rows->path[rows->depth - 1];
    add_figures(&method->self, time);
    method->self_rows++;
    rows->has_self_times = true;
    return true;
}

static bool parse_figure(const struct rows *rows, enum measure measure, struct span cell, uint64_t *value) {
    if (measure == MEASURE_COUNT)
        return cell_parse_whole(cell, value);
    return cell_parse_time(cell, value) ||
           (cell_parse_whole(cell, value) && (rows->columns.is_old || *value == 0));
}

static bool refuse_time(struct rows *rows, struct span cell) {
    if (cell_is_signed(cell) && !span_has(cell, "%"))
        return refuse_export(rows->reading,
                             "a comparison of two snapshots, which holds only their differences "
                             "(flamec --diff BEFORE AFTER draws those)");
    return reading_fail_at_line(rows->reading, "'%s' is not %s", text_excerpt(cell).text,
                                rows->columns.is_old ? "a whole number of microseconds"
                                                     : "a time with its unit, such as '1,234 ms'");
}

// A bad cell in a column that is not drawn costs only that column.
static bool parse_figures(struct rows *rows, const struct span *cells, struct figures *figures) {
    bool *is_usable = rows->measures.common.has;
    for (enum measure measure = 0; measure < MEASURES; measure++) {
        struct span cell = span_trim(cells[measure]);
        if (!is_usable[measure] || parse_figure(rows, measure, cell, &figures->of[measure]))
            continue;
        if (measure == rows->main_measure)
            return refuse_time(rows, cell);
        reading_warn(rows->reading, "line %" PRIu64 ": '%s' is not %s, so its column is left out",
                     rows->reading->place.line, text_excerpt(cell).text,
                     measure == MEASURE_COUNT ? "a whole number" : "a time");
        is_usable[measure] = false;
    }
    return true;
}

// The old layout starts with a row that stands for all threads. It has dummy figures in any language.
static bool is_old_root(struct span name, struct span figure) {
    return span_is(name, OLD_ROOT) || span_is(figure, "0") || span_is(figure, "N/A");
}

bool rows_add(struct rows *rows, size_t indent, struct span name, const struct span *cells) {
    if (rows->first_indent_plus_one == 0) {
        rows->first_indent_plus_one = indent + 1;
        close_rows(rows, 0);
        if (rows->columns.is_old && is_old_root(name, span_trim(cells[rows->main_measure])))
            return true;
    }
    if (indent + 1 < rows->first_indent_plus_one)
        return reading_fail_at_line(
            rows->reading,
            "'%s' is indented less than the first row, so it has no place in the tree: rows were added or "
            "removed, or the spaces in front of a name changed",
            text_excerpt(name).text);
    close_rows(rows, indent);
    struct figures value = {0};
    if (!parse_figures(rows, cells, &value))
        return false;
    rows->row_count++;
    return is_in_any_case(name, "self time") ? add_self_time(rows, value)
                                             : open_row(rows, indent, name, value);
}

static void warn_of_doubts(struct rows *rows) {
    struct reading *reading = rows->reading;
    if (rows->irregular_count && rows->has_self_times && !rows->is_filtered) {
        reading_warn(reading,
                     "rows seem to be missing or moved: the " SELF_TIME
                     " row is absent or repeated for %" PRIu64 " of the methods that have callees",
                     rows->irregular_count);
        reading_note(reading, "Rows of %s seem to be missing or moved.",
                     span_basename(span_of(reading->name)).at);
    }
    warn_of_missing_details(reading, HONOURS_LINES | HONOURS_SIGNATURES, rows->frames.found);
}

bool rows_finish(struct rows *rows) {
    struct reading *reading = rows->reading;
    close_rows(rows, 0);
    if (rows->row_count == 0)
        return reading_fail_empty(reading, "the export has no rows with a name and a figure");
    if (rows->view == VIEW_UNSTATED && rows->has_three_levels && !rows->has_self_times && !rows->is_filtered)
        return refuse_export(reading,
                             "a Reverse Calls export, whose times overlap, or a call tree whose " SELF_TIME
                             " rows were deleted");
    reading_describe(reading, "rows", "%" PRIu64, rows->row_count);
    reading_describe(reading, "threads", "%" PRIu64, rows->thread_count);
    warn_of_doubts(rows);
    return !reading->failed && measures_finish(&rows->measures);
}
