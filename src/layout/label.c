#include "layout/label.h"

#include "base/text.h"

size_t label_fit(struct buffer *out, struct span name, size_t columns) {
    struct span fitting = text_prefix(name, columns);
    bool cut = fitting.length < name.length;
    if (cut)
        fitting = text_prefix(name, columns - 1);
    buffer_add(out, fitting);
    buffer_add_string(out, cut ? "…" : "");
    return text_width(fitting) + cut;
}
