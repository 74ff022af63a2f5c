#include "symbols/table.h"

#include "base/sort.h"

enum { MOST_OVERLAPS = 1024 }; // that a look-up considers, so that one huge symbol cannot make it slow

void symbol_table_destroy(struct symbol_table *table) {
    free(table->symbols);
    free(table->reaches);
    *table = (struct symbol_table){0};
}

static bool is_sorted(const struct symbol_table *table) {
    for (size_t i = 1; i < table->count; i++)
        if (table->symbols[i - 1].start > table->symbols[i].start)
            return false;
    return true;
}

static bool sort(struct symbol_table *table) {
    uint64_t *starts = array_new(table->count, sizeof *starts);
    uint32_t *order = order_new(table->count);
    struct symbol *sorted = NULL;
    for (size_t i = 0; starts && i < table->count; i++)
        starts[i] = table->symbols[i].start;
    bool done = starts && order && order_sort(order, table->count, starts) &&
                array_resize(&sorted, 0, table->count, sizeof *sorted);
    if (done) {
        for (size_t i = 0; i < table->count; i++)
            sorted[i] = table->symbols[order[i]];
        free(table->symbols);
        table->symbols = sorted;
        table->capacity = table->count;
    }
    free(starts);
    free(order);
    return done;
}

// A symbol without a size is a function written in assembly, unless it is a label in one that has a size.
static void end_unsized_symbols(struct symbol_table *table) {
    uint64_t sized_reach = 0;
    for (size_t first = 0, next = 0; first < table->count; first = next) {
        for (; next < table->count && table->symbols[next].start == table->symbols[first].start; next++)
            if (!table->symbols[next].is_unsized && table->symbols[next].end > sized_reach)
                sized_reach = table->symbols[next].end;
        uint64_t limit = next < table->count ? table->symbols[next].start : UINT64_MAX;
        if (sized_reach > table->symbols[first].start)
            limit = table->symbols[first].start;
        for (size_t i = first; i < next; i++)
            if (table->symbols[i].is_unsized && table->symbols[i].end > limit)
                table->symbols[i].end = limit;
    }
}

void symbol_table_finish(struct symbol_table *table) {
    if (!(is_sorted(table) || sort(table)) ||
        !array_resize(&table->reaches, 0, table->count, sizeof *table->reaches)) {
        table->failed = true;
        table->count = 0;
        return;
    }
    end_unsized_symbols(table);
    uint64_t reach = 0;
    for (size_t i = 0; i < table->count; i++) {
        reach = table->symbols[i].end > reach ? table->symbols[i].end : reach;
        table->reaches[i] = reach;
    }
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address) {
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->symbols[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct symbol *best = NULL;
    for (size_t i = low; i-- > 0 && table->reaches[i] > address && low - i <= MOST_OVERLAPS;) {
        const struct symbol *symbol = &table->symbols[i];
        if (symbol->end > address && (!best || symbol->precedence > best->precedence))
            best = symbol;
    }
    return best;
}
