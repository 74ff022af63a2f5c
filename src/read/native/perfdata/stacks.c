// The kernel walks its own frames, and with `fp` the program's too: that is the sample's chain. With `dwarf`
// the program's part is unwound here, and with `lbr` it is the calls that the processor has kept.
#include "read/native/perfdata/stacks.h"

// perf's numbers for the registers that have none in DWARF, or another.
enum { PERF_X86_PC = 8, PERF_ARM_PC = 32 };
static const uint8_t perf_x86_registers[] = {0,  3,  2,  1,  4,  5,  6,  7,          16,
                                             17, 18, 19, 20, 21, 22, 23, PERF_X86_PC};

struct walker {
    const struct walk *walk;
    const struct raw_sample *sample;
    struct id_list *frames;
    size_t first; // the stack's place in `frames`
    struct address_owner kernel, user, nobody;
};

// Returns the location, or NO_ITEM.
static inline uint32_t push(struct walker *walker, const struct address_owner *owner, uint64_t address,
                            enum role role) {
    if (walker->frames->count == walker->first)
        role = ROLE_LEAF;
    uint32_t location = locations_at(walker->walk->locations, owner, address, role);
    if (location != NO_ITEM)
        id_list_push(walker->frames, location);
    return location;
}

// A hypervisor's or a guest's addresses mean nothing here.
static const struct address_owner *owner_in_mode(const struct walker *walker, unsigned mode) {
    return mode == PERF_RECORD_MISC_KERNEL ? &walker->kernel
           : mode == PERF_RECORD_MISC_USER ? &walker->user
                                           : &walker->nobody;
}

static const struct address_owner *owner_after_mark(const struct walker *walker, uint64_t mark) {
    return mark == (uint64_t)PERF_CONTEXT_KERNEL ? &walker->kernel
           : mark == (uint64_t)PERF_CONTEXT_USER ? &walker->user
                                                 : &walker->nobody;
}

// On ARM64 a function that calls none keeps its return address in a register, so the chain skips its caller.
static void push_caller_of_leaf(struct walker *walker, uint32_t leaf, uint64_t next_in_chain) {
    uint64_t link = without_signature(sample_register(walker->walk->event, walker->sample, ARM_LR));
    if (link && link != next_in_chain && leaf != NO_ITEM &&
        unwind_returns_by_link(locations_rule(walker->walk->locations, leaf)))
        push(walker, &walker->user, link, ROLE_RETURN);
}

// Pushes the chain, but for all of the program's part after its first `user_limit` addresses. Returns how
// many of those it pushed.
static size_t push_chain(struct walker *walker, size_t user_limit) {
    struct span chain = walker->sample->chain;
    const struct address_owner *owner = owner_in_mode(walker, walker->sample->mode);
    enum role role = ROLE_CALLER; // the first address after a mark is where the code was interrupted
    size_t user_count = 0;
    for (size_t i = 0; i < word_count(chain); i++) {
        uint64_t address = word_at(chain, i);
        if (address >= (uint64_t)PERF_CONTEXT_MAX) {
            // A walk through code without frame pointers can yield a small negative number too.
            if (user_count)
                break;
            owner = owner_after_mark(walker, address);
            role = ROLE_CALLER;
            continue;
        }
        if (owner == &walker->user && user_count == user_limit)
            break;
        uint32_t location = push(walker, owner, address, role);
        if (owner == &walker->user && ++user_count == 1 &&
            walker->walk->event->architecture == ARCHITECTURE_ARM64)
            push_caller_of_leaf(walker, location, word_at(chain, i + 1));
        role = ROLE_RETURN;
    }
    return user_count;
}

static void push_calls(struct walker *walker) {
    struct span calls = walker->sample->calls;
    // Without the address of the program's leaf, the newest call tells at least its function.
    if (push_chain(walker, 1) == 0)
        push(walker, &walker->user, word_at(calls, 1), ROLE_CALLER);
    for (size_t i = 0; i < word_count(calls); i += BRANCH_WORDS)
        push(walker, &walker->user, word_at(calls, i), ROLE_CALLER);
}

static void load_registers(struct unwinder *unwinder, const struct walk *walk,
                           const struct raw_sample *sample) {
    if (walk->event->architecture == ARCHITECTURE_X86_64) {
        for (unsigned i = 0; i < COUNT_OF(perf_x86_registers); i++)
            unwinder->registers[i] = sample_register(walk->event, sample, perf_x86_registers[i]);
        unwinder->pc = unwinder->registers[X86_PC];
        unwinder->stack_start = unwinder->registers[X86_SP];
    } else {
        for (unsigned i = 0; i < REGISTER_COUNT; i++)
            unwinder->registers[i] = sample_register(walk->event, sample, i);
        unwinder->pc = sample_register(walk->event, sample, PERF_ARM_PC);
        unwinder->stack_start = unwinder->registers[ARM_SP];
    }
}

static enum stack_end push_unwound(struct walker *walker) {
    const struct walk *walk = walker->walk;
    struct unwinder unwinder = {
        .architecture = walk->event->architecture, .pc_is_exact = true, .stack = walker->sample->stack};
    load_registers(&unwinder, walk, walker->sample);
    for (;;) {
        uint32_t location = push(walker, &walker->user, unwinder.pc - !unwinder.pc_is_exact, ROLE_CALLER);
        if (location == NO_ITEM || walker->sample->is_32_bit)
            return STACK_NOT_UNWOUND;
        const struct unwind_rule *rule = locations_rule(walk->locations, location);
        // No call comes before the code that a signal handler returns to.
        if (rule && rule->is_signal_frame && !unwinder.pc_is_exact && !walker->frames->failed) {
            walker->frames->count--;
            push(walker, &walker->user, unwinder.pc, ROLE_CALLER);
        }
        enum unwind_result result = unwind_step(&unwinder, rule);
        if (result == UNWIND_CALLER)
            continue;
        if (result != UNWIND_CUT_SHORT || !walker->sample->is_stack_cut)
            return STACK_WHOLE;
        // As in perf, [unknown] stands for the callers that are missing.
        push(walker, &walker->nobody, UINT64_MAX, ROLE_CALLER);
        return STACK_CUT_SHORT;
    }
}

enum stack_end stack_walk(const struct walk *walk, const struct raw_sample *sample, struct process *process,
                          struct id_list *frames) {
    static const struct process nothing_mapped = {.version = UINT64_MAX};
    struct walker walker = {
        .walk = walk,
        .sample = sample,
        .frames = frames,
        .first = frames->count,
        .kernel = {&walk->tasks->kernel, walk->locations->modules->kernel, walk->wants_inlines},
        .user = {process, NO_MODULE, walk->wants_inlines},
        .nobody = {&nothing_mapped, NO_MODULE, false},
    };
    if (sample->mode == PERF_RECORD_MISC_USER)
        tasks_end_exec(walk->tasks, process);
    if (sample->registers.length && event_needs_unwinding(walk->event)) {
        push_chain(&walker, 0);
        return push_unwound(&walker);
    }
    if (sample->calls.length)
        push_calls(&walker);
    else
        push_chain(&walker, SIZE_MAX);
    if (frames->count == walker.first && sample->ip)
        push(&walker, owner_in_mode(&walker, sample->mode), sample->ip, ROLE_LEAF);
    return STACK_WHOLE;
}
