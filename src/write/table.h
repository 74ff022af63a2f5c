// Right-aligned cells for the text reports.
#ifndef FLAMEC_WRITE_TABLE_H
#define FLAMEC_WRITE_TABLE_H

#include "write/writer.h"

// What `top`, `tree` and `dot` leave out by default: anything under this share of the total.
#define DEFAULT_LEAST_PERCENT 0.5

struct table {
    struct writing *writing;
    size_t weight_width; // fits any weight of the profile, with a sign
    double total;        // what shares are shares of
};

// What shares are shares of: the total after, unless that is nothing.
double table_total(const struct writing *writing);

struct table table_for(struct writing *writing);

// Each appends a cell and two spaces.
void table_weight_heading(const struct table *table, const char *heading);
void table_share_heading(const struct table *table, const char *heading);
void table_weight(const struct table *table, uint64_t weight);
void table_share(const struct table *table, uint64_t weight);
void table_change(const struct table *table, uint64_t before, uint64_t after);
void table_change_share(const struct table *table, uint64_t before, uint64_t after);

// Appends a line such as "Left out: 12 functions under 0.50%, holding 3.10% of the weight. …".
// `things` has the words for one of them, a bar, and the words for several.
void table_add_left_out(const struct table *table, struct buffer *out, size_t count, const char *things,
                        double least, double weight);

#endif
