#include "symbols/table.h"

enum {
    DIGIT_BITS = 11,
    DIGIT_VALUES = 1 << DIGIT_BITS,
    MOST_OVERLAPS = 1024 // that a look-up considers, so that one huge symbol cannot make it slow
};

void symbol_table_destroy(struct symbol_table *table) {
    free(table->symbols);
    free(table->reaches);
    *table = (struct symbol_table){0};
}

static size_t digit_of(const struct symbol *symbol, unsigned shift) {
    return (symbol->start >> shift) % DIGIT_VALUES;
}

static void sort_by_digit(const struct symbol *from, struct symbol *into, size_t count, unsigned shift) {
    size_t places[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[digit_of(&from[i], shift) + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
        into[places[digit_of(&from[i], shift)]++] = from[i];
}

// A radix sort: it is stable, and on the 200,000 symbols of a large program several times as fast as qsort.
static bool sort(struct symbol_table *table) {
    uint64_t differing_bits = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < table->count; i++) {
        differing_bits |= table->symbols[i].start ^ table->symbols[0].start;
        is_sorted &= table->symbols[i - 1].start <= table->symbols[i].start;
    }
    if (is_sorted)
        return true;
    struct symbol *spare = NULL;
    if (!array_resize(&spare, 0, table->count, sizeof *spare))
        return false;
    for (unsigned shift = 0; shift < 64 && differing_bits >> shift; shift += DIGIT_BITS) {
        struct symbol *unsorted = table->symbols;
        sort_by_digit(unsorted, spare, table->count, shift);
        table->symbols = spare;
        spare = unsorted;
    }
    table->capacity = table->count;
    free(spare);
    return true;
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
    if (!sort(table) || !array_resize(&table->reaches, 0, table->count, sizeof *table->reaches)) {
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
