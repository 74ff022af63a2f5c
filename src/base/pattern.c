#include "base/pattern.h"

#include "base/text.h"

// Address space only: the stack starts small and grows. PCRE2's own 32 KB fail on a 3 KB template name.
enum { FIRST_STACK_BYTES = 32 << 10, MAX_STACK_BYTES = 256 << 20 };

static bool fail(struct pattern *pattern, const char *cause) {
    if (!pattern->failed)
        report_fail(pattern->report, "%s '%s': %s", pattern->option, pattern->text, cause);
    pattern->failed = true;
    return false;
}

static bool fail_with_code(struct pattern *pattern, int code) {
    PCRE2_UCHAR cause[160];
    pcre2_get_error_message(code, cause, sizeof cause);
    return fail(pattern, (const char *)cause);
}

static void compile(struct pattern *pattern, struct span expression, uint32_t flags) {
    int code;
    PCRE2_SIZE offset;
    pattern->code = pcre2_compile((PCRE2_SPTR)expression.at, expression.length,
                                  PCRE2_UTF | PCRE2_NEVER_BACKSLASH_C | flags, &code, &offset, NULL);
    if (!pattern->code) {
        fail_with_code(pattern, code);
        return;
    }
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE); // where this fails, PCRE2 interprets
    pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    pattern->context = pcre2_match_context_create(NULL);
    if (!pattern->match || !pattern->context) {
        fail(pattern, OUT_OF_MEMORY);
        return;
    }
    pattern->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MAX_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(pattern->context, NULL, pattern->stack); // NULL leaves PCRE2's own
}

void pattern_init(struct pattern *pattern, const char *option, const char *text, struct report *report) {
    *pattern = (struct pattern){.option = option, .text = text, .report = report};
    compile(pattern, span_of(text), 0);
}

// Takes the text up to the next delimiter that has no backslash before it.
static bool take_part(struct span *rule, char delimiter, struct span *part) {
    size_t end = 0;
    while (end < rule->length && rule->at[end] != delimiter)
        end += rule->at[end] == '\\' ? 2 : 1;
    *part = span_head(*rule, end);
    bool closed = end < rule->length;
    *rule = span_from(*rule, end + 1);
    return closed;
}

// Puts Perl's and sed's terms into PCRE2's: \1 is a group, $& is the match, and any other escaped character
// or dollar sign is itself.
static void translate_replacement(struct buffer *out, struct span text) {
    while (text.length) {
        if (span_skip(&text, "$&")) {
            buffer_add_string(out, "${0}");
            continue;
        }
        bool escaped = text.length > 1 && span_skip(&text, "\\");
        char c = text.at[0];
        text = span_from(text, 1);
        bool names_group = text.length && (is_digit(text.at[0]) || text.at[0] == '{');
        if (escaped && is_digit(c))
            buffer_printf(out, "${%c}", c);
        else if (c == '$' && (escaped || !names_group))
            buffer_add_string(out, "$$");
        else
            buffer_add_byte(out, c);
    }
}

void pattern_init_rule(struct pattern *pattern, const char *option, const char *rule, struct report *report) {
    *pattern = (struct pattern){.option = option, .text = rule, .report = report};
    struct span rest = span_from(span_of(rule), 2), expression, replacement;
    if (rule[0] != 's' || !rule[1] || !take_part(&rest, rule[1], &expression) ||
        !take_part(&rest, rule[1], &replacement) || rest.at[strspn(rest.at, "gi")]) {
        fail(pattern, "expected s/PATTERN/TEXT/, with g or i after it if wanted");
        return;
    }
    pattern->replaces_all = span_has(rest, "g");
    translate_replacement(&pattern->replacement, replacement);
    if (pattern->replacement.failed || !text_is_clean(replacement))
        fail(pattern, pattern->replacement.failed ? OUT_OF_MEMORY : "the new text is not printable UTF-8");
    compile(pattern, expression, span_has(rest, "i") ? PCRE2_CASELESS : 0);
}

void pattern_destroy(struct pattern *pattern) {
    pcre2_match_data_free(pattern->match);
    pcre2_match_context_free(pattern->context);
    pcre2_jit_stack_free(pattern->stack);
    pcre2_code_free(pattern->code);
    buffer_destroy(&pattern->replacement);
}

bool pattern_matches(struct pattern *pattern, struct span name) {
    if (pattern->failed)
        return false;
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)name.at, name.length, 0, PCRE2_NO_UTF_CHECK,
                             pattern->match, pattern->context);
    return result >= 0 || (result != PCRE2_ERROR_NOMATCH && fail_with_code(pattern, result));
}

bool pattern_replace(struct pattern *pattern, struct span name, struct buffer *out) {
    uint32_t flags = PCRE2_NO_UTF_CHECK | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                     (pattern->replaces_all ? PCRE2_SUBSTITUTE_GLOBAL : 0);
    struct span replacement = buffer_span(&pattern->replacement);
    // When the room is too small, PCRE2 says how much it needs.
    for (PCRE2_SIZE length = 2 * name.length + replacement.length + 1; !pattern->failed;) {
        char *room = buffer_reserve(out, length);
        if (!room)
            return fail(pattern, OUT_OF_MEMORY);
        int result = pcre2_substitute(pattern->code, (PCRE2_SPTR)name.at, name.length, 0, flags,
                                      pattern->match, pattern->context, (PCRE2_SPTR)replacement.at,
                                      replacement.length, (PCRE2_UCHAR *)room, &length);
        if (result >= 0) {
            out->length += result ? length : 0;
            return result > 0;
        }
        if (result != PCRE2_ERROR_NOMEMORY)
            fail_with_code(pattern, result);
    }
    return false;
}
