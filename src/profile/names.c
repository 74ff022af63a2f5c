#include "profile/names.h"

#include "base/number.h"
#include "base/text.h"

enum { MARK_LENGTH = sizeof "_[k]" - 1, LOOK_AHEAD = 8 };

bool names_init(struct names *names) {
    *names = (struct names){.keep_semicolons = true};
    return dictionary_add(&names->clean, SPAN(""), KIND_UNKNOWN) == ROOT_NAME;
}

void names_destroy(struct names *names) {
    dictionary_destroy(&names->clean);
    dictionary_destroy(&names->repaired);
    buffer_destroy(&names->key);
}

enum kind marked_kind(struct span text) {
    if (text.length < MARK_LENGTH || !span_ends(text, "]") ||
        !span_starts(span_from(text, text.length - MARK_LENGTH), "_["))
        return KIND_UNKNOWN;
    switch (text.at[text.length - 2]) {
    case 'k':
        return KIND_KERNEL;
    case 'w':
        return KIND_WAKER;
    case 'i':
        return KIND_INLINED;
    case 'j':
    case '1': // compiled by C1, from async-profiler's converter
        return KIND_JIT;
    case '0': // interpreted, likewise
        return KIND_JAVA;
    default:
        return KIND_UNKNOWN;
    }
}

struct span without_mark(struct span text) {
    return marked_kind(text) == KIND_UNKNOWN ? text : span_head(text, text.length - MARK_LENGTH);
}

static uint32_t add_clean(struct names *names, struct span text) {
    return dictionary_add(&names->clean, text, marked_kind(text));
}

static uint32_t find_or_add_clean(struct names *names, struct span text) {
    uint32_t name = dictionary_find(&names->clean, text);
    return name != NO_ITEM ? name : add_clean(names, text);
}

static void add_repaired_text(struct names *names, struct buffer *out, struct span text) {
    size_t start = out->length;
    if (!text_add_clean(out, text))
        names->saw_bad_encoding = true;
    for (size_t i = start; i < out->length && !names->keep_semicolons; i++)
        if (out->data[i] == ';')
            out->data[i] = ':';
}

static uint32_t add_repaired(struct names *names, struct span text) {
    uint32_t name = dictionary_value(&names->repaired, text);
    if (name != NO_ITEM)
        return name;
    struct buffer clean = {0};
    add_repaired_text(names, &clean, text);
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
        names->clean.entries[name].value = kind + name_owner(names, name) * OWNER_STEP;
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

static void add_number_part(struct buffer *key, uint32_t number) {
    buffer_add_byte(key, '\t');
    if (number)
        buffer_add_integer(key, number);
}

static bool is_tab(char c) {
    return c == '\t';
}

uint32_t names_intern_at(struct names *names, struct span text, enum kind kind, const struct origin *origin) {
    if (!origin->file.length && !origin->module.length && !origin->line && !origin->first_line)
        return names_intern(names, text, kind);
    struct buffer *key = buffer_clear(&names->key);
    add_repaired_text(names, key, text.length ? text : SPAN("[unknown]"));
    enum kind annotated = marked_kind(buffer_span(key));
    buffer_add_byte(key, '\t');
    text_add_clean(key, origin->file);
    buffer_add_byte(key, '\t');
    text_add_clean(key, origin->module);
    add_number_part(key, origin->line);
    add_number_part(key, origin->first_line);
    struct span whole = buffer_span(key);
    span_take_last(&whole, is_tab);
    names->has_origins = true;
    names->has_definitions |= origin->first_line > 0;
    names->clean.failed |= key->failed;
    return with_kind(names, dictionary_find_or_add(&names->clean, whole, annotated), kind);
}

static uint32_t take_number_part(struct span *key) {
    uint64_t number;
    return integer_parse(span_cut(key, '\t'), &number) && number <= UINT32_MAX ? (uint32_t)number : 0;
}

struct origin key_origin(struct span key) {
    struct origin origin;
    span_cut(&key, '\t');
    origin.file = span_cut(&key, '\t');
    origin.module = span_cut(&key, '\t');
    origin.line = take_number_part(&key);
    origin.first_line = take_number_part(&key);
    return origin;
}

uint32_t *names_import(struct names *into, const struct names *from) {
    uint32_t *map = array_new(names_count(from), sizeof *map);
    for (uint32_t name = ROOT_NAME + 1; map && name < names_count(from); name++) {
        if (name + LOOK_AHEAD < names_count(from))
            dictionary_prefetch(&into->clean, name_key(from, name + LOOK_AHEAD));
        uint32_t merged = dictionary_find_or_add(&into->clean, name_key(from, name), KIND_UNKNOWN);
        map[name] = with_kind(into, merged, name_kind(from, name));
        name_add_owner(into, map[name], name_owner(from, name));
    }
    into->saw_bad_encoding |= from->saw_bad_encoding;
    into->has_origins |= from->has_origins;
    into->has_definitions |= from->has_definitions;
    return map;
}
