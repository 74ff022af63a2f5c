#include "reshape/reshape.h"

#include "base/pattern.h"
#include "profile/function_names.h"
#include "profile/java_package.h"
#include "profile/rebuild.h"
#include "reshape/both_sides.h"
#include "reshape/fix_view.h"
#include "reshape/idle.h"
#include "reshape/withhold.h"
#include "view/choice.h"
#include "view/code/owners.h"
#include "view/roots.h"
#include "view/where.h"

struct reshaping {
    struct profile *profile;
    flamec_view *view;
    struct report *report;
};

static bool check(const struct reshaping *reshaping) {
    return profile_check(reshaping->profile, reshaping->report);
}

// Whether the metric that is shown has any, on either side.
static bool has_stacks(const struct reshaping *reshaping) {
    const struct series *after = view_series(reshaping->view, reshaping->profile);
    const struct series *before =
        after ? profile_find_series(reshaping->profile, after->metric.name, BEFORE) : NULL;
    return (after && after->row_count) || (before && before->row_count);
}

// People hide and rename to keep a name out of a graph, and must hear if that has not happened.
static void warn_of_no_match(const struct reshaping *reshaping, const char *option, const char *text) {
    if (has_stacks(reshaping))
        report_warn(reshaping->report, "%s '%s' matches no frame, so it changes nothing", option, text);
}

// A step has found a flag for each name that it affects. If a root frame is among them, it must become a
// frame like the others first. Returns whether any name is.
static bool prepare_for_step(const struct reshaping *reshaping, const struct id_list *root_names,
                             const bool *affected, size_t name_count) {
    for (size_t i = 0; i < root_names->count; i++)
        if (affected[root_names->ids[i]]) {
            fix_roots(reshaping->profile, reshaping->view);
            break;
        }
    return memchr(affected, true, name_count);
}

typedef void label_step(struct pattern *pattern, struct profile *profile);

// What the view makes of the labels is settled before they change. A normalized differential needs them as
// they are, and stores none. Returns whether any label matches.
static bool change_labels(const struct reshaping *reshaping, struct pattern *pattern, label_step *step) {
    struct profile *profile = reshaping->profile;
    flamec_view view = view_for_profile(reshaping->view, profile);
    if (view.normalize || pattern->failed || !matches_a_label(pattern, profile))
        return false;
    bool had_stacks = has_stacks(reshaping);
    pattern->failed |= !fix_where(profile, reshaping->view, reshaping->report);
    if (had_stacks && !has_stacks(reshaping))
        pattern->failed = !report_fail(reshaping->report, NO_SAMPLE_PASSES);
    if (view_has_roots(&view, profile))
        fix_roots(profile, reshaping->view);
    step(pattern, profile);
    return true;
}

// ---- Steps that depend on which names match

typedef void match_step(const struct reshaping *reshaping, const bool *matches);

// Moves each stack to its innermost matching frame or, unless `cut`, only finds out whether it has one.
static void select_stacks(struct profile *profile, const bool *matches, bool keep_matching, bool cut) {
    struct tree *tree = &profile->tree;
    uint32_t *node_map = array_new(tree->node_count, sizeof *node_map);
    if (!node_map) {
        profile_fail(profile, OUT_OF_MEMORY);
        return;
    }
    node_map[ROOT] = DROPPED;
    for (uint32_t node = 1; node < tree->node_count; node++)
        node_map[node] = matches[tree->nodes[node].name] ? node : node_map[tree->nodes[node].parent];
    for (uint32_t node = 0; node < tree->node_count && !cut; node++)
        node_map[node] = (node_map[node] != DROPPED) == keep_matching ? node : DROPPED;
    move_samples(profile, node_map);
    free(node_map);
}

static void include(const struct reshaping *reshaping, const bool *matches) {
    select_stacks(reshaping->profile, matches, true, false);
}

static void exclude(const struct reshaping *reshaping, const bool *matches) {
    select_stacks(reshaping->profile, matches, false, false);
}

static uint32_t place_callee(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const bool *matches = context;
    if (parent == DROPPED && !matches[name])
        return DROPPED;
    return tree_child(tree, parent == DROPPED ? ROOT : parent, name);
}

static void focus(const struct reshaping *reshaping, const bool *matches) {
    struct profile *profile = reshaping->profile;
    if (view_for_profile(reshaping->view, profile).reverse) {
        select_stacks(profile, matches, true, true);
        notes_add(&profile->notes,
                  SPAN("Callers only: what a focused function called counts as its own weight."));
    } else {
        rebuild_tree(profile, DROPPED, place_callee, (void *)matches);
        drop_roots(profile, reshaping->view);
    }
}

