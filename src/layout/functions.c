#include "layout/functions.h"

static void add_frame(struct function *function, const struct outline *outline, uint32_t frame,
                      bool outermost) {
    for (unsigned column = 0; column < outline->column_count; column++) {
        function->self[column] += frame_self(outline, frame, column);
        function->total[column] += outermost ? frame_total(outline, frame, column) : 0;
    }
}

static void sum_frames(struct functions *functions, const struct outline *outline, uint32_t top,
                       uint32_t *open_calls) {
    for (struct walk walk = {.frame = top}; !(walk.leaving && walk.frame == top); walk_next(&walk, outline)) {
        if (walk.frame == ROOT)
            continue;
        uint32_t id = frame_function(functions, outline, walk.frame);
        if (walk.leaving)
            open_calls[id]--;
        else
            add_frame(&functions->items[id], outline, walk.frame, open_calls[id]++ == 0);
    }
}

bool functions_sum_under(struct functions *functions, const struct outline *outline, uint32_t top) {
    size_t id_count = names_count(outline->names);
    *functions = (struct functions){.items = array_new(id_count, sizeof *functions->items)};
    uint32_t *open_calls = array_new(id_count, sizeof *open_calls);
    bool ready = functions->items && open_calls && function_names_init(&functions->names, outline->names);
    if (ready)
        sum_frames(functions, outline, top, open_calls);
    free(open_calls);

    for (uint32_t id = 0; ready && id < id_count; id++) {
        struct function function = functions->items[id];
        function.id = id;
        function.text = function_text(&functions->names, id);
        if (function.total[AFTER] || function.total[BEFORE])
            functions->items[functions->count++] = function;
    }
    return ready;
}

void functions_destroy(struct functions *functions) {
    function_names_destroy(&functions->names);
    free(functions->items);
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
