// An indented call tree. A frame that passes all its weight to one callee shares a line with it.
#include "layout/label.h"
#include "write/captions.h"
#include "write/table.h"

// Past this level a number stands for the indent, so that deep recursion does not give quadratic output.
enum { DEEPEST_INDENT = 50 };
// Only a name with template arguments or the like is longer, and would push its callees out of sight.
enum { NAME_COLUMNS = 120 };

static bool joins_child(const struct outline *outline, uint32_t frame) {
    uint32_t child = outline->links[frame].first_child;
    for (unsigned column = 0; column < outline->column_count; column++)
        if (outline->totals[column][child] != outline->totals[column][frame])
            return false;
    return frame != ROOT && child != ROOT;
}

// In a reversed tree the first row is the functions themselves, and the rest have no weight of their own.
static bool shows_self(const struct table *table) {
    return !table->writing->selection.reversed;
}

static void add_headings(const struct table *table) {
    table_weight_heading(table, "total");
    table_share_heading(table, "total%");
    if (shows_self(table))
        table_share_heading(table, "self%");
    if (table->writing->selection.differential)
        table_share_heading(table, "change");
    buffer_add_string(table->writing->out, shows_self(table) ? "function > callee\n" : "function < caller\n");
}

// The figures are those of the line's last frame.
static void start_line(const struct table *table, uint32_t frame, size_t level) {
    const struct outline *outline = &table->writing->outline;
    while (joins_child(outline, frame))
        frame = outline->links[frame].first_child;
    table_weight(table, frame_width(outline, frame));
    table_share(table, frame_width(outline, frame));
    if (shows_self(table))
        table_share(table, frame_self(outline, frame, AFTER));
    if (table->writing->selection.differential) {
        struct sides sides = writing_sides(table->writing);
        table_change_share(table, outline->totals[sides.before][frame], outline->totals[sides.after][frame]);
    }
    buffer_repeat(table->writing->out, "  ", level < DEEPEST_INDENT ? level : DEEPEST_INDENT);
    if (level > DEEPEST_INDENT)
        buffer_printf(table->writing->out, "[%zu] ", level);
}

static struct shown_part tree_shows(const struct writing *writing) {
    return (struct shown_part){
        .least_weight = writing_least_weight(writing, table_total(writing), DEFAULT_LEAST_PERCENT)};
}

static bool write_tree(struct writing *writing) {
    const struct outline *outline = &writing->outline;
    struct table table = table_for(writing);
    double least = tree_shows(writing).least_weight, left_out = 0;
    captions_add_heading(writing, writing->out,
                         shows_self(&table) ? "Call tree" : "Hot functions and their callers");
    buffer_add_byte(writing->out, '\n');
    add_headings(&table);

    size_t level = 0, pruned = 0;
    bool continues_line = false;
    for (struct walk walk = {0};
         sink_drain(writing->sink) && walk_next(&walk, outline) && walk.frame != ROOT;) {
        bool joins = joins_child(outline, walk.frame);
        if (walk.leaving) {
            level -= !joins;
        } else if ((double)frame_size(outline, walk.frame) < least) {
            pruned++;
            left_out += (double)frame_width(outline, walk.frame);
            walk.leaving = true;
        } else {
            if (!continues_line)
                start_line(&table, walk.frame, level);
            label_fit(writing->out, name_text(outline->names, frame_name(outline, walk.frame)), NAME_COLUMNS);
            buffer_add_string(writing->out, !joins ? "\n" : shows_self(&table) ? " > " : " < ");
            continues_line = joins;
            level += !joins;
        }
    }
    buffer_add_string(writing->out, pruned ? "\n" : "");
    table_add_left_out(&table, writing->out, pruned, "branch|branches", least, left_out);
    return true;
}

const struct writer tree_writer = {
    .format = {"tree", "an indented call tree; with --reverse, hot functions and their callers"},
    .write = write_tree,
    .shown_part = tree_shows,
    .order = ORDER_WIDTH,
    .shows_reverse = true,
    .needs_no_width = true,
};
