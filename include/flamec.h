// libflamec: reads profiles, reshapes them, and writes flame graphs and reports.
//
// The library never prints, exits or keeps global state. One profile belongs to one thread at a time.
// In every options struct, zero means the default, and a NULL pointer means all defaults.
#ifndef FLAMEC_H
#define FLAMEC_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define FLAMEC_VERSION "0.1.0"

// ---- Profiles and errors

typedef struct flamec_profile flamec_profile;

typedef enum {
    FLAMEC_OK,
    FLAMEC_ERROR,
    FLAMEC_NO_STACKS // there is nothing to draw
} flamec_status;

// Returns an empty profile, or NULL when memory has run out.
flamec_profile *flamec_profile_new(void);
void flamec_profile_free(flamec_profile *profile);

// Says why the last call on this profile failed. The profile owns the text.
const char *flamec_message(const flamec_profile *profile);

// Has warnings passed to `warn`. Without it they are dropped.
void flamec_on_warning(flamec_profile *profile, void (*warn)(void *context, const char *message),
                       void *context);

// Adds one stack, root first, with a weight in whole units.
flamec_status flamec_add_stack(flamec_profile *profile, const char *const *frames, size_t depth,
                               uint64_t weight);

// ---- Reading

typedef enum {
    FLAMEC_WEIGHT_DEFAULT,
    FLAMEC_WEIGHT_COUNT, // count events instead of their size or period
    FLAMEC_WEIGHT_CPU    // VisualVM's CPU time
} flamec_weight;

typedef struct {
    enum {
        FLAMEC_TIME_UNSET,
        FLAMEC_TIME_RELATIVE, // from the recording's start
        FLAMEC_TIME_ABSOLUTE  // on the recording's clock; for JFR, since 1970
    } kind;
    int64_t nanoseconds;
} flamec_time;

typedef struct {
    const char *format;   // skips detection; see flamec_input_format
    const char *encoding; // of text input, as iconv names it
    const char *event;
    const char *unit; // of input that states none, such as folded stacks; "samples" by default
    flamec_weight weight;
    flamec_time start, end;
    bool threads, pid, tid;                                // more detail in root frames
    bool lines, signatures, return_types, addrs, annotate; // more detail in all names
    bool chart;                                            // keep time order, for a flame chart
    bool timed;                                            // keep each sample's time, for slices
    bool describe;                                         // gather what the `info` format prints
    unsigned jobs; // threads; by default the cores this process may use
    // Called as input is consumed, from any thread but never from two at once. `total` is 0 for a pipe.
    void (*progress)(void *context, uint64_t done, uint64_t total);
    void *progress_context;
} flamec_read_options;

// Each adds one input of any format and compression to the profile. `name` is for messages.
flamec_status flamec_read_file(flamec_profile *profile, const char *path, const flamec_read_options *options);
flamec_status flamec_read_fd(flamec_profile *profile, int fd, const char *name,
                             const flamec_read_options *options);
flamec_status flamec_read_memory(flamec_profile *profile, const void *data, size_t size, const char *name,
                                 const flamec_read_options *options);

// ---- Reshaping

typedef struct {
    const char *const *items;
    size_t count;
} flamec_strings;

// The members apply in this order. Patterns are PCRE2 and match within one frame's name.
typedef struct {
    flamec_strings include, exclude; // keep, or drop, the stacks that have a matching frame
    bool no_idle;                    // drop stacks that end in a known wait
    flamec_strings focus;            // keep a match's callees or, with `reverse`, its callers
    flamec_strings hide;             // remove matching frames and keep their weight
    flamec_strings rename;           // s/PATTERN/TEXT/[gi]
    bool simple_names, short_packages;
    bool fold_recursion;
    bool mark_wakers; // add _[w] to the frames above one named `--`, as the `chain` palette needs
    bool reverse;     // leaves become roots
} flamec_reshape_options;

flamec_status flamec_reshape(flamec_profile *profile, const flamec_reshape_options *options);

// Makes `profile` a differential against `before`, which may be NULL if it was read as one.
// `normalize` scales the before side to the same total. Call this ahead of flamec_reshape.
flamec_status flamec_diff(flamec_profile *profile, flamec_profile *before, bool normalize);

// ---- Writing

typedef struct {
    const char *format; // "svg" by default; see flamec_output_format
    bool gzip;
    bool sort_by_name;
    enum { FLAMEC_MINWIDTH_DEFAULT, FLAMEC_MINWIDTH_PIXELS, FLAMEC_MINWIDTH_PERCENT } minwidth_unit;
    double minwidth;
    int64_t interval; // nanoseconds a slice, for a profile that was read `timed`

    // These mean what flamegraph.pl's options of the same names do.
    const char *title, *subtitle, *notes, *countname, *nametype, *fonttype, *colors, *bgcolors;
    const char *nameattr; // a path
    unsigned width, height;
    double fontsize, fontwidth, total, factor;
    bool hash, random, inverted, negate;

    const char *palette_map; // a file of colours by name, to read and then rewrite
    bool picture_only;       // no viewer and no embedded profile
    unsigned columns;        // the terminal's width for `term`; 80 by default
    enum { FLAMEC_COLOR_NONE, FLAMEC_COLOR_256, FLAMEC_COLOR_24BIT } terminal_color;
    unsigned jobs;
    // Once a signal handler sets this, writing stops and a file is left as it was.
    const volatile sig_atomic_t *cancel;
} flamec_write_options;

// Checks the options alone, so that a mistake can be reported before a long read.
flamec_status flamec_check_write_options(flamec_profile *profile, const flamec_write_options *options);

// With FLAMEC_NO_STACKS, the `svg` and `html` formats write a small picture that says so to `fd`.
flamec_status flamec_write_fd(flamec_profile *profile, int fd, const flamec_write_options *options);

// Writes the file whole or not at all. With `interval` and a format that holds one graph, out.svg
// stands for out-001.svg, out-002.svg and so on.
flamec_status flamec_write_file(flamec_profile *profile, const char *path,
                                const flamec_write_options *options);

// ---- Formats

typedef struct {
    const char *name;
    const char *summary;
} flamec_format;

// Each returns the format at that place in its table, or NULL past the end.
const flamec_format *flamec_input_format(size_t index);
const flamec_format *flamec_output_format(size_t index);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
