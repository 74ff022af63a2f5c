// Small steps on the text of an XML or HTML tag, which is what stands between < and >.
#ifndef FLAMEC_READ_MARKUP_H
#define FLAMEC_READ_MARKUP_H

#include "base/span.h"

static inline bool is_tag_name_part(char c) {
    return c > ' ' && c != '/' && c != '>';
}

// Whether the tag has that name. That of an end tag starts with its slash.
static inline bool tag_is(struct span tag, const char *name) {
    return span_skip(&tag, name) && (tag.length == 0 || !is_tag_name_part(tag.at[0]));
}

// Takes the next attribute from what follows a tag's name. The value is still escaped.
static inline bool tag_next_attribute(struct span *rest, struct span *key, struct span *value) {
    *key = span_trim(span_cut(rest, '='));
    span_take(rest, is_space);
    if (!span_starts(*rest, "\"") && !span_starts(*rest, "'"))
        return false;
    char quote = rest->at[0];
    *rest = span_from(*rest, 1);
    *value = span_cut(rest, quote);
    return true;
}

// Returns an attribute's value, or an empty span.
static inline struct span tag_attribute(struct span tag, const char *name) {
    span_take(&tag, is_not_space);
    for (struct span key, value; tag_next_attribute(&tag, &key, &value);)
        if (span_is(key, name))
            return value;
    return SPAN("");
}

// The text less any document that has been joined to its first.
static inline struct span first_document(struct span text) {
    text = span_head(text, span_find(text, "</html>"));
    text = span_head(text, span_find(text, "</HTML>"));
    size_t declaration = span_find(span_from(text, 1), "<?xml");
    return declaration == NOT_FOUND ? text : span_head(text, declaration + 1);
}

#endif
