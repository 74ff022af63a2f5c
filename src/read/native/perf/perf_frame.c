#include "read/native/perf/perf_frame.h"

#include "read/native/perf/columns.h"

// How `insnlen`, `insn`, `iregs` or `uregs`, and `ipc` start.
static const char *const trailer_starts[] = {" ilen: ", " insn: ", " ABI:", " IPC: "};

bool perf_is_frame(struct span line) {
    enum { MOST_DIGITS = 16 };
    span_take(&line, is_space);
    size_t digits = span_take(&line, is_hex).length;
    return digits > 0 && digits <= MOST_DIGITS && (line.length == 0 || is_space(line.at[0]));
}

bool perf_is_padded_frame(struct span line) {
    return perf_is_frame(line) && take_column(&line).width >= ADDRESS_WIDTH;
}

struct native_frame perf_parse_frame(struct span line) {
    struct native_frame frame = {.address = take_column(&line).text, .kind = KIND_NATIVE};
    frame.symbol = symbol_without_offset(symbol_take_module(span_trim(line), &frame.module));
    frame.module = symbol_without_offset(frame.module);
    return frame;
}

bool perf_is_location(struct span line) {
    span_skip_last(&line, " (inlined)");
    bool is_indented = span_take(&line, is_space).length > 0;
    if (!is_indented && span_has(line, " "))
        return false;
    if (span_skip_last(&line, "]"))
        return span_take_last(&line, is_hex).length && span_ends(line, "[");
    return span_take_last(&line, is_digit).length && span_ends(line, ":");
}

// `FROM/TO/FLAGS`, where the flags say whether it was predicted, in a transaction or aborted.
static bool has_branch(struct span line) {
    return span_has(line, "/-/-/") || span_has(line, "/X/-/") || span_has(line, "/X/A/");
}

bool perf_is_trailer(struct span line) {
    struct span text = span_trim(line);
    if (span_skip(&text, "|"))
        return span_take(&text, is_digit).length > 0;
    for (size_t i = 0; i < COUNT_OF(trailer_starts); i++)
        if (span_starts(text, trailer_starts[i] + 1))
            return true;
    // `data_page_size` and `code_page_size`, such as 4K.
    struct span unit = text;
    bool is_size = span_take(&unit, is_digit).length && (span_is(unit, "K") || span_is(unit, "M"));
    return is_size || has_branch(text);
}

struct span perf_without_trailer(struct span text) {
    for (size_t i = 0; i < COUNT_OF(trailer_starts); i++)
        text = span_head(text, span_find(text, trailer_starts[i]));
    if (span_ends(text, ")"))
        return text;
    // Fields without a mark of their own can be told only when a module stands before them.
    size_t bracket = span_find_last(text, ") ");
    struct span up_to_bracket = span_head(text, bracket == NOT_FOUND ? 0 : bracket + 1), module;
    symbol_take_module(up_to_bracket, &module);
    return span_starts(module, "/") || span_starts(module, "[") ? up_to_bracket : span_trim_end(text);
}
