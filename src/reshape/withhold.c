#include "reshape/withhold.h"

#include "profile/rebuild.h"
#include "profile/relabel.h"

static bool label_matches(struct pattern *pattern, struct label label) {
    bool is_id =
        span_is(label.key, LABEL_PID) || span_is(label.key, LABEL_TID) || span_is(label.key, LABEL_LANE);
    return !is_id && pattern_matches(pattern, label.value);
}

bool matches_a_label(struct pattern *pattern, const struct profile *profile) {
    for (uint32_t set = 0; set < label_sets_count(&profile->labels); set++) {
        struct span text = labels_text(&profile->labels, set);
        for (struct label label; labels_next(&text, &label);)
            if (label_matches(pattern, label))
                return true;
    }
    return false;
}

static void add_unless_hidden(void *pattern, struct label_sets *into, struct span text) {
    for (struct label label; labels_next(&text, &label);)
        if (!label_matches(pattern, label))
            labels_add(into, label);
}

void hide_labels(struct pattern *pattern, struct profile *profile) {
    profile_relabel(profile, add_unless_hidden, pattern);
}

static void add_renamed(void *rule, struct label_sets *into, struct span text) {
    struct buffer value = {0};
    for (struct label label; labels_next(&text, &label);) {
        if (label_matches(rule, label) && pattern_replace(rule, label.value, buffer_clear(&value)))
            label.value = buffer_span(&value);
        labels_add(into, label);
    }
    into->sets.failed |= value.failed;
    buffer_destroy(&value);
}

void rename_labels(struct pattern *rule, struct profile *profile) {
    profile_relabel(profile, add_renamed, rule);
}

static bool gives_name_away(struct pattern *rule, const struct names *names, uint32_t name) {
    struct origin origin = name_origin(names, name);
    if (origin.file.length == 0 && origin.module.length == 0)
        return false;
    return pattern_matches(rule, name_shown(names, name)) ||
           (origin.file.length && pattern_matches(rule, origin.file)) ||
           (origin.module.length && pattern_matches(rule, origin.module));
}

static uint32_t without_origin(struct names *names, uint32_t name) {
    struct origin origin = {.line = name_origin(names, name).line};
    uint32_t bare = names_intern_at(names, name_text(names, name), name_kind(names, name), &origin);
    return name_add_owner(names, bare, name_owner(names, name));
}

void forget_origins(struct pattern *rule, struct profile *profile) {
    struct names *names = &profile->names;
    if (!names->has_origins)
        return;
    size_t count = names_count(names);
    uint32_t *name_map = array_new(count, sizeof *name_map);
    bool changes = false;
    for (uint32_t name = ROOT_NAME + 1; name_map && name < count; name++) {
        name_map[name] = gives_name_away(rule, names, name) ? without_origin(names, name) : name;
        changes |= name_map[name] != name;
    }
    if (!name_map)
        profile_fail(profile, OUT_OF_MEMORY);
    if (changes)
        rebuild_with_names(profile, name_map);
    free(name_map);
}
