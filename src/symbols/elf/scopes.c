// libdw's dwarf_getscopes walks a whole unit for each address. Here the units, then a unit's functions, then
// a function's inlined calls are each indexed once, when an address first falls in them.
#include "symbols/elf/scopes.h"

#include "symbols/table.h"

#define NO_SCOPE UINT32_MAX

// A unit, a function or an inlined call.
struct scope {
    Dwarf_Die die;
    uint32_t caller;              // of an inlined call; NO_SCOPE for the others
    struct symbol_table *members; // of the others, once they are indexed
};

// In the tables a range's precedence is the index of its scope. A call is numbered after the one that it is
// inlined into, so the innermost wins.
struct scopes {
    struct scope *items;
    size_t count, capacity;
    struct symbol_table units;
    bool failed;
};

// A level of the walk down a tree of entries.
struct level {
    Dwarf_Die die;
    uint32_t caller;
};

// Returns the new scope, or NO_SCOPE if the entry has no code.
static uint32_t add_scope(struct scopes *scopes, Dwarf_Die *die, uint32_t caller,
                          struct symbol_table *table) {
    if (scopes->count == NO_SCOPE || !ARRAY_RESERVE(scopes->items, scopes->capacity, scopes->count + 1)) {
        scopes->failed = true;
        return NO_SCOPE;
    }
    size_t range_count = table->count;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = elfutils.dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start > 1 && start < end) // linkers move the code that they discard to 0 or 1
            symbol_table_add(table, (struct symbol){start, end, .precedence = (uint32_t)scopes->count});
    if (table->count == range_count)
        return NO_SCOPE;
    scopes->items[scopes->count] = (struct scope){*die, caller, NULL};
    return (uint32_t)scopes->count++;
}

struct scopes *scopes_new(Dwarf *dwarf) {
    struct scopes *scopes = calloc(1, sizeof *scopes);
    if (!scopes)
        return NULL;
    // Not from .debug_aranges, which clang leaves out.
    Dwarf_Die die;
    uint8_t type;
    for (Dwarf_CU *unit = NULL; elfutils.dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;)
        if (type == DW_UT_compile || type == DW_UT_skeleton)
            add_scope(scopes, &die, NO_SCOPE, &scopes->units);
    symbol_table_finish(&scopes->units);
    scopes->failed |= scopes->units.failed;
    return scopes;
}

void scopes_free(struct scopes *scopes) {
    if (!scopes)
        return;
    for (size_t i = 0; i < scopes->count; i++) {
        if (scopes->items[i].members)
            symbol_table_destroy(scopes->items[i].members);
        free(scopes->items[i].members);
    }
    symbol_table_destroy(&scopes->units);
    free(scopes->items);
    free(scopes);
}

// A function may be defined in a namespace, a type or another function, as a lambda is.
static bool may_hold_functions(int tag) {
    return tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_structure_type ||
           tag == DW_TAG_class_type || tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type ||
           tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block;
}

static bool may_hold_calls(int tag) {
    return tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
           tag == DW_TAG_catch_block;
}

// Adds a scope for each entry with the wanted tag: the functions of a unit, or the calls in a function.
static void index_members(struct scopes *scopes, uint32_t owner, int wanted, struct symbol_table *table) {
    bool wants_calls = wanted == DW_TAG_inlined_subroutine;
    struct level *pending = NULL, level = {.caller = wants_calls ? owner : NO_SCOPE};
    size_t depth = 0, capacity = 0;
    bool has_entry = elfutils.dwarf_child(&scopes->items[owner].die, &level.die) == 0;
    for (const char *last = NULL; has_entry || depth;) {
        if (!has_entry)
            level = pending[--depth];
        // In a damaged file a sibling may lie among the children, which would then be walked over and over.
        if (last && (const char *)level.die.addr <= last)
            break;
        last = level.die.addr;
        int tag = elfutils.dwarf_tag(&level.die);
        uint32_t added = tag == wanted ? add_scope(scopes, &level.die, level.caller, table) : NO_SCOPE;
        struct level inner = {.caller = wants_calls && added != NO_SCOPE ? added : level.caller};
        bool descends = (wants_calls ? may_hold_calls(tag) : may_hold_functions(tag)) &&
                        elfutils.dwarf_child(&level.die, &inner.die) == 0;
        has_entry = elfutils.dwarf_siblingof(&level.die, &level.die) == 0;
        if (!descends)
            continue;
        if (has_entry && !ARRAY_RESERVE(pending, capacity, depth + 1)) {
            scopes->failed = true;
            break;
        }
        if (has_entry)
            pending[depth++] = level;
        level = inner;
        has_entry = true;
    }
    free(pending);
    symbol_table_finish(table);
    scopes->failed |= table->failed;
}

