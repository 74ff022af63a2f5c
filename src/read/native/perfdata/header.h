// What a recording says of itself. A file has that before and after its records; a pipe has it in records.
#ifndef FLAMEC_READ_NATIVE_PERFDATA_HEADER_H
#define FLAMEC_READ_NATIVE_PERFDATA_HEADER_H

#include "base/dictionary.h"
#include "io/source.h"
#include "read/native/perfdata/events.h"
#include "symbols/build_id.h"

// Where the data of sched:sched_switch has these fields; 0 if that is not known.
struct switch_format {
    uint64_t previous_tid, previous_state, next_tid;
};

// Starts zeroed.
struct header {
    bool is_pipe;
    bool is_unfinished; // the recorder died, or the file was cut: what follows the records is missing
    bool is_followed;   // by something else, in the same file
    bool is_folder;     // the samples are in data.0, data.1 and so on, beside this file
    bool has_trace;     // of Intel PT, CoreSight or the like
    uint64_t data_bytes;

    struct events events;
    struct buffer architecture, kernel_release; // as uname gives them; may be empty
    struct switch_format switch_format;

    struct dictionary build_paths; // the value is an index into `build_ids`
    struct build_id *build_ids;
    size_t build_id_capacity;
    bool failed; // memory ran out
};

// Whether the input starts as perf's output to a pipe does. Anything else needs a plain file.
bool header_is_of_pipe(struct source *source);

// Leaves the source at the first record. Returns NULL, or what is wrong.
const char *header_read(struct header *header, struct source *source);

// Takes in one of perf's own records. Returns false if it is damaged.
bool header_add_record(struct header *header, const struct record *record);

// Takes in the descriptions of the tracepoints.
void header_add_tracing_data(struct header *header, struct span data);

// The build id of the file at a path, which is empty if perf did not note one.
struct build_id header_build_id(const struct header *header, struct span path);

enum architecture header_architecture(const struct header *header, const struct event *event);

void header_destroy(struct header *header);

#endif
