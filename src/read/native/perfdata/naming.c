#include "read/native/perfdata/naming.h"

#include "base/parallel.h"
#include "read/demangling.h"
#include "read/java/java_names.h"
#include "read/native/native_frame.h"

#include <inttypes.h>
#include <stdio.h>

// A new location, and where its frames are in its group's list.
struct question {
    uint32_t module, location;
    size_t first, count;
};

// The questions to one module.
struct group {
    struct question *questions;
    size_t count;
    struct code_frames frames;
};

struct inquiry {
    const struct naming *naming;
    struct group *groups;
};

void naming_destroy(struct naming *naming) {
    free(naming->named);
    free(naming->tallies);
    free(naming->names.ids);
    dictionary_destroy(&naming->spelled);
    buffer_destroy(&naming->demangled);
}

// ---- Asking the modules

// Reading DWARF can take longer than all else together, so it waits until it is asked for.
static enum detail detail_for(const struct reading *reading, const struct location *location) {
    if (location->wants_inlines)
        return DETAIL_INLINES;
    return reading->options->lines || reading->builder->wants.files ? DETAIL_LINE : DETAIL_FUNCTION;
}

static void look_up(const struct naming *naming, const struct location *location,
                    struct code_frames *frames) {
    const struct mapped_module *module = &naming->locations->modules->items[location->module];
    enum detail detail = detail_for(naming->reading, location);
    if (module->function)
        code_frames_push(frames, (struct code_frame){.function = module->function});
    else if (location->role == ROLE_RETURN)
        module_look_up_return(module->symbols, location->address, detail, frames);
    else
        module_look_up(module->symbols, location->address, detail, frames);
}

static void answer_group(void *context, size_t index) {
    const struct inquiry *inquiry = context;
    const struct locations *locations = inquiry->naming->locations;
    struct group *group = &inquiry->groups[index];
    module_refresh(locations->modules->items[group->questions[0].module].symbols);
    for (size_t i = 0; i < group->count; i++) {
        struct question *question = &group->questions[i];
        question->first = group->frames.count;
        look_up(inquiry->naming, &locations->items[question->location], &group->frames);
        question->count = group->frames.count - question->first;
    }
}

// ---- Spelling the answers

static struct native_frame native_frame_of(const struct mapped_module *module, const struct code_frame *code,
                                           bool is_inlined) {
    return (struct native_frame){.symbol = span_of(code->function ? code->function : ""),
                                 .module = span_of(module->shown),
                                 .place = {.file = span_of(code->file ? code->file : ""), .line = code->line},
                                 .kind = KIND_NATIVE,
                                 .is_inlined = is_inlined};
}

// perf's agent for the JVM names a method Ljava/lang/String;indexOf(I)I, which perf shows as Java spells it.
static bool spell_java_method(struct span symbol, struct buffer *out) {
    struct span class_name = span_cut(&symbol, ';');
    struct span method = span_head(symbol, span_find_byte(symbol, '('));
    if (!span_skip(&class_name, "L") || method.length == symbol.length)
        return false;
    java_add_class(buffer_clear(out), class_name);
    buffer_add_byte(out, '.');
    buffer_add(out, method);
    java_add_parameters(out, span_from(symbol, method.length));
    return true;
}

// Pushes a frame's name on the reading's list. A template that is inlined at a thousand addresses has a name
// of a thousand bytes, so a symbol of a file is spelled once, and known again by its address in memory.
static void push_code_frame(struct naming *naming, const struct location *location,
                            const struct code_frame *code, bool is_inlined) {
    struct reading *reading = naming->reading;
    const struct mapped_module *module = &naming->locations->modules->items[location->module];
    size_t before = reading->frames.count;
    bool keeps_line = reading->options->lines || before == 0;
    const uint64_t parts[] = {(uintptr_t)code->function, (uintptr_t)code->file, keeps_line ? code->line : 0,
                              is_inlined};
    struct span key = {(const char *)parts, sizeof parts};
    bool is_in_file = module_identity(module->symbols)->kind == MODULE_FILE;
    uint32_t name = is_in_file ? dictionary_value(&naming->spelled, key) : NO_ITEM;
    if (name != NO_ITEM) {
        id_list_push(&reading->frames, name);
        return;
    }
    struct native_frame frame = native_frame_of(module, code, is_inlined);
    bool may_be_java = is_in_file && !reading->options->no_demangle;
    if (demangle_name(reading, frame.symbol, &naming->demangled) ||
        (may_be_java && spell_java_method(frame.symbol, &naming->demangled)))
        frame.symbol = buffer_span(&naming->demangled);
    native_frame_push(reading, frame);
    if (is_in_file && reading->frames.count == before + 1)
        dictionary_add(&naming->spelled, key, reading->frames.ids[before]);
}

