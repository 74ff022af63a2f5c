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
//   top of them. Thread.dump_to_file lists the two apart, and then only the virtual thread counts.
// - In JDK 21, Thread.dump_to_file has no states, and no `at` before its frames.
#include "profile/waits.h"
#include "read/blocks.h"
#include "read/frame_cache.h"
#include "read/gaps.h"
#include "read/java/dump_lines.h"
#include "read/java/java_frames.h"
#include "read/thread_series.h"

#include <inttypes.h>

// HotSpot stops there without a word: -XX:MaxJavaStackTraceDepth.
enum { DEEPEST_PRINTED_STACK = 1024 };

struct tally {
    uint64_t dumps, threads, stateless, unfinished;
    struct java_details found;
};

// Its frames are the reading's, leaf first.
struct thread {
    bool is_open;
    struct thread_header header;
    struct place place;
    enum thread_state state;
    size_t carrier_frames; // how many of the first frames lie below the others
    bool is_truncated;
};

struct worker {
    struct reading *reading;
    struct thread_series series;
    struct java_frames frames;
    struct frame_cache callers;
    struct tally tally;
    struct thread thread;
    struct buffer first_line; // of the thread, whose header points into it
    bool in_appendix;

    // Of the dump in hand, if it has a line for its time.
    int64_t time;
    uint64_t time_line;
};

// ---- A thread's end

// Less any :LINE.
static struct span method_at(const struct worker *worker, size_t index) {
    struct span name = name_text(reading_names(worker->reading), worker->reading->frames.ids[index]);
    return span_cut(&name, ':');
}

static enum thread_state settled_state(const struct worker *worker) {
    const struct thread *thread = &worker->thread;
    // No state is printed for a virtual thread that waits while it is pinned to its carrier.
    bool is_mounted = thread->carrier_frames && thread->carrier_frames < worker->reading->frames.count;
    if (is_mounted && is_wait(method_at(worker, thread->carrier_frames), WAITS_AND_IDLING))
        return STATE_WAITING;
    return thread->state;
}

static bool repeats_virtual_thread(const struct worker *worker) {
    return worker->thread.header.number.length && is_carrying(method_at(worker, 0));
}

static uint32_t thread_labels(const struct worker *worker, enum thread_state state) {
    struct reading *reading = worker->reading;
    const struct thread_header *header = &worker->thread.header;
    struct span name = header->name.length ? header->name : SPAN("[unknown]");
    add_native_id(buffer_clear(&reading->scratch), header);
    struct label labels[] = {{SPAN(LABEL_POOL), pool_name(name), true},
                             {SPAN(LABEL_THREAD), name, false},
                             {SPAN(LABEL_TID), buffer_span(&reading->scratch), false},
                             {SPAN("state"), span_of(state_name(state)), false}};
    return builder_labels(reading->builder, labels, COUNT_OF(labels));
}

static uint32_t stack_node(const struct worker *worker) {
    struct reading *reading = worker->reading;
    const struct thread *thread = &worker->thread;
    if (thread->is_truncated || reading->frames.count - thread->carrier_frames == DEEPEST_PRINTED_STACK)
        id_list_push(&reading->frames, truncated_frame(reading));
    struct id_list carrier = {.ids = reading->frames.ids, .count = thread->carrier_frames};
    struct id_list rest = {.ids = carrier.ids + carrier.count,
                           .count = reading->frames.count - carrier.count};
    uint32_t node = builder_descend_leaf_first(reading->builder, ROOT, &carrier);
    return builder_descend_leaf_first(reading->builder, node, &rest);
}

static void add_sample(const struct worker *worker) {
    enum thread_state state = settled_state(worker);
    struct sample sample = {.weight = 1,
                            .count = 1,
                            .has_time = worker->time_line != 0,
                            .time = worker->time,
                            .place = reading_sequence(worker->reading)};
    sample.labels = thread_labels(worker, state);
    sample.node = stack_node(worker);
    reading_add_thread_sample(worker->reading, worker->series.cpu, worker->series.wall, sample,
                              state_may_run(state));
}

// With neither a state nor an id, the quotes were the program's.
static bool confirm_thread(struct worker *worker) {
    struct thread *thread = &worker->thread;
    if (thread->state == STATE_UNKNOWN)
        thread->state = state_in_header(&thread->header);
    if (thread->state != STATE_UNKNOWN || thread->header.number.length ||
        span_has(thread->header.details, "id="))
        return true;
    reading_skip_earlier_line(worker->reading, thread->place, buffer_span(&worker->first_line),
                              "it is no part of a thread dump");
    thread->is_open = false;
    return false;
}

