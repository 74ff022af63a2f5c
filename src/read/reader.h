// What a reader of one input format provides, and what it is given. read/formats.c lists the readers.
#ifndef FLAMEC_READ_READER_H
#define FLAMEC_READ_READER_H

#include "base/report.h"
#include "flamec.h"
#include "io/source.h"
#include "profile/profile.h"

// How sure a reader is, from the start of the input, that the format is its own. The highest bid wins.
// The head is a few kilobytes, may end in mid-line, and is offered again longer while nobody bids.
enum bid {
    BID_NONE,
    BID_MOST_LINES, // folded only: most lines are stacks
    BID_LIKELY,     // a telling word or shape, which a frame name could hold too
    BID_EVERY_LINE, // folded only: all lines are stacks
    BID_CERTAIN     // magic bytes, or a strict shape that no folded line has
};

// The options that a reader honours. Use of any other is reported before the reader runs.
enum {
    HONOURS_EVENT = 1 << 0,
    HONOURS_WEIGHT_COUNT = 1 << 1,
    HONOURS_WEIGHT_CPU = 1 << 2,
    HONOURS_ORDER = 1 << 3, // samples come in order, or with a time: --flamechart
    HONOURS_TIME = 1 << 4,  // --start, --end, --interval
    HONOURS_THREADS = 1 << 5,
    HONOURS_IDS = 1 << 6, // --pid, --tid
    HONOURS_LINES = 1 << 7,
    HONOURS_SIGNATURES = 1 << 8,
    HONOURS_RETURN_TYPES = 1 << 9,
    HONOURS_ADDRS = 1 << 10,
    HONOURS_ANNOTATE = 1 << 11
};

struct reading;

struct reader {
    flamec_format format;
    enum bid (*bid)(struct span head); // NULL if only --from picks this reader
    // Fills reading->profile, and returns false after one of the reading_fail functions. The caller checks
    // the source, the profile, `scratch` and `frames` for faults, and reports skipped lines.
    bool (*read)(struct reading *reading);
    unsigned honours;
    bool is_binary;
    bool keeps_semicolons; // in names; otherwise they become colons
};

// A place in text that threads have cut into blocks. With one thread, all of it is block 0.
struct place {
    uint64_t block, line;
};

static inline bool place_is_earlier(struct place a, struct place b) {
    return a.block != b.block ? a.block < b.block : a.line < b.line;
}

struct remark {
    struct place place; // line 0 if it is not about a line
    char text[MESSAGE_BYTES / 2];
    const struct reader *sequel; // for a skipped line: the reader that bids for the text from there on
};

// The reading of one input, or one thread's share of it.
struct reading {
    const char *name;
    const flamec_read_options *options;
    struct source *source;
    struct profile *profile; // starts empty, in whole samples; ordered if a chart or slices are wanted
    const struct report *report;
    bool unrecognised; // the input is no profile in any format that we read

    struct buffer scratch; // the reader's, for putting a name together
    struct id_list frames; // the reader's, for the names of the stack in hand

    // For read/lines.h.
    struct buffer block;
    struct span unread;
    struct place place;         // of the line in hand
    bool in_block;              // lines end where the block does
    struct id_list block_lines; // how many lines each block had, once read_in_parallel has returned

    bool failed, found_no_stacks;
    struct remark failure;
    uint64_t reported_losses; // lines in which the profiler says that it lost samples
    uint64_t skipped;
    struct remark first_skipped;
};

void reading_destroy(struct reading *reading);

// Whether memory has run out for the reading or its profile, or the profile is full.
const char *reading_fault(const struct reading *reading);

// Each records why reading stops, and returns false. The input's name is put in front later, and by the
// second the number of the line in hand too. The third leads to `No stack counts found` and exit status 2.
bool reading_fail(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);
bool reading_fail_at_line(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);
bool reading_fail_empty(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

// reading_fail_empty with the likely reason: the time window, or the lines that were skipped.
bool reading_fail_without_samples(struct reading *reading);

// Counts the line in hand as lost input. One warning, and a note on the graph, cover all such lines.
void reading_skip_line(struct reading *reading, struct span line, const char *fault);

// A warning, with the input's name in front. Not for use on other threads.
void reading_warn(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

// A line for the graph to show, such as what input was lost.
void reading_note(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

// A line for `-f info`. Lines with the same key in a row are shown as one list.
void reading_describe(struct reading *reading, const char *key, const char *format, ...) PRINTF_LIKE(3);

// Reads the rest of the input, for a format that cannot be streamed. Fails past 2 GiB.
bool reading_load(struct reading *reading, struct buffer *content);

static inline uint32_t reading_name(struct reading *reading, struct span text, enum kind kind) {
    return names_intern(&reading->profile->names, text, kind);
}

// Adds a sample whose frames, leaf first, are in `frames`, and empties that list. No frames means [no stack].
void reading_add_frames(struct reading *reading, uint64_t weight, const struct moment *moment);

// Moves keys, listed outermost first, to the root end of `frames`.
void reading_add_roots(struct reading *reading, struct id_list *keys);

// The times that --start and --end leave: from `start` up to but not including `end`.
struct window {
    int64_t start, end;
};

static inline bool asks_for_window(const flamec_read_options *options) {
    return options->start.kind || options->end.kind;
}

struct window reading_window(const struct reading *reading, int64_t recording_start);

// For a format whose clock may start at boot. Fails if it does, and --start or --end is a date.
bool reading_check_clock(struct reading *reading, int64_t recording_start);

static inline bool window_holds(struct window window, int64_t time) {
    return time >= window.start && time < window.end;
}

// For formats that hold several events, and tell only at the end which one to draw: the reader puts each
// stack under a root that names its event, then keeps those under the roots that pass this test.
void reading_keep_events(struct reading *reading, bool (*is_wanted)(struct span event, const void *context),
                         const void *context);

// Names the events that were not drawn, unless the user chose one or `-f info` lists them.
void reading_warn_of_others(struct reading *reading, const char *drawn, const char *others);

// For formats that state no unit: the one that the user gave, or samples.
void reading_use_given_unit(struct reading *reading);

// For formats that sample threads, not CPUs. Checks that --event is cpu or wall, and sets `wall`.
bool reading_choose_cpu_or_wall(struct reading *reading, bool *wall);

// Moves the stacks that end in a known wait to the profile's `waiting`, whose share the graph states.
void reading_drop_waits(struct reading *reading);

#endif
