#include "read/native/native_frame.h"

#include <inttypes.h>

bool source_place_parse(struct span text, struct source_place *place) {
    uint64_t line;
    if (!integer_parse(span_take_last(&text, is_digit), &line) || !span_skip_last(&text, ":"))
        return false;
    // addr2line's word for an unknown file.
    place->file = span_is(text, "??") ? SPAN("") : text;
    place->line = line <= UINT32_MAX ? (uint32_t)line : 0;
    return true;
}

static bool is_kernel(struct span module) {
    static const char *const user_maps[] = {"[unknown", "[vdso", "[vsyscall", "[heap", "[stack", "[anon"};
    if (starts_with_any(module, user_maps, COUNT_OF(user_maps)))
        return false;
    struct span file = span_basename(module), unpacked = span_head(file, span_find_last_byte(file, '.'));
    return span_starts(module, "[") || span_is(module, "kernel") || span_starts(file, "vmlinux") ||
           span_ends(file, ".ko") || span_ends(unpacked, ".ko");
}

static bool is_jit(struct span module) {
    struct span file = span_basename(module);
    return (span_starts(file, "jitted-") && span_ends(file, ".so")) ||
           (span_skip(&file, "perf-") && span_skip_last(&file, ".map") && span_is_digits(file));
}

static enum kind kind_of(const struct native_frame *frame) {
    if (frame->is_inlined)
        return KIND_INLINED;
    if (frame->module.length == 0)
        return frame->kind;
    if (frame->kind == KIND_KERNEL || is_kernel(frame->module))
        return KIND_KERNEL;
    return is_jit(frame->module) ? KIND_JIT : KIND_NATIVE;
}

static bool is_inline_chain(struct span symbol) {
    // Most symbols fail the first test, which is much the faster.
    if (span_find_byte(symbol, '-') == NOT_FOUND || !span_has(symbol, "->") || span_has(symbol, " "))
        return false;
    for (;;) {
        struct span piece = span_head(symbol, span_find(symbol, "->"));
        if (!span_has(piece, "::") || span_ends(piece, "operator"))
            return false;
        if (piece.length == symbol.length)
            return true;
        symbol = span_from(symbol, piece.length + 2);
    }
}

static const char *mark_of(enum kind kind) {
    switch (kind) {
    case KIND_KERNEL:
        return "_[k]";
    case KIND_JIT:
        return "_[j]";
    case KIND_INLINED:
        return "_[i]";
    default:
        return "";
    }
}

static void add_line(struct buffer *name, struct source_place place) {
    if (place.may_be_foreign)
        buffer_printf(name, " (%.*s:%" PRIu32 ")", SPAN_ARG(span_basename(place.file)), place.line);
    else
        buffer_printf(name, ":%" PRIu32, place.line);
}

// Pushes the name that is in the reading's `scratch`, with the details that were asked for.
static void push_name(struct reading *reading, const struct native_frame *frame, enum kind kind,
                      bool is_marked) {
    struct buffer *name = &reading->scratch;
    if (reading->options->lines && frame->place.line)
        add_line(name, frame->place);
    if (is_marked)
        buffer_add_string(name, mark_of(kind));
    struct origin origin = {.file = frame->place.file,
                            .module = frame->module,
                            .line = native_frame_keeps_line(reading) ? frame->place.line : 0};
    id_list_push(&reading->frames, builder_name_at(reading->builder, buffer_span(name), kind, &origin));
}

static void spell_symbol(struct reading *reading, struct span symbol) {
    buffer_add(buffer_clear(&reading->scratch),
               reading->options->signatures ? symbol_signature(symbol) : symbol_trim(symbol));
}

static void spell_unknown(struct reading *reading, const struct native_frame *frame) {
    struct buffer *name = buffer_clear(&reading->scratch);
    buffer_add_byte(name, '[');
    buffer_add(name, frame->module.length ? span_basename(frame->module) : SPAN("unknown"));
    if (reading->options->addrs && frame->address.length)
        buffer_printf(name, " <%.*s>", SPAN_ARG(frame->address));
    buffer_add_byte(name, ']');
}

// Pushes the calls that perf-map-agent lists after the first, and returns that one.
static struct span push_inlined_calls(struct reading *reading, const struct native_frame *frame) {
    struct span symbol = frame->symbol;
    for (size_t arrow; (arrow = span_find_last(symbol, "->")) != NOT_FOUND; symbol.length = arrow) {
        spell_symbol(reading, span_from(symbol, arrow + 2));
        push_name(reading, &(struct native_frame){.module = frame->module}, KIND_INLINED, true);
    }
    return symbol;
}

void native_frame_push(struct reading *reading, struct native_frame frame) {
    frame.is_inlined |= span_is(frame.module, "inlined");
    if (span_is(frame.module, "inlined") || span_is(frame.module, "[unknown]"))
        frame.module = SPAN("");
    if (frame.symbol.length == 0 || span_is(frame.symbol, "[unknown]"))
        spell_unknown(reading, &frame);
    else
        spell_symbol(reading,
                     is_inline_chain(frame.symbol) ? push_inlined_calls(reading, &frame) : frame.symbol);
    push_name(reading, &frame, kind_of(&frame), reading->options->annotate);
}

void native_frame_amend(struct reading *reading, struct source_place place, bool is_inlined) {
    if (reading->frames.count == 0)
        return;
    const struct names *names = reading_names(reading);
    uint32_t name = reading->frames.ids[--reading->frames.count];
    struct native_frame frame = {.module = name_origin(names, name).module,
                                 .place = place,
                                 .kind = KIND_NATIVE,
                                 .is_inlined = is_inlined};
    buffer_add(buffer_clear(&reading->scratch), name_shown(names, name));
    push_name(reading, &frame, kind_of(&frame), reading->options->annotate);
}
