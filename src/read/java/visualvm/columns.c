#include "read/java/visualvm/columns.h"

static const struct heading {
    const char *text;
    enum role role;
    enum view view;
    bool is_prefix; // of `Call Tree - Method`, `Call Tree - Class` and so on, in the old layout
    bool instrumented;
    bool only_old;
} headings[] = {
    {"name", .role = ROLE_NAME},
    {"total time", .role = ROLE_WALL},
    {"total time (cpu)", .role = ROLE_CPU},
    {"hits", .role = ROLE_COUNT},
    {"invocations", ROLE_COUNT, .instrumented = true},
    {"self time", ROLE_OTHER, .view = VIEW_HOT_SPOTS},
    {"self time (cpu)", ROLE_OTHER, .view = VIEW_HOT_SPOTS},
    {"live bytes", ROLE_OTHER, .view = VIEW_MEMORY},
    {"allocated bytes", ROLE_OTHER, .view = VIEW_MEMORY},

    {"call tree - ", ROLE_NAME, VIEW_FORWARD, .is_prefix = true},
    {"back traces - ", ROLE_NAME, VIEW_REVERSE, .is_prefix = true},
    {"hot spots - ", ROLE_NAME, VIEW_HOT_SPOTS, .is_prefix = true},
    {"class name - ", ROLE_NAME, VIEW_MEMORY, .is_prefix = true},
    {"total time [&micro;s]", .role = ROLE_WALL},
    {"time [&micro;s]", .role = ROLE_WALL},
    {"time", ROLE_WALL, .only_old = true},
    {"time (cpu)", ROLE_CPU, .only_old = true},
    {"samples", .role = ROLE_COUNT},
};

static const struct heading *find_heading(struct span text) {
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if ((headings[i].is_prefix ? starts_in_any_case : is_in_any_case)(text, headings[i].text))
            return &headings[i];
    return NULL;
}

void columns_add(struct columns *columns, struct span heading) {
    const struct heading *known = find_heading(span_trim(heading));
    columns->count++;
    if (!known || (known->only_old && !columns->is_old))
        return;
    if (known->role != ROLE_OTHER && !columns->place_plus_one[known->role])
        columns->place_plus_one[known->role] = columns->count;
    columns->view = known->view > columns->view ? known->view : columns->view;
    columns->is_old |= known->is_prefix;
    columns->instrumented |= known->instrumented;
}

bool columns_are_known(const struct columns *columns) {
    const size_t *places = columns->place_plus_one;
    if (!places[ROLE_NAME])
        return places[ROLE_WALL] && places[ROLE_CPU];
    return columns->count > 1 && (places[ROLE_WALL] || places[ROLE_CPU] || columns->view != VIEW_UNSTATED);
}

enum view view_named(struct span title) {
    static const struct {
        const char *start;
        enum view view;
    } titles[] = {{"forward calls", VIEW_FORWARD},
                  {"reverse calls", VIEW_REVERSE},
                  {"back traces", VIEW_REVERSE},
                  {"hot spots", VIEW_HOT_SPOTS}};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (starts_in_any_case(title, titles[i].start))
            return titles[i].view;
    return VIEW_UNSTATED;
}
