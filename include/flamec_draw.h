// libflamec, for a program that draws a graph by itself and lets people explore it, as `flamec -f tui` does.
//
// What these functions return belongs to the graph, and lasts until the same function is next given that
// graph. After a failure, flamec_message of the graph's profile says why. All text is UTF-8 without control
// characters.
#ifndef FLAMEC_DRAW_H
#define FLAMEC_DRAW_H

#include "flamec.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

// Returns a profile with the same samples, view and receiver of warnings, or NULL when memory has run out.
// To filter in a way that can be undone, reshape a copy.
flamec_profile *flamec_profile_copy(flamec_profile *profile);

// Sets where the view's range, or its before side's own, starts and ends, in nanoseconds from the start of
// the recording and within it. Returns false if there is no such range.
bool flamec_time_range(const flamec_profile *profile, bool before, int64_t *start, int64_t *end);

// As --granularity spells it.
const char *flamec_granularity_name(flamec_granularity granularity);

// Writes a metric's total as 326.27 s or 1,234 samples, cut to fit `size` bytes with its NUL.
void flamec_metric_amount(const flamec_metric_summary *metric, char *text, size_t size);

// ---- Boxes

// A grid of character cells, across which one frame is spread.
typedef struct {
    uint32_t zoom;
    uint32_t marked; // if it is under the zoom, it and the frames on the way get a cell however thin they are
    unsigned columns;
    uint64_t reserved[4];
} flamec_grid;

typedef struct {
    uint32_t frame;
    uint32_t row; // the zoomed frame's is 0
    unsigned column, columns;
} flamec_box;

// Lists the boxes of the zoomed frame and of those under it that get a cell. Where two overlap, the later one
// is on top. The time that this takes follows the number of boxes, not the size of the graph.
flamec_status flamec_graph_boxes(flamec_graph *graph, const flamec_grid *grid, const flamec_box **boxes,
                                 size_t *count);

typedef struct {
    uint32_t fill, text; // 0xRRGGBB
    int change;          // the sign of a change in self weight that is beyond noise
} flamec_colors;

// Goes by the `colors`, `hash`, `random` and `negate` that the graph was made with.
flamec_colors flamec_graph_colors(const flamec_graph *graph, uint32_t frame);

// The number of the nearest colour on a terminal that has 256.
unsigned flamec_terminal_color(uint32_t rgb);

// Returns the most telling form of a frame's or a function's name that fits. It may be empty.
const char *flamec_graph_label(flamec_graph *graph, const char *name, unsigned columns);

typedef enum {
    FLAMEC_AMOUNT,      // 326.27 s, or 1,234 samples
    FLAMEC_AMOUNT_BRIEF // as in a column of the `top` format
} flamec_amount_style;

// Returns a weight as the reports word it.
const char *flamec_graph_amount(flamec_graph *graph, uint64_t weight, flamec_amount_style style);

// A weight on the sides of a differential, as the graph has them. Any other graph has only `after`.
typedef struct {
    uint64_t after, before;
    double noise; // a change that is no larger is within noise; or FLAMEC_UNMEASURED
} flamec_weights;

#define FLAMEC_UNMEASURED (-1.0)

typedef enum {
    FLAMEC_SHARE, // 2.50% of the total; in a differential +2.50% of the whole before, or ~ within noise
    FLAMEC_SHARE_MARGIN,   // ±0.41%, or nothing where noise is not known
    FLAMEC_SHARE_INTERVAL, // the share and, if it is beyond noise, the margin
    FLAMEC_SHARE_AMOUNT    // what that share comes to, briefly: 250 or +250
} flamec_share_style;

// Returns a weight's share, or its change's, as the reports word it.
const char *flamec_graph_share(flamec_graph *graph, flamec_weights weights, flamec_share_style style);

// ---- Searching

// Marks the frames whose names hold the query as text or, if none does, match it as a PCRE2 pattern. An empty
// query marks none, and so does one that fails.
flamec_status flamec_graph_search(flamec_graph *graph, const char *query, bool match_case);

// The marked frames at a frame and under it. Those without width do not count.
typedef struct {
    bool is_match; // the frame itself
    uint32_t count;
    uint64_t total, total_before; // of the stacks that have any; each stack counts once
} flamec_matches;

flamec_matches flamec_graph_matches(const flamec_graph *graph, uint32_t frame);

// Matches are numbered from 0, depth first. Returns the frame of that one, or 0 past the end.
uint32_t flamec_graph_match_at(const flamec_graph *graph, uint32_t index);

// Returns how many matches come before a frame.
uint32_t flamec_graph_matches_before(const flamec_graph *graph, uint32_t frame);

// ---- Functions

typedef struct {
    const char *name;
    // A stack counts once, however often the function is in it. Noise is measured only for the whole graph.
    flamec_weights total, self;
    bool is_match;
} flamec_function;

// Lists the functions at a frame and under it as the `top` format does: by self weight, or by total weight,
// or in a differential by the change in that. Asking again for the same frame is quick.
flamec_status flamec_graph_functions(flamec_graph *graph, uint32_t zoom, bool by_total,
                                     const flamec_function **functions, size_t *count);

// Returns the name of a frame's function, which lacks the marks that say how its code ran.
const char *flamec_graph_function_name(flamec_graph *graph, uint32_t frame);

// Lists that name, and then any others that a differential has matched with it. Filters see names as they
// were read, so one that is to take the function from both sides must name all of these.
flamec_status flamec_graph_spellings(flamec_graph *graph, const char *function, flamec_strings *spellings);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
