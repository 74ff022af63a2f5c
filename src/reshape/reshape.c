#include "reshape/reshape.h"

#include "profile/java_package.h"
#include "profile/rebuild.h"
#include "profile/waits.h"
#include "reshape/pattern.h"

struct reshaping {
    struct profile *profile;
    struct report *report;
};

// ---- Steps that depend on which names match

typedef void match_step(struct profile *profile, const bool *matches);

// Moves each stack to its innermost matching frame or, unless `cut`, only finds out whether it has one.
static void select_stacks(struct profile *profile, const bool *matches, bool keep_matching, bool cut) {
    struct tree *tree = &profile->tree;
    uint32_t *node_map = array_new(tree->node_count, sizeof *node_map);
    if (!node_map) {
        tree->fault = OUT_OF_MEMORY;
        return;
    }
    node_map[ROOT] = DROPPED;
    for (uint32_t node = 1; node < tree->node_count; node++)
        node_map[node] = matches[tree->nodes[node].name] ? node : node_map[tree->nodes[node].parent];
    for (uint32_t node = 1; node < tree->node_count && !cut; node++)
        node_map[node] = (node_map[node] != DROPPED) == keep_matching ? node : DROPPED;
    tree_move_stacks(tree, node_map, profile->filtered_out);
    free(node_map);
}

static void include(struct profile *profile, const bool *matches) {
    select_stacks(profile, matches, true, false);
}

static void exclude(struct profile *profile, const bool *matches) {
    select_stacks(profile, matches, false, false);
}

static uint32_t place_callee(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const bool *matches = context;
    if (parent == DROPPED && !matches[name])
        return DROPPED;
    return tree_child(tree, parent == DROPPED ? ROOT : parent, name);
}

static void focus(struct profile *profile, const bool *matches) {
    if (profile->reversed) {
        select_stacks(profile, matches, true, true);
        profile_note(profile, SPAN("Callers only: what a focused function called counts as its own weight."));
    } else {
        rebuild_tree(profile, DROPPED, place_callee, (void *)matches);
    }
}

static uint32_t place_unless_hidden(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const bool *matches = context;
    return matches[name] ? parent : tree_child(tree, parent, name);
}

static void hide(struct profile *profile, const bool *matches) {
    rebuild_tree(profile, ROOT, place_unless_hidden, (void *)matches);
}

// A pattern may be written for the name as the graph shows it, or as folded text has it, with its _[k].
static bool name_matches(struct pattern *pattern, const struct names *names, uint32_t name) {
    struct span shown = name_shown(names, name), whole = name_text(names, name);
    return pattern_matches(pattern, shown) ||
           (whole.length > shown.length && pattern_matches(pattern, whole));
}

static bool check(const struct reshaping *reshaping) {
    return profile_check(reshaping->profile, reshaping->report);
}

static bool apply_pattern(const struct reshaping *reshaping, const char *option, const char *text,
                          match_step *step) {
    struct profile *profile = reshaping->profile;
    bool had_stacks = profile->tree.stack_count > 0;
    struct pattern pattern;
    pattern_init(&pattern, option, text, reshaping->report);
    bool *matches = array_new(names_count(&profile->names), sizeof *matches);
    for (uint32_t name = ROOT_NAME + 1; matches && name < names_count(&profile->names); name++)
        matches[name] = name_matches(&pattern, &profile->names, name);
    if (!matches)
        profile->tree.fault = OUT_OF_MEMORY;
    else if (!pattern.failed)
        step(profile, matches);
    free(matches);
    pattern_destroy(&pattern);
    if (pattern.failed || !check(reshaping))
        return false;
    if (had_stacks && profile->tree.stack_count == 0)
        return report_fail(reshaping->report,
                           step == exclude ? "no stack matched the filters: %s '%s' dropped them all"
                                           : "no stack matched %s '%s'",
                           option, text);
    return true;
}

static bool apply_patterns(const struct reshaping *reshaping, const char *option, flamec_strings texts,
                           match_step *step) {
    for (size_t i = 0; i < texts.count; i++)
        if (!apply_pattern(reshaping, option, texts.items[i], step))
            return false;
    return true;
}

static bool drop_idle(const struct reshaping *reshaping) {
    struct profile *profile = reshaping->profile;
    bool had_stacks = profile->tree.stack_count > 0;
    profile_drop_waits(profile, WAITS_AND_IDLING, profile->filtered_out);
    return check(reshaping) &&
           (!had_stacks || profile->tree.stack_count > 0 ||
            report_fail(reshaping->report, "no stack matched the filters: --no-idle dropped them all"));
}

// ---- Steps that change names

// Appends a name's new text and returns true, or leaves the name as it is.
typedef bool name_step(void *context, const struct names *names, uint32_t name, struct buffer *out);