static void push_nameless_frame(struct naming *naming, const struct location *location) {
    const struct mapped_module *module = &naming->locations->modules->items[location->module];
    struct native_frame frame = native_frame_of(module, &(struct code_frame){0}, false);
    char address[sizeof "ffffffffffffffff"];
    snprintf(address, sizeof address, "%" PRIx64, location->address);
    frame.address = span_of(address);
    native_frame_push(naming->reading, frame);
}

static void spell(struct naming *naming, const struct question *question, const struct code_frames *frames) {
    const struct location *location = &naming->locations->items[question->location];
    struct id_list *list = &naming->reading->frames;
    // The first frame in the list is taken for a stack's innermost, so a caller's frames follow a stand-in.
    size_t stand_ins = location->role != ROLE_LEAF;
    list->count = 0;
    if (stand_ins)
        id_list_push(list, ROOT_NAME);
    for (size_t i = 0; i < question->count; i++)
        push_code_frame(naming, location, &frames->items[question->first + i], i + 1 < question->count);
    if (question->count == 0)
        push_nameless_frame(naming, location);

    size_t first = naming->names.count;
    while (list->count > stand_ins)
        id_list_push(&naming->names, list->ids[--list->count]);
    list->count = 0;
    naming->named[question->location] =
        (struct named_location){(uint32_t)first, (uint32_t)(naming->names.count - first),
                                question->count == 0 ? question->module : NO_ITEM};
}

// ---- All new locations

static int compare_questions(const void *left, const void *right) {
    const struct question *a = left, *b = right;
    if (a->module != b->module)
        return a->module < b->module ? -1 : 1;
    return a->location < b->location ? -1 : 1;
}

static size_t form_groups(struct question *questions, size_t count, struct group *groups) {
    qsort(questions, count, sizeof *questions, compare_questions);
    size_t group_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || questions[i].module != questions[i - 1].module)
            groups[group_count++].questions = &questions[i];
        groups[group_count - 1].count++;
    }
    return group_count;
}

bool naming_catch_up(struct naming *naming) {
    const struct locations *locations = naming->locations;
    size_t count = locations->count - naming->count, module_count = locations->modules->count;
    struct question *questions = array_new(count, sizeof *questions);
    struct group *groups = array_new(count < module_count ? count : module_count, sizeof *groups);
    bool has_memory = questions && groups &&
                      ARRAY_RESERVE(naming->named, naming->capacity, locations->count) &&
                      ARRAY_RESERVE(naming->tallies, naming->tally_capacity, module_count);
    while (has_memory && naming->tally_count < module_count)
        naming->tallies[naming->tally_count++] = (struct nameless_tally){0};
    for (size_t i = 0; has_memory && i < count; i++, naming->count++)
        questions[i] =
            (struct question){locations->items[naming->count].module, (uint32_t)naming->count, 0, 0};
    size_t group_count = has_memory ? form_groups(questions, count, groups) : 0;

    parallel_run(group_count, parallel_jobs(naming->reading->options->jobs), answer_group,
                 &(struct inquiry){naming, groups});
    for (size_t i = 0; i < group_count; i++) {
        has_memory &= !groups[i].frames.failed;
        for (size_t j = 0; has_memory && j < groups[i].count; j++)
            spell(naming, &groups[i].questions[j], &groups[i].frames);
        free(groups[i].frames.items);
    }
    free(questions);
    free(groups);
    return has_memory && !naming->names.failed && !naming->demangled.failed && naming->names.count < NO_ITEM;
}

static void count_nameless(struct nameless_tally *tally, uint64_t stack) {
    tally->stacks += tally->last_stack != stack;
    tally->last_stack = stack;
}

static struct step find_step(const struct naming *naming, uint32_t from, uint32_t location) {
    const struct named_location *named = &naming->named[location];
    struct step step = {from, location, from, named->nameless_in};
    for (uint32_t i = 0; i < named->count; i++)
        step.to = builder_child(naming->reading->builder, step.to, naming->names.ids[named->first + i]);
    return step;
}

uint32_t naming_node(struct naming *naming, const uint32_t *locations, size_t count) {
    uint32_t node = ROOT;
    naming->stack_count++;
    while (count-- > 0) {
        uint32_t location = locations[count];
        struct step *step = &naming->steps[(node + location * 0x9e37U) % COUNT_OF(naming->steps)];
        if (step->from != node || step->location != location || step->to == ROOT)
            *step = find_step(naming, node, location);
        node = step->to;
        if (step->nameless_in != NO_ITEM)
            count_nameless(&naming->tallies[step->nameless_in], naming->stack_count);
    }
    return node;
}
