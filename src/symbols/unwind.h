// Finds the callers of a sample from its registers and a copy of the top of its stack, one frame at a time.
// A rule depends only on the address, so the user of this keeps it: see module_unwind_rule.
#ifndef FLAMEC_SYMBOLS_UNWIND_H
#define FLAMEC_SYMBOLS_UNWIND_H

#include "base/span.h"

enum architecture { ARCHITECTURE_OTHER, ARCHITECTURE_X86_64, ARCHITECTURE_ARM64 };

// Registers go by their numbers in DWARF.
enum { X86_FP = 6, X86_SP = 7, X86_PC = 16, ARM_FP = 29, ARM_LR = 30, ARM_SP = 31, REGISTER_COUNT = 32 };

struct unwinder {
    enum architecture architecture;
    uint64_t registers[REGISTER_COUNT];
    uint64_t pc;
    bool pc_is_exact; // otherwise it is a return address, and the call is the instruction before it
    struct span stack;
    uint64_t stack_start; // the address of the copy's first byte
};

enum unwind_result {
    UNWIND_CALLER,    // the unwinder now stands in the caller
    UNWIND_OUTERMOST, // there is none
    UNWIND_CUT_SHORT, // it lies beyond the copy of the stack
    UNWIND_LOST       // neither a rule nor a frame pointer leads to it
};

// One step of a DWARF expression.
struct unwind_operation {
    uint8_t code;
    uint64_t operand, second_operand;
};

// How to work out one value: a range of the rule's operations.
struct unwind_formula {
    uint8_t target; // a register
    uint8_t first, count;
};

struct unwind_rule {
    bool is_signal_frame, is_outermost;
    uint8_t return_register;
    uint8_t saved_count;
    struct unwind_formula frame_address;         // the caller's stack pointer
    struct unwind_formula saved[REGISTER_COUNT]; // the registers that are not as the caller left them
    struct unwind_operation operations[];
};

// Moves to the caller by the rule for the present address. With a NULL rule it tries the frame pointer, which
// code from a JIT usually keeps.
enum unwind_result unwind_step(struct unwinder *unwinder, const struct unwind_rule *rule);

// Whether the return address is still in ARM64's link register, so that no frame record holds it.
bool unwind_returns_by_link(const struct unwind_rule *rule);

// Removes the signature that ARM64's pointer authentication puts in the top bits of a return address.
static inline uint64_t without_signature(uint64_t address) {
    return address & ((UINT64_C(1) << 48) - 1);
}

#endif
