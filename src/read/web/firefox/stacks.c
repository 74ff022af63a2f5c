#include "read/web/firefox/stacks.h"

#include "read/amount.h"
#include "read/demangling.h"
#include "read/native/native_frame.h"
#include "read/web/source_frame.h"

static struct reading *reading_of(const struct firefox_stacks *stacks) {
    return stacks->document->json->reading;
}

static struct span text_of(const struct firefox_stacks *stacks, uint32_t text) {
    return dictionary_key(&stacks->document->texts, text);
}

// The string whose number is in a cell, or an empty one.
static struct span string_in(const struct firefox_stacks *stacks, const struct table *table,
                             enum column_name column, uint32_t row) {
    const struct id_list *strings = &stacks->strings->strings;
    uint32_t index = table_index(table, column, row);
    return index < strings->count ? text_of(stacks, strings->ids[index]) : SPAN("");
}

// ---- Addresses

static bool parse_address(struct span text, uint64_t *address) {
    if (!span_skip(&text, "0x"))
        return false;
    struct span digits = span_take(&text, is_hex);
    *address = hex_value(digits);
    return digits.length && text.length == 0;
}

static struct span library_path(const struct firefox_stacks *stacks, const struct library *library) {
    return !library ? SPAN("") : text_of(stacks, library->path ? library->path : library->name);
}

#ifndef WITHOUT_ELFUTILS
static struct build_id parse_build_id(struct span digits) {
    struct build_id id = {0};
    for (; digits.length >= 2 && id.size < BUILD_ID_BYTES; digits = span_from(digits, 2))
        id.bytes[id.size++] = (uint8_t)hex_value(span_head(digits, 2));
    return id;
}

// Only a file with the library's build id, which is its `codeId` on Linux, gives names.
static void look_up(struct firefox_stacks *stacks, struct library *library, uint64_t address) {
    struct reading *reading = reading_of(stacks);
    const flamec_read_options *options = reading->options;
    if (!library->code_id)
        return;
    const char *fault = NULL;
    if (!stacks->has_sought_symbols)
        stacks->symbols = symbols_new(&(struct symbol_search){.root = options->symfs}, &fault);
    stacks->has_sought_symbols = true;
    if (fault && strcmp(fault, OUT_OF_MEMORY) == 0)
        reading_fail(reading, OUT_OF_MEMORY);
    else if (fault)
        reading_warn(reading, "addresses cannot be named: %s", fault);
    if (!stacks->symbols)
        return;
    if (!library->module)
        library->module = module_new(
            stacks->symbols,
            &(struct module_identity){.kind = MODULE_FILE,
                                      .path = library_path(stacks, library).at,
                                      .build_id = parse_build_id(text_of(stacks, library->code_id)),
                                      .counts_from_base = true});
    // Reading DWARF can take longer than all else together, so it waits until it is asked for.
    enum detail detail = options->lines || reading->builder->wants.files ? DETAIL_LINE : DETAIL_FUNCTION;
    if (library->module)
        module_look_up(library->module, address, options->inlines ? DETAIL_INLINES : detail, &stacks->found);
    if (!library->module || symbols_failed(stacks->symbols) || stacks->found.failed)
        reading_fail(reading, OUT_OF_MEMORY);
}
#endif

// The push functions add a frame's names to the reading's list, leaf first.

static void push_nameless(struct firefox_stacks *stacks, const struct library *library, struct span address) {
    struct span module = library_path(stacks, library);
    if (module.length && stacks->nameless_count++ == 0)
        stacks->first_nameless_library = module;
    span_skip(&address, "0x");
    native_frame_push(
        reading_of(stacks),
        (struct native_frame){.symbol = SPAN(""), .module = module, .address = address, .kind = KIND_NATIVE});
}

static void push_symbol(struct firefox_stacks *stacks, struct native_frame frame) {
    struct reading *reading = reading_of(stacks);
    if (demangle_name(reading, frame.symbol, &stacks->demangled))
        frame.symbol = buffer_span(&stacks->demangled);
    // A frame's names serve all its stacks, so they cannot have a line only as a leaf.
    if (!reading->options->lines)
        frame.place.line = 0;
    frame.kind = KIND_NATIVE;
    native_frame_push(reading, frame);
}

// The address counts from the library's base. Writers have moved a return address back into its call.
static void push_address(struct firefox_stacks *stacks, struct library *library, struct span text,
                         double address) {
    stacks->found.count = 0;
#ifndef WITHOUT_ELFUTILS
    if (library && address >= 0 && address <= UINT32_MAX)
        look_up(stacks, library, (uint64_t)address);
#else
    (void)address;
#endif
    for (size_t i = 0; i < stacks->found.count; i++) {
        const struct code_frame *code = &stacks->found.items[i];
        push_symbol(stacks, (struct native_frame){
                                .symbol = span_of(code->function ? code->function : ""),
                                .module = library_path(stacks, library),
                                .place = {.file = span_of(code->file ? code->file : ""), .line = code->line},
                                .is_inlined = i + 1 < stacks->found.count});
    }
    if (stacks->found.count == 0)
        push_nameless(stacks, library, text);
}

