// A dictionary as a home for strings that must outlast where they came from.
#ifndef FLAMEC_BASE_KEPT_TEXT_H
#define FLAMEC_BASE_KEPT_TEXT_H

#include "base/dictionary.h"

// Returns a copy of the text that lasts as long as `texts`, or "" once that has failed.
static inline const char *keep_text(struct dictionary *texts, struct span text) {
    uint32_t entry = dictionary_find_or_add(texts, text, 0);
    return entry < texts->count ? texts->entries[entry].text : "";
}

// The same for a string that may be NULL, which stays NULL.
static inline const char *keep_string(struct dictionary *texts, const char *text) {
    return text ? keep_text(texts, span_of(text)) : NULL;
}

#endif
