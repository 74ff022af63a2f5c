#include "view/code/known.h"

enum { KEY_LENGTH = 3 };

struct known_name {
    struct span text;
    const struct name_list *list;
    uint16_t next; // in its bucket, or 0
    bool is_prefix;
};

static unsigned unified(char c) {
    return c == '/' || c == ':' ? '.' : (unsigned char)c;
}

static size_t bucket_of(enum list list, struct span text) {
    size_t hash = list;
    for (size_t i = 0; i < KEY_LENGTH; i++)
        hash = hash * 31 + unified(text.at[i]);
    return hash % KNOWN_BUCKETS;
}

bool known_init(struct known *known) {
    *known = (struct known){0};
    size_t count = 1, capacity = 0;
    for (const struct name_list *list = name_lists; list < name_lists + name_list_count; list++)
        for (struct span rest = span_of(list->names); rest.length; count++) {
            if (!ARRAY_RESERVE(known->names, capacity, count + 1))
                return false;
            struct span text = span_cut(&rest, ',');
            bool is_prefix = span_skip_last(&text, "*");
            uint16_t *first = &known->first[bucket_of(list->list, text)];
            known->names[count] = (struct known_name){text, list, *first, is_prefix};
            *first = (uint16_t)count;
        }
    return true;
}

void known_destroy(struct known *known) {
    free(known->names);
}

static bool matches(const struct known_name *name, struct span text) {
    if (text.length < name->text.length)
        return false;
    // From the end, since the names in a bucket start alike.
    for (size_t i = name->text.length; i-- > 0;)
        if (unified(text.at[i]) != unified(name->text.at[i]))
            return false;
    struct span rest = span_from(text, name->text.length);
    if (name->is_prefix || rest.length == 0)
        return true;
    // Go's read.Next is not the C library's read.
    if (span_skip(&rest, "."))
        return name->list->list != LIST_SYMBOLS || span_starts(rest, "cold") || span_starts(rest, "part.");
    return strchr("(@+-", rest.at[0]) || (name->list->list == LIST_PYTHON_FILES && rest.at[0] == '/');
}

struct guess known_find(const struct known *known, enum list list, struct span text) {
    const struct known_name *best = NULL;
    for (uint16_t place = text.length < KEY_LENGTH ? 0 : known->first[bucket_of(list, text)]; place;
         place = known->names[place].next) {
        const struct known_name *name = &known->names[place];
        if (name->list->list == list && (!best || name->text.length > best->text.length) &&
            matches(name, text))
            best = name;
    }
    return best ? best->list->guess : (struct guess){0};
}
