// Following the sibling links would miss the cache at every step. So one pass over the nodes gathers each
// family into a run of its own, and then threads sort the runs.
#include "layout/siblings.h"

#include "base/parallel.h"

enum {
    FEW_SIBLINGS = 16,
    FAMILIES_A_TASK = 4096,
    LOOK_AHEAD = 16
};

struct sibling {
    uint64_t width; // 0 when ordering by name
    union {
        uint32_t id;
        const char *text; // once its family is being sorted
    } name;
    uint32_t frame;
    uint32_t initials; // the name's first four bytes, which settle most ties
};

struct sorting {
    struct outline *outline;
    struct id_list parents;   // of more than one child
    struct sibling *siblings; // while they are here, a parent's first_child is where its run ends
    size_t count;
};

static int compare_siblings(const void *left, const void *right) {
    const struct sibling *a = left, *b = right;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    if (a->initials != b->initials)
        return a->initials < b->initials ? -1 : 1;
    return strcmp(a->name.text, b->name.text);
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
        sibling->name.text = name_text(names, sibling->name.id).at;
    for (struct sibling *sibling = first; sibling < end; sibling++) {
        if (sibling + LOOK_AHEAD < end)
            __builtin_prefetch(sibling[LOOK_AHEAD].name.text);
        const unsigned char *text = (const unsigned char *)sibling->name.text;
        for (size_t i = 0; i < sizeof sibling->initials; i++, text += *text != '\0')
            sibling->initials = sibling->initials << 8 | *text;
    }
}

static void sort_families(void *context, size_t task) {
    const struct sorting *sorting = context;
    struct links *links = sorting->outline->links;
    size_t first = task * FAMILIES_A_TASK, left = sorting->parents.count - first;
    const uint32_t *parent = sorting->parents.ids + first,
                   *end = parent + (left < FAMILIES_A_TASK ? left : FAMILIES_A_TASK);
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
    size_t capacity = 0, node_count = outline->node_count;
    for (uint32_t frame = 0; frame < node_count; frame++) {
        __builtin_prefetch(&links[nodes[frame + LOOK_AHEAD < node_count ? frame + LOOK_AHEAD : ROOT].parent]);
        struct links *family = &links[nodes[frame].parent];
        if (family->child_count > 1 && frame != ROOT && frame_size(outline, frame) > 0)
            sorting->siblings[family->first_child++] =
                (struct sibling){.width = by_width ? frame_width(outline, frame) : 0,
                                 .name.id = nodes[frame].name,
                                 .frame = frame};
        if (links[frame].child_count > 1) {
            links[frame].first_child = (uint32_t)sorting->count;
            sorting->count += links[frame].child_count;
            id_list_push(&sorting->parents, frame);
            if (!ARRAY_RESERVE(sorting->siblings, capacity, sorting->count))
                return false;
        }
    }
    return !sorting->parents.failed;
}

bool sort_siblings(struct outline *outline, bool by_width, unsigned jobs) {
    struct sorting sorting = {.outline = outline};
    bool gathered = gather(&sorting, by_width);
    size_t tasks = (sorting.parents.count + FAMILIES_A_TASK - 1) / FAMILIES_A_TASK;
    if (gathered)
        parallel_run(tasks, tasks > 1 ? parallel_jobs(jobs) : 1, sort_families, &sorting);
    free(sorting.parents.ids);
    free(sorting.siblings);
    return gathered;
}
