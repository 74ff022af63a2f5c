#include "tui/viewer.h"

#include "base/text.h"

enum { WHEEL_ROWS = 3 };

void list_destroy(struct list *list) {
    buffer_destroy(&list->heading);
    buffer_destroy(&list->texts);
    free(list->rows);
}

void list_toggle(struct list *list, const struct list_type *type) {
    list->type = list->type == type ? NULL : type;
    list->is_stale = true;
    list->count = list->cursor = list->scroll = 0;
}

static size_t add_text(struct list *list, struct span text) {
    size_t start = list->texts.length;
    buffer_add(&list->texts, text);
    buffer_add_byte(&list->texts, '\0');
    return start;
}

void list_add_row(struct list *list, struct span text, const char *value) {
    struct list_row row = {.text = add_text(list, text)};
    row.value = add_text(list, span_of(value));
    list->texts.failed |= !ARRAY_RESERVE(list->rows, list->capacity, list->count + 1);
    if (!list->texts.failed)
        list->rows[list->count++] = row;
}

void add_cell(struct buffer *row, struct span text, size_t columns) {
    size_t width = text_width(text);
    buffer_repeat(row, " ", width < columns ? columns - width : 0);
    buffer_printf(row, "%.*s  ", SPAN_ARG(text));
}

const char *list_value(const struct list *list) {
    return list->cursor < list->count ? list->texts.data + list->rows[list->cursor].value : NULL;
}

static void refill(struct viewer *viewer) {
    struct list *list = &viewer->list;
    buffer_clear(&list->heading);
    buffer_clear(&list->texts);
    list->count = 0;
    list->is_stale = list->texts.failed = false;
    list->type->fill(viewer);
    if (list->texts.failed)
        say(viewer, OUT_OF_MEMORY);
}

// A page's cursor is its first row in sight.
static void scroll_to_cursor(struct list *list) {
    size_t most_scroll = list->count > list->height ? list->count - list->height : 0;
    size_t last = list->type->is_page || list->count == 0 ? most_scroll : list->count - 1;
    list->cursor = list->cursor < last ? list->cursor : last;
    if (list->cursor < list->scroll || list->type->is_page)
        list->scroll = list->cursor;
    if (list->cursor >= list->scroll + list->height)
        list->scroll = list->cursor + 1 - list->height;
    list->scroll = list->scroll < most_scroll ? list->scroll : most_scroll;
}

void list_draw(struct viewer *viewer, unsigned top, unsigned rows) {
    struct list *list = &viewer->list;
    if (list->is_stale)
        refill(viewer);
    list->top = top + 1;
    list->height = rows - 1;
    scroll_to_cursor(list);
    terminal_put(&(struct strip){top, 0, terminal_columns()}, (struct style){.bold = true},
                 buffer_span(&list->heading));
    for (unsigned row = 0; row < list->height && list->scroll + row < list->count; row++) {
        size_t index = list->scroll + row;
        struct strip strip = {list->top + row, 0, terminal_columns()};
        struct style style = {.reverse = !list->type->is_page && index == list->cursor};
        terminal_fill(strip, style);
        terminal_put(&strip, style, span_of(list->texts.data + list->rows[index].text));
    }
}

// Drawing holds the cursor to the last row.
static bool move_cursor(struct list *list, int key) {
    const struct {
        int back, forward;
        size_t rows;
    } moves[] = {{INPUT_UP, INPUT_DOWN, 1},
                 {INPUT_WHEEL_UP, INPUT_WHEEL_DOWN, WHEEL_ROWS},
                 {INPUT_PAGE_UP, INPUT_PAGE_DOWN, list->height},
                 {INPUT_HOME, INPUT_END, list->count}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        if (key == moves[i].back)
            list->cursor -= moves[i].rows < list->cursor ? moves[i].rows : list->cursor;
        else if (key == moves[i].forward)
            list->cursor += moves[i].rows;
        else
            continue;
        return true;
    }
    return false;
}

// A click picks a row, and a second one stands for Enter.
static int key_for_click(struct list *list, struct input input) {
    if (input.row < list->top || input.row >= list->top + list->height || list->type->is_page)
        return INPUT_OTHER;
    size_t before = list->cursor;
    list->cursor = list->scroll + input.row - list->top;
    return list->cursor == before ? INPUT_ENTER : INPUT_OTHER;
}

bool list_take(struct viewer *viewer, struct input input) {
    struct list *list = &viewer->list;
    int key = input.key == INPUT_PRESS ? key_for_click(list, input) : input.key;
    return move_cursor(list, key) || (list->type->take_key && list->type->take_key(viewer, key)) ||
           input.key == INPUT_PRESS;
}
