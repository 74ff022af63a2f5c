#include "layout/functions.h"

static void add_frame(struct function *function, const struct outline *outline, uint32_t frame,
                      bool outermost) {
    for (unsigned column = 0; column < outline->column_count; column++) {
        function->self[column] += frame_self(outline, frame, column);
        function->total[column] += outermost ? outline->totals[column][frame] : 0;
    }
}

struct function *functions_sum(const struct outline *outline, size_t *count) {
    size_t name_count = names_count(outline->names);
    struct function *functions = array_new(name_count, sizeof *functions);
    uint32_t *open_calls = array_new(name_count, sizeof *open_calls);
    if (!functions || !open_calls) {
        free(functions);
        free(open_calls);
        return NULL;
    }
    for (struct walk walk = {0}; walk_next(&walk, outline) && walk.frame != ROOT;) {
        uint32_t name = frame_name(outline, walk.frame);
        if (walk.leaving)
            open_calls[name]--;
        else
            add_frame(&functions[name], outline, walk.frame, open_calls[name]++ == 0);
    }
    free(open_calls);

    *count = 0;
    for (uint32_t name = 0; name < name_count; name++) {
        functions[name].name = name;
        functions[name].text = name_text(outline->names, name);
        if (functions[name].total[AFTER] || functions[name].total[BEFORE])
            functions[(*count)++] = functions[name];
    }
    return functions;
}

static int compare_functions(const void *left, const void *right) {
    const struct function *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (a->tie_rank != b->tie_rank)
        return a->tie_rank > b->tie_rank ? -1 : 1;
    return span_compare(a->text, b->text);
}

void functions_sort(struct function *functions, size_t count) {
    qsort(functions, count, sizeof *functions, compare_functions);
}
