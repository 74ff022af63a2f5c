#include "read/go/pprof_frames.h"

#include <inttypes.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// Inlined calls let a small sample stand for a stack of any depth. Real profiles have about a frame a byte.
enum { MOST_FRAMES_A_BYTE = 32 };

// Marks a frame in `frames`. No name has an id this large.
#define IS_DROPPED 0x80000000U

// The parts of a location's entry in `frames`.
enum { FRAME_COUNT, AS_LEAF, FIRST_FRAME };

// Profiles that nobody has demangled may give only the name that the system knows.
static struct span function_name(const struct pprof_tables *tables, struct span function) {
    struct span name = pprof_string_field(tables, function, FUNCTION_NAME);
    return name.length ? name : pprof_string_field(tables, function, FUNCTION_SYSTEM_NAME);
}

// ---- drop_frames and keep_frames

struct drop_rules {
    pcre2_code *drop, *keep; // NULL where the profile has none
    pcre2_match_data *match;
};

// The patterns come from the file and are written for RE2, so they must not get long to backtrack.
static pcre2_code *compile_rule(const struct pprof_tables *tables, enum profile_field field) {
    struct span text = pprof_string(tables, tables->singles[field].value);
    if (text.length == 0)
        return NULL;
    struct buffer *pattern = buffer_clear(&tables->reading->scratch);
    buffer_printf(pattern, "(*LIMIT_MATCH=100000)^(?:%.*s)$", SPAN_ARG(text));
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)buffer_span(pattern).at, pattern->length, 0, &error, &offset, NULL);
    if (!code)
        reading_warn(tables->reading, "its %s pattern is not valid, and is not applied",
                     field == DROP_FRAMES ? "drop_frames" : "keep_frames");
    return code;
}

static bool rule_matches(const struct drop_rules *rules, const pcre2_code *rule, struct span name) {
    return rule && pcre2_match(rule, (PCRE2_SPTR)name.at, name.length, 0, 0, rules->match, NULL) >= 0;
}

// The patterns are for names without an argument list, and without the leading dot of PowerPC's symbols.
static struct span bare_name(struct span name) {
    span_skip(&name, ".");
    struct span rest = name;
    while (rest.length && rest.at[0] != '(')
        if (!span_skip(&rest, "operator()"))
            rest = span_from(rest, 1);
    while (span_skip(&rest, "(anonymous namespace)"))
        rest = span_from(rest, span_find_byte(rest, '('));
    return span_head(name, name.length - rest.length);
}

static bool is_dropped(const struct drop_rules *rules, const struct pprof_tables *tables, struct span line) {
    if (!rules->drop)
        return false;
    struct span name =
        bare_name(function_name(tables, pprof_function(tables, varint_field(line, LINE_FUNCTION))));
    return rule_matches(rules, rules->drop, name) && !rule_matches(rules, rules->keep, name);
}

// Frames at the root stay even if they match, or nothing would be left.
void pprof_frames_prune(const struct pprof_frames *frames) {
    struct id_list *stack = &frames->tables->reading->frames;
    if (!frames->has_dropped_frames || stack->count == 0)
        return;
    size_t leaf = stack->count;
    while (leaf > 0 && stack->ids[leaf - 1] & IS_DROPPED)
        stack->ids[--leaf] &= ~IS_DROPPED;
    while (leaf > 0 && !(stack->ids[leaf - 1] & IS_DROPPED))
        leaf--;
    stack->count -= leaf;
    memmove(stack->ids, stack->ids + leaf, stack->count * sizeof *stack->ids);
}

// ---- Locations

static uint32_t line_field(struct span message, uint64_t number) {
    uint64_t line = varint_field(message, number);
    return line <= INT32_MAX ? (uint32_t)line : 0;
}

static uint32_t line_frame(const struct pprof_tables *tables, struct span line, struct span module,
                           bool is_leaf) {
    struct reading *reading = tables->reading;
    struct span function = pprof_function(tables, varint_field(line, LINE_FUNCTION));
    struct span name = function_name(tables, function);
    struct origin origin = {.file = pprof_string_field(tables, function, FUNCTION_FILE), .module = module};
    if (origin.file.length)
        origin.first_line = line_field(function, FUNCTION_START_LINE);
    if (reading->options->lines || is_leaf)
        origin.line = line_field(line, LINE_NUMBER);
    if (reading->options->lines && origin.line) {
        buffer_printf(buffer_clear(&reading->scratch), "%.*s:%" PRIu32, SPAN_ARG(name), origin.line);
        name = buffer_span(&reading->scratch);
    }
    return builder_name_at(reading->builder, name, KIND_UNKNOWN, &origin);
}

