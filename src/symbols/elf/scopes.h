// From an address to its function, the calls inlined into that, and their files and lines, by DWARF.
#ifndef FLAMEC_SYMBOLS_ELF_SCOPES_H
#define FLAMEC_SYMBOLS_ELF_SCOPES_H

#include "symbols/elf/elfutils.h"
#include "symbols/symbols.h"

struct scopes;

// Borrows the handle. Returns NULL when memory has run out.
struct scopes *scopes_new(Dwarf *dwarf);
void scopes_free(struct scopes *scopes);

// Appends the frames at an address, innermost first; none if DWARF does not cover it. The outermost has no
// function if a symbol would name it better.
void scopes_look_up(struct scopes *scopes, uint64_t address, struct code_frames *frames);

#endif
