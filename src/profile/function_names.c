#include "profile/function_names.h"

#define V8_PREFIX "JS:"

// V8's perf map has JS:~f for interpreted code, ^ for baseline, + for Maglev and * for TurboFan, with a '
// after that if the code is specialised. Before Node 20 the prefix changed with the tier too.
static bool skip_v8_tier(struct span *text) {
    if (!span_skip(text, V8_PREFIX) && !span_skip(text, "LazyCompile:") && !span_skip(text, "Function:") &&
        !span_skip(text, "InterpretedFunction:"))
        return false;
    if (span_starts(*text, ":")) // a C++ class of that name
        return false;
    if (span_skip(text, "~") || span_skip(text, "^") || span_skip(text, "+") || span_skip(text, "*"))
        span_skip(text, "'");
    return true;
}

struct span function_name(struct span text, struct buffer *scratch) {
    enum kind marked = marked_kind(text);
    if (marked != KIND_KERNEL && marked != KIND_WAKER)
        text = without_mark(text);
    struct span after_tier = text;
    if (!skip_v8_tier(&after_tier))
        return text;
    buffer_add_string(buffer_clear(scratch), V8_PREFIX);
    buffer_add(scratch, after_tier);
    return buffer_span(scratch);
}

// Returns the id of the function with that text. If there is none yet, `name` becomes its id.
static uint32_t add_function(struct function_names *functions, struct span text, uint32_t name) {
    uint32_t id = dictionary_value(&functions->texts, text);
    if (id != NO_ITEM)
        return id;
    functions->entries[name] = dictionary_add(&functions->texts, text, name) + 1;
    return name;
}

bool function_names_init(struct function_names *functions, const struct names *names) {
    size_t count = names_count(names);
    *functions = (struct function_names){.names = names,
                                         .ids = array_new(count, sizeof *functions->ids),
                                         .entries = array_new(count, sizeof *functions->entries)};
    if (!functions->ids || !functions->entries)
        return false;
    // Names are distinct, so one that is just its function's name can only join the others. Most profiles
    // have no others, and then nothing is hashed.
    struct buffer scratch = {0};
    for (uint32_t name = ROOT_NAME + 1; name < count; name++) {
        struct span text = function_name(name_text(names, name), &scratch);
        if (!span_equal(text, name_key(names, name)))
            functions->ids[name] = add_function(functions, text, name);
    }
    for (uint32_t name = ROOT_NAME + 1; name < count; name++)
        if (functions->ids[name] == ROOT_NAME) {
            uint32_t id =
                functions->texts.count ? dictionary_value(&functions->texts, name_key(names, name)) : NO_ITEM;
            functions->ids[name] = id == NO_ITEM ? name : id;
        }
    bool failed = scratch.failed || functions->texts.failed;
    buffer_destroy(&scratch);
    return !failed;
}

void function_names_destroy(struct function_names *functions) {
    free(functions->ids);
    free(functions->entries);
    dictionary_destroy(&functions->texts);
}

struct span function_text(const struct function_names *functions, uint32_t id) {
    uint32_t entry = functions->entries[id];
    return entry ? dictionary_key(&functions->texts, entry - 1) : name_text(functions->names, id);
}
