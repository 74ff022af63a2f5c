// Tells the lines of a Java thread dump apart from each other, and from a program's own output.
#ifndef FLAMEC_READ_JAVA_DUMP_LINES_H
#define FLAMEC_READ_JAVA_DUMP_LINES_H

#include "base/buffer.h"

#define STATE_LABEL "java.lang.Thread.State:"
#define DUMP_LABEL "Full thread dump"

enum thread_state { STATE_UNKNOWN, STATE_RUNNABLE, STATE_BLOCKED, STATE_TIMED_WAITING, STATE_WAITING };

// As java.lang.Thread.State has it; empty if unknown.
const char *state_name(enum thread_state state);

// The state whose name the text starts with. Any other is taken for a wait.
enum thread_state state_named(struct span text);

// A thread without a state counts as running, and a warning says so after their number.
#define STATELESS_STACKS " of the stacks have no thread state, and count as running"

static inline bool state_may_run(enum thread_state state) {
    return state == STATE_RUNNABLE || state == STATE_UNKNOWN;
}

// The threads of a pool share a root: their name less a final -NUMBER.
static inline struct span pool_name(struct span name) {
    struct span rest = name;
    return span_take_last(&rest, is_digit).length && span_skip_last(&rest, "-") && rest.length ? rest : name;
}

// Whether a thread with that innermost frame only carries a virtual thread, which is listed by itself.
static inline bool is_carrying(struct span leaf) {
    return span_is(span_cut(&leaf, ':'), "jdk.internal.vm.Continuation.run");
}

// A thread's first line: `"NAME" DETAILS` or, from Thread.dump_to_file, `#NUMBER "NAME" DETAILS`.
struct thread_header {
    struct span number, name, details;
};

// All take a line without its indent.

bool parse_thread_header(struct span line, struct thread_header *header);

// For dumps without a line for the state.
enum thread_state state_in_header(const struct thread_header *header);

// Appends the id that the operating system has for the thread, in decimal, if the header has it.
void add_native_id(struct buffer *out, const struct thread_header *header);

// Reads text that is `2024-05-01 12:00:00` or `2024-05-01T12:00:00.25Z`, as nanoseconds since 1970. The first
// is local time, as it is for --start.
bool parse_dump_time(struct span text, int64_t *time);

// Whether the line heads a part that holds no samples, such as the heap's summary. The indented lines below
// it belong to it.
bool starts_dump_appendix(struct span line);

// Whether it is another line of the JVM's that has no bearing on the samples.
bool is_dump_remark(struct span line);

// Whether it looks like the first line of a logged exception.
bool starts_exception(struct span line);

#endif
