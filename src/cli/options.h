// The one table of options. The parser, --help, the man page and the completions all come from it.
#ifndef FLAMEC_CLI_OPTIONS_H
#define FLAMEC_CLI_OPTIONS_H

#include "flamec.h"
#include "tui/tui.h"

// What the command line asks for.
struct request {
    flamec_view view;
    flamec_read_options read;
    flamec_reshape_options reshape;
    flamec_write_options write;
    flamec_strings inputs, before;
    const char *output;
    struct given_option *given; // in order, for the viewer to repeat
    size_t given_count, given_capacity;
    bool explores; // -f tui; `write` is then for the SVGs that the viewer saves
    bool normalize, consistent_palette, quiet, help, version;
};

enum value_type {
    FLAG,     // bool
    TEXT,     // const char *
    PATH,     // const char *
    TEXTS,    // flamec_strings; each use adds one
    PATHS,    // flamec_strings
    COUNT,    // unsigned, above 0
    NUMBER,   // double, above 0
    AMOUNT,   // double, 0 or more
    DURATION, // int64_t nanoseconds
    TIME,     // flamec_time
    MINWIDTH, // these set their own members
    PER,
    RANK,
    LIMIT,
    SORT,
    GRANULARITY,
    WEIGHT
};

struct option {
    const char *name;
    const char *value_name; // NULL for a flag
    const char *help;
    size_t offset;       // in struct request
    const char *choices; // words with spaces between them, for completion
    const flamec_format *(*formats)(size_t index);
    enum value_type type;
    char letter; // 0 if it has no short form
    bool from_flamegraph_pl;
    bool is_newer; // than release 0.1.0, whose options keep their prefixes
};

struct option_group {
    const char *heading;
    const struct option *options;
    size_t count;
};

extern const struct option_group option_groups[];
extern const size_t option_group_count;

// Returns the option at that place among all groups, or NULL past the end.
const struct option *option_at(size_t index);

// The same for the library's output formats, followed by the program's own.
const flamec_format *program_format(size_t index);

#endif
