// What the text reports share: right-aligned cells, and names that fit the terminal.
#ifndef FLAMEC_WRITE_TABLE_H
#define FLAMEC_WRITE_TABLE_H

#include "write/changes.h"

// What `top`, `tree` and `dot` leave out by default: anything under this share of the total.
#define DEFAULT_LEAST_PERCENT 0.5

struct table {
    struct writing *writing;
    size_t weight_width; // fits any weight of the profile, with a sign
    double total;        // what shares are shares of
};

// What shares are shares of: the total after, unless that is nothing.
double table_total(const struct writing *writing);

// What the limit on a listed function is a share of: that total or, in a differential, the whole before.
double table_basis(const struct writing *writing);

struct table table_for(struct writing *writing);

// Appends the title, the captions and a blank line.
void table_start(const struct table *table, const char *kind);

#define UNLIMITED_ROOM SIZE_MAX

// How many of the terminal's columns are left after that many cells of each sort.
size_t table_room(const struct table *table, size_t weights, size_t shares);

// Appends a name, shortened to that room if the report has a width. Only then does it return the columns
// used.
size_t table_add_name(const struct table *table, struct span name, size_t room);

// Each appends a cell and two spaces.
void table_weight_heading(const struct table *table, const char *heading);
void table_share_heading(const struct table *table, const char *heading);
void table_weight(const struct table *table, uint64_t weight);
void table_share(const struct table *table, uint64_t weight);
void table_change(const struct table *table, uint64_t before, uint64_t after);

// A change's share takes one cell, and another for its margin where noise is known.
size_t table_change_cells(const struct table *table);
void table_change_headings(const struct table *table, const char *heading);
void table_change_share(const struct table *table, struct change change);

// Appends a line such as "Left out: 12 functions under 0.50%, holding 3.10% of the weight. …".
// `things` has the words for one of them, a bar, and the words for several.
void table_add_left_out(const struct table *table, struct buffer *out, size_t count, const char *things,
                        double least, double weight);

// Ends a report with that line, if anything was left out.
void table_end(const struct table *table, size_t count, const char *things, double least, double weight);

struct ranking {
    double least;
    bool by_total;
    const struct margins *margins; // by function id, or NULL
};

// Puts first the functions whose self or total weight, or its change, is at least `least`: in order of that,
// with changes that are within noise last. Returns how many those are.
size_t rank_functions(struct functions *functions, struct ranking ranking);

// The same for the writing's own functions, in the order of --rank.
size_t rank_for_report(struct writing *writing, double least);

#endif
