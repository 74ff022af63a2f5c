#include "symbols/unwind.h"

#include <dwarf.h>

enum { WORD_BYTES = 8, DEEPEST_EXPRESSION = 16, LARGEST_FRAME = 16 << 10 };

enum outcome { FOUND, BELOW_STACK, BEYOND_STACK, NOT_UNDERSTOOD };

static enum outcome read_word(const struct unwinder *unwinder, uint64_t address, uint64_t *word) {
    if (address < unwinder->stack_start)
        return BELOW_STACK;
    struct span bytes = span_from(unwinder->stack, address - unwinder->stack_start);
    if (bytes.length < WORD_BYTES)
        return BEYOND_STACK;
    memcpy(word, bytes.at, WORD_BYTES);
    return FOUND;
}

// DWARF's stack machine, as far as compilers and hand-written assembly use it for frames.
struct machine {
    const struct unwinder *unwinder;
    uint64_t frame_address;
    uint64_t values[DEEPEST_EXPRESSION];
    size_t depth;
    bool is_value; // the result is not the address of the value, but the value
};

static enum outcome push(struct machine *machine, uint64_t value) {
    if (machine->depth == DEEPEST_EXPRESSION)
        return NOT_UNDERSTOOD;
    machine->values[machine->depth++] = value;
    return FOUND;
}

static enum outcome push_register(struct machine *machine, uint64_t number, uint64_t offset) {
    return number < REGISTER_COUNT ? push(machine, machine->unwinder->registers[number] + offset)
                                   : NOT_UNDERSTOOD;
}

static enum outcome combine(struct machine *machine, uint8_t code) {
    if (machine->depth < 2)
        return NOT_UNDERSTOOD;
    uint64_t right = machine->values[--machine->depth], left = machine->values[--machine->depth];
    switch (code) {
    case DW_OP_plus:
        return push(machine, left + right);
    case DW_OP_minus:
        return push(machine, left - right);
    case DW_OP_mul:
        return push(machine, left * right);
    case DW_OP_and:
        return push(machine, left & right);
    case DW_OP_shl:
        return push(machine, right < 64 ? left << right : 0);
    case DW_OP_ge:
        return push(machine, (int64_t)left >= (int64_t)right);
    default:
        return NOT_UNDERSTOOD;
    }
}

static enum outcome change_top(struct machine *machine, const struct unwind_operation *operation) {
    if (machine->depth == 0)
        return NOT_UNDERSTOOD;
    uint64_t *top = &machine->values[machine->depth - 1];
    switch (operation->code) {
    case DW_OP_plus_uconst:
        *top += operation->operand;
        return FOUND;
    case DW_OP_deref:
        return read_word(machine->unwinder, *top, top);
    case DW_OP_drop:
        machine->depth--;
        return FOUND;
    case DW_OP_stack_value:
        machine->is_value = true;
        return FOUND;
    default:
        return combine(machine, operation->code);
    }
}

static enum outcome perform(struct machine *machine, const struct unwind_operation *operation) {
    uint8_t code = operation->code;
    if (code == DW_OP_call_frame_cfa)
        return push(machine, machine->frame_address);
    if (code == DW_OP_bregx)
        return push_register(machine, operation->operand, operation->second_operand);
    if (code == DW_OP_regx) {
        machine->is_value = true;
        return push_register(machine, operation->operand, 0);
    }
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31)
        return push_register(machine, code - DW_OP_breg0, operation->operand);
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31)
        return push(machine, code - DW_OP_lit0);
    if (code >= DW_OP_const1u && code <= DW_OP_consts)
        return push(machine, operation->operand);
    return change_top(machine, operation);
}

static enum outcome evaluate(struct machine *machine, const struct unwind_rule *rule,
                             struct unwind_formula formula, bool is_value, uint64_t *result) {
    machine->depth = 0;
    machine->is_value = is_value;
    for (size_t i = 0; i < formula.count; i++) {
        enum outcome outcome = perform(machine, &rule->operations[formula.first + i]);
        if (outcome != FOUND)
            return outcome;
    }
    if (machine->depth == 0)
        return NOT_UNDERSTOOD;
    uint64_t top = machine->values[machine->depth - 1];
    if (!machine->is_value)
        return read_word(machine->unwinder, top, result);
    *result = top;
    return FOUND;
}

