#include "view/granularity.h"

#include "profile/java_package.h"
#include "view/code/whereabouts.h"

const char *granularity_word(flamec_granularity granularity) {
    static const char *const words[] = {NULL, "module", "file", "function", "line"};
    return (size_t)granularity < COUNT_OF(words) ? words[granularity] : NULL;
}

flamec_granularity granularity_named(const char *word) {
    for (flamec_granularity known = FLAMEC_GRANULARITY_MODULE; granularity_word(known); known++)
        if (strcmp(word, granularity_word(known)) == 0)
            return known;
    return FLAMEC_GRANULARITY_DEFAULT;
}

bool granularity_renames(flamec_granularity granularity, const struct profile *profile) {
    return profile->names.has_origins || granularity_joins_neighbours(granularity);
}

// perf prints no module for an inlined frame. Its code lies in its caller's, unless it has a Java package.
bool lies_in_caller(const struct names *names, uint32_t name, flamec_granularity granularity) {
    return granularity == FLAMEC_GRANULARITY_MODULE && name_kind(names, name) == KIND_INLINED &&
           name_origin(names, name).module.length == 0 &&
           java_package(without_return_type(name_shown(names, name)), KIND_INLINED).length == 0;
}

// The line goes in front of a mark such as _[j]. A reader that was asked for lines has put it there already.
static void add_name_with_line(struct buffer *out, const struct names *names, uint32_t name, uint32_t line) {
    struct span whole = name_text(names, name), shown = name_shown(names, name), before_bracket = shown;
    span_skip_last(&before_bracket, ")");
    uint64_t known;
    buffer_add(out, shown);
    if (line && !(integer_parse(span_line_number(before_bracket), &known) && known == line))
        buffer_printf(out, ":%u", (unsigned)line);
    buffer_add(out, span_from(whole, shown.length));
}

uint32_t name_at_granularity(struct profile *profile, uint32_t name, flamec_granularity granularity) {
    struct names *names = &profile->names;
    struct buffer text = {0};
    if (granularity == FLAMEC_GRANULARITY_MODULE)
        add_module_of(&text, names, name);
    else if (granularity == FLAMEC_GRANULARITY_FILE)
        add_file_of(&text, names, name);
    else if (granularity == FLAMEC_GRANULARITY_LINE)
        add_name_with_line(&text, names, name, name_origin(names, name).line);
    profile_restore_name_index(profile);
    uint32_t plain = names_intern(names, text.length ? buffer_span(&text) : name_text(names, name),
                                  name_kind(names, name));
    names->clean.failed |= text.failed;
    buffer_destroy(&text);
    return name_add_owner(names, plain, name_owner(names, name));
}
