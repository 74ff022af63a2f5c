#include "compare/comparison.h"

void comparison_destroy(struct comparison *comparison) {
    functions_destroy(&comparison->functions);
    free(comparison->of_functions);
    free(comparison->of_frames);
}

static bool takes_all(const void *context, uint32_t frame) {
    (void)context;
    (void)frame;
    return true;
}

static bool compare_outlined(struct comparison *comparison, const struct selection *selection,
                             const struct outline *outline) {
    struct measured measured = {selection, outline, &comparison->noise};
    if (!functions_sum(&comparison->functions, outline))
        return false;
    if (!selection->differential)
        return true;
    if (!noise_init(&comparison->noise, selection, &comparison->functions))
        return false;
    if (noise_is_known(&comparison->noise)) {
        comparison->of_functions = margins_of_functions(measured, &comparison->functions);
        if (!comparison->of_functions ||
            !margin_of_stacks(measured, takes_all, NULL, selection->totals, &comparison->whole_margin))
            return false;
    }
    return find_causes(&comparison->causes, measured, &comparison->functions, comparison->of_functions);
}

bool compare_functions(struct comparison *comparison, const struct selection *selection,
                       const struct outline *outline) {
    if (outline)
        return compare_outlined(comparison, selection, outline);
    struct outline own;
    bool compared =
        !outline_init(&own, selection, ORDER_ANY, 1) && compare_outlined(comparison, selection, &own);
    outline_destroy(&own);
    return compared;
}

bool compare_frames(struct comparison *comparison, const struct selection *selection,
                    const struct outline *outline) {
    if (!noise_is_known(&comparison->noise))
        return true;
    comparison->of_frames = margins_of_frames((struct measured){selection, outline, &comparison->noise});
    if (!comparison->of_frames)
        return false;
    // In a reversed tree, the self weight of a function is the total of its frame in the first row.
    for (size_t frame = ROOT + 1; selection->reversed && frame < outline->node_count; frame++) {
        struct margins *margins = &comparison->of_frames[frame];
        margins->self = outline->nodes[frame].parent == ROOT ? margins->total : 0;
    }
    return true;
}
