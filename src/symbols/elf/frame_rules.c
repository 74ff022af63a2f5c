#include "symbols/elf/frame_rules.h"

#include <stdlib.h>

// The longest real rule is that of a signal's frame, which has a formula for every register.
enum { MOST_OPERATIONS = UINT8_MAX };

struct draft {
    struct unwind_rule *rule; // all but the operations
    struct unwind_operation *operations;
    size_t operation_count;
};

static bool add_formula(struct draft *draft, const Dwarf_Op *operations, size_t count,
                        struct unwind_formula *formula) {
    if (count == 0 || count > MOST_OPERATIONS - draft->operation_count)
        return false;
    formula->first = (uint8_t)draft->operation_count;
    formula->count = (uint8_t)count;
    for (size_t i = 0; i < count; i++)
        draft->operations[draft->operation_count++] =
            (struct unwind_operation){operations[i].atom, operations[i].number, operations[i].number2};
    return true;
}

static bool add_register(struct draft *draft, Dwarf_Frame *frame, int number) {
    struct unwind_rule *rule = draft->rule;
    Dwarf_Op room[3], *operations;
    size_t count;
    if (elfutils.dwarf_frame_register(frame, number, room, &operations, &count) != 0)
        return false;
    if (count == 0) {
        // With `operations` it is undefined, and without them unchanged. That matters only for the return
        // address.
        rule->is_outermost |= operations && number == rule->return_register;
        return true;
    }
    struct unwind_formula *formula = &rule->saved[rule->saved_count++];
    formula->target = (uint8_t)number;
    return add_formula(draft, operations, count, formula);
}

static bool fill(struct draft *draft, Dwarf_Frame *frame, unsigned machine) {
    int return_register = elfutils.dwarf_frame_info(frame, NULL, NULL, &draft->rule->is_signal_frame);
    Dwarf_Op *operations;
    size_t count;
    if (return_register < 0 || return_register >= REGISTER_COUNT ||
        elfutils.dwarf_frame_cfa(frame, &operations, &count) != 0 ||
        !add_formula(draft, operations, count, &draft->rule->frame_address))
        return false;
    draft->rule->return_register = (uint8_t)return_register;
    // The stack pointer needs no formula, since it becomes the frame's address.
    int last = machine == EM_AARCH64 ? ARM_SP : X86_PC,
        stack_pointer = machine == EM_AARCH64 ? ARM_SP : X86_SP;
    for (int number = 0; number <= last; number++)
        if (number != stack_pointer && !add_register(draft, frame, number))
            return false;
    return true;
}

static size_t rule_bytes(size_t operation_count) {
    return sizeof(struct unwind_rule) + operation_count * sizeof(struct unwind_operation);
}

struct unwind_rule *frame_rule_at(struct search *search, Dwarf_CFI *information, unsigned machine,
                                  uint64_t address) {
    Dwarf_Frame *frame;
    if (!information || (machine != EM_X86_64 && machine != EM_AARCH64) ||
        elfutils.dwarf_cfi_addrframe(information, address, &frame) != 0)
        return NULL;
    struct unwind_rule head = {0}, *rule = NULL;
    struct unwind_operation operations[MOST_OPERATIONS];
    struct draft draft = {&head, operations, 0};
    if (fill(&draft, frame, machine) && (rule = search_allocate(search, rule_bytes(draft.operation_count)))) {
        *rule = head;
        memcpy(rule->operations, operations, draft.operation_count * sizeof *operations);
    }
    free(frame);
    return rule;
}

struct unwind_rule *frame_rule_at_entry(struct search *search, unsigned machine) {
    struct unwind_rule *rule = search_allocate(search, rule_bytes(2));
    if (!rule)
        return NULL;
    rule->frame_address = (struct unwind_formula){.first = 0, .count = 1};
    if (machine == EM_AARCH64) {
        rule->return_register = ARM_LR;
        rule->operations[0] = (struct unwind_operation){DW_OP_bregx, ARM_SP, 0};
        return rule;
    }
    // The call has pushed the return address.
    rule->return_register = X86_PC;
    rule->operations[0] = (struct unwind_operation){DW_OP_bregx, X86_SP, sizeof(uint64_t)};
    rule->operations[1] = (struct unwind_operation){DW_OP_bregx, X86_SP, 0};
    rule->saved[rule->saved_count++] = (struct unwind_formula){X86_PC, .first = 1, .count = 1};
    return rule;
}
