#include "read/log_prefix.h"

// In a pattern, 9 stands for one or more digits and A for one or more letters.
static bool skip_pattern(struct span *text, const char *pattern) {
    struct span rest = *text;
    for (; *pattern; pattern++) {
        bool matches = *pattern == '9'   ? span_take(&rest, is_digit).length > 0
                       : *pattern == 'A' ? span_take(&rest, is_letter).length > 0
                                         : span_skip(&rest, (char[]){*pattern, '\0'});
        if (!matches)
            return false;
    }
    *text = rest;
    return true;
}

static bool is_time_part(char c) {
    return is_word(c) || c == ':' || c == '.' || c == ',' || c == '+' || c == '-' || c == ']';
}

static bool skip_time(struct span *text) {
    static const char *const starts[] = {
        "9-9-9T9:9",   "9-9-9 9:9",    "9/9/9 9:9", "9/A/9:9:9",
        "9:9:9",       "9-9 9:9:9",    "A 9 9:9:9", "A  9 9:9:9", // syslog
        "A A 9 9:9:9", "A A  9 9:9:9",                            // date
        "A9 9:9:9",                                               // glog
    };
    struct span rest = *text;
    bool bracketed = span_skip(&rest, "[");
    span_take(&rest, is_plain_space);
    // The kernel and the JVM count seconds from their start.
    bool found = bracketed && (skip_pattern(&rest, "9.9]") || skip_pattern(&rest, "9.9s]"));
    for (size_t i = 0; !found && i < COUNT_OF(starts); i++)
        found = skip_pattern(&rest, starts[i]);
    span_take(&rest, is_time_part);
    if (found)
        *text = rest;
    return found;
}

static bool skip_level(struct span *text) {
    static const char *const levels[] = {"DEBUG", "INFO", "WARN", "WARNING", "ERROR", "SEVERE", "FATAL"};
    struct span rest = *text;
    span_skip(&rest, "[");
    struct span word = span_take(&rest, is_word);
    (void)(span_skip(&rest, "]") || span_skip(&rest, ":"));
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (span_is(word, levels[i])) {
            *text = rest;
            return true;
        }
    return false;
}

static bool is_service_part(char c) {
    return is_word(c) || c == '-' || c == '.' || c == '/';
}

// `web-1  |` from docker compose, or `[pod/web-1/app]` from kubectl.
static bool skip_service(struct span *text) {
    struct span rest = *text;
    bool is_pod = span_skip(&rest, "[pod/");
    bool has_name = rest.length && is_letter(rest.at[0]) && span_take(&rest, is_service_part).length > 0;
    bool has_gap = span_take(&rest, is_plain_space).length > 0;
    bool found = has_name && (is_pod ? span_skip(&rest, "]") : has_gap && span_skip(&rest, "|"));
    if (found)
        *text = rest;
    return found;
}

// A space must follow, so that a root frame such as `14:05:00;main` is none.
static bool skip_field(struct span *text) {
    struct span rest = *text;
    if (!skip_time(&rest) && !skip_level(&rest) && !skip_service(&rest))
        return false;
    if (span_take(&rest, is_space).length == 0 && rest.length > 0 && rest.at[0] != '[')
        return false;
    *text = rest;
    return true;
}

struct span log_prefix_of(struct span line) {
    struct span rest = line;
    while (rest.length && skip_field(&rest))
        continue;
    return span_head(line, line.length - rest.length);
}

struct span log_prefix_of_all(struct span text) {
    struct span first = SPAN("");
    bool is_first_line = true;
    size_t count = 0, others = 0;
    for (struct span line; span_next_line(&text, &line); is_first_line = false) {
        struct span prefix = log_prefix_of(line);
        first = first.length ? first : prefix;
        count += prefix.length > 0;
        if (prefix.length || line.length == 0)
            continue;
        // A log viewer may start with a line of its own, and the last line may be cut.
        if (!is_first_line && text.length)
            return SPAN("");
        others++;
    }
    return count > others ? first : SPAN("");
}
