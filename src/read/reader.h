// What a reader of one input format provides, and what it is given. read/formats.c lists the readers.
#ifndef FLAMEC_READ_READER_H
#define FLAMEC_READ_READER_H

#include "base/report.h"
#include "flamec.h"
#include "io/source.h"
#include "profile/builder.h"

// How sure a reader is, from the start of the input, that the format is its own. The highest bid wins.
// The head is a few kilobytes, may end in mid-line, and is offered again longer while nobody bids.
enum bid {
    BID_NONE,
    BID_MOST_LINES, // folded only: most lines are stacks
    BID_LIKELY,     // a telling word or shape, which a frame name could hold too
    BID_EVERY_LINE, // folded only: all lines are stacks
    BID_CERTAIN     // magic bytes, or a strict shape that no folded line has
};

// The details of names that a reader can give. Use of any other option for one is reported before it runs.
enum {
    HONOURS_LINES = 1 << 0,
    HONOURS_SIGNATURES = 1 << 1,
    HONOURS_RETURN_TYPES = 1 << 2,
    HONOURS_ADDRS = 1 << 3,
    HONOURS_ANNOTATE = 1 << 4,
    HONOURS_SYMBOLS = 1 << 5 // --symfs, --inline and --no-inline
};

struct reading;

struct reader {
    flamec_format format;
    enum bid (*bid)(struct span head); // NULL if only --from picks this reader
    // Feeds reading->builder, and returns false after one of the reading_fail functions. The caller checks
    // the source, the profile, `scratch` and `frames` for faults, and reports skipped lines. It also refuses
    // an --event, a --weight or a use of time for which the reader has given nothing.
    bool (*read)(struct reading *reading);
    unsigned honours;
    bool is_binary;
    bool keeps_semicolons;      // in names; otherwise they become colons
    bool keeps_order;           // samples without a time come in the order of a chart, and have their `place`
    bool names_other_metrics;   // users may not expect several, so a warning names those not drawn
    const char *why_no_threads; // for a format that usually names its threads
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
    const flamec_read_options *options; // for how names are spelled; the builder's `wants` has the rest
    struct source *source;
    struct builder *builder;
    const struct report *report;
    bool unrecognised; // the input is no profile in any format that we read
    bool lacks_event;  // it is sound, and may be a part of a recording whose other parts have the event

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

// reading_fail_empty with the likely reason: the lines that were skipped.
bool reading_fail_without_samples(struct reading *reading);

// Counts the line in hand as lost input. One warning, and a note on the graph, cover all such lines.
void reading_skip_line(struct reading *reading, struct span line, const char *fault);

// A warning, with the input's name in front. Not for use on other threads.
void reading_warn(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

// A line for the graph to show, such as what input was lost.
void reading_note(struct reading *reading, const char *format, ...) PRINTF_LIKE(2);

// A line for `-f info`, which lists the metrics, labels and time span by itself. Lines with the same key in a
// row are shown as one list.
void reading_describe(struct reading *reading, const char *key, const char *format, ...) PRINTF_LIKE(3);

// Reads the rest of the input, for a format that cannot be streamed. Fails past 2 GiB.
bool reading_load(struct reading *reading, struct buffer *content);

// ---- Short ways to the builder

static inline uint32_t reading_name(struct reading *reading, struct span text, enum kind kind) {
    return builder_name(reading->builder, text, kind);
}

// For looking at a name that has been interned.
static inline const struct names *reading_names(const struct reading *reading) {
    return &reading->builder->profile.names;
}

// The one metric of a format that does not say what it measures: in the unit that the user gave, or samples.
struct metric reading_plain_metric(const struct reading *reading);

// Returns the node of the stack whose names, leaf first, are in `frames`, and empties that list.
uint32_t reading_take_frames(struct reading *reading);

// Adds a sample at that node.
void reading_add_frames(struct reading *reading, uint32_t series, struct sample sample);

// For formats that sample threads, not CPUs. Adds the sample to `wall`, and to `cpu` too if the thread is
// said to run and its stack does not end in a known wait. Otherwise `cpu` counts it as waiting.
void reading_add_thread_sample(struct reading *reading, uint32_t cpu, uint32_t wall, struct sample sample,
                               bool is_running);

#endif
