// JDK 25's stock settings keep at most 100 or 300 exceptions a second, so a storm of them looks like a
// drizzle. But jdk.ExceptionStatistics counts every throwable, once a second. The exceptions that were kept
// between two such counts share all that were thrown in that time.
#ifndef FLAMEC_READ_JFR_EXCEPTIONS_H
#define FLAMEC_READ_JFR_EXCEPTIONS_H

#include "read/java/jfr/chunk.h"
#include "read/java/jfr/held.h"

// How many throwables the JVM had made by some time.
struct jfr_throwable_count {
    int64_t time;
    uint64_t count;
};

// Starts zeroed.
struct jfr_exceptions {
    // Those that are not scaled yet. An Error's second event is among them, without a count, since the JVM
    // counts it twice too.
    struct jfr_held held;
    uint64_t limit; // of the throttle, a second

    size_t counts_seen;
    struct jfr_throwable_count last;
    uint64_t last_kept, last_thrown; // between the last two counts
    size_t early;                    // how many of the held came before the first count
};

// Scales and adds the exceptions that the chunk's counts enclose.
void jfr_exceptions_end_chunk(struct jfr_exceptions *exceptions, struct builder *builder,
                              struct jfr_chunk *chunk);

// Adds the rest, and leaves `exceptions` zeroed.
void jfr_exceptions_release(struct jfr_exceptions *exceptions, struct builder *builder);

#endif
