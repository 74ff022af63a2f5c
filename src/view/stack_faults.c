#include "view/stack_faults.h"

#include "view/code/whereabouts.h"

// kernel.perf_event_max_stack. Folded text has the thread's name on top of that.
enum { LINUX_MOST_FRAMES = 127 };
enum { SHALLOW_FRAMES = 2, SPOT_CHECKS = 128 };

// What a frame is, as far as it matters here.
enum { IS_KERNEL = 1, IS_UNNAMED = 2, IS_NATIVE = 4, IS_JIT = 8, IS_START = 16, IS_TRUNCATED = 32 };

// What the frames from the root to some node add up to. Counts stop at UINT8_MAX.
struct stack {
    uint8_t depth, user_depth;
    uint8_t unnamed, last_unnamed; // of the frames outside the kernel: how many in all, and at the end
    uint8_t first, last, all;      // the traits of the first and the last of those, and of all together
    bool ends_in_kernel;
};

static bool starts_thread(struct span name) {
    static const char *const prefixes[] = {"_start",       "__libc_start",   "start_thread",
                                           "thread_start", "clone",          "__clone",
                                           "__GI___clone", "runtime.goexit", "runtime.main"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts(name, prefixes[i]))
            return true;
    return false;
}

// perf and the like name such a frame after its binary: [app].
static bool is_unnamed(struct span name, struct span module) {
    if (!span_skip(&name, "["))
        return span_starts(name, "0x") || span_is(name, "??");
    struct span binary = span_basename(module);
    return span_starts(name, "unknown") || span_starts(name, "perf-") || span_has(name, ".so") ||
           (binary.length && span_equal(span_head(name, binary.length), binary));
}

static uint8_t traits_of(const struct names *names, uint32_t name) {
    struct span text = name_shown(names, name), module = name_origin(names, name).module;
    enum kind kind = name_kind(names, name);
    if (kind == KIND_KERNEL)
        return IS_KERNEL;
    if (span_is(text, "[truncated]"))
        return IS_TRUNCATED;
    uint8_t traits = is_unnamed(text, module) ? IS_UNNAMED : starts_thread(text) ? IS_START : 0;
    if (is_jit_map(module) || span_starts(text, "[perf-"))
        traits |= IS_JIT;
    // Without the binary's path it is not from a tool that walks frame pointers, and may be shallow on
    // purpose.
    if (span_has(module, "/") && (kind == KIND_NATIVE || kind == KIND_CPP || kind == KIND_JIT))
        traits |= IS_NATIVE;
    // Without its symbols, the C library's start of a thread looks like this.
    if (span_starts(text, "[libc.") || span_starts(text, "[libc-") || span_starts(text, "[libpthread"))
        traits |= IS_START;
    return traits;
}

static uint8_t one_more(uint8_t count) {
    return count < UINT8_MAX ? count + 1 : count;
}

static struct stack with_callee(struct stack stack, uint8_t traits) {
    stack.depth = one_more(stack.depth);
    stack.ends_in_kernel = traits & IS_KERNEL;
    if (stack.ends_in_kernel)
        return stack;
    stack.first = stack.user_depth ? stack.first : traits;
    stack.user_depth = one_more(stack.user_depth);
    stack.unnamed = traits & IS_UNNAMED ? one_more(stack.unnamed) : stack.unnamed;
    stack.last_unnamed = traits & IS_UNNAMED ? one_more(stack.last_unnamed) : 0;
    stack.last = traits;
    stack.all |= traits;
    return stack;
}

// One unnamed frame is often just a system library, and its caller tells enough. So do the kernel's frames.
static bool lacks_symbols(struct stack stack) {
    if (stack.ends_in_kernel)
        return false;
    if (stack.user_depth == 1)
        return stack.unnamed && !(stack.first & IS_START);
    return stack.last_unnamed > 1 || 2 * stack.unnamed > stack.user_depth;
}

static enum stack_fault fault_of(struct stack stack) {
    if (stack.first & IS_TRUNCATED)
        return STACK_TRUNCATED;
    if ((stack.depth == LINUX_MOST_FRAMES || stack.depth == LINUX_MOST_FRAMES + 1) && !(stack.all & IS_START))
        return STACK_AT_LIMIT;
    if (lacks_symbols(stack))
        return stack.last & IS_JIT ? STACK_UNNAMED_JIT : STACK_UNNAMED;
    bool has_start = (stack.first & IS_START) && (stack.user_depth > 1 || !(stack.first & IS_UNNAMED));
    return stack.user_depth <= SHALLOW_FRAMES && (stack.last & IS_NATIVE) && !has_start ? STACK_SHALLOW
                                                                                        : STACK_SOUND;
}

// Looks at stacks that are spread evenly over the weight, which costs next to nothing however large the input
// is. Returns false if they show that no fault can be near a half.
static bool may_be_faulty(const struct profile *profile, const struct series *series) {
    const struct node *nodes = profile->tree.nodes;
    struct id_list path = {0};
    size_t checks = 0, faulty = 0, steps = 0;
    double spacing = (double)series->total.weight / SPOT_CHECKS;
    uint64_t passed = 0;
    for (size_t row = 0; row < series->row_count && steps <= profile->tree.node_count; row++) {
        passed += series->weights[row];
        size_t due = (size_t)((double)passed / spacing) - checks;
        if (due == 0)
            continue;
        for (uint32_t node = series->nodes[row]; node != ROOT; node = nodes[node].parent, steps++)
            id_list_push(&path, nodes[node].name);
        struct stack stack = {0};
        while (path.count > 0)
            stack = with_callee(stack, traits_of(&profile->names, path.ids[--path.count]));
        checks += due;
        faulty += fault_of(stack) == STACK_SOUND ? 0 : due;
    }
    free(path.ids);
    // Where the stacks are so deep that a look at every frame is quicker, the checks have stopped early.
    return faulty > SPOT_CHECKS / 8 || steps > profile->tree.node_count;
}

static void weigh_faults(const struct profile *profile, const struct series *series, uint8_t *traits,
                         struct stack *stacks, double shares[STACK_FAULT_COUNT]) {
    const struct node *nodes = profile->tree.nodes;
    for (uint32_t name = ROOT_NAME + 1; name < names_count(&profile->names); name++)
        traits[name] = traits_of(&profile->names, name);
    for (uint32_t node = ROOT + 1; node < profile->tree.node_count; node++)
        stacks[node] = with_callee(stacks[nodes[node].parent], traits[nodes[node].name]);
    uint64_t weights[STACK_FAULT_COUNT] = {0};
    for (size_t row = 0; row < series->row_count; row++)
        weights[fault_of(stacks[series->nodes[row]])] += series->weights[row];
    for (int fault = 0; fault < STACK_FAULT_COUNT; fault++)
        shares[fault] = (double)weights[fault] / (double)series->total.weight;
}

bool measure_stack_faults(const struct profile *profile, const struct series *series,
                          double shares[STACK_FAULT_COUNT]) {
    if (series->total.weight == 0 || !may_be_faulty(profile, series))
        return true;
    uint8_t *traits = array_new(names_count(&profile->names), sizeof *traits);
    struct stack *stacks = array_new(profile->tree.node_count, sizeof *stacks);
    bool ready = traits && stacks;
    if (ready)
        weigh_faults(profile, series, traits, stacks, shares);
    free(traits);
    free(stacks);
    return ready;
}
