#include "read/web/firefox/document.h"

enum {
    MILLISECOND_PLACES = 6,
    MOST_CELLS_A_ROW = 12, // Gecko has at most 9 in the tables that are read
    DEEPEST_PROCESS = 8
};

#define TOO_OLD "it is in the oldest layout; load and save it at profiler.firefox.com"

static const char *const table_keys[TABLE_COUNT] = {[SAMPLES] = "samples",
                                                    [JS_ALLOCATIONS] = "jsAllocations",
                                                    [NATIVE_ALLOCATIONS] = "nativeAllocations",
                                                    [STACKS] = "stackTable",
                                                    [FRAMES] = "frameTable",
                                                    [FUNCTIONS] = "funcTable",
                                                    [RESOURCES] = "resourceTable",
                                                    [SOURCES] = "sources"};

static const char *const column_keys[COLUMN_COUNT] = {[COLUMN_STACK] = "stack",
                                                      [COLUMN_TIME] = "time",
                                                      [COLUMN_TIME_DELTA] = "timeDeltas",
                                                      [COLUMN_WEIGHT] = "weight",
                                                      [COLUMN_CPU_DELTA] = "threadCPUDelta",
                                                      [COLUMN_PREFIX] = "prefix",
                                                      [COLUMN_PREFIX_OFFSET] = "prefixOffset",
                                                      [COLUMN_FRAME] = "frame",
                                                      [COLUMN_LOCATION] = "location",
                                                      [COLUMN_FUNCTION] = "func",
                                                      [COLUMN_ADDRESS] = "address",
                                                      [COLUMN_LINE] = "line",
                                                      [COLUMN_INLINE_DEPTH] = "inlineDepth",
                                                      [COLUMN_LIBRARY] = "lib",
                                                      [COLUMN_NAME] = "name",
                                                      [COLUMN_RESOURCE] = "resource",
                                                      [COLUMN_FILE] = "fileName",
                                                      [COLUMN_SOURCE] = "source",
                                                      [COLUMN_SOURCE_FILE] = "filename",
                                                      [COLUMN_FIRST_LINE] = "lineNumber"};

// Returns `count` if the key is none of them.
static size_t find_key(struct span key, const char *const *keys, size_t count) {
    size_t found = 0;
    while (found < count && !span_is(key, keys[found]))
        found++;
    return found;
}

// ---- Tables

static double take_cell(struct json *json) {
    if (json_peek(json) != JSON_VALUE_NUMBER) {
        json_skip(json);
        return NAN;
    }
    struct json_decimal number = json_take_decimal(json);
    double size = (double)number.size.whole + (double)number.size.billionths / BILLION;
    return number.is_negative ? -size : size;
}

static void push_cell(struct json *json, struct column *column, double cell) {
    if (JSON_MAKE_ROOM(json, column->cells, column->capacity, column->count))
        column->cells[column->count++] = cell;
}

// Gecko's tables are rows, and a schema that tells each column's place in them.
struct rows {
    struct column by_place[MOST_CELLS_A_ROW];
    enum column_name names[MOST_CELLS_A_ROW];
    bool is_named[MOST_CELLS_A_ROW], has_schema;
};

static void take_schema(struct json *json, struct rows *rows) {
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        size_t name = find_key(key, column_keys, COLUMN_COUNT);
        int64_t place = json_take_number(json, 0);
        if (name < COLUMN_COUNT && place >= 0 && place < MOST_CELLS_A_ROW) {
            rows->names[place] = (enum column_name)name;
            rows->is_named[place] = true;
        }
    }
    rows->has_schema = true;
}

// A row may stop short of its last cells.
static void take_row(struct json *json, struct rows *rows) {
    double cells[MOST_CELLS_A_ROW];
    size_t count = 0;
    for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);) {
        double cell = take_cell(json);
        if (count < MOST_CELLS_A_ROW)
            cells[count++] = cell;
    }
    for (size_t place = 0; place < MOST_CELLS_A_ROW; place++)
        if (rows->is_named[place] || !rows->has_schema)
            push_cell(json, &rows->by_place[place], place < count ? cells[place] : NAN);
}

