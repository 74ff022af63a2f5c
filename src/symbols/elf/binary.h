// A program or library: the file that ran, and whichever others have its symbols and debug information.
#ifndef FLAMEC_SYMBOLS_ELF_BINARY_H
#define FLAMEC_SYMBOLS_ELF_BINARY_H

#include "symbols/elf/elfutils.h"
#include "symbols/files.h"

struct binary;

// Each borrows its arguments, and returns NULL if the recorded file is not to be had. See search.h.
struct binary *binary_open(struct search *search, const struct module_identity *identity,
                           enum symbol_gap *gap);
struct binary *binary_open_vdso(struct search *search, const struct module_identity *identity,
                                bool trusts_own, enum symbol_gap *gap);
struct binary *binary_open_vmlinux(struct search *search, const struct module_identity *identity);

void binary_free(struct binary *binary);

// Whether a symbol without a size starts there.
bool binary_has_label_at(struct binary *binary, uint64_t address);

// As module_look_up and module_unwind_rule.
void binary_look_up(struct binary *binary, uint64_t address, enum detail detail, struct code_frames *frames);
struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset);

#endif