static unsigned stack_register(const struct unwinder *unwinder) {
    return unwinder->architecture == ARCHITECTURE_ARM64 ? ARM_SP : X86_SP;
}

static enum unwind_result enter_caller(struct unwinder *unwinder, uint64_t stack_pointer, uint64_t pc,
                                       bool is_exact) {
    uint64_t *old_stack_pointer = &unwinder->registers[stack_register(unwinder)];
    if (unwinder->architecture == ARCHITECTURE_ARM64)
        pc = without_signature(pc);
    else
        unwinder->registers[X86_PC] = pc;
    if (pc == 0)
        return UNWIND_OUTERMOST;
    // Each step must go up the stack, which bounds the walk. Only code that was interrupted can have no
    // frame.
    bool may_stay = unwinder->pc_is_exact && !is_exact;
    if (stack_pointer < *old_stack_pointer || (stack_pointer == *old_stack_pointer && !may_stay))
        return UNWIND_LOST;
    if (stack_pointer - unwinder->stack_start > unwinder->stack.length + LARGEST_FRAME)
        return UNWIND_CUT_SHORT;
    *old_stack_pointer = stack_pointer;
    unwinder->pc = pc;
    unwinder->pc_is_exact = is_exact;
    return UNWIND_CALLER;
}

static enum unwind_result follow_frame_pointer(struct unwinder *unwinder) {
    uint64_t *frame_pointer =
        &unwinder->registers[unwinder->architecture == ARCHITECTURE_ARM64 ? ARM_FP : X86_FP];
    uint64_t record = *frame_pointer, pc;
    if (record == 0)
        return UNWIND_OUTERMOST;
    // Code that keeps no frame pointer may have anything in that register.
    if (record - unwinder->registers[stack_register(unwinder)] > LARGEST_FRAME)
        return UNWIND_LOST;
    if (read_word(unwinder, record + WORD_BYTES, &pc) != FOUND ||
        read_word(unwinder, record, frame_pointer) != FOUND)
        return UNWIND_CUT_SHORT;
    return enter_caller(unwinder, record + 2 * WORD_BYTES, pc, false);
}

static enum unwind_result failure(enum outcome outcome) {
    return outcome == BEYOND_STACK ? UNWIND_CUT_SHORT : UNWIND_LOST;
}

enum unwind_result unwind_step(struct unwinder *unwinder, const struct unwind_rule *rule) {
    if (!rule)
        return follow_frame_pointer(unwinder);
    if (rule->is_outermost)
        return UNWIND_OUTERMOST;
    struct machine machine; // its values need no clearing, which would cost more than the step
    machine.unwinder = unwinder;
    machine.frame_address = 0;
    enum outcome outcome = evaluate(&machine, rule, rule->frame_address, true, &machine.frame_address);
    if (outcome != FOUND)
        return failure(outcome);

    // Every formula sees the registers as they were before the step.
    uint64_t restored[REGISTER_COUNT];
    for (size_t i = 0; i < rule->saved_count; i++) {
        // A register that cannot be read keeps its value. That is right in an epilogue, whose rule still
        // points at what has been popped.
        restored[i] = unwinder->registers[rule->saved[i].target];
        outcome = evaluate(&machine, rule, rule->saved[i], false, &restored[i]);
        if (outcome != FOUND && rule->saved[i].target == rule->return_register)
            return failure(outcome);
    }
    for (size_t i = 0; i < rule->saved_count; i++)
        unwinder->registers[rule->saved[i].target] = restored[i];
    return enter_caller(unwinder, machine.frame_address, unwinder->registers[rule->return_register],
                        rule->is_signal_frame);
}

bool unwind_returns_by_link(const struct unwind_rule *rule) {
    if (!rule || rule->is_outermost || rule->return_register != ARM_LR)
        return false;
    for (size_t i = 0; i < rule->saved_count; i++)
        if (rule->saved[i].target == ARM_LR)
            return false;
    return true;
}
