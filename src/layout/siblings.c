// Following the sibling links would miss the cache at every step. So each family is gathered
// into a run of its own, and then threads sort the runs.
#include "layout/siblings.h"

#include "base/parallel.h"

#include <stdatomic.h>

enum { FEW_SIBLINGS = 16, SIBLINGS_A_TASK = 4096, LOOK_AHEAD = 16 };

struct sibling {
    uint64_t width;    // 0 when ordering by name
    uint64_t initials; // the name's first bytes, which settle most ties
    const char *text;
    uint32_t frame;
};

struct sorting {
    struct outline *outline;
    const struct families *families;
    uint32_t *runs; // while its children are here, a parent's first_child is where they end
    atomic_bool failed;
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

static void describe(const struct outline *outline, const uint32_t *frames, struct sibling *siblings,
                     size_t count) {
    for (size_t i = 0; i < count; i++)
        siblings[i] =
            (struct sibling){.width = outline->order == ORDER_WIDTH ? frame_width(outline, frames[i]) : 0,
                             .text = name_key(outline->names, frame_name(outline, frames[i])).at,
                             .frame = frames[i]};
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(siblings[i + LOOK_AHEAD].text);
        const unsigned char *text = (const unsigned char *)siblings[i].text;
        for (size_t byte = 0; byte < sizeof siblings->initials; byte++, text += *text != '\0')
            siblings[i].initials = siblings[i].initials << 8 | *text;
    }
}

static void sort_families(void *context, size_t task) {
    struct sorting *sorting = context;
    struct links *links = sorting->outline->links;
    const uint32_t *parent = sorting->families->parents.ids + (task ? sorting->task_ends.ids[task - 1] : 0);
    const uint32_t *end = sorting->families->parents.ids + sorting->task_ends.ids[task];
    size_t first = links[*parent].first_child - links[*parent].child_count,
           total = links[end[-1]].first_child - first;
    struct sibling *siblings = malloc(total * sizeof *siblings);
    if (!siblings) {
        sorting->failed = true;
        return;
    }
    describe(sorting->outline, sorting->runs + first, siblings, total);
    for (struct sibling *run = siblings; parent < end; parent++) {
        size_t count = links[*parent].child_count;
        sort_run(run, count);
        links[*parent].first_child = run->frame;
        for (; count > 0; count--, run++)
            links[run->frame].next_sibling = count > 1 ? run[1].frame : ROOT;
    }
    free(siblings);
}

static void assign_runs(struct sorting *sorting) {
    const struct id_list *parents = &sorting->families->parents;
    struct links *links = sorting->outline->links;
    uint32_t start = 0, task_start = 0;
    for (size_t i = 0; i < parents->count; i++) {
        links[parents->ids[i]].first_child = start;
        start += links[parents->ids[i]].child_count;
        if (start - task_start >= SIBLINGS_A_TASK || i + 1 == parents->count) {
            id_list_push(&sorting->task_ends, (uint32_t)i + 1);
            task_start = start;
        }
    }
}

static void gather(struct sorting *sorting) {
    const struct outline *outline = sorting->outline;
    const struct node *nodes = outline->nodes;
    const struct id_list *children = &sorting->families->children;
    for (size_t i = 0; i < children->count; i++) {
        if (i + 2 * LOOK_AHEAD < children->count) {
            __builtin_prefetch(&nodes[children->ids[i + 2 * LOOK_AHEAD]]);
            __builtin_prefetch(&outline->links[nodes[children->ids[i + LOOK_AHEAD]].parent]);
        }
        uint32_t frame = children->ids[i];
        struct links *family = &outline->links[nodes[frame].parent];
        if (family->child_count > 1)
            sorting->runs[family->first_child++] = frame;
    }
}

bool sort_siblings(struct outline *outline, struct families *families, unsigned jobs) {
    struct sorting sorting = {.outline = outline, .families = families};
    assign_runs(&sorting);
    bool ready = !families->parents.failed && !families->children.failed && !sorting.task_ends.failed &&
                 array_resize(&sorting.runs, 0, families->child_count, sizeof *sorting.runs);
    size_t tasks = sorting.task_ends.count;
    if (ready) {
        gather(&sorting);
        parallel_run(tasks, tasks > 1 ? parallel_jobs(jobs) : 1, sort_families, &sorting);
    }
    free(families->parents.ids);
    free(families->children.ids);
    free(sorting.task_ends.ids);
    free(sorting.runs);
    return ready && !sorting.failed;
}
