#include "profile/names.h"

#include "base/text.h"

enum { ANNOTATION_LENGTH = sizeof "_[k]" - 1, LOOK_AHEAD = 8 };

bool names_init(struct names *names) {
    *names = (struct names){.keep_semicolons = true};
    return dictionary_add(&names->clean, SPAN(""), KIND_UNKNOWN) == ROOT_NAME;
}

void names_destroy(struct names *names) {
    dictionary_destroy(&names->clean);
    dictionary_destroy(&names->repaired);
}

static enum kind annotated_kind(struct span text) {
    if (text.length < ANNOTATION_LENGTH || !span_skip_last(&text, "]"))
        return KIND_UNKNOWN;
    return span_ends(text, "_[k")   ? KIND_KERNEL
           : span_ends(text, "_[j") ? KIND_JIT
           : span_ends(text, "_[i") ? KIND_INLINED
           : span_ends(text, "_[w") ? KIND_WAKER
                                    : KIND_UNKNOWN;
}

struct span name_shown(const struct names *names, uint32_t name) {
    struct span text = name_text(names, name);
    return annotated_kind(text) == KIND_UNKNOWN ? text : span_head(text, text.length - ANNOTATION_LENGTH);
}

static uint32_t add_clean(struct names *names, struct span text) {
    return dictionary_add(&names->clean, text, annotated_kind(text));
}

static uint32_t find_or_add_clean(struct names *names, struct span text) {
    uint32_t name = dictionary_find(&names->clean, text);
    return name != NO_ITEM ? name : add_clean(names, text);
}

static uint32_t add_repaired(struct names *names, struct span text) {
    uint32_t name = dictionary_value(&names->repaired, text);
    if (name != NO_ITEM)
        return name;
    struct buffer clean = {0};
    if (!text_add_clean(&clean, text))
        names->saw_bad_encoding = true;
    for (size_t i = 0; i < clean.length && !names->keep_semicolons; i++)
        if (clean.data[i] == ';')
            clean.data[i] = ':';
    name = find_or_add_clean(names, buffer_span(&clean));
    dictionary_add(&names->repaired, text, name);
    names->clean.failed |= clean.failed;
    buffer_destroy(&clean);
    return name;
}

static uint32_t with_kind(struct names *names, uint32_t name, enum kind kind) {
    if (name == NO_ITEM)
        return ROOT_NAME;
    if (kind != KIND_UNKNOWN && kind > name_kind(names, name))
        names->clean.entries[name].value = kind;
    return name;
}

uint32_t names_intern(struct names *names, struct span text, enum kind kind) {
    text = text.length ? text : SPAN("[unknown]");
    uint32_t name = dictionary_find(&names->clean, text);
    if (name == NO_ITEM) {
        bool sound =
            text_is_clean(text) && (names->keep_semicolons || span_find_byte(text, ';') == NOT_FOUND);
        name = sound ? add_clean(names, text) : add_repaired(names, text);
    }
    return with_kind(names, name, kind);
}

uint32_t *names_import(struct names *into, const struct names *from) {
    uint32_t *map = array_new(names_count(from), sizeof *map);
    for (uint32_t name = ROOT_NAME + 1; map && name < names_count(from); name++) {
        if (name + LOOK_AHEAD < names_count(from))
            dictionary_prefetch(&into->clean, name_text(from, name + LOOK_AHEAD));
        map[name] = with_kind(into, find_or_add_clean(into, name_text(from, name)), name_kind(from, name));
    }
    into->saw_bad_encoding |= from->saw_bad_encoding;
    return map;
}