static void end_thread(struct worker *worker) {
    struct reading *reading = worker->reading;
    if (worker->thread.is_open && confirm_thread(worker) && reading->frames.count &&
        !repeats_virtual_thread(worker)) {
        worker->tally.threads++;
        worker->tally.stateless += worker->thread.state == STATE_UNKNOWN;
        add_sample(worker);
    }
    reading->frames.count = 0;
    worker->thread = (struct thread){0};
    worker->in_appendix = false;
}

// For a thread that no blank line ends. Editors drop a last blank line, so the last frame has to tell.
static void end_unfinished_thread(struct worker *worker) {
    size_t count = worker->reading->frames.count;
    if (count) {
        struct span entry = method_at(worker, count - 1);
        bool is_whole = span_ends(entry, "Thread.run") || span_ends(entry, ".main") ||
                        span_ends(entry, "Continuation.enter");
        worker->tally.unfinished += !is_whole && !worker->thread.is_truncated;
        worker->thread.is_truncated |= !is_whole;
    }
    end_thread(worker);
}

// ---- Lines. Each function returns whether the line was of its kind.

static bool read_frame(struct worker *worker, struct span line) {
    struct reading *reading = worker->reading;
    if (!span_skip(&line, "at ") && !(worker->thread.header.number.length && java_is_frame(line)))
        return false;
    if (reading_line_is_cut(reading) && !java_is_frame(line))
        return false;
    if (reading->frames.count == 0 && !confirm_thread(worker))
        return false;
    bool is_leaf = reading->frames.count == worker->thread.carrier_frames;
    id_list_push(&reading->frames, java_frame_name(&worker->frames, reading, line, is_leaf));
    return true;
}

static bool read_thread_remark(struct worker *worker, struct span line) {
    struct thread *thread = &worker->thread;
    size_t frame_count = worker->reading->frames.count;
    if (frame_count == 0 && span_skip(&line, STATE_LABEL))
        thread->state = state_named(span_trim(line));
    else if (span_starts(line, "- waiting to lock") && thread->carrier_frames)
        thread->state = STATE_BLOCKED;
    else if (span_starts(line, "Carrying virtual thread"))
        thread->state = STATE_RUNNABLE;
    else if (span_starts(line, "Mounted virtual thread"))
        thread->carrier_frames = frame_count;
    else if (span_is(line, "..."))
        thread->is_truncated = true;
    else
        return false;
    return true;
}

static bool read_header(struct worker *worker, struct span line) {
    struct thread_header header;
    if (!parse_thread_header(line, &header))
        return false;
    end_thread(worker);
    buffer_add(buffer_clear(&worker->first_line), line);
    if (worker->first_line.failed)
        reading_fail(worker->reading, OUT_OF_MEMORY);
    worker->thread.is_open = parse_thread_header(buffer_span(&worker->first_line), &worker->thread.header);
    worker->thread.place = worker->reading->place;
    return true;
}

static bool read_dump_start(struct worker *worker, struct span line) {
    int64_t time = 0;
    bool is_label = span_starts(line, DUMP_LABEL);
    if (!is_label && !parse_dump_time(line, &time))
        return false;
    end_unfinished_thread(worker);
    uint64_t line_number = worker->reading->place.line;
    if (!is_label) {
        worker->time = time;
        worker->time_line = line_number;
    } else if (worker->time_line + 1 != line_number) {
        worker->time_line = 0;
    }
    worker->tally.dumps += is_label;
    return true;
}

static void skip_foreign_line(struct worker *worker, struct span line) {
    const char *fault = "it is no part of a thread dump";
    if (span_starts(line, STATE_LABEL)) {
        fault = "its thread lacks a first line, and is left out";
        end_thread(worker);
    } else if (starts_exception(line)) {
        // The exception's frames cannot be told from the rest of the thread's.
        end_unfinished_thread(worker);
    }
    reading_skip_line(worker->reading, line, fault);
}

// A leaf can be at any line, so only the frames after it are worth remembering.
static bool read_caller(struct worker *worker, struct span line) {
    struct reading *reading = worker->reading;
    size_t first = reading->frames.count;
    if (first > worker->thread.carrier_frames && span_starts(line, "\tat ") &&
        !reading_line_is_cut(reading)) {
        if (!frame_cache_take_known(&worker->callers, reading, line) && read_frame(worker, span_trim(line)))
            frame_cache_learn(&worker->callers, reading, line, first);
        return true;
    }
    frame_cache_pass(&worker->callers);
    return false;
}

