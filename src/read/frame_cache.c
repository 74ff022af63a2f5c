#include "read/frame_cache.h"

// Lines hold addresses, so there can be far more of them than names. Past this size the cache starts anew.
enum { MOST_BYTES = 12 << 20, BYTES_PER_ENTRY = 40 };
#define IS_CHAIN 0x80000000U

void frame_cache_destroy(struct frame_cache *cache) {
    dictionary_destroy(&cache->lines);
    free(cache->chains.ids);
    free(cache->followers.ids);
    memset(cache, 0, sizeof *cache);
}

static inline void push_names(const struct frame_cache *cache, struct reading *reading, uint32_t value) {
    if (!(value & IS_CHAIN)) {
        id_list_push(&reading->frames, value);
        return;
    }
    const uint32_t *chain = &cache->chains.ids[value & ~IS_CHAIN];
    for (uint32_t i = 1; i <= chain[0]; i++)
        id_list_push(&reading->frames, chain[i]);
}

// Returns the new entry, or NO_ITEM if there is no memory for it; the cache then only does less.
static uint32_t remember(struct frame_cache *cache, struct span line, const uint32_t *names, size_t count) {
    if (cache->bytes > MOST_BYTES || cache->lines.failed || cache->chains.failed || cache->followers.failed)
        frame_cache_destroy(cache);
    cache->bytes += line.length + BYTES_PER_ENTRY;
    uint32_t value = count == 1 ? names[0] : IS_CHAIN | (uint32_t)cache->chains.count;
    for (size_t i = 0; count != 1 && i <= count; i++)
        id_list_push(&cache->chains, i ? names[i - 1] : (uint32_t)count);
    id_list_push(&cache->followers, NO_ITEM);
    return cache->chains.failed || cache->followers.failed ? NO_ITEM
                                                           : dictionary_add(&cache->lines, line, value);
}

// The texts lie far apart, so the next is fetched while one is compared.
static inline void prefetch_line(const struct frame_cache *cache, uint32_t entry) {
    if (entry == NO_ITEM)
        return;
    const struct dictionary_entry *line = &cache->lines.entries[entry];
    __builtin_prefetch(line->text);
    __builtin_prefetch(line->text + line->length / 2);
}

static uint32_t take_followers(const struct frame_cache *cache, struct reading *reading, uint32_t entry) {
    struct span unread = reading->unread;
    for (uint32_t next; (next = cache->followers.ids[entry]) != NO_ITEM; entry = next) {
        const struct dictionary_entry *line = &cache->lines.entries[next];
        prefetch_line(cache, cache->followers.ids[next]);
        if (line->length >= unread.length || unread.at[line->length] != '\n' ||
            memcmp(unread.at, line->text, line->length) != 0)
            break;
        push_names(cache, reading, line->value);
        unread = span_from(unread, line->length + (size_t)1);
        reading->place.line++;
    }
    reading->unread = unread;
    return entry;
}

// `first` is where the names of the entry start in the reading's `frames`.
static void follow(struct frame_cache *cache, struct reading *reading, uint32_t entry, size_t first) {
    if (cache->last_plus_one && first > 0)
        cache->followers.ids[cache->last_plus_one - 1] = entry;
    cache->last_plus_one = entry == NO_ITEM ? 0 : take_followers(cache, reading, entry) + 1;
}

bool frame_cache_take_known(struct frame_cache *cache, struct reading *reading, struct span line) {
    size_t first = reading->frames.count;
    uint32_t entry = dictionary_find(&cache->lines, line);
    if (entry == NO_ITEM)
        return false;
    push_names(cache, reading, cache->lines.entries[entry].value);
    follow(cache, reading, entry, first);
    return true;
}

void frame_cache_learn(struct frame_cache *cache, struct reading *reading, struct span line, size_t first) {
    size_t count = reading->frames.count - first;
    follow(cache, reading, remember(cache, line, count ? reading->frames.ids + first : NULL, count), first);
}

bool frame_cache_take(struct frame_cache *cache, struct reading *reading, struct span line,
                      frame_parser *parse) {
    size_t first = reading->frames.count;
    if (frame_cache_take_known(cache, reading, line))
        return true;
    if (!parse(reading, line))
        return false;
    frame_cache_learn(cache, reading, line, first);
    return true;
}
