// libflamec: reads profiles, reshapes them, and writes flame graphs and reports.
//
// The library never prints, exits or keeps global state. One profile belongs to one thread at a time.
// In every options struct, zero means the default, and a NULL pointer means all defaults. Leave `reserved`
// zeroed: later releases take new members from it, so that a struct's size stays the same.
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

#define FLAMEC_VERSION "0.2.0"

// ---- Profiles and errors

typedef struct flamec_profile flamec_profile;

typedef enum {
    FLAMEC_OK,
    FLAMEC_ERROR,
    FLAMEC_NO_STACKS,  // there is nothing to draw
    FLAMEC_ABOVE_LIMIT // the output is written, and something grew by more than `fail_above`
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

// What a program measures by itself.
typedef struct {
    const char *name;  // by which a view picks it
    const char *title; // for a graph's heading; the name by default
    const char *unit;  // "samples" by default
    uint64_t reserved[8];
} flamec_metric;

typedef struct {
    const char *key, *value;
} flamec_label;

typedef struct {
    const char *const *frames; // root first
    size_t depth;
    uint64_t weight; // in whole units
    const flamec_label *labels;
    size_t label_count;
    bool has_time;
    int64_t time;      // in nanoseconds, on any one clock
    uint64_t duration; // if the weight is spread over the time from `time` on
    uint64_t reserved[8];
} flamec_sample;

// Adds a sample to the metric of that name, or with NULL to the main one. A metric that is new is added.
flamec_status flamec_add_sample(flamec_profile *profile, const flamec_metric *metric,
                                const flamec_sample *sample);

// ---- Views

typedef struct {
    const char *const *items;
    size_t count;
} flamec_strings;

typedef enum {
    FLAMEC_WEIGHT_DEFAULT,
    FLAMEC_WEIGHT_COUNT, // count events instead of their size or period
    FLAMEC_WEIGHT_CPU    // VisualVM's CPU time
} flamec_weight;

typedef struct {
    enum {
        FLAMEC_TIME_UNSET,
        FLAMEC_TIME_RELATIVE, // from the recording's start or, if negative, from its end
        FLAMEC_TIME_ABSOLUTE, // on the recording's clock; for JFR, since 1970
        FLAMEC_TIME_OF_DAY    // since a midnight, local time
    } kind;
    int64_t nanoseconds;
} flamec_time;

typedef enum {
    FLAMEC_GRANULARITY_DEFAULT, // function, or what a stored graph had
    FLAMEC_GRANULARITY_MODULE,
    FLAMEC_GRANULARITY_FILE,
    FLAMEC_GRANULARITY_FUNCTION,
    FLAMEC_GRANULARITY_LINE
} flamec_granularity;

// What is shown of a profile. A view takes nothing away from it, so one profile can be shown in many ways.
typedef struct {
    const char *event; // the metric; the main one by default
    flamec_weight weight;
    flamec_time start, end;
    // The before side's own range. In a profile that has no before side, it is another range of the same.
    flamec_time diff_start, diff_end;
    flamec_strings where; // KEY=RE or KEY!=RE: keeps the samples whose labels pass them all
    const char *group_by; // KEY[,KEY]: labels to put at the root, or "none"
    bool pid, tid;        // those ids in the thread's root frame
    flamec_granularity granularity;
    bool reverse;   // leaves become roots
    bool chart;     // in time order, as a flame chart
    bool normalize; // the before side is scaled to the same total
    bool runs;      // each input is a repeat, and a side is their mean. Set it on both sides' profiles before
                    // reading
    bool no_matching;             // names must be equal to be the same on both sides
    double per_before, per_after; // each side is divided by its units of work
    uint64_t reserved[16];
} flamec_view;

// Sets the view that writing and graphs go by. Reading goes by it too, and keeps times exact if the view has
// a range or is a chart. So set a first view before reading.
flamec_status flamec_set_view(flamec_profile *profile, const flamec_view *view);

// Returns the view in force, which lasts until the next call that changes the profile.
const flamec_view *flamec_get_view(const flamec_profile *profile);

// ---- Reading

typedef struct {
    const char *format;   // skips detection; see flamec_input_format
    const char *encoding; // of text input, as iconv names it
    const char *event;    // keep only this metric
    const char *unit;     // of input that states none, such as folded stacks; "samples" by default
    bool lines, signatures, return_types, addrs, annotate; // more detail in names
    bool timed;       // keep each sample's exact time whatever the view, as slices need
    bool describe;    // gather what the `info` format prints
    bool stacks_only; // keep only what the view in force needs, which is faster

    // Each of these that is set changes the view. `threads` groups by thread.
    flamec_weight weight;
    flamec_time start, end;
    bool threads, pid, tid, chart;

    unsigned jobs; // threads; by default the cores this process may use
    // Called as input is consumed, from any thread but never from two at once. `total` is 0 for a pipe.
    void (*progress)(void *context, uint64_t done, uint64_t total);
    void *progress_context;

    // Of each pair, the second wins. With neither, all but folded stacks and stored graphs are demangled, and
    // perf.data has inlined frames if it has DWARF call graphs.
    bool demangle, no_demangle;
    bool inlines, no_inline;
    const char *symfs; // the folder in which to look for perf.data's binaries
    uint64_t reserved[16];
} flamec_read_options;

// Each adds one input of any format and compression to the profile, or all those in a zip or tar archive.
// `path` may also be a folder. If one of several fails, those before it stay. `name` is for messages.
flamec_status flamec_read_file(flamec_profile *profile, const char *path, const flamec_read_options *options);
flamec_status flamec_read_fd(flamec_profile *profile, int fd, const char *name,
                             const flamec_read_options *options);
flamec_status flamec_read_memory(flamec_profile *profile, const void *data, size_t size, const char *name,
                                 const flamec_read_options *options);

// ---- Reshaping

// The members apply in this order, to every metric. Patterns are PCRE2 and match within one frame's name.
typedef struct {
    flamec_strings own; // the code that is the user's, by name, file or module, in place of flamec's guess
    flamec_strings include, exclude; // keep, or drop, the stacks that have a matching frame
    bool no_idle;                    // drop stacks that end in a known wait
    flamec_strings focus;            // keep a match's callees or, with `reverse`, its callers
    flamec_strings hide;             // remove matching frames and keep their weight
    bool hide_libraries; // the same for all that is not the user's; a stack with nothing else keeps its root
    flamec_strings rename; // s/PATTERN/TEXT/[gi]
    bool simple_names, short_packages;
    bool fold_recursion;
    bool mark_wakers; // add _[w] to the frames above one named `--`, as the `chain` palette needs
    bool reverse;     // turns the view's `reverse` over
    uint64_t reserved[16];
} flamec_reshape_options;

flamec_status flamec_reshape(flamec_profile *profile, const flamec_reshape_options *options);

// Makes `profile` a differential against `before`, which may be NULL if it was read as one.
// `normalize` sets the view's member of that name. Call this ahead of flamec_reshape.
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
    bool stacks_only;        // embed only the stacks and weights that are drawn
    unsigned columns;        // the width for `term`, 80 by default; and for `top` and `tree`, none by default
    enum { FLAMEC_COLOR_NONE, FLAMEC_COLOR_256, FLAMEC_COLOR_24BIT } terminal_color;
    unsigned jobs;
    // Once a signal handler sets this, writing stops and a file is left as it was.
    const volatile sig_atomic_t *cancel;
    bool rank_by_total; // reports go by total weight, not by self weight
    bool has_fail_above;
    double
        fail_above; // a percentage of the whole before, by which neither that nor a function's total may grow
    flamec_strings inputs; // files that must not be overwritten; "-" is standard input
    uint64_t reserved[16];
} flamec_write_options;

