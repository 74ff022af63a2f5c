#include "view/roots.h"

#include "view/where.h"

static bool groups_by_nothing(const flamec_view *view) {
    return view->group_by && (!view->group_by[0] || strcmp(view->group_by, NO_GROUPING) == 0);
}

// The ids are part of the thread's frame, and a chart's lanes must be told apart. So either brings that frame
// in where the format has no root of its own.
static const char *keys_to_group_by(const flamec_view *view, const struct profile *profile) {
    bool needs_thread = view->pid || view->tid || view->chart;
    if (!view->group_by && needs_thread && !profile->labels.has_roots &&
        label_sets_have(&profile->labels, SPAN(LABEL_THREAD)))
        return LABEL_THREAD;
    return view->group_by;
}

bool view_has_roots(const flamec_view *view, const struct profile *profile) {
    return !groups_by_nothing(view) && (keys_to_group_by(view, profile) || profile->labels.has_roots);
}

bool check_grouping(const flamec_view *view, const struct profile *profile, struct report *report) {
    if (!view->group_by || groups_by_nothing(view) || !profile_has_samples(profile))
        return true;
    // A graph keeps only its own samples' labels, which may lack the key that it was drawn by.
    if (view->group_by == profile->stored_view.group_by)
        return true;
    for (struct span keys = span_of(view->group_by); keys.length;)
        if (!check_label_key(&profile->labels, span_trim(span_cut(&keys, ',')), "--group-by", report))
            return false;
    return true;
}

static void add_id(struct buffer *name, char separator, struct span labels, const char *key) {
    struct span id = labels_value(labels, span_of(key));
    buffer_add_byte(name, separator);
    buffer_add(name, id.length ? id : SPAN("?"));
}

// As in stackcollapse-perf.pl: java-4242 with --pid, and java-4242/4250 with --tid.
static void add_root_name(struct buffer *name, const flamec_view *view, struct span labels,
                          struct label label) {
    if (label.value.length == 0) {
        buffer_printf(name, "[no %.*s]", SPAN_ARG(label.key));
        return;
    }
    buffer_add(name, label.value);
    if (span_is(label.key, LABEL_THREAD) && (view->pid || view->tid))
        add_id(name, '-', labels, LABEL_PID);
    if (span_is(label.key, LABEL_THREAD) && view->tid)
        add_id(name, '/', labels, LABEL_TID);
}

static void push_root_name(struct id_list *list, struct profile *profile, const flamec_view *view,
                           struct span labels, struct label label) {
    // Input without threads, such as folded stacks, may have them among its frames already.
    if (label.value.length == 0 && span_is(label.key, LABEL_THREAD))
        return;
    struct buffer name = {0};
    add_root_name(&name, view, labels, label);
    id_list_push(list, names_intern(&profile->names, buffer_span(&name), KIND_UNKNOWN));
    list->failed |= name.failed;
    buffer_destroy(&name);
}

void push_root_names(struct id_list *list, struct profile *profile, const flamec_view *view, uint32_t set) {
    if (groups_by_nothing(view))
        return;
    profile_restore_name_index(profile);
    struct span labels = labels_text(&profile->labels, set);
    const char *group_by = keys_to_group_by(view, profile);
    if (group_by) {
        for (struct span keys = span_of(group_by); keys.length;) {
            struct span key = span_trim(span_cut(&keys, ','));
            push_root_name(list, profile, view, labels, (struct label){key, labels_value(labels, key), true});
        }
        return;
    }
    struct span rest = labels;
    for (struct label label; labels_next(&rest, &label);)
        if (label.is_root)
            push_root_name(list, profile, view, labels, label);
}
