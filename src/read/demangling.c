#include "read/demangling.h"

#include "profile/rebuild.h"
#include "read/native/symbol.h"
#include "symbols/demangle.h"

// Folded stacks and stored graphs have the names that someone has chosen already.
static bool is_default_for(const struct reader *reader) {
    struct span format = span_of(reader->format.name);
    return !span_is(format, "folded") && !span_is(format, "diff") && !span_is(format, "svg");
}

bool demangle_name(const struct reading *reading, struct span name, struct buffer *out) {
    bool with_parameters = reading->options->signatures;
    buffer_clear(out);
    size_t backquote = span_find_byte(name, '`');
    size_t module_length = backquote == NOT_FOUND ? 0 : backquote + 1;
    struct span rest = span_from(name, module_length);
    buffer_add(out, span_head(name, module_length));
    if (reading->options->no_demangle || !demangle(&rest, with_parameters, out))
        return false;
    // libiberty prints a thunk's parameters whether they are asked for or not.
    struct span symbol = span_from(buffer_span(out), module_length);
    if (!with_parameters && span_has(symbol, "thunk to "))
        out->length = module_length + symbol_trim(symbol).length;
    buffer_add(out, rest);
    return true;
}

// Returns a map that changes none of the first `count` names, or NULL.
static uint32_t *identity_map(size_t count) {
    uint32_t *map = array_new(count, sizeof *map);
    for (uint32_t name = 0; map && name < count; name++)
        map[name] = name;
    return map;
}

void demangle_names(struct reading *reading, const struct reader *reader) {
    if (!reading->options->demangle && !is_default_for(reader))
        return;
    struct profile *profile = &reading->builder->profile;
    size_t count = names_count(&profile->names);
    uint32_t *map = NULL;
    for (uint32_t name = ROOT_NAME + 1; name < count; name++) {
        struct buffer *text = &reading->scratch;
        if (!demangle_name(reading, name_text(&profile->names, name), text))
            continue;
        if (!map && !(map = identity_map(count))) {
            builder_fail(reading->builder, OUT_OF_MEMORY);
            return;
        }
        struct origin origin = name_origin(&profile->names, name);
        map[name] =
            builder_name_at(reading->builder, buffer_span(text), name_kind(&profile->names, name), &origin);
    }
    if (map)
        rebuild_with_names(profile, map);
    free(map);
}
