// A Firefox profile as it is parsed. Its tables refer to each other by row, in any order, so all wait here.
#ifndef FLAMEC_READ_WEB_FIREFOX_DOCUMENT_H
#define FLAMEC_READ_WEB_FIREFOX_DOCUMENT_H

#include "read/json.h"

#include <math.h>

// The tables and columns that are of use here. document.c has their keys.
enum table_name {
    SAMPLES,
    JS_ALLOCATIONS,
    NATIVE_ALLOCATIONS,
    STACKS,
    FRAMES,
    FUNCTIONS,
    RESOURCES,
    SOURCES,
    TABLE_COUNT
};

enum column_name {
    COLUMN_STACK,
    COLUMN_TIME,
    COLUMN_TIME_DELTA,
    COLUMN_WEIGHT,
    COLUMN_CPU_DELTA,
    COLUMN_PREFIX,
    COLUMN_PREFIX_OFFSET,
    COLUMN_FRAME,
    COLUMN_LOCATION,
    COLUMN_FUNCTION,
    COLUMN_ADDRESS,
    COLUMN_LINE,
    COLUMN_INLINE_DEPTH,
    COLUMN_LIBRARY,
    COLUMN_NAME,
    COLUMN_RESOURCE,
    COLUMN_FILE,
    COLUMN_SOURCE,
    COLUMN_SOURCE_FILE,
    COLUMN_FIRST_LINE,
    COLUMN_COUNT
};

// The cells are JavaScript's numbers, and NAN for anything else.
struct column {
    double *cells;
    size_t count, capacity;
};

struct table {
    struct column columns[COLUMN_COUNT];
    enum { WEIGHS_SAMPLES, WEIGHS_MILLISECONDS, WEIGHS_BYTES } weight_type;
};

// A thread, or what the threads share. Texts are numbers in the document's dictionary, whose first is empty.
struct section {
    uint32_t name, process_name, pid, tid;
    struct table *tables[TABLE_COUNT]; // NULL for those that it lacks
    struct id_list strings;
    struct library *libraries;
    size_t library_count, library_capacity;
};

struct library {
    uint32_t name, path, code_id;
    uint64_t start, end;   // where it was loaded; only Gecko's format tells
    struct module *module; // once an address has been looked up
};

struct process {
    struct section shared;
    struct section *threads;
    size_t thread_count, thread_capacity;
    int64_t start; // in nanoseconds since 1970
    uint32_t time_unit, cpu_unit;
};

struct firefox_document {
    struct json *json;
    struct dictionary texts;
    struct process *processes;
    size_t process_count, process_capacity;
    bool has_threads; // those without samples are not kept
};

// Takes the next document. Call the second whether or not the reading has failed.
void firefox_take(struct firefox_document *document, struct json *json);
void firefox_destroy(struct firefox_document *document);

// A table may be NULL, and a row NO_ITEM. What is not there is NAN.
static inline double table_cell(const struct table *table, enum column_name column, size_t row) {
    return table && row < table->columns[column].count ? table->columns[column].cells[row] : NAN;
}

// The same for a cell that holds a row or a line. What is not there, or is negative, is NO_ITEM.
static inline uint32_t table_index(const struct table *table, enum column_name column, size_t row) {
    double cell = table_cell(table, column, row);
    return cell >= 0 && cell < NO_ITEM ? (uint32_t)cell : NO_ITEM;
}

static inline size_t table_length(const struct table *table, enum column_name column) {
    return table ? table->columns[column].count : 0;
}

#endif