static uint32_t place_unless_hidden(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const bool *matches = context;
    return matches[name] ? parent : tree_child(tree, parent, name);
}

static void hide(const struct reshaping *reshaping, const bool *matches) {
    rebuild_tree(reshaping->profile, ROOT, place_unless_hidden, (void *)matches);
}

bool name_matches(struct pattern *pattern, const struct names *names, uint32_t name, struct buffer *scratch) {
    struct span shown = name_shown(names, name), whole = name_text(names, name);
    struct span function = function_name(shown, scratch);
    return pattern_matches(pattern, shown) ||
           (whole.length > shown.length && pattern_matches(pattern, whole)) ||
           (!span_equal(function, shown) && pattern_matches(pattern, function));
}

static void apply_matches(const struct reshaping *reshaping, struct pattern *pattern, match_step *step) {
    struct profile *profile = reshaping->profile;
    bool hides_label = step == hide && change_labels(reshaping, pattern, hide_labels);
    struct id_list root_names = {0};
    list_root_names(&root_names, profile, reshaping->view);
    size_t count = names_count(&profile->names);
    bool *matches = array_new(count, sizeof *matches);
    struct buffer scratch = {0};
    for (uint32_t name = ROOT_NAME + 1; matches && name < count; name++)
        matches[name] = name_matches(pattern, &profile->names, name, &scratch);
    if (!matches || scratch.failed)
        profile_fail(profile, OUT_OF_MEMORY);
    buffer_destroy(&scratch);
    if (matches && profile->has_separate_sides && !reshaping->view->no_matching)
        match_both_sides_alike(profile, matches);
    if (matches && !pattern->failed && !profile_fault(profile)) {
        if (prepare_for_step(reshaping, &root_names, matches, count) || step == include || step == focus)
            step(reshaping, matches);
        else if (!hides_label)
            warn_of_no_match(reshaping, pattern->option, pattern->text);
    }
    free(matches);
    free(root_names.ids);
}

static bool apply_pattern(const struct reshaping *reshaping, const char *option, const char *text,
                          match_step *step) {
    bool had_stacks = has_stacks(reshaping);
    struct pattern pattern;
    pattern_init(&pattern, option, text, reshaping->report);
    apply_matches(reshaping, &pattern, step);
    pattern_destroy(&pattern);
    if (pattern.failed || !check(reshaping))
        return false;
    if (had_stacks && !has_stacks(reshaping))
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
    bool had_stacks = has_stacks(reshaping);
    drop_idle_samples(reshaping->profile);
    return check(reshaping) &&
           (!had_stacks || has_stacks(reshaping) ||
            report_fail(reshaping->report, "no stack matched the filters: --no-idle dropped them all"));
}

// ---- Steps that change names

// Appends a name's new text and returns true, or leaves the name as it is.
typedef bool name_step(void *context, const struct names *names, uint32_t name, struct buffer *out);

// The frame keeps its kind, its origin and its owner. One whose name has become empty is removed.
static uint32_t renamed(struct names *names, uint32_t name, struct span text) {
    struct origin origin = name_origin(names, name);
    if (text.length == 0)
        return DROPPED;
    return name_add_owner(names, names_intern_at(names, text, name_kind(names, name), &origin),
                          name_owner(names, name));
}

// Returns whether any name changed. Failure shows as the profile's fault.
static bool change_names(const struct reshaping *reshaping, name_step *step, void *context) {
    struct profile *profile = reshaping->profile;
    struct id_list root_names = {0};
    list_root_names(&root_names, profile, reshaping->view);
    size_t count = names_count(&profile->names);
    uint32_t *name_map = array_new(count, sizeof *name_map);
    bool *changed = array_new(count, sizeof *changed);
    struct buffer text = {0};
    for (uint32_t name = ROOT_NAME + 1; name_map && changed && name < count; name++) {
        changed[name] = step(context, &profile->names, name, buffer_clear(&text));
        name_map[name] = changed[name] ? renamed(&profile->names, name, buffer_span(&text)) : name;
    }
    if (!name_map || !changed || text.failed)
        profile_fail(profile, OUT_OF_MEMORY);
    bool changes = name_map && changed && !profile_fault(profile) &&
                   prepare_for_step(reshaping, &root_names, changed, count);
    if (changes)
        rebuild_with_names(profile, name_map);
    buffer_destroy(&text);
    free(changed);
    free(name_map);
    free(root_names.ids);
    return changes;
}

static bool rename_by_rule(void *context, const struct names *names, uint32_t name, struct buffer *out) {
    struct span shown = name_shown(names, name), whole = name_text(names, name);
    if (!pattern_replace(context, shown, out))
        return whole.length > shown.length && pattern_replace(context, whole, out);
    if (out->length)
        buffer_add(out, span_from(whole, shown.length));
    return true;
}