static void move_rows(struct table *table, struct rows *rows) {
    for (size_t place = 0; place < MOST_CELLS_A_ROW; place++) {
        struct column *column = &table->columns[rows->names[place]];
        if (rows->is_named[place] && !column->cells)
            *column = rows->by_place[place];
        else
            free(rows->by_place[place].cells);
    }
}

static void take_table(struct json *json, struct table *table) {
    struct rows rows = {0};
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        size_t name = find_key(key, column_keys, COLUMN_COUNT);
        if (name < COLUMN_COUNT) {
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                push_cell(json, &table->columns[name], take_cell(json));
        } else if (span_is(key, "schema")) {
            take_schema(json, &rows);
        } else if (span_is(key, "data")) {
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_row(json, &rows);
        } else if (span_is(key, "weightType")) {
            struct span type = json_take_text(json);
            table->weight_type = span_is(type, "tracing-ms") ? WEIGHS_MILLISECONDS
                                 : span_is(type, "bytes")    ? WEIGHS_BYTES
                                                             : WEIGHS_SAMPLES;
        } else {
            json_skip(json);
        }
    }
    move_rows(table, &rows);
}

// ---- Threads

static void take_library(struct firefox_document *document, struct section *section) {
    struct json *json = document->json;
    struct library library = {0};
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "name"))
            library.name = json_keep_text(json, &document->texts);
        else if (span_is(key, "path"))
            library.path = json_keep_text(json, &document->texts);
        else if (span_is(key, "codeId"))
            library.code_id = json_keep_text(json, &document->texts);
        else if (span_is(key, "start"))
            library.start = json_take_decimal(json).size.whole;
        else if (span_is(key, "end"))
            library.end = json_take_decimal(json).size.whole;
        else
            json_skip(json);
    }
    if (JSON_MAKE_ROOM(json, section->libraries, section->library_capacity, section->library_count))
        section->libraries[section->library_count++] = library;
}

static void take_table_of(struct json *json, struct section *section, size_t name) {
    if (json_peek(json) == JSON_VALUE_ARRAY)
        reading_fail(json->reading, TOO_OLD);
    else if (section->tables[name])
        json_fail(json, "a table is there twice");
    else if (!(section->tables[name] = array_new(1, sizeof(struct table))))
        reading_fail(json->reading, OUT_OF_MEMORY);
    else
        take_table(json, section->tables[name]);
}

static void take_section_member(struct firefox_document *document, struct section *section, struct span key) {
    struct json *json = document->json;
    size_t table = find_key(key, table_keys, TABLE_COUNT);
    if (table < TABLE_COUNT) {
        take_table_of(json, section, table);
    } else if (span_is(key, "stringArray") || span_is(key, "stringTable")) {
        for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
            id_list_push(&section->strings, json_keep_text(json, &document->texts));
        if (section->strings.failed)
            reading_fail(json->reading, OUT_OF_MEMORY);
    } else if (span_is(key, "name")) {
        section->name = json_keep_text(json, &document->texts);
    } else if (span_is(key, "processName")) {
        section->process_name = json_keep_text(json, &document->texts);
    } else if (span_is(key, "pid")) {
        section->pid = json_keep_text(json, &document->texts);
    } else if (span_is(key, "tid")) {
        section->tid = json_keep_text(json, &document->texts);
    } else if (span_is(key, "libs") && json_peek(json) == JSON_VALUE_ARRAY) {
        for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
            take_library(document, section);
    } else {
        json_skip(json);
    }
}

static void take_section(struct firefox_document *document, struct section *section) {
    struct span key;
    for (json_open(document->json, JSON_VALUE_OBJECT); json_next_member(document->json, &key);)
        take_section_member(document, section, key);
}

static void section_destroy(struct section *section) {
    for (size_t table = 0; table < TABLE_COUNT; table++) {
        for (size_t column = 0; section->tables[table] && column < COLUMN_COUNT; column++)
            free(section->tables[table]->columns[column].cells);
        free(section->tables[table]);
    }
    free(section->strings.ids);
    free(section->libraries);
}

