#include "base/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_PAGE_BYTES = 4096, LARGEST_PAGE_BYTES = 1 << 20 };

struct text_page {
    struct text_page *older;
    size_t used, size;
    char bytes[];
};

void dictionary_destroy(struct dictionary *dictionary) {
    while (dictionary->page) {
        struct text_page *older = dictionary->page->older;
        free(dictionary->page);
        dictionary->page = older;
    }
    free(dictionary->entries);
    hash_index_clear(&dictionary->index);
    *dictionary = (struct dictionary){0};
}

uint64_t stable_hash(struct span bytes) {
    return XXH3_64bits(bytes.at, bytes.length);
}

static uint32_t hash_key(struct span key) {
    return hash_integer(stable_hash(key));
}

void dictionary_prefetch(const struct dictionary *dictionary, struct span key) {
    hash_index_prefetch(&dictionary->index, hash_key(key));
}

uint32_t dictionary_find(const struct dictionary *dictionary, struct span key) {
    uint32_t hash = hash_key(key);
    size_t probe = hash;
    uint32_t number;
    do
        number = hash_index_next(&dictionary->index, hash, &probe);
    while (number != NO_ITEM && !span_equal(dictionary_key(dictionary, number), key));
    return number;
}

void dictionary_reindex(struct dictionary *dictionary) {
    for (uint32_t number = 0; number < dictionary->count && !dictionary->failed; number++)
        dictionary->failed =
            !hash_index_add(&dictionary->index, hash_key(dictionary_key(dictionary, number)), number);
}

static const char *store(struct dictionary *dictionary, struct span key) {
    struct text_page *page = dictionary->page;
    if (!page || page->size - page->used <= key.length) {
        size_t size = !page ? FIRST_PAGE_BYTES : page->size * 2;
        size = (size < LARGEST_PAGE_BYTES ? size : LARGEST_PAGE_BYTES) + key.length;
        page = malloc(sizeof *page + size);
        if (!page)
            return NULL;
        *page = (struct text_page){.older = dictionary->page, .size = size};
        dictionary->page = page;
    }
    char *copy = page->bytes + page->used;
    if (key.length)
        memcpy(copy, key.at, key.length);
    copy[key.length] = '\0';
    page->used += key.length + 1;
    return copy;
}

uint32_t dictionary_add(struct dictionary *dictionary, struct span key, uint32_t value) {
    uint32_t number = (uint32_t)dictionary->count;
    const char *copy = key.length < UINT32_MAX && number < NO_ITEM ? store(dictionary, key) : NULL;
    if (!copy || !ARRAY_RESERVE(dictionary->entries, dictionary->capacity, dictionary->count + 1) ||
        !hash_index_add(&dictionary->index, hash_key(key), number)) {
        dictionary->failed = true;
        return NO_ITEM;
    }
    dictionary->entries[dictionary->count++] = (struct dictionary_entry){copy, (uint32_t)key.length, value};
    return number;
}
