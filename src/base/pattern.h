// PCRE2 patterns and s/// rules, applied to frame names.
#ifndef FLAMEC_BASE_PATTERN_H
#define FLAMEC_BASE_PATTERN_H

#include "base/report.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct pattern {
    const char *option, *text; // for messages
    struct report *report;
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    struct buffer replacement;
    bool replaces_all;
    bool failed; // and reported
};

// Both set `failed` on an error. Either way, call pattern_destroy.
void pattern_init(struct pattern *pattern, const char *option, const char *text, struct report *report);
void pattern_init_rule(struct pattern *pattern, const char *option, const char *rule, struct report *report);
void pattern_destroy(struct pattern *pattern);

bool pattern_matches(struct pattern *pattern, struct span name);

// Appends the name with the rule applied. Returns false, and appends nothing, if it does not match.
bool pattern_replace(struct pattern *pattern, struct span name, struct buffer *out);

#endif
