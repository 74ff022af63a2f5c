#include "reshape/both_sides.h"

#include "compare/steady_names.h"

// Frames that differ only in their origins have one text, and so one flag.
static void index_texts(struct dictionary *texts, const struct names *names) {
    for (uint32_t name = ROOT_NAME + 1; name < names_count(names); name++)
        dictionary_find_or_add(texts, name_text(names, name), name);
}

void match_both_sides_alike(struct profile *profile, bool *matches) {
    const struct names *names = &profile->names;
    struct dictionary texts = {0};
    struct steady_name steady = {0};
    index_texts(&texts, names);
    for (uint32_t name = ROOT_NAME + 1; name < names_count(names); name++) {
        steady_name_of_code(&steady, name_text(names, name));
        // A mark such as _[i] is something that a filter may well ask for, so it alone is no reason.
        if (!(steady.removed & (UNSTEADY_SLASHES | UNSTEADY_LAMBDA)))
            continue;
        uint32_t shown = dictionary_find(&texts, buffer_span(&steady.text));
        if (shown < texts.count)
            matches[name] = matches[texts.entries[shown].value];
    }
    if (texts.failed || steady.text.failed || steady.scratch.failed)
        profile_fail(profile, OUT_OF_MEMORY);
    dictionary_destroy(&texts);
    steady_name_destroy(&steady);
}