// ---- Frames

// A function of a script, or a label. Every stack from Firefox starts with the label (root).
static void push_function(struct firefox_stacks *stacks, struct span name, struct origin origin) {
    struct reading *reading = reading_of(stacks);
    span_skip(&origin.file, "file://");
    if (origin.file.length == 0)
        origin.first_line = 0;
    if (!span_is(name, "(root)"))
        id_list_push(&reading->frames, source_frame_name(reading, name, KIND_UNKNOWN, origin));
}

static struct library *library_of(const struct firefox_stacks *stacks, uint32_t frame, uint32_t function) {
    struct table *const *tables = stacks->tables->tables;
    uint32_t index = table_index(tables[FRAMES], COLUMN_LIBRARY, frame); // from version 70
    if (index == NO_ITEM)
        index = table_index(tables[RESOURCES], COLUMN_LIBRARY,
                            table_index(tables[FUNCTIONS], COLUMN_RESOURCE, function));
    return index < stacks->libraries->library_count ? &stacks->libraries->libraries[index] : NULL;
}

static struct span file_of(const struct firefox_stacks *stacks, uint32_t function) {
    const struct table *functions = stacks->tables->tables[FUNCTIONS];
    uint32_t source = table_index(functions, COLUMN_SOURCE, function); // from version 58
    return source == NO_ITEM ? string_in(stacks, functions, COLUMN_FILE, function)
                             : string_in(stacks, stacks->shared->tables[SOURCES], COLUMN_SOURCE_FILE, source);
}

static void push_processed_frame(struct firefox_stacks *stacks, uint32_t frame) {
    const struct table *frames = stacks->tables->tables[FRAMES],
                       *functions = stacks->tables->tables[FUNCTIONS];
    uint32_t function = table_index(frames, COLUMN_FUNCTION, frame);
    uint32_t line = line_or_zero(table_index(frames, COLUMN_LINE, frame));
    struct span name = string_in(stacks, functions, COLUMN_NAME, function), file = file_of(stacks, function);
    struct library *library = library_of(stacks, frame, function);
    uint64_t address;
    if (function >= table_length(functions, COLUMN_NAME))
        reading_fail(reading_of(stacks), "a frame's function is missing");
    else if (parse_address(name, &address))
        push_address(stacks, library, name, table_cell(frames, COLUMN_ADDRESS, frame));
    else if (library)
        push_symbol(stacks,
                    (struct native_frame){.symbol = name,
                                          .module = library_path(stacks, library),
                                          .place = {.file = file, .line = line},
                                          .is_inlined = table_cell(frames, COLUMN_INLINE_DEPTH, frame) > 0});
    else
        push_function(stacks, name,
                      (struct origin){file, SPAN(""), line,
                                      line_or_zero(table_index(functions, COLUMN_FIRST_LINE, function))});
}

// ---- Gecko's frames, which are one string each

static const struct library *library_at(const struct firefox_stacks *stacks, uint64_t address) {
    for (size_t i = 0; i < stacks->libraries->library_count; i++) {
        const struct library *library = &stacks->libraries->libraries[i];
        if (address >= library->start && address < library->end)
            return library;
    }
    return NULL;
}

// Removes a final :12, and returns the number or 0.
static uint32_t take_last_number(struct span *text) {
    struct span rest = *text;
    uint32_t number = parse_line_number(rest);
    if (span_take_last(&rest, is_digit).length && span_skip_last(&rest, ":"))
        *text = rest;
    return number;
}

// `NAME (URL:LINE:COLUMN)[SOURCE]`, whose last two parts are newer. Returns false for any other text.
static bool parse_script_location(struct span text, struct span *name, struct origin *origin) {
    if (span_skip_last(&text, "]") && !(span_take_last(&text, is_digit).length && span_skip_last(&text, "[")))
        return false;
    size_t bracket = span_find_last(text, " (");
    if (bracket == NOT_FOUND || !span_skip_last(&text, ")"))
        return false;
    *name = span_head(text, bracket);
    origin->file = span_from(text, bracket + strlen(" ("));
    uint32_t last = take_last_number(&origin->file), before_last = take_last_number(&origin->file);
    origin->first_line = before_last ? before_last : last;
    return origin->first_line != 0;
}

