// Each thread gathers some families, looks their names up together, and then sorts each family.
#include "layout/siblings.h"

#include "base/parallel.h"

#include <stdatomic.h>

enum { FEW_SIBLINGS = 16, SIBLINGS_A_TASK = 4096, LOOK_AHEAD = 16 };

struct sibling {
    uint64_t width;    // 0 when ordering by name
    uint64_t initials; // the name's first bytes, which settle most ties
    const char *text;
    uint32_t next_initials;
    uint32_t strand;
};

struct sorting {
    struct outline *outline;
    atomic_bool failed;
    struct id_list
        tasks; // in pairs: the strand before which a task's parents end, and their children's number
};

static int compare_siblings(const void *left, const void *right) {
    const struct sibling *a = left, *b = right;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    if (a->initials != b->initials)
        return a->initials < b->initials ? -1 : 1;
    if (a->next_initials != b->next_initials)
        return a->next_initials < b->next_initials ? -1 : 1;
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

static void gather(const struct outline *outline, uint32_t first, uint32_t end, struct sibling *siblings) {
    for (const struct strand *parent = &outline->strands[first]; parent < &outline->strands[end]; parent++)
        for (uint32_t child = 0; parent->child_count > 1 && child < parent->child_count; child++)
            siblings++->strand = outline->families[parent->first_child_place + child];
}

// Returns that many bytes as a number, and goes past them. A text that has ended gives zeros.
static uint64_t take_initials(const unsigned char **text, size_t count) {
    uint64_t initials = 0;
    for (size_t byte = 0; byte < count; byte++, *text += **text != '\0')
        initials = initials << 8 | **text;
    return initials;
}

// Short loops, in which the processor waits for many siblings' memory at once. On the way, `initials` holds
// the frame and then the name.
static void describe(const struct outline *outline, struct sibling *siblings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        siblings[i].width = outline->order == ORDER_WIDTH ? outline->totals[AFTER][siblings[i].strand] : 0;
        siblings[i].initials = outline->strands[siblings[i].strand].first_frame;
    }
    for (size_t i = 0; i < count; i++)
        siblings[i].initials = frame_name(outline, (uint32_t)siblings[i].initials);
    for (size_t i = 0; i < count; i++)
        siblings[i].text = name_key(outline->names, (uint32_t)siblings[i].initials).at;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            __builtin_prefetch(siblings[i + LOOK_AHEAD].text);
        const unsigned char *text = (const unsigned char *)siblings[i].text;
        siblings[i].initials = take_initials(&text, sizeof siblings->initials);
        siblings[i].next_initials = (uint32_t)take_initials(&text, sizeof siblings->next_initials);
    }
}

static void sort_families(void *context, size_t task) {
    struct sorting *sorting = context;
    struct strand *strands = sorting->outline->strands;
    const uint32_t *bounds = &sorting->tasks.ids[2 * task];
    uint32_t first = task ? bounds[-2] : ROOT, end = bounds[0], total = bounds[1];
    struct sibling *siblings = array_new(total, sizeof *siblings), *run = siblings;
    if (!siblings) {
        sorting->failed = true;
        return;
    }
    gather(sorting->outline, first, end, siblings);
    describe(sorting->outline, siblings, total);
    for (struct strand *parent = &strands[first]; parent < &strands[end]; parent++) {
        if (parent->child_count < 2)
            continue;
        sort_run(run, parent->child_count);
        for (uint32_t child = 0; child < parent->child_count; child++, run++) {
            strands[run->strand].place = parent->first_child_place + child;
            sorting->outline->families[parent->first_child_place + child] = run->strand;
        }
    }
    free(siblings);
}

static void share_out(struct sorting *sorting) {
    const struct outline *outline = sorting->outline;
    uint32_t count = strand_count(outline), siblings = 0;
    for (uint32_t strand = ROOT; strand < count; strand++) {
        uint32_t children = outline->strands[strand].child_count;
        siblings += children > 1 ? children : 0;
        if (siblings >= SIBLINGS_A_TASK || strand + 1 == count) {
            id_list_push(&sorting->tasks, strand + 1);
            id_list_push(&sorting->tasks, siblings);
            siblings = 0;
        }
    }
}

bool sort_siblings(struct outline *outline, unsigned jobs) {
    struct sorting sorting = {.outline = outline};
    share_out(&sorting);
    size_t tasks = sorting.tasks.failed ? 0 : sorting.tasks.count / 2;
    parallel_run(tasks, tasks > 1 ? parallel_jobs(jobs) : 1, sort_families, &sorting);
    free(sorting.tasks.ids);
    return tasks && !sorting.failed;
}
