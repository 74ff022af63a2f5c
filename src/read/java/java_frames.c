#include "read/java/java_frames.h"

#include "read/amount.h"
#include "read/java/java_names.h"

#include <inttypes.h>

// A slash before a digit is part of a hidden class's name: a.B$$Lambda/0x0000000083021268.run.
static struct span without_module(struct span name) {
    for (size_t at = name.length; at-- > 1;)
        if (name.at[at - 1] == '/' && !is_digit(name.at[at]))
            return span_from(name, at);
    return name;
}

static bool is_location(struct span text) {
    return span_has(text, ":") || span_ends(text, ".java") || span_is(text, "Native Method") ||
           span_is(text, "Unknown Source");
}

// B.java:12 or java.base@17/B.java:12. hprof may have `Unknown line` for the number.
static struct span source_file(struct span location) {
    struct span file = span_basename(span_head(location, span_find_last_byte(location, ':')));
    return is_location(location) && span_has(file, ".") ? file : SPAN("");
}

// Appends what the options ask for of the text in a method's brackets, and returns the frame's origin.
static struct origin add_detail(struct java_frames *frames, struct reading *reading, struct span brackets,
                                bool is_leaf) {
    struct span inside = span_head(brackets, span_find_last_byte(brackets, ')'));
    struct origin origin = {.file = source_file(inside), .module = SPAN("")};
    if (wants_line(reading, is_leaf))
        origin.line = parse_line_number(inside);
    if (reading->options->lines && origin.line) {
        buffer_printf(&reading->scratch, ":%" PRIu32, origin.line);
        frames->found.lines = true;
    }
    if (reading->options->signatures && frames->has_arguments && !is_location(inside) &&
        (inside.length || frames->empty_lists_are_real)) {
        buffer_printf(&reading->scratch, "(%.*s)", SPAN_ARG(inside));
        frames->found.signatures = true;
    }
    return origin;
}

bool java_is_frame(struct span text) {
    return span_ends(text, ")") && span_find_byte(text, '(') != NOT_FOUND && !span_starts(text, "at ");
}

uint32_t java_parse_frame(struct java_frames *frames, struct reading *reading, struct span text,
                          bool is_leaf) {
    struct span brackets = text;
    struct span name = span_cut(&brackets, '(');
    bool is_method = name.length < text.length;
    name = span_trim_end(frames->has_modules ? without_module(name) : name);
    struct buffer *out = buffer_clear(&reading->scratch);
    if (!is_method) {
        java_add_class(out, name);
        struct origin origin = {.file = SPAN(""), .module = java_package_of(buffer_span(out))};
        return builder_name_at(reading->builder, buffer_span(out), KIND_JAVA, &origin);
    }
    java_add_method(out, name);
    size_t class_length = span_find_last_byte(buffer_span(out), '.');
    struct origin origin = add_detail(frames, reading, brackets, is_leaf);
    origin.module = java_package_of(span_head(buffer_span(out), class_length));
    return builder_name_at(reading->builder, buffer_span(out), KIND_JAVA, &origin);
}

uint32_t java_frame_name(struct java_frames *frames, struct reading *reading, struct span text,
                         bool is_leaf) {
    // All lines of one method share an entry, unless they are to be told apart.
    struct span key = text;
    if (wants_line(reading, is_leaf) || !span_skip_last(&key, ")") ||
        !span_take_last(&key, is_digit).length || !span_ends(key, ":"))
        key = text;
    uint32_t name = dictionary_value(&frames->cache, key);
    if (name == NO_ITEM) {
        name = java_parse_frame(frames, reading, text, is_leaf);
        if (dictionary_add(&frames->cache, key, name) == NO_ITEM)
            reading_fail(reading, OUT_OF_MEMORY);
    }
    return name;
}

void java_frames_destroy(struct java_frames *frames) {
    dictionary_destroy(&frames->cache);
}

void warn_of_missing_details(struct reading *reading, unsigned honours, struct java_details found) {
    if (honours & HONOURS_LINES && reading->options->lines && !found.lines)
        reading_warn(reading, "--lines has no effect: this file has no line numbers");
    if (honours & HONOURS_SIGNATURES && reading->options->signatures && !found.signatures)
        reading_warn(reading, "--signatures has no effect: this file has no argument lists");
}
