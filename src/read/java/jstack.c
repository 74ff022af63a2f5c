// Thread dumps from jstack, jcmd Thread.print, SIGQUIT and VisualVM, any number of them in a row:
//
//     "pool-1-thread-2" #11 prio=5 os_prio=0 tid=0x00007f49b8132000 nid=0x224 runnable [0x00007f499666a000]
//        java.lang.Thread.State: RUNNABLE
//             at demo.Shop.ledger(Shop.java:12)
//             - locked <0x00000007427de9b8> (a java.lang.Object)
//             at java.lang.Thread.run(java.base@17.0.15/Thread.java:840)
//
// Each thread with a frame is one sample. The program's own output may stand between the threads.
//
// - jcmd Thread.dump_to_file and ThreadInfo.toString have the state in the first line: #3 "main" RUNNABLE.
// - A deadlock report repeats the stacks of its threads under "NAME":, and those do not count again.
// - A carrier thread has no state. The frames of its virtual thread are printed after its own, and belong on
//   top of them.
#include "read/blocks.h"
#include "read/java/java_frames.h"

#include <inttypes.h>

#define STATE_LABEL "java.lang.Thread.State:"
#define DUMP_LABEL "Full thread dump"

enum state { STATE_UNKNOWN, STATE_RUNNING, STATE_WAITING };

struct tally {
    uint64_t dumps, threads, stateless;
    struct java_details found;
};

struct dumps {
    bool wall;
    struct tally tally;
};

struct thread {
    bool is_open, has_frames;
    struct span name, details; // the first line, inside and after the quotes
    enum state state;
    size_t carrier_frames; // how many of the first frames lie below the others
    uint64_t sequence;
};

struct worker {
    struct java_frames frames;
    struct tally tally;
};

// ---- A thread's first line

static bool parse_header(struct span line, struct thread *thread) {
    if (span_skip(&line, "#") && !(span_take(&line, is_digit).length && span_skip(&line, " ")))
        return false;
    if (!span_skip(&line, "\""))
        return false;
    struct span name = span_head(line, span_find_last_byte(line, '"'));
    *thread = (struct thread){.name = name, .details = span_from(line, name.length + 1)};
    thread->is_open = !span_is(thread->details, ":");
    return true;
}

static bool starts_thread(struct span previous_line, struct span line) {
    (void)previous_line;
    struct thread thread;
    return parse_header(span_trim(line), &thread);
}

// For dumps without a line for the state. Before Java 6 there was only the JVM's own wording.
static enum state state_in_header(struct span details) {
    static const char *const waits[] = {"WAITING", "BLOCKED", " waiting ", "Object.wait()", " sleeping"};
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        if (span_has(details, waits[i]))
            return STATE_WAITING;
    return span_has(details, "RUNNABLE") || span_has(details, " runnable") ? STATE_RUNNING : STATE_UNKNOWN;
}

// The threads of a pool share a root.
static struct span without_number(struct span name) {
    struct span rest = name;
    return span_take_last(&rest, is_digit).length && span_skip_last(&rest, "-") && rest.length ? rest : name;
}

// ---- Reading

static bool is_drawn(const struct thread *thread, const struct dumps *dumps) {
    return dumps->wall || thread->state != STATE_WAITING;
}

static void add_stack(struct reading *reading, const struct thread *thread) {
    struct tree *tree = &reading->profile->tree;
    struct id_list carrier = {.ids = reading->frames.ids, .count = thread->carrier_frames};
    struct id_list rest = {.ids = carrier.ids + carrier.count,
                           .count = reading->frames.count - carrier.count};
    uint32_t node = tree_child(tree, ROOT, reading_name(reading, without_number(thread->name), KIND_UNKNOWN));
    node = tree_descend_leaf_first(tree, tree_descend_leaf_first(tree, node, &carrier), &rest);
    struct moment moment = {.lane = tree->ordered ? stable_hash(thread->name) : 0,
                            .sequence = thread->sequence};
    tree_add(tree, node, 1, &moment);
}

static void end_thread(struct reading *reading, struct worker *worker, const struct dumps *dumps,
                       struct thread *thread) {
    if (thread->has_frames) {
        worker->tally.threads++;
        worker->tally.stateless += thread->state == STATE_UNKNOWN;
        if (!is_drawn(thread, dumps))
            reading->profile->waiting++;
        else if (reading->frames.count)
            add_stack(reading, thread);
    }
    reading->frames.count = 0;
    *thread = (struct thread){0};
}

