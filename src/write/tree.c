// An indented call tree. A frame that passes all its weight to one callee shares a line with it.
#include "base/text.h"
#include "write/table.h"

// Past this level a number stands for the indent, so that deep recursion does not give quadratic output.
enum { DEEPEST_INDENT = 50, INDENT_COLUMNS = 2 };
// On a terminal: the most that a name takes of a line that it shares.
enum { SHARED_NAME_ROOM = 40, ARROW_COLUMNS = sizeof " > " - 1 };

struct line {
    size_t margin, room; // the columns in front of its first name, and those after that
    size_t used;         // of the room
};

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
        table_change_headings(table, "change");
    buffer_add_string(table->writing->out, shows_self(table) ? "function > callee\n" : "function < caller\n");
}

// The figures are those of the line's last frame.
static void add_figures(const struct table *table, uint32_t frame) {
    const struct outline *outline = &table->writing->outline;
    while (frame_passes_all_on(outline, frame))
        frame = frame_first_child(outline, frame);
    table_weight(table, frame_width(outline, frame));
    table_share(table, frame_width(outline, frame));
    if (shows_self(table))
        table_share(table, frame_self(outline, frame, AFTER));
    if (table->writing->selection.differential)
        table_change_share(table, frame_total_change(table->writing, frame));
}

static struct line start_line(const struct table *table, uint32_t frame, size_t level) {
    struct buffer *out = table->writing->out;
    size_t change_cells = table->writing->selection.differential ? table_change_cells(table) : 0;
    size_t room = table_room(table, 1, 1 + shows_self(table) + change_cells);
    size_t start = out->length;
    add_figures(table, frame);
    // Indents take up to a third of a terminal's room.
    size_t indent_start = out->length, deepest = room / 3 / INDENT_COLUMNS;
    deepest = deepest < DEEPEST_INDENT ? deepest : DEEPEST_INDENT;
    buffer_repeat(out, " ", INDENT_COLUMNS * (level < deepest ? level : deepest));
    if (level > deepest)
        buffer_printf(out, "[%zu] ", level);
    return (struct line){.margin = text_width(span_from(buffer_span(out), start)),
                         .room = room - (out->length - indent_start)};
}

// Adds a name to a line that has one. What does not fit the terminal goes under the line's first name.
static void continue_line(const struct table *table, struct line *line, struct span name) {
    struct buffer *out = table->writing->out;
    const char *arrow = shows_self(table) ? " > " : " < ";
    size_t start = out->length, room = line->room > ARROW_COLUMNS ? line->room - ARROW_COLUMNS : 1;
    room = room < SHARED_NAME_ROOM ? room : SHARED_NAME_ROOM;
    buffer_add_string(out, arrow);
    size_t width = ARROW_COLUMNS + table_add_name(table, name, room);
    if (line->used + width > line->room) {
        out->length = start;
        buffer_add_byte(out, '\n');
        buffer_repeat(out, " ", line->margin);
        buffer_add_string(out, arrow);
        table_add_name(table, name, room);
        line->used = 0;
    }
    line->used += width;
}

static void add_frame(const struct table *table, struct line *line, uint32_t frame, size_t level) {
    const struct outline *outline = &table->writing->outline;
    struct span name = name_text(outline->names, frame_name(outline, frame));
    bool joins = frame_passes_all_on(outline, frame);
    if (frame_passes_all_on(outline, outline->nodes[frame].parent)) {
        continue_line(table, line, name);
    } else {
        *line = start_line(table, frame, level);
        line->used = table_add_name(table, name,
                                    joins && line->room > SHARED_NAME_ROOM ? SHARED_NAME_ROOM : line->room);
    }
    buffer_add_string(table->writing->out, joins ? "" : "\n");
}

static struct shown_part tree_shows(const struct writing *writing) {
    return (struct shown_part){
        .least_weight = writing_least_weight(writing, table_total(writing), DEFAULT_LEAST_PERCENT)};
}

static bool write_tree(struct writing *writing) {
    const struct outline *outline = &writing->outline;
    struct table table = table_for(writing);
    double least = tree_shows(writing).least_weight, left_out = 0;
    table_start(&table, shows_self(&table) ? "Call tree" : "Hot functions and their callers");
    add_headings(&table);

    size_t level = 0, pruned = 0;
    struct line line = {0};
    for (struct walk walk = {0};
         sink_drain(writing->sink) && walk_next(&walk, outline) && walk.frame != ROOT;) {
        bool joins = frame_passes_all_on(outline, walk.frame);
        if (walk.leaving) {
            level -= !joins;
        } else if ((double)frame_size(outline, walk.frame) < least) {
            pruned++;
            left_out += (double)frame_width(outline, walk.frame);
            walk.leaving = true;
        } else {
            add_frame(&table, &line, walk.frame, level);
            level += !joins;
        }
    }
    table_end(&table, pruned, "branch|branches", least, left_out);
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
