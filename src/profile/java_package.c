#include "profile/java_package.h"

static bool starts_in_range(struct span text, char first, char last) {
    return text.length && text.at[0] >= first && text.at[0] <= last;
}

struct span java_package(struct span text, enum kind kind) {
    struct span none = span_head(text, 0), rest = text;
    if (kind == KIND_NATIVE || kind == KIND_CPP || kind == KIND_KERNEL)
        return none;
    size_t parts = 0;
    for (const char *separator = NULL; starts_in_range(rest, 'a', 'z'); parts++) {
        span_take(&rest, is_java_identifier_part);
        separator = separator ? separator : span_starts(rest, "/") ? "/" : ".";
        if (!span_skip(&rest, separator))
            return none;
    }
    struct span package = span_head(text, text.length - rest.length);
    if (!starts_in_range(rest, 'A', 'Z') && !span_starts(rest, "$"))
        return none;
    span_take(&rest, is_java_identifier_part);
    return kind == KIND_JAVA || parts >= 2 || span_starts(rest, ".") ? package : none;
}