static void push_gecko_frame(struct firefox_stacks *stacks, uint32_t frame) {
    const struct table *frames = stacks->tables->tables[FRAMES];
    struct span text = string_in(stacks, frames, COLUMN_LOCATION, frame), name;
    struct origin origin = {SPAN(""), SPAN(""), line_or_zero(table_index(frames, COLUMN_LINE, frame)), 0};
    size_t module = span_find_last(text, " (in "); // `NAME (in LIBRARY) + 12`
    uint64_t address;
    if (parse_address(text, &address)) {
        push_nameless(stacks, library_at(stacks, address), text);
    } else if (module != NOT_FOUND) {
        struct span rest = span_from(text, module + strlen(" (in "));
        push_symbol(stacks,
                    (struct native_frame){.symbol = span_head(text, module), .module = span_cut(&rest, ')')});
    } else if (parse_script_location(text, &name, &origin)) {
        push_function(stacks, name, origin);
    } else {
        push_function(stacks, text, (struct origin){SPAN(""), SPAN(""), 0, 0});
    }
}

// ---- Stacks

static size_t frame_count(const struct firefox_stacks *stacks) {
    const struct table *frames = stacks->tables->tables[FRAMES];
    return table_length(frames, stacks->tables->tables[FUNCTIONS] ? COLUMN_FUNCTION : COLUMN_LOCATION);
}

static void name_frame(struct firefox_stacks *stacks, uint32_t frame) {
    struct id_list *pushed = &reading_of(stacks)->frames;
    pushed->count = 0;
    (stacks->tables->tables[FUNCTIONS] ? push_processed_frame : push_gecko_frame)(stacks, frame);
    size_t first = stacks->names.count;
    for (size_t i = 0; i < pushed->count; i++)
        id_list_push(&stacks->names, pushed->ids[i]);
    stacks->frames[frame] =
        (struct named_frame){true, (uint32_t)first, (uint32_t)(stacks->names.count - first)};
}

static uint32_t descend(struct firefox_stacks *stacks, uint32_t node, uint32_t frame) {
    if (frame >= frame_count(stacks)) {
        reading_fail(reading_of(stacks), "a stack's frame is missing");
        return ROOT;
    }
    if (!stacks->frames[frame].is_named)
        name_frame(stacks, frame);
    struct named_frame named = stacks->frames[frame];
    for (uint32_t i = named.count; i-- > 0;)
        node = builder_child(reading_of(stacks)->builder, node, stacks->names.ids[named.first + i]);
    return node;
}

static uint32_t caller_of(const struct table *table, uint32_t stack) {
    uint32_t offset = table_index(table, COLUMN_PREFIX_OFFSET, stack); // from version 66
    if (offset == NO_ITEM)
        return table_index(table, COLUMN_PREFIX, stack);
    return offset == 0 ? NO_ITEM : offset <= stack ? stack - offset : stack;
}

uint32_t firefox_stack_node(struct firefox_stacks *stacks, uint32_t stack) {
    const struct table *table = stacks->tables->tables[STACKS];
    size_t count = table_length(table, COLUMN_FRAME);
    struct id_list *path = &stacks->path;
    for (path->count = 0; stack != NO_ITEM && (stack >= count || !stacks->nodes[stack]);
         stack = caller_of(table, stack)) {
        if (stack >= count || path->count > count || path->failed) {
            reading_fail(reading_of(stacks),
                         path->failed ? OUT_OF_MEMORY : "a stack is missing, or is its own caller");
            return ROOT;
        }
        id_list_push(path, stack);
    }
    uint32_t node = stack == NO_ITEM ? ROOT : stacks->nodes[stack] - 1;
    while (path->count > 0) {
        stack = path->ids[--path->count];
        node = descend(stacks, node, table_index(table, COLUMN_FRAME, stack));
        stacks->nodes[stack] = node + 1;
    }
    if (stacks->names.failed)
        reading_fail(reading_of(stacks), OUT_OF_MEMORY);
    return node;
}

bool firefox_stacks_enter(struct firefox_stacks *stacks, const struct process *process,
                          const struct section *thread) {
    const struct section *shared = &process->shared, *tables = thread->tables[STACKS] ? thread : shared;
    if (tables == stacks->tables)
        return true;
    stacks->tables = tables;
    stacks->shared = shared;
    stacks->strings = tables->strings.count ? tables : shared;
    stacks->libraries = tables->library_count ? tables : shared;
    stacks->names.count = 0;
    free(stacks->nodes);
    free(stacks->frames);
    stacks->nodes = array_new(table_length(tables->tables[STACKS], COLUMN_FRAME), sizeof *stacks->nodes);
    stacks->frames = array_new(frame_count(stacks), sizeof *stacks->frames);
    return (stacks->nodes && stacks->frames) || reading_fail(reading_of(stacks), OUT_OF_MEMORY);
}

void firefox_stacks_destroy(struct firefox_stacks *stacks) {
#ifndef WITHOUT_ELFUTILS
    if (stacks->symbols)
        symbols_free(stacks->symbols);
#endif
    free(stacks->nodes);
    free(stacks->frames);
    free(stacks->names.ids);
    free(stacks->path.ids);
    free(stacks->found.items);
    buffer_destroy(&stacks->demangled);
}