static bool change_names(const struct reshaping *reshaping, name_step *step, void *context) {
    struct profile *profile = reshaping->profile;
    size_t count = names_count(&profile->names);
    uint32_t *name_map = array_new(count, sizeof *name_map);
    struct buffer text = {0};
    for (uint32_t name = ROOT_NAME + 1; name_map && name < count; name++) {
        if (!step(context, &profile->names, name, buffer_clear(&text)))
            name_map[name] = name;
        else if (text.length == 0)
            name_map[name] = DROPPED;
        else
            name_map[name] =
                names_intern(&profile->names, buffer_span(&text), name_kind(&profile->names, name));
    }
    if (name_map && !text.failed)
        rebuild_with_names(profile, name_map);
    else
        profile->tree.fault = OUT_OF_MEMORY;
    buffer_destroy(&text);
    free(name_map);
    return check(reshaping);
}

static bool rename_by_rule(void *context, const struct names *names, uint32_t name, struct buffer *out) {
    struct span shown = name_shown(names, name), whole = name_text(names, name);
    if (!pattern_replace(context, shown, out))
        return whole.length > shown.length && pattern_replace(context, whole, out);
    if (out->length)
        buffer_add(out, span_from(whole, shown.length));
    return true;
}

static bool apply_rules(const struct reshaping *reshaping, flamec_strings rules) {
    bool applied = true;
    for (size_t i = 0; applied && i < rules.count; i++) {
        struct pattern rule;
        pattern_init_rule(&rule, "--rename", rules.items[i], reshaping->report);
        applied = !rule.failed && change_names(reshaping, rename_by_rule, &rule) && !rule.failed;
        pattern_destroy(&rule);
    }
    return applied;
}

static bool is_qualified_name_part(char c) {
    return is_java_identifier_part(c) || c == '.' || c == '/' || c == '-';
}

static bool is_between_names(char c) {
    return !is_qualified_name_part(c);
}

static bool shorten_packages(void *context, const struct names *names, uint32_t name, struct buffer *out) {
    bool keep_initials = *(const bool *)context;
    for (struct span rest = name_text(names, name); rest.length;) {
        struct span package = java_package(rest, name_kind(names, name));
        rest = span_from(rest, package.length);
        while (keep_initials && package.length) {
            buffer_add(out, span_head(span_take(&package, is_java_identifier_part), 1));
            buffer_add(out, span_head(package, 1));
            package = span_from(package, 1);
        }
        buffer_add(out, span_take(&rest, is_qualified_name_part));
        buffer_add(out, span_take(&rest, is_between_names));
    }
    return out->length != name_text(names, name).length;
}

// ---- Steps that look at a frame's caller

static uint32_t place_unless_recursive(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    (void)context;
    return parent != ROOT && tree->nodes[parent].name == name ? parent : tree_child(tree, parent, name);
}

static bool fold_recursion(const struct reshaping *reshaping) {
    rebuild_tree(reshaping->profile, ROOT, place_unless_recursive, NULL);
    return check(reshaping);
}

struct wakers {
    struct names *names;
    struct buffer text;
    struct id_list above_separator; // for each node of the new tree, 1 or 0
};

static uint32_t place_waker(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    struct wakers *wakers = context;
    struct span text = name_text(wakers->names, name);
    bool is_waker = parent < wakers->above_separator.count && wakers->above_separator.ids[parent];
    if (is_waker && !span_is(text, "--") && !span_is(text, "-") && !span_ends(text, "_[w]")) {
        buffer_add(buffer_clear(&wakers->text), name_shown(wakers->names, name));
        buffer_add_string(&wakers->text, "_[w]");
        name = names_intern(wakers->names, buffer_span(&wakers->text), KIND_WAKER);
    }
    uint32_t node = tree_child(tree, parent, name);
    if (node == wakers->above_separator.count)
        id_list_push(&wakers->above_separator, is_waker || span_is(text, "--"));
    return node;
}

static bool mark_wakers(const struct reshaping *reshaping) {
    struct wakers wakers = {.names = &reshaping->profile->names};
    id_list_push(&wakers.above_separator, false);
    rebuild_tree(reshaping->profile, ROOT, place_waker, &wakers);
    if (wakers.text.failed || wakers.above_separator.failed)
        reshaping->profile->tree.fault = OUT_OF_MEMORY;
    buffer_destroy(&wakers.text);
    free(wakers.above_separator.ids);
    return check(reshaping);
}

bool reshape_profile(struct profile *profile, const flamec_reshape_options *options, struct report *report) {
    const struct reshaping reshaping = {profile, report};
    profile->reversed ^= options->reverse;
    return check(&reshaping) && apply_patterns(&reshaping, "--include", options->include, include) &&
           apply_patterns(&reshaping, "--exclude", options->exclude, exclude) &&
           (!options->no_idle || drop_idle(&reshaping)) &&
           apply_patterns(&reshaping, "--focus", options->focus, focus) &&
           apply_patterns(&reshaping, "--hide", options->hide, hide) &&
           apply_rules(&reshaping, options->rename) &&
           (!options->simple_names || change_names(&reshaping, shorten_packages, &(bool){false})) &&
           (!options->short_packages || change_names(&reshaping, shorten_packages, &(bool){true})) &&
           (!options->fold_recursion || fold_recursion(&reshaping)) &&
           (!options->mark_wakers || mark_wakers(&reshaping));
}
