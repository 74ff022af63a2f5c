// For formats that print a frame a line: remembers the names that each line gave, so that a line is parsed
// once, and which line came next, so that most lines need only a memcmp.
#ifndef FLAMEC_READ_FRAME_CACHE_H
#define FLAMEC_READ_FRAME_CACHE_H

#include "read/lines.h"

// Adds a line's names to the reading's `frames`, leaf first. Returns false if the line is not a frame.
// The outcome must depend on nothing but the line.
typedef bool frame_parser(struct reading *reading, struct span line);

// Starts zeroed, and serves one reading.
struct frame_cache {
    struct dictionary lines;  // the value is the line's name, or where its names are in `chains`
    struct id_list chains;    // for lines that give several names: their count, then the names
    struct id_list followers; // for each line, the one that came after it last time
    uint32_t last_plus_one;
    size_t bytes;
};

void frame_cache_destroy(struct frame_cache *cache);

// If the line is a frame, adds its names to the reading's `frames` and returns true. It goes on to take the
// following lines too, for as long as they are the frames that it expects.
bool frame_cache_take(struct frame_cache *cache, struct reading *reading, struct span line,
                      frame_parser *parse);

// The two halves of that, for a parser that needs more than the line. The second is for a line that was not
// known, and whose names are now those from `first` on.
bool frame_cache_take_known(struct frame_cache *cache, struct reading *reading, struct span line);
void frame_cache_learn(struct frame_cache *cache, struct reading *reading, struct span line, size_t first);

// Says that a frame has been added without the cache, so that the next line follows none that it knows.
static inline void frame_cache_pass(struct frame_cache *cache) {
    cache->last_plus_one = 0;
}

#endif