static uint32_t module_frame(struct reading *reading, struct span module) {
    struct span file = span_basename(module);
    buffer_printf(buffer_clear(&reading->scratch), "[%.*s]", SPAN_ARG(file.length ? file : SPAN("unknown")));
    struct origin origin = {.file = SPAN(""), .module = module};
    return builder_name_at(reading->builder, buffer_span(&reading->scratch), KIND_UNKNOWN, &origin);
}

// Returns the innermost frame as it is at the top of a stack.
static uint32_t add_location_frames(struct pprof_frames *frames, const struct drop_rules *rules,
                                    struct span location) {
    const struct pprof_tables *tables = frames->tables;
    struct span mapping = pprof_mapping(tables, varint_field(location, LOCATION_MAPPING));
    struct span module = pprof_string_field(tables, mapping, MAPPING_FILE);
    uint32_t leaf = NO_ITEM;
    struct cursor cursor = cursor_over(location);
    for (struct field line; next_field(&cursor, &line);) {
        if (line.number != LOCATION_LINE)
            continue;
        uint32_t mark = is_dropped(rules, tables, line.bytes) ? IS_DROPPED : 0;
        uint32_t frame = line_frame(tables, line.bytes, module, false) | mark;
        id_list_push(&frames->frames, frame);
        if (leaf == NO_ITEM)
            leaf = tables->reading->builder->wants.leaf_lines
                       ? line_frame(tables, line.bytes, module, true) | mark
                       : frame;
    }
    if (leaf == NO_ITEM) {
        leaf = module_frame(tables->reading, module);
        id_list_push(&frames->frames, leaf);
    }
    return leaf;
}

static void index_location(struct pprof_frames *frames, const struct drop_rules *rules,
                           struct span location) {
    struct id_list *list = &frames->frames;
    size_t start = list->count;
    for (size_t i = 0; i < FIRST_FRAME; i++)
        id_list_push(list, 0);
    uint32_t leaf = add_location_frames(frames, rules, location);
    if (list->failed || !id_map_insert(&frames->starts, varint_field(location, ENTRY_ID), start)) {
        reading_fail(frames->tables->reading, OUT_OF_MEMORY);
        return;
    }
    list->ids[start + FRAME_COUNT] = (uint32_t)(list->count - start - FIRST_FRAME);
    list->ids[start + AS_LEAF] = leaf;
}

bool pprof_frames_index(struct pprof_frames *frames) {
    const struct pprof_tables *tables = frames->tables;
    struct drop_rules rules = {compile_rule(tables, DROP_FRAMES), compile_rule(tables, KEEP_FRAMES),
                               pcre2_match_data_create(1, NULL)};
    if (!rules.match)
        reading_fail(tables->reading, OUT_OF_MEMORY);
    frames->has_dropped_frames = rules.drop;
    for (size_t i = 0; i < tables->locations.count && !tables->reading->failed; i++)
        index_location(frames, &rules, tables->locations.items[i]);
    pcre2_code_free(rules.drop);
    pcre2_code_free(rules.keep);
    pcre2_match_data_free(rules.match);
    return !tables->reading->failed;
}

void pprof_frames_destroy(struct pprof_frames *frames) {
    id_map_destroy(&frames->starts);
    free(frames->frames.ids);
}

bool pprof_frames_push(struct pprof_frames *frames, uint64_t location) {
    const struct pprof_tables *tables = frames->tables;
    const struct id_map_entry *start = id_map_find(&frames->starts, location);
    if (!start)
        return pprof_fail(tables, "a sample's location is missing");
    const uint32_t *list = &frames->frames.ids[start->value];
    struct id_list *stack = &tables->reading->frames;
    id_list_push(stack, list[stack->count ? FIRST_FRAME : AS_LEAF]);
    for (uint32_t i = 1; i < list[FRAME_COUNT]; i++)
        id_list_push(stack, list[FIRST_FRAME + i]);
    frames->frames_pushed += list[FRAME_COUNT];
    return frames->frames_pushed / MOST_FRAMES_A_BYTE <= tables->content.length ||
           pprof_fail(tables, "its inlined calls expand out of all proportion to its size");
}
