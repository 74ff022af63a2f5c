// Turns call frame information, from .eh_frame or .debug_frame, into rules for symbols/unwind.h.
#ifndef FLAMEC_SYMBOLS_ELF_FRAME_RULES_H
#define FLAMEC_SYMBOLS_ELF_FRAME_RULES_H

#include "symbols/elf/elfutils.h"
#include "symbols/files.h"
#include "symbols/unwind.h"

// Returns the rule for an address, which the caller frees, or NULL. `information` may be NULL.
struct unwind_rule *frame_rule_at(struct search *search, Dwarf_CFI *information, unsigned machine,
                                  uint64_t address);

// The same for code that has not touched the stack since it was called.
struct unwind_rule *frame_rule_at_entry(struct search *search, unsigned machine);

#endif