// Returns whether it matched anything.
static bool apply_rule(const struct reshaping *reshaping, struct pattern *rule) {
    bool renames_label = change_labels(reshaping, rule, rename_labels);
    forget_origins(rule, reshaping->profile);
    return change_names(reshaping, rename_by_rule, rule) || renames_label;
}

static bool apply_rules(const struct reshaping *reshaping, flamec_strings rules) {
    bool applied = true;
    for (size_t i = 0; applied && i < rules.count; i++) {
        struct pattern rule;
        pattern_init_rule(&rule, "--rename", rules.items[i], reshaping->report);
        bool matched = !rule.failed && apply_rule(reshaping, &rule);
        applied = !rule.failed && check(reshaping);
        if (applied && !matched)
            warn_of_no_match(reshaping, "--rename", rules.items[i]);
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

static bool apply_short_packages(const struct reshaping *reshaping, bool keep_initials) {
    change_names(reshaping, shorten_packages, &keep_initials);
    return check(reshaping);
}

// ---- Steps that look at a frame's caller

static uint32_t place_unless_recursive(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const uint32_t *function_ids = context;
    bool is_same = function_ids[tree->nodes[parent].name] == function_ids[name];
    return parent != ROOT && is_same ? parent : tree_child(tree, parent, name);
}

static bool fold_recursion(const struct reshaping *reshaping) {
    struct function_names functions;
    if (function_names_init(&functions, &reshaping->profile->names))
        rebuild_tree(reshaping->profile, ROOT, place_unless_recursive, functions.ids);
    else
        profile_fail(reshaping->profile, OUT_OF_MEMORY);
    function_names_destroy(&functions);
    return check(reshaping);
}

struct hiding {
    const struct names *names;
    bool has_root_labels;
};

// A library's frame is kept as a stack's root only until a frame of the user's turns up.
static uint32_t place_unless_library(void *context, struct tree *tree, uint32_t parent, uint32_t name) {
    const struct hiding *hiding = context;
    if (name_is_library(hiding->names, name))
        return parent == ROOT && !hiding->has_root_labels ? tree_child(tree, ROOT, name) : parent;
    return tree_child(tree, name_is_library(hiding->names, tree->nodes[parent].name) ? ROOT : parent, name);
}

static bool hide_libraries(const struct reshaping *reshaping) {
    struct profile *profile = reshaping->profile;
    flamec_view view = view_for_profile(reshaping->view, profile);
    rebuild_tree(profile, ROOT, place_unless_library,
                 &(struct hiding){&profile->names, view_has_roots(&view, profile)});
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
        name = renamed(wakers->names, name, buffer_span(&wakers->text));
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
        profile_fail(reshaping->profile, OUT_OF_MEMORY);
    buffer_destroy(&wakers.text);
    free(wakers.above_separator.ids);
    return check(reshaping);
}

static bool goes_by_names(const flamec_reshape_options *options) {
    return options->include.count || options->exclude.count || options->focus.count || options->hide.count ||
           options->rename.count || options->simple_names || options->short_packages;
}

bool reshape_profile(struct profile *profile, flamec_view *view, const flamec_reshape_options *options,
                     struct report *report) {
    const struct reshaping reshaping = {profile, view, report};
    view->reverse ^= options->reverse;
    if (!check(&reshaping) || (options->own.count && !choose_owners(profile, options->own, report)))
        return false;
    // The guess goes by the names and the callers that were recorded.
    if (goes_by_names(options) || options->hide_libraries || options->mark_wakers)
        guess_owners(profile, 1);
    // A wait is known by its function, so this comes before frames become anything else. Which stacks are
    // left does not depend on its place among the filters.
    if (!check(&reshaping) || (options->no_idle && !drop_idle(&reshaping)))
        return false;
    if (goes_by_names(options))
        fix_granularity(profile, view);
    return check(&reshaping) && apply_patterns(&reshaping, "--include", options->include, include) &&
           apply_patterns(&reshaping, "--exclude", options->exclude, exclude) &&
           apply_patterns(&reshaping, "--focus", options->focus, focus) &&
           apply_patterns(&reshaping, "--hide", options->hide, hide) &&
           (!options->hide_libraries || hide_libraries(&reshaping)) &&
           apply_rules(&reshaping, options->rename) &&
           (!options->simple_names || apply_short_packages(&reshaping, false)) &&
           (!options->short_packages || apply_short_packages(&reshaping, true)) &&
           (!options->fold_recursion || fold_recursion(&reshaping)) &&
           (!options->mark_wakers || mark_wakers(&reshaping));
}
