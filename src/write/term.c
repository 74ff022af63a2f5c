// A flame graph in character cells: coloured boxes on a terminal, [brackets] elsewhere.
#include "layout/cells.h"
#include "layout/label.h"
#include "write/captions.h"
#include "write/fills.h"

enum { DEFAULT_COLUMNS = 80, MOST_COLUMNS = 10000 };

#define RESET "\033[0m"

struct screen {
    struct writing *writing;
    struct fills fills;
    struct boxes boxes;
    size_t columns;
    bool colored;
};

static size_t column_at(const struct screen *screen, uint64_t weight) {
    return cell_at(weight, frame_width(&screen->writing->outline, ROOT), screen->columns);
}

static size_t box_columns(const struct screen *screen, const struct box *box) {
    return column_at(screen, box->start + frame_width(&screen->writing->outline, box->frame)) -
           column_at(screen, box->start);
}

// `layer` is 38 for the text and 48 for what is behind it.
static void set_color(const struct screen *screen, int layer, color value) {
    unsigned red = color_channel(value, 0), green = color_channel(value, 1), blue = color_channel(value, 2);
    if (screen->writing->options->terminal_color == FLAMEC_COLOR_24BIT) {
        buffer_printf(screen->writing->out, "\033[%d;2;%u;%u;%um", layer, red, green, blue);
        return;
    }
    buffer_printf(screen->writing->out, "\033[%d;5;%um", layer, color_in_256(value));
}

static void add_label(const struct screen *screen, uint32_t frame, size_t room) {
    const struct outline *outline = &screen->writing->outline;
    struct span name = name_shown(outline->names, frame_name(outline, frame));
    size_t used = label_fit_cells(screen->writing->out, name, room);
    buffer_repeat(screen->writing->out, " ", room - used);
}

// Without colour, a sign stands for a differential's red or blue.
static void add_plain_box(const struct screen *screen, uint32_t frame, size_t columns) {
    struct writing *writing = screen->writing;
    double change = writing->selection.differential && columns > 2 ? frame_own_change(writing, frame) : 0;
    buffer_add_string(writing->out, columns == 1 ? "|" : change > 0 ? "[+" : change < 0 ? "[-" : "[");
    if (columns > 1) {
        add_label(screen, frame, columns - 2 - (change != 0));
        buffer_add_byte(writing->out, ']');
    }
}

// The last cell is a block that leaves its right eighth empty, which parts the box from the next.
static void add_colored_box(const struct screen *screen, uint32_t frame, size_t columns) {
    color fill = fill_of_frame(&screen->fills, frame);
    if (columns > 1) {
        set_color(screen, 48, fill);
        set_color(screen, 38, color_of_label(fill));
        add_label(screen, frame, columns - 1);
        buffer_add_string(screen->writing->out, RESET);
    }
    set_color(screen, 38, fill);
    buffer_add_string(screen->writing->out, "▉" RESET);
}

static int compare_by_row(const void *left, const void *right) {
    const struct box *a = left, *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static void add_row(const struct screen *screen, const struct box *box, const struct box *end) {
    for (size_t at = 0; box < end; box++) {
        size_t start = column_at(screen, box->start), columns = box_columns(screen, box);
        if (columns == 0)
            continue;
        buffer_repeat(screen->writing->out, " ", start - at);
        (screen->colored ? add_colored_box : add_plain_box)(screen, box->frame, columns);
        at = start + columns;
    }
    buffer_add_byte(screen->writing->out, '\n');
}

// Rows above the last that has room for a label would only push the graph off the screen.
static size_t rows_worth_showing(const struct screen *screen) {
    size_t rows = 1;
    for (size_t i = 0; i < screen->boxes.count; i++)
        if (box_columns(screen, &screen->boxes.items[i]) > LABEL_MIN_COLUMNS)
            rows = screen->boxes.items[i].depth + (size_t)1;
    return rows;
}

static void add_rows(const struct screen *screen, size_t rows) {
    const struct box *first = screen->boxes.items, *end = first + screen->boxes.count;
    while (end[-1].depth >= rows)
        end--;
    bool inverted = screen->writing->options->inverted;
    while (first < end && sink_drain(screen->writing->sink)) {
        const struct box *from = inverted ? first : end - 1, *to = from + 1;
        while (from > first && from[-1].depth == from->depth)
            from--;
        while (to < end && to->depth == from->depth)
            to++;
        add_row(screen, from, to);
        *(inverted ? &first : &end) = inverted ? to : from;
    }
}

static void add_legend(const struct screen *screen) {
    struct legend legend = fills_legend(&screen->fills, &screen->boxes);
    for (size_t i = 0; i < legend.count; i++)
        if (!legend.entries[i].is_bar) {
            set_color(screen, 38, legend.entries[i].fill);
            buffer_printf(screen->writing->out, "■" RESET " %s  ", legend.entries[i].label);
        }
    buffer_add_string(screen->writing->out, legend.count ? "\n" : "");
}

// The heading goes beside the root, which is where the eye starts and what a tall graph leaves on screen.
static void add_heading(const struct screen *screen, size_t hidden_rows) {
    captions_add_heading(screen->writing, screen->writing->out, NULL);
    if (hidden_rows)
        buffer_printf(screen->writing->out, "Rows too narrow to label, not shown: %zu.\n", hidden_rows);
    if (screen->boxes.has_more_rows || screen->writing->selection.lacks_rows)
        buffer_add_string(screen->writing->out, MORE_ROWS_CAPTION "\n");
    if (screen->colored)
        add_legend(screen);
    else if (screen->writing->selection.differential)
        buffer_add_string(screen->writing->out, "+ self grew  - self shrank\n");
}

static void draw(struct screen *screen) {
    bool inverted = screen->writing->options->inverted;
    qsort(screen->boxes.items, screen->boxes.count, sizeof *screen->boxes.items, compare_by_row);
    size_t rows = rows_worth_showing(screen);
    if (inverted)
        add_heading(screen, screen->boxes.rows - rows);
    add_rows(screen, rows);
    if (!inverted)
        add_heading(screen, screen->boxes.rows - rows);
}

static size_t screen_columns(const flamec_write_options *options) {
    size_t columns = options->columns ? options->columns : DEFAULT_COLUMNS;
    return columns < MOST_COLUMNS ? columns : MOST_COLUMNS;
}

static struct shown_part term_shows(const struct writing *writing) {
    double half_a_cell_percent = 50.0 / (double)screen_columns(writing->options);
    double least =
        writing_least_weight(writing, (double)writing->selection.totals[AFTER], half_a_cell_percent);
    return (struct shown_part){least, DEFAULT_MOST_ROWS, DEFAULT_MOST_BOXES};
}

static bool write_term(struct writing *writing) {
    const flamec_write_options *options = writing->options;
    struct screen screen = {.writing = writing,
                            .columns = screen_columns(options),
                            .colored = options->terminal_color != FLAMEC_COLOR_NONE};
    fills_init(&screen.fills, writing);
    bool ready =
        (boxes_place(&screen.boxes, &writing->outline, term_shows(writing)) ||
         writing_fail(writing, OUT_OF_MEMORY)) &&
        (!options->palette_map || fills_use_palette_map(&screen.fills, options->palette_map, &screen.boxes));
    if (ready)
        draw(&screen);
    free(screen.boxes.items);
    fills_destroy(&screen.fills);
    return ready;
}

const struct writer term_writer = {
    .format = {"term", "a flame graph in the terminal"},
    .write = write_term,
    .shown_part = term_shows,
    .order = ORDER_WIDTH,
    .shows_reverse = true,
    .shows_chart = true,
    .shows_owners = true,
};