static void read_frame(struct reading *reading, struct worker *worker, const struct dumps *dumps,
                       struct thread *thread, struct span frame) {
    if (!thread->has_frames && thread->state == STATE_UNKNOWN) {
        thread->state = state_in_header(thread->details);
        // With neither a state nor an id, the quotes were the program's, and these frames an exception's.
        thread->is_open = thread->state != STATE_UNKNOWN || span_has(thread->details, "id=");
    }
    thread->has_frames = thread->is_open;
    if (thread->is_open && is_drawn(thread, dumps))
        id_list_push(&reading->frames, java_frame_name(&worker->frames, reading, frame));
}

static void read_remark(const struct reading *reading, struct thread *thread, struct span line) {
    if (span_starts(line, "Mounted virtual thread"))
        thread->carrier_frames = reading->frames.count;
    else if (thread->has_frames)
        return;
    else if (span_skip(&line, STATE_LABEL))
        thread->state = span_starts(span_trim(line), "RUNNABLE") ? STATE_RUNNING : STATE_WAITING;
    else if (span_starts(line, "Carrying virtual thread"))
        thread->state = STATE_RUNNING;
}

static void parse_block(struct reading *reading, void *state, const void *shared) {
    struct worker *worker = state;
    worker->frames.has_modules = true;
    struct thread thread = {0}, next;
    for (struct span line; reading_next_line(reading, &line);) {
        span_take(&line, is_space);
        if (thread.is_open && span_skip(&line, "at ")) {
            read_frame(reading, worker, shared, &thread, line);
        } else if (parse_header(line, &next)) {
            end_thread(reading, worker, shared, &thread);
            thread = next;
            thread.sequence = reading_sequence(reading);
        } else if (line.length == 0 || span_starts(line, DUMP_LABEL)) {
            end_thread(reading, worker, shared, &thread);
            worker->tally.dumps += line.length > 0;
        } else if ((!thread.is_open || thread.has_frames) && span_starts(line, STATE_LABEL)) {
            end_thread(reading, worker, shared, &thread);
            reading_skip_line(reading, line, "its thread lacks a first line, and is left out");
        } else {
            read_remark(reading, &thread, line);
        }
    }
    end_thread(reading, worker, shared, &thread);
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)reading;
    struct worker *worker = state;
    struct tally *tally = &((struct dumps *)shared)->tally;
    tally->dumps += worker->tally.dumps;
    tally->threads += worker->tally.threads;
    tally->stateless += worker->tally.stateless;
    tally->found.lines |= worker->frames.found.lines;
    java_frames_destroy(&worker->frames);
}

static bool read_jstack(struct reading *reading) {
    static const struct block_parser parser = {sizeof(struct worker), starts_thread, parse_block, collect};
    struct dumps dumps = {0};
    const struct tally *tally = &dumps.tally;
    if (!reading_choose_cpu_or_wall(reading, &dumps.wall) || !read_in_parallel(reading, &parser, &dumps))
        return false;
    if (tally->threads == 0)
        return reading_fail_empty(reading,
                                  "no thread has frames. A thread's first line must start with its name in "
                                  "quotes: remove any prefix that a log has put on the lines");
    profile_measure(reading->profile, "samples", 0, dumps.wall ? "all threads" : "running threads");
    if (!dumps.wall)
        reading_drop_waits(reading);
    if (!dumps.wall && tally->stateless)
        reading_warn(reading, "%" PRIu64 " of the stacks have no thread state, and count as running",
                     tally->stateless);
    if (tally->dumps)
        reading_describe(reading, "dumps", "%" PRIu64, tally->dumps);
    if (profile_total(reading->profile))
        warn_of_missing_details(reading, HONOURS_LINES, tally->found);
    return true;
}

// ---- Detection

static bool has_dump_label(struct span line) {
    return span_ends(line, ":") && span_has(line, DUMP_LABEL);
}

static enum bid bid_jstack(struct span head) {
    struct thread thread = {0};
    for (struct span line; span_next_line(&head, &line);) {
        span_take(&line, is_space);
        if (has_dump_label(line))
            return BID_LIKELY;
        if (thread.is_open &&
            (span_starts(line, STATE_LABEL) ||
             (span_starts(line, "at ") && state_in_header(thread.details) != STATE_UNKNOWN)))
            return BID_LIKELY;
        if (!parse_header(line, &thread))
            thread.is_open = false;
    }
    return BID_NONE;
}

const struct reader jstack_reader = {
    .format = {"jstack", "Java thread dumps from jstack, jcmd or SIGQUIT"},
    .bid = bid_jstack,
    .read = read_jstack,
    .honours = HONOURS_EVENT | HONOURS_WEIGHT_COUNT | HONOURS_ORDER | HONOURS_THREADS | HONOURS_LINES,
};
