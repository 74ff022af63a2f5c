#include "view/where.h"

#include "base/pattern.h"
#include "base/text.h"

struct condition {
    struct span key;
    bool negated;
    struct pattern pattern;
};

// Either way, destroy the pattern.
static bool condition_init(struct condition *condition, const char *text, struct report *report) {
    const char *equals = strchr(text, '=');
    *condition = (struct condition){.key = {text, equals ? (size_t)(equals - text) : 0}};
    condition->negated = span_skip_last(&condition->key, "!");
    if (!equals || condition->key.length == 0)
        return report_fail(report, "--where needs KEY=RE or KEY!=RE, not '%s'", text);
    pattern_init(&condition->pattern, "--where", equals + 1, report);
    return !condition->pattern.failed;
}

bool check_conditions(flamec_strings conditions, struct report *report) {
    bool valid = true;
    for (size_t i = 0; valid && i < conditions.count; i++) {
        struct condition condition;
        valid = condition_init(&condition, conditions.items[i], report);
        pattern_destroy(&condition.pattern);
    }
    return valid;
}

bool check_label_key(const struct label_sets *sets, struct span key, const char *option,
                     struct report *report) {
    if (label_sets_have(sets, key))
        return true;
    struct dictionary keys = {0};
    struct buffer list = {0};
    label_sets_list_keys(sets, &keys);
    for (size_t i = 0; i < keys.count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", keys.entries[i].text);
    if (keys.failed || list.failed)
        report_fail(report, OUT_OF_MEMORY);
    else
        report_fail(report, "%s: there is no label '%.*s'; %s%s", option, SPAN_ARG(key),
                    keys.count ? "the labels are: " : "the input has none", buffer_string(&list));
    buffer_destroy(&list);
    dictionary_destroy(&keys);
    return false;
}

static bool apply_condition(bool *passes, const struct label_sets *sets, struct condition *condition,
                            struct report *report) {
    if (!check_label_key(sets, condition->key, "--where", report))
        return false;
    for (uint32_t set = 0; set < label_sets_count(sets); set++) {
        struct span value = labels_value(labels_text(sets, set), condition->key);
        bool matches = value.length && pattern_matches(&condition->pattern, value);
        passes[set] &= matches != condition->negated;
    }
    return !condition->pattern.failed;
}

bool choose_label_sets(bool **passes, const struct label_sets *sets, flamec_strings conditions,
                       struct report *report) {
    *passes = NULL;
    if (conditions.count == 0)
        return true;
    *passes = array_new(label_sets_count(sets), sizeof **passes);
    if (!*passes)
        return report_fail(report, OUT_OF_MEMORY);
    memset(*passes, true, label_sets_count(sets) * sizeof **passes);
    bool chosen = true;
    for (size_t i = 0; chosen && i < conditions.count; i++) {
        struct condition condition;
        chosen = condition_init(&condition, conditions.items[i], report) &&
                 apply_condition(*passes, sets, &condition, report);
        pattern_destroy(&condition.pattern);
    }
    return chosen;
}

void add_conditions_note(struct buffer *out, flamec_strings conditions) {
    for (size_t i = 0; i < conditions.count; i++) {
        buffer_add_string(out, i ? " and " : "Only the samples where ");
        text_add_clean(out, span_of(conditions.items[i]));
    }
    buffer_add_string(out, conditions.count ? ".\n" : "");
}
