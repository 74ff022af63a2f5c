// A list or a page of text, shown in place of the graph.
#ifndef FLAMEC_TUI_LISTS_H
#define FLAMEC_TUI_LISTS_H

#include "base/buffer.h"
#include "tui/terminal.h"

struct viewer;

struct list_type {
    const char *hint; // its keys, for the screen's last row
    bool is_page;     // it scrolls, and has no cursor
    // Sets the heading and adds the rows, for the screen's present width.
    void (*fill)(struct viewer *viewer);
    // Returns whether the key was the list's. May be NULL.
    bool (*take_key)(struct viewer *viewer, int key);
};

extern const struct list_type function_list, metric_list, label_list, keys_page, captions_page, command_page;

struct list_row {
    size_t text, value; // where they start in the list's `texts`
};

// Starts zeroed.
struct list {
    const struct list_type *type; // NULL while the graph is shown
    bool is_stale;                // it must be filled again before it is drawn
    struct buffer heading, texts;
    struct list_row *rows;
    size_t count, capacity;
    size_t cursor, scroll;
    unsigned top, height; // of its rows on the screen

    bool sorts_by_total; // the functions
    size_t label_key;    // the place of the key whose values are listed
};

void list_destroy(struct list *list);

// Opens a list or, if it is the open one, closes it.
void list_toggle(struct list *list, const struct list_type *type);

// `value` is what the row stands for.
void list_add_row(struct list *list, struct span text, const char *value);

// Appends spaces and then the text, to fill that many columns, and two more spaces.
void add_cell(struct buffer *row, struct span text, size_t columns);

// Returns the value at the cursor, which lasts until the list is next drawn, or NULL if there is no row.
const char *list_value(const struct list *list);

void list_draw(struct viewer *viewer, unsigned top, unsigned rows);

// Returns whether the input was the list's.
bool list_take(struct viewer *viewer, struct input input);

#endif
