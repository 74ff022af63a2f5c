// What the user has chosen to see. It is a small value whose texts are kept elsewhere, so that a copy of it
// is all that undoing takes.
#ifndef FLAMEC_TUI_CHOICES_H
#define FLAMEC_TUI_CHOICES_H

#include "base/buffer.h"
#include "base/kept_text.h"
#include "flamec.h"

enum filter_kind { FILTER_KEEP, FILTER_DROP, FILTER_HIDE, FILTER_KINDS };

struct choices {
    flamec_view view;
    bool compares; // the before side's range follows the other about
    // Lines, each with a line feed after it. Never NULL.
    const char *functions[FILTER_KINDS];  // each line has a function's spellings, with tabs between them
    const char *label_key, *label_values; // the values that are picked; with none, all samples pass
    const char *zoom_path, *selected_path;
    bool hides_libraries, folds_recursion;
    bool sorts_by_name, is_inverted;
};

// Returns a kept copy of what the buffer holds, and destroys that.
const char *keep_buffer(struct dictionary *texts, struct buffer *buffer);

// Returns a kept copy of the lines with that one added or, if they have it, taken out.
const char *toggle_line(struct dictionary *texts, const char *lines, const char *toggled);
bool has_line(const char *lines, const char *wanted);

// The choices in the library's terms, which are also the command line's. Its texts are kept in `texts`.
struct asking {
    flamec_view view;
    flamec_reshape_options reshape;
    const char *picking; // the condition among the view's that picks the labels, or NULL
    const char **items;  // holds the lists of both
};

// `focus` is a function's spellings, or NULL. Returns false when memory has run out. Either way, free
// `items`.
bool asking_init(struct asking *asking, const struct choices *choices, const char *focus,
                 struct dictionary *texts);

// Whether it changes the profile's stacks.
bool asking_reshapes(const struct asking *asking);

#endif
