// The viewer's state, and what its parts ask of each other.
#ifndef FLAMEC_TUI_VIEWER_H
#define FLAMEC_TUI_VIEWER_H

#include "base/number.h"
#include "tui/choices.h"
#include "tui/lists.h"
#include "tui/pane.h"
#include "tui/terminal.h"
#include "tui/tui.h"

enum pane_role { WHOLE, CALLERS, CALLEES, PANE_COUNT };

struct timeline {
    bool is_shown;
    int64_t length; // of the recording
    uint64_t *weights;
    unsigned row, columns; // `weights` has one for each column
    bool is_dragging;
    unsigned drag_start;
};

struct prompt {
    const struct prompt_type *type; // NULL while nothing is being typed
    struct buffer text;
    bool has_warned; // that the file exists, since the text last changed
};

struct viewer {
    flamec_profile *profile; // as the command line left it; filters go to copies
    const struct tui_request *request;
    struct dictionary texts; // holds all those of the choices
    const char **first_conditions;

    struct choices first, choices;
    struct choices *history;
    size_t history_count, history_capacity;

    struct pane panes[PANE_COUNT];
    enum pane_role active;
    const char *centre; // the function whose callers and callees are shown, or NULL
    struct timeline timeline;
    struct list list;
    struct prompt prompt;
    struct buffer query;

    struct buffer message; // until the next key
    // Printed once the terminal is given back, where they can be copied.
    struct buffer saved;   // a line for each file written
    struct buffer command; // the last that was shown

    bool was_stored_reversed;  // so the view's `reverse` means the opposite
    bool returns_to_functions; // from the callers and callees
    bool matches_case;
    bool has_quit;
};

static inline struct pane *active_pane(struct viewer *viewer) {
    return &viewer->panes[viewer->active];
}

// ---- scene.c

// Makes the first graph. Leaves the reason for a failure as the message.
flamec_status scene_init(struct viewer *viewer);
void scene_destroy(struct viewer *viewer);

// Returns the choices in force, with the present zoom and selection, to be changed and passed on.
struct choices scene_choices(struct viewer *viewer);

// Shows other choices or, if they cannot apply, says why and stays as it is.
void scene_change(struct viewer *viewer, const struct choices *choices);
void scene_undo(struct viewer *viewer);

// Returns a function as filters need it: the names that it has on either side, with tabs between them.
const char *scene_spell(struct viewer *viewer, const char *function);

// Shows a spelled function's callers and callees or, with NULL, the whole graph again.
void scene_centre_on(struct viewer *viewer, const char *function);

// The choices that give one pane, and the options that it is drawn and written with.
struct choices scene_pane_choices(const struct viewer *viewer, enum pane_role role);
flamec_write_options scene_write_options(const struct viewer *viewer, enum pane_role role);

// ---- screen.c

void screen_draw(struct viewer *viewer);

// Sets the message, or shows one at once, ahead of work that may take a while.
void say(struct viewer *viewer, const char *format, ...) PRINTF_LIKE(2);
void say_at_once(const char *text);

// ---- figures.c

// Appends "12 samples, 1.20% of all", or "10 → 12 samples, +0.20% of before".
void add_figures(const struct viewer *viewer, struct buffer *out, flamec_weights weights);

// Appends a weight's share of the zoom, if the pane is zoomed.
void add_share_of_zoom(const struct pane *pane, struct buffer *out, uint64_t weight);

// Appends the total and the self weight of the selected frame.
void add_frame_figures(struct viewer *viewer, struct buffer *out, flamec_amount_style style);

// ---- keys.c

void keys_take(struct viewer *viewer, struct input input);

// Appends a line for each key.
void keys_describe(struct buffer *out);

// ---- prompt.c

struct prompt_type {
    const char *label;
    void (*change)(struct viewer *viewer); // may be NULL, as may the last two
    bool (*accept)(struct viewer *viewer); // returns whether the prompt is done
    void (*cancel)(struct viewer *viewer);
    void (*tab)(struct viewer *viewer);
};

void prompt_open(struct viewer *viewer, const struct prompt_type *type, const char *text);
void prompt_take(struct viewer *viewer, int key);

// ---- search.c

void search_open(struct viewer *viewer);
void search_clear(struct viewer *viewer);

// Marks the query's matches in the graphs that are shown.
void search_apply(struct viewer *viewer);
void search_step(struct viewer *viewer, int step);
void search_add_summary(struct viewer *viewer, struct buffer *out);

// ---- timeline.c

// Forgets the bars, and finds out whether the view has times.
void timeline_reset(struct viewer *viewer);
void timeline_draw(struct viewer *viewer, unsigned row);

// Returns whether the mouse's input was for the timeline.
bool timeline_take_mouse(struct viewer *viewer, struct input input);

// `step` is 1 for later or for shorter, and -1 for the opposite.
void range_move(struct viewer *viewer, int step);
void range_scale(struct viewer *viewer, int step);
void range_toggle_comparing(struct viewer *viewer);
void range_clear(struct viewer *viewer);

// ---- command_line.c and saving.c

// Appends the command that writes the active pane to that file.
void add_command_line(struct viewer *viewer, struct buffer *out, const char *path);

// Appends what opens an SVG at the zoom and the search, such as #zoom=main/parse. It may be nothing.
void add_link_fragment(struct viewer *viewer, struct buffer *out);

void saving_open(struct viewer *viewer);

#endif
