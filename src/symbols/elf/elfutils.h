// The functions of libelf and libdw that are used here, loaded when they are first needed. None is libdwfl's,
// which would ask debuginfod servers for files.
#ifndef FLAMEC_SYMBOLS_ELF_ELFUTILS_H
#define FLAMEC_SYMBOLS_ELF_ELFUTILS_H

#include "base/library.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>

// clang-format off
#define ELFUTILS_FUNCTIONS(ROW) \
    ROW(elf_begin) ROW(elf_cntl) ROW(elf_end) ROW(elf_getdata) ROW(elf_getphdrnum) ROW(elf_getscn) \
    ROW(elf_getshdrstrndx) ROW(elf_memory) ROW(elf_nextscn) ROW(elf_rawfile) ROW(elf_strptr) ROW(elf_version) \
    ROW(elf_ndxscn) ROW(gelf_getehdr) ROW(gelf_getphdr) ROW(gelf_getrela) ROW(gelf_getshdr) ROW(gelf_getsym) \
    ROW(dwelf_dwarf_gnu_debugaltlink) ROW(dwelf_elf_gnu_build_id) ROW(dwelf_elf_gnu_debuglink) \
    ROW(dwarf_attr) ROW(dwarf_attr_integrate) ROW(dwarf_begin_elf) ROW(dwarf_child) ROW(dwarf_end) \
    ROW(dwarf_filesrc) ROW(dwarf_formstring) ROW(dwarf_formudata) ROW(dwarf_get_units) ROW(dwarf_getsrc_die) \
    ROW(dwarf_getsrcfiles) ROW(dwarf_lineno) ROW(dwarf_linesrc) ROW(dwarf_ranges) ROW(dwarf_setalt) \
    ROW(dwarf_siblingof) ROW(dwarf_tag) \
    ROW(dwarf_cfi_addrframe) ROW(dwarf_cfi_end) ROW(dwarf_frame_cfa) ROW(dwarf_frame_info) \
    ROW(dwarf_frame_register) ROW(dwarf_getcfi) ROW(dwarf_getcfi_elf)
// clang-format on

extern struct elfutils { ELFUTILS_FUNCTIONS(LIBRARY_POINTER) } elfutils;

// Returns NULL once the functions may be called, or else the reason.
const char *elfutils_load(void);

#endif
