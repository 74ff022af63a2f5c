// Named ranges of addresses, from any kind of symbol list.
#ifndef FLAMEC_SYMBOLS_TABLE_H
#define FLAMEC_SYMBOLS_TABLE_H

#include "base/memory.h"

struct symbol {
    uint64_t start, end;
    const char *name;    // borrowed
    uint32_t precedence; // of those that hold an address, the highest wins; then the one that starts last
    bool is_unsized;     // it ends where the next starts, and at `end` at the latest
};

// Starts zeroed.
struct symbol_table {
    struct symbol *symbols;
    size_t count, capacity;
    uint64_t *reaches; // for each symbol, the highest end of it and those before it
    bool failed;       // memory ran out
};

void symbol_table_destroy(struct symbol_table *table);

// Makes room at once for about that many more, since growing a large table touches twice the memory.
static inline void symbol_table_expect(struct symbol_table *table, size_t count) {
    table->failed |= !ARRAY_RESERVE(table->symbols, table->capacity, table->count + count);
}

static inline void symbol_table_add(struct symbol_table *table, struct symbol symbol) {
    if (ARRAY_RESERVE(table->symbols, table->capacity, table->count + 1))
        table->symbols[table->count++] = symbol;
    else
        table->failed = true;
}

// Makes the table ready for look-ups. Symbols with the same start stay in the order of their adding.
void symbol_table_finish(struct symbol_table *table);

// Returns the symbol that holds the address, or NULL. Of equals it is the last.
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

#endif