static bool has_samples(const struct section *thread) {
    return table_length(thread->tables[SAMPLES], COLUMN_STACK) ||
           table_length(thread->tables[JS_ALLOCATIONS], COLUMN_STACK) ||
           table_length(thread->tables[NATIVE_ALLOCATIONS], COLUMN_STACK);
}

// In early versions another process stands among the threads, as JSON within a string.
static void take_thread(struct firefox_document *document, struct process *process) {
    struct json *json = document->json;
    if (json_peek(json) == JSON_VALUE_STRING) {
        reading_skip_line(json->reading, json_take_string(json), "it is a process within a string");
    } else if (JSON_MAKE_ROOM(json, process->threads, process->thread_capacity, process->thread_count)) {
        struct section *thread = &process->threads[process->thread_count];
        *thread = (struct section){0};
        take_section(document, thread);
        document->has_threads = true;
        if (has_samples(thread))
            process->thread_count++;
        else
            section_destroy(thread);
    }
}

// ---- Processes

static void take_units(struct firefox_document *document, struct process *process) {
    struct json *json = document->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "time"))
            process->time_unit = json_keep_text(json, &document->texts);
        else if (span_is(key, "threadCPUDelta"))
            process->cpu_unit = json_keep_text(json, &document->texts);
        else
            json_skip(json);
    }
}

static void take_meta(struct firefox_document *document, struct process *process) {
    struct json *json = document->json;
    struct span key;
    for (json_open(json, JSON_VALUE_OBJECT); json_next_member(json, &key);) {
        if (span_is(key, "startTime"))
            process->start = clamp_time(json_take_number(json, MILLISECOND_PLACES));
        else if (span_is(key, "sampleUnits"))
            take_units(document, process);
        else
            json_skip(json);
    }
}

// The object is open. Firefox's old developer tools wrap theirs in one with a `profile`.
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_PROCESS bounds it
static void take_process(struct firefox_document *document, unsigned depth) {
    struct json *json = document->json;
    if (depth > DEEPEST_PROCESS)
        json_fail(json, "processes are nested too deeply");
    if (!JSON_MAKE_ROOM(json, document->processes, document->process_capacity, document->process_count))
        return;
    size_t place = document->process_count++;
    document->processes[place] = (struct process){0};
    for (struct span key; json_next_member(json, &key);) {
        struct process *process = &document->processes[place];
        if (span_is(key, "meta")) {
            take_meta(document, process);
        } else if (span_is(key, "shared")) {
            take_section(document, &process->shared);
        } else if (span_is(key, "libs")) {
            take_section_member(document, &process->shared, key);
        } else if (span_is(key, "threads")) {
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);)
                take_thread(document, process);
        } else if (span_is(key, "processes")) {
            for (json_open(json, JSON_VALUE_ARRAY); json_next_item(json);) {
                json_open(json, JSON_VALUE_OBJECT);
                take_process(document, depth + 1);
            }
        } else if (span_is(key, "profileJSON")) {
            reading_fail(json->reading, TOO_OLD);
        } else if (span_is(key, "profile")) {
            json_open(json, JSON_VALUE_OBJECT);
            take_process(document, depth + 1);
        } else {
            json_skip(json);
        }
    }
}

void firefox_take(struct firefox_document *document, struct json *json) {
    *document = (struct firefox_document){.json = json};
    if (dictionary_add(&document->texts, SPAN(""), 0) == NO_ITEM)
        reading_fail(json->reading, OUT_OF_MEMORY);
    else if (json_open_document(json))
        take_process(document, 0);
}

void firefox_destroy(struct firefox_document *document) {
    for (size_t i = 0; i < document->process_count; i++) {
        struct process *process = &document->processes[i];
        section_destroy(&process->shared);
        for (size_t thread = 0; thread < process->thread_count; thread++)
            section_destroy(&process->threads[thread]);
        free(process->threads);
    }
    free(document->processes);
    dictionary_destroy(&document->texts);
}