// Checks the options alone, so that a mistake can be reported before a long read.
flamec_status flamec_check_write_options(flamec_profile *profile, const flamec_write_options *options);

// Likewise checks that writing to the path would not overwrite one of `inputs`, nor add to a folder among
// them.
flamec_status flamec_check_write_path(flamec_profile *profile, const char *path,
                                      const flamec_write_options *options);

// With FLAMEC_NO_STACKS, the `svg` and `html` formats write a small picture that says so to `fd`.
flamec_status flamec_write_fd(flamec_profile *profile, int fd, const flamec_write_options *options);

// Writes the file whole or not at all. With `interval` and a format that holds one graph, out.svg
// stands for out-001.svg, out-002.svg and so on.
flamec_status flamec_write_file(flamec_profile *profile, const char *path,
                                const flamec_write_options *options);

// ---- Queries
//
// What these return belongs to the profile or graph, and lasts until the next call that is given that.

typedef struct {
    const char *name, *title, *unit;
    unsigned decimals; // a weight of 1 is 10^-decimals of the unit
    uint64_t total;
    bool has_times;
} flamec_metric_summary;

// Returns the metric at that place, the main one first, or NULL past the end.
const flamec_metric_summary *flamec_metric_at(flamec_profile *profile, size_t index);

// Sets when the recording starts and ends, on its clock. Returns false if it has no times.
bool flamec_time_span(const flamec_profile *profile, int64_t *start, int64_t *end);

// Lists the keys of the labels, in alphabetical order.
flamec_status flamec_label_keys(flamec_profile *profile, flamec_strings *keys);

typedef struct {
    const char *value;
    uint64_t weight;
} flamec_label_weight;

// Lists a label's values by their weight in the view's metric and range, heaviest first.
flamec_status flamec_label_values(flamec_profile *profile, const char *key,
                                  const flamec_label_weight **values, size_t *count);

// Sums the view's weight in `count` equal parts of the recording's whole span, whatever the view's range.
flamec_status flamec_timeline(flamec_profile *profile, uint64_t *weights, size_t count);

// The frames that the view selects, in drawing order. Free it before the profile is changed or freed.
typedef struct flamec_graph flamec_graph;

// Of the options, `sort_by_name`, `title`, `countname`, `factor`, `negate` and `jobs` apply. In a reversed
// graph, a frame under `minwidth` has no children, which can spare a great many.
flamec_status flamec_graph_new(flamec_profile *profile, const flamec_write_options *options,
                               flamec_graph **graph);
void flamec_graph_free(flamec_graph *graph);

typedef struct {
    const char *title;
    const char *captions; // lines that a reader must see to trust the numbers
    const char *unit;
    unsigned decimals;
    bool is_differential, is_reversed, is_chart;
} flamec_graph_summary;

const flamec_graph_summary *flamec_graph_describe(const flamec_graph *graph);

// Frames go by number. The root is 0, which in `first_child` and `next_sibling` means none.
typedef struct {
    const char *name;
    uint32_t parent, first_child, next_sibling;
    uint64_t total, self;
    uint64_t total_before, self_before; // in a differential
    uint64_t gap; // in a chart: the weight between the frame and its previous sibling, or its parent's start
    double total_noise, self_noise; // a change that is no larger is within noise; 0 where that is not known
} flamec_frame;

// Returns NULL for a number that is no frame's.
const flamec_frame *flamec_graph_frame(flamec_graph *graph, uint32_t number);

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
