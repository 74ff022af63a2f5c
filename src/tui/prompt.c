// A line that is typed in the screen's last row.
#include "tui/viewer.h"

#include "base/text.h"

void prompt_open(struct viewer *viewer, const struct prompt_type *type, const char *text) {
    viewer->prompt.type = type;
    viewer->prompt.has_warned = false;
    buffer_add_string(buffer_clear(&viewer->prompt.text), text);
}

static void remove_last_character(struct buffer *text) {
    size_t start = 0;
    for (struct span rest = buffer_span(text); rest.length; text_take_character(&rest))
        start = text->length - rest.length;
    text->length = start;
}

// Returns whether the key was one that edits.
static bool edit(struct buffer *text, int key) {
    if (key == INPUT_BACKSPACE)
        remove_last_character(text);
    else if (key == INPUT_CTRL_U)
        buffer_clear(text);
    else if (key >= ' ' && key < INPUT_UP)
        text_add_character(text, (uint32_t)key);
    else
        return false;
    return true;
}

void prompt_take(struct viewer *viewer, int key) {
    struct prompt *prompt = &viewer->prompt;
    const struct prompt_type *type = prompt->type;
    if (edit(&prompt->text, key)) {
        prompt->has_warned = false;
        if (type->change)
            type->change(viewer);
    } else if (key == INPUT_ENTER && type->accept(viewer)) {
        prompt->type = NULL;
    } else if (key == INPUT_ESCAPE) {
        prompt->type = NULL;
        if (type->cancel)
            type->cancel(viewer);
    } else if (key == INPUT_TAB && type->tab) {
        type->tab(viewer);
    }
}
