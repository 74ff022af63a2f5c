// Distinct byte strings, numbered in order of arrival, each with a value of the user's.
#ifndef FLAMEC_BASE_DICTIONARY_H
#define FLAMEC_BASE_DICTIONARY_H

#include "base/hash_index.h"
#include "base/span.h"

struct dictionary_entry {
    const char *text; // never moves, and has a NUL after it
    uint32_t length;
    uint32_t value;
};

// Starts zeroed.
struct dictionary {
    struct dictionary_entry *entries;
    size_t count, capacity;
    struct hash_index index;
    struct text_page *page; // the newest of the pages that hold the text
    bool failed;            // memory ran out
};

void dictionary_destroy(struct dictionary *dictionary);

// Returns the key's number, or NO_ITEM.
uint32_t dictionary_find(const struct dictionary *dictionary, struct span key);

// Asks the processor for what a look-up of the key will soon need.
void dictionary_prefetch(const struct dictionary *dictionary, struct span key);

// Adds a copy of a key that is not there yet. Returns its number, or NO_ITEM when memory has run out.
uint32_t dictionary_add(struct dictionary *dictionary, struct span key, uint32_t value);

// Returns the key's number, or NO_ITEM when memory has run out. Only a key that is new gets the value.
static inline uint32_t dictionary_find_or_add(struct dictionary *dictionary, struct span key,
                                              uint32_t value) {
    uint32_t number = dictionary_find(dictionary, key);
    return number != NO_ITEM ? number : dictionary_add(dictionary, key, value);
}

// Builds the index anew, after hash_index_clear has freed it.
void dictionary_reindex(struct dictionary *dictionary);

static inline struct span dictionary_key(const struct dictionary *dictionary, uint32_t number) {
    return (struct span){dictionary->entries[number].text, dictionary->entries[number].length};
}

// Returns the key's value, or NO_ITEM if the key is absent.
static inline uint32_t dictionary_value(const struct dictionary *dictionary, struct span key) {
    uint32_t number = dictionary_find(dictionary, key);
    return number == NO_ITEM ? NO_ITEM : dictionary->entries[number].value;
}

// A hash that is the same in every run and on every machine.
uint64_t stable_hash(struct span bytes);

#endif
