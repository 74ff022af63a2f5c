// Following the sibling links would miss the cache at every step. So one pass over the nodes gathers each
// family into a run of its own, and then threads sort the runs.
#include "layout/siblings.h"

#include "base/parallel.h"

enum {
    FEW_SIBLINGS = 16,
    SIBLINGS_A_TASK = 4096,
    LOOK_AHEAD = 16
};

struct sibling {
    uint64_t width;    // 0 when ordering by name
    uint64_t initials; // the name's first bytes, which settle most ties
    const char *text;
    uint32_t name, frame;
};

struct sorting {
    struct outline *outline;
    struct id_list parents;   // of more than one child
    struct sibling *siblings; // while they are here, a parent's first_child is where its run ends
    size_t count;
    struct id_list task_ends; // in `parents`
};

static int compare_siblings(const void *left, const void *right) {
    const struct sibling *a = left, *b = right;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    if (a->initials != b->initials)
        return a->initials < b->initials ? -1 : 1;
    return strcmp(a->text, b->text);
}

static void sort_run(struct sibling *siblings, size_t count) {
    if (count > FEW_SIBLINGS) {
        qsort(siblings, count, sizeof *siblings, compare_siblings);
        return;
    }
    for (size_t sorted = 1; sorted < count; sorted++) {
        struct sibling next = siblings[sorted];
        size_t at = sorted;
        for (; at > 0 && compare_siblings(&siblings[at - 1], &next) > 0; at--)
            siblings[at] = siblings[at - 1];
        siblings[at] = next;
    }
}

static void look_up_names(const struct names *names, struct sibling *first, struct sibling *end) {
    for (struct sibling *sibling = first; sibling < end; sibling++)
        sibling->text = name_text(names, sibling->name).at;
    for (struct sibling *sibling = first; sibling < end; sibling++) {
        if (sibling + LOOK_AHEAD < end)
            __builtin_prefetch(sibling[LOOK_AHEAD].text);
        const unsigned char *text = (const unsigned char *)sibling->text;
        for (size_t i = 0; i < sizeof sibling->initials; i++, text += *text != '\0')
            sibling->initials = sibling->initials << 8 | *text;
    }
}

static void sort_families(void *context, size_t task) {
    const struct sorting *sorting = context;
    struct links *links = sorting->outline->links;
    const uint32_t *parent = sorting->parents.ids + (task ? sorting->task_ends.ids[task - 1] : 0);
    const uint32_t *end = sorting->parents.ids + sorting->task_ends.ids[task];
    struct sibling *run = sorting->siblings + links[*parent].first_child - links[*parent].child_count;
    look_up_names(sorting->outline->names, run, sorting->siblings + links[end[-1]].first_child);
    for (; parent < end; parent++) {
        size_t count = links[*parent].child_count;
        sort_run(run, count);
        links[*parent].first_child = run->frame;
        for (; count > 0; count--, run++)
            links[run->frame].next_sibling = count > 1 ? run[1].frame : ROOT;
    }
}

static bool gather(struct sorting *sorting, bool by_width) {
    const struct outline *outline = sorting->outline;
    const struct node *nodes = outline->nodes;
    struct links *links = outline->links;
    size_t node_count = outline->node_count, next_task_at = SIBLINGS_A_TASK;
    for (uint32_t frame = 0; frame < node_count; frame++) {
        __builtin_prefetch(&links[nodes[frame + LOOK_AHEAD < node_count ? frame + LOOK_AHEAD : ROOT].parent]);
        struct links *family = &links[nodes[frame].parent];
        if (family->child_count > 1 && frame != ROOT && frame_size(outline, frame) > 0)
            sorting->siblings[family->first_child++] =
                (struct sibling){.width = by_width ? frame_width(outline, frame) : 0,
                                 .name = nodes[frame].name,
                                 .frame = frame};
        if (links[frame].child_count > 1) {
            links[frame].first_child = (uint32_t)sorting->count;
            sorting->count += links[frame].child_count;
            id_list_push(&sorting->parents, frame);
            if (sorting->count >= next_task_at || sorting->count == outline->sibling_count) {
                id_list_push(&sorting->task_ends, (uint32_t)sorting->parents.count);
                next_task_at = sorting->count + SIBLINGS_A_TASK;
            }
        }
    }
    return !sorting->parents.failed && !sorting->task_ends.failed;
}

bool sort_siblings(struct outline *outline, bool by_width, unsigned jobs) {
    struct sorting sorting = {.outline = outline};
    bool gathered = array_resize(&sorting.siblings, 0, outline->sibling_count, sizeof *sorting.siblings) &&
                    gather(&sorting, by_width);
    size_t tasks = sorting.task_ends.count;
    if (gathered)
        parallel_run(tasks, tasks > 1 ? parallel_jobs(jobs) : 1, sort_families, &sorting);
    free(sorting.parents.ids);
    free(sorting.task_ends.ids);
    free(sorting.siblings);
    return gathered;
}