static void read_line(struct worker *worker, struct span line) {
    if (read_caller(worker, line))
        return;
    bool is_indented = span_take(&line, is_space).length;
    if (line.length == 0) {
        end_thread(worker);
        return;
    }
    if (worker->thread.is_open && (read_frame(worker, line) || read_thread_remark(worker, line)))
        return;
    if (read_header(worker, line) || read_dump_start(worker, line) || is_dump_remark(line))
        return;
    if (starts_dump_appendix(line)) {
        end_thread(worker);
        worker->in_appendix = true;
    } else if (!worker->in_appendix || !is_indented) {
        skip_foreign_line(worker, line);
    }
}

// ---- The input

static void parse_block(struct reading *reading, void *state, const void *shared) {
    struct worker *worker = state;
    (void)shared;
    worker->reading = reading;
    worker->series = declare_thread_series(reading);
    worker->time_line = 0;
    worker->frames.has_modules = true;
    for (struct span line; reading_next_line(reading, &line);)
        read_line(worker, line);
    end_unfinished_thread(worker);
}

static void collect(struct reading *reading, void *state, void *shared) {
    (void)reading;
    struct worker *worker = state;
    struct tally *tally = shared;
    tally->dumps += worker->tally.dumps;
    tally->threads += worker->tally.threads;
    tally->stateless += worker->tally.stateless;
    tally->unfinished += worker->tally.unfinished;
    tally->found.lines |= worker->frames.found.lines;
    java_frames_destroy(&worker->frames);
    frame_cache_destroy(&worker->callers);
    buffer_destroy(&worker->first_line);
}

// A dump's time stands above its label.
static bool starts_dump(struct span previous_line, struct span line) {
    int64_t time;
    return parse_dump_time(span_trim(line), &time) ||
           (span_starts(span_trim(line), DUMP_LABEL) && !parse_dump_time(span_trim(previous_line), &time));
}

// Threads share out whole dumps. That takes a series of small ones: a log may have any amount of text between
// its dumps, and one dump may be of any size, so all else is streamed.
static bool read_dumps(struct reading *reading, struct tally *tally) {
    enum { FIRST_LINES_BYTES = 128 };
    static const struct block_parser parser = {sizeof(struct worker), starts_dump, parse_block, collect,
                                               false};
    struct span head = source_peek(reading->source, BLOCK_BYTES);
    if (span_has(span_head(head, FIRST_LINES_BYTES), DUMP_LABEL) &&
        span_has(span_from(head, BLOCK_BYTES / 2), DUMP_LABEL))
        return read_in_parallel(reading, &parser, tally);
    struct worker worker = {0};
    parse_block(reading, &worker, NULL);
    collect(reading, &worker, tally);
    return !reading->failed;
}

static bool read_jstack(struct reading *reading) {
    struct tally tally = {0};
    struct thread_series series = declare_thread_series(reading);
    if (!read_dumps(reading, &tally))
        return false;
    if (tally.threads == 0)
        return reading_fail_empty(reading,
                                  "no thread has frames. A thread's first line must start with its name in "
                                  "quotes: remove any prefix that a log has put on the lines");
    if (tally.stateless && builder_wants(reading->builder, series.cpu))
        reading_warn(reading, "%" PRIu64 STATELESS_STACKS, tally.stateless);
    if (tally.unfinished)
        reading_warn(reading, "%" PRIu64 " of the stacks are cut short, and stand on [truncated]",
                     tally.unfinished);
    if (tally.dumps)
        reading_describe(reading, "dumps", "%" PRIu64, tally.dumps);
    warn_of_missing_details(reading, HONOURS_LINES, tally.found);
    return true;
}

// ---- Detection

static bool has_dump_label(struct span line) {
    return span_ends(line, ":") && span_has(line, DUMP_LABEL);
}

static bool follows_header(const struct thread_header *header, struct span line) {
    return span_starts(line, STATE_LABEL) || (header->number.length && span_ends(line, ")")) ||
           (span_starts(line, "at ") && state_in_header(header) != STATE_UNKNOWN);
}

static enum bid bid_jstack(struct span head) {
    struct thread_header header;
    bool has_header = false;
    for (struct span line; span_next_line(&head, &line);) {
        span_take(&line, is_space);
        if (has_dump_label(line) || (has_header && follows_header(&header, line)))
            return BID_LIKELY;
        has_header = parse_thread_header(line, &header);
    }
    return BID_NONE;
}

const struct reader jstack_reader = {
    .format = {"jstack", "Java thread dumps from jstack, jcmd or SIGQUIT"},
    .bid = bid_jstack,
    .read = read_jstack,
    .honours = HONOURS_LINES,
    .keeps_order = true,
};