static uint32_t scope_at(const struct symbol_table *table, uint64_t address) {
    const struct symbol *range = symbol_table_find(table, address);
    return range ? range->precedence : NO_SCOPE;
}

static uint32_t member_at(struct scopes *scopes, uint32_t owner, int tag, uint64_t address) {
    struct symbol_table *members = scopes->items[owner].members;
    if (!members) {
        if (!(members = scopes->items[owner].members = calloc(1, sizeof *members))) {
            scopes->failed = true;
            return NO_SCOPE;
        }
        index_members(scopes, owner, tag, members);
    }
    return scope_at(members, address);
}

static const char *text_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return elfutils.dwarf_formstring(elfutils.dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name, Dwarf_Word otherwise) {
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return elfutils.dwarf_formudata(elfutils.dwarf_attr(die, name, &attribute), &number) == 0 ? number
                                                                                              : otherwise;
}

static const char *linkage_name(Dwarf_Die *die) {
    const char *name = text_of(die, DW_AT_linkage_name);
    return name ? name : text_of(die, DW_AT_MIPS_linkage_name);
}

// In other languages a plain name lacks the function's class or namespace, which its symbol has.
static bool has_plain_names(Dwarf_Die *unit) {
    Dwarf_Word language = number_of(unit, DW_AT_language, 0);
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == DW_LANG_Mips_Assembler;
}

static struct code_frame place_of_address(Dwarf_Die *unit, uint64_t address) {
    Dwarf_Line *row = elfutils.dwarf_getsrc_die(unit, address);
    int line = 0;
    if (!row || elfutils.dwarf_lineno(row, &line) != 0)
        return (struct code_frame){0};
    return (struct code_frame){.file = elfutils.dwarf_linesrc(row, NULL, NULL), .line = (uint32_t)line};
}

static struct code_frame place_of_call(Dwarf_Die *unit, Dwarf_Die *call) {
    struct code_frame place = {.line = (uint32_t)number_of(call, DW_AT_call_line, 0)};
    Dwarf_Files *files;
    if (elfutils.dwarf_getsrcfiles(unit, &files, NULL) == 0)
        place.file = elfutils.dwarf_filesrc(files, number_of(call, DW_AT_call_file, SIZE_MAX), NULL, NULL);
    return place;
}

void scopes_look_up(struct scopes *scopes, uint64_t address, struct code_frames *frames) {
    uint32_t unit = scope_at(&scopes->units, address);
    uint32_t function = unit == NO_SCOPE ? NO_SCOPE : member_at(scopes, unit, DW_TAG_subprogram, address);
    uint32_t call =
        function == NO_SCOPE ? NO_SCOPE : member_at(scopes, function, DW_TAG_inlined_subroutine, address);
    frames->failed |= scopes->failed;
    if (unit == NO_SCOPE)
        return;
    Dwarf_Die *unit_die = &scopes->items[unit].die;
    struct code_frame frame = place_of_address(unit_die, address);
    for (; call != NO_SCOPE && call != function; call = scopes->items[call].caller) {
        Dwarf_Die *die = &scopes->items[call].die;
        frame.function = linkage_name(die);
        frame.function = frame.function ? frame.function : text_of(die, DW_AT_name);
        if (frame.function)
            code_frames_push(frames, frame);
        frame = place_of_call(unit_die, die);
    }
    if (function != NO_SCOPE) {
        Dwarf_Die *die = &scopes->items[function].die;
        frame.function = linkage_name(die);
        if (!frame.function && has_plain_names(unit_die))
            frame.function = text_of(die, DW_AT_name);
    }
    code_frames_push(frames, frame);
}
