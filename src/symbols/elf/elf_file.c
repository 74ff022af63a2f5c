#include "symbols/elf/elf_file.h"

#include "io/file.h"

#include <linux/fs.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

// `perf inject --jit` writes a file for each function, and there can be more than a process may map.
enum { SMALLEST_MAPPED = 1 << 16 };

void elf_file_close(struct elf_file *file) {
    if (!file)
        return;
    if (file->frames)
        elfutils.dwarf_cfi_end(file->frames);
    elfutils.elf_end(file->without_sections);
    elfutils.elf_end(file->elf);
    free(file->image);
    free(file);
}

// Returns the file once its header has been read, or closes it.
static struct elf_file *examine(struct elf_file *file) {
    bool is_elf = file->elf && elfutils.gelf_getehdr(file->elf, &file->header);
    // libelf takes a file that has been cut short for one without sections.
    if (!is_elf || (file->header.e_shoff && !elfutils.elf_nextscn(file->elf, NULL))) {
        elf_file_close(file);
        return NULL;
    }
    const void *id;
    ssize_t size = elfutils.dwelf_elf_gnu_build_id(file->elf, &id);
    if (size > 0)
        file->build_id = build_id_from((struct span){id, (size_t)size});
    return file;
}

static void read_descriptor(struct elf_file *file, int fd) {
    long generation = 0;
    if (ioctl(fd, FS_IOC_GETVERSION, &generation) == 0)
        file->inode_generation = (uint32_t)generation;
    bool is_small = file->status.st_size < SMALLEST_MAPPED;
    file->elf = elfutils.elf_begin(fd, is_small ? ELF_C_READ : ELF_C_READ_MMAP_PRIVATE, NULL);
    elfutils.elf_cntl(file->elf, is_small ? ELF_C_FDREAD : ELF_C_FDDONE);
}

struct elf_file *elf_file_open(struct search *search, const char *path, bool *is_damaged) {
    *is_damaged = false;
    struct stat status;
    int fd = file_open_regular(path, &status);
    if (fd < 0)
        return NULL;
    struct elf_file *file = search_allocate(search, sizeof *file);
    if (file) {
        file->status = status;
        // The files in /proc claim to be empty, and reading some of them has effects.
        if (status.st_size > 0)
            read_descriptor(file, fd);
        file = examine(file);
        *is_damaged = !file;
    }
    close(fd);
    return file;
}

struct elf_file *elf_file_from_image(struct search *search, char *image, size_t size) {
    struct elf_file *file = image ? search_allocate(search, sizeof *file) : NULL;
    if (!file) {
        free(image);
        return NULL;
    }
    file->image = image;
    file->elf = elfutils.elf_memory(image, size);
    return examine(file);
}

static bool describe(const struct elf_file *file, struct elf_section *section) {
    size_t names;
    if (!section->handle || !elfutils.gelf_getshdr(section->handle, &section->header) ||
        elfutils.elf_getshdrstrndx(file->elf, &names) != 0)
        return false;
    const char *name = elfutils.elf_strptr(file->elf, names, section->header.sh_name);
    section->name = name ? name : "";
    return true;
}

bool elf_next_section(const struct elf_file *file, struct elf_section *section) {
    section->handle = elfutils.elf_nextscn(file->elf, section->handle);
    return describe(file, section);
}

bool elf_section_at(const struct elf_file *file, size_t index, struct elf_section *section) {
    section->handle = elfutils.elf_getscn(file->elf, index);
    return describe(file, section);
}

bool elf_find_section(const struct elf_file *file, const char *name, struct elf_section *section) {
    for (*section = (struct elf_section){0}; elf_next_section(file, section);)
        if (section->header.sh_type != SHT_NOBITS && strcmp(section->name, name) == 0)
            return true;
    return false;
}

bool elf_has_section(const struct elf_file *file, const char *name) {
    struct elf_section section;
    return elf_find_section(file, name, &section);
}

bool elf_has_debug_section(const struct elf_file *file, const char *name) {
    char plain[32], compressed[32];
    snprintf(plain, sizeof plain, ".debug_%s", name);
    snprintf(compressed, sizeof compressed, ".zdebug_%s", name);
    return elf_has_section(file, plain) || elf_has_section(file, compressed);
}

struct span elf_section_bytes(const struct elf_section *section) {
    const Elf_Data *data = elfutils.elf_getdata(section->handle, NULL);
    return data && data->d_buf ? (struct span){data->d_buf, data->d_size} : SPAN("");
}

static bool has_index_after_frames(const struct elf_file *file) {
    struct elf_section frames, index;
    return elf_find_section(file, ".eh_frame", &frames) && elf_find_section(file, ".eh_frame_hdr", &index) &&
           elfutils.elf_ndxscn(index.handle) > elfutils.elf_ndxscn(frames.handle);
}

// libdw overlooks the index of .eh_frame if its section comes second, as gold and BOLT have it, and then
// reads every entry. In a file without sections it finds the index by its segment. So it is shown the file as
// one of those.
static Dwarf_CFI *frames_by_segment(struct elf_file *file) {
    size_t size;
    char *image = elfutils.elf_rawfile(file->elf, &size); // a private copy
    Elf64_Ehdr real, bare;
    if (!image || file->header.e_ident[EI_CLASS] != ELFCLASS64)
        return NULL;
    memcpy(&real, image, sizeof real);
    bare = real;
    bare.e_shoff = bare.e_shnum = bare.e_shstrndx = 0;
    memcpy(image, &bare, sizeof bare);
    file->without_sections = elfutils.elf_memory(image, size);
    Dwarf_CFI *frames = file->without_sections ? elfutils.dwarf_getcfi_elf(file->without_sections) : NULL;
    memcpy(image, &real, sizeof real);
    return frames;
}

Dwarf_CFI *elf_frames(struct elf_file *file) {
    if (file->has_read_frames)
        return file->frames;
    file->has_read_frames = true;
    if (has_index_after_frames(file))
        file->frames = frames_by_segment(file);
    if (!file->frames)
        file->frames = elfutils.dwarf_getcfi_elf(file->elf);
    return file->frames;
}

bool elf_address_at(const struct elf_file *file, uint64_t offset, uint64_t *address) {
    size_t segment_count = 0;
    elfutils.elf_getphdrnum(file->elf, &segment_count);
    GElf_Phdr segment;
    for (size_t i = 0; i < segment_count && elfutils.gelf_getphdr(file->elf, (int)i, &segment); i++) {
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
            offset - segment.p_offset < segment.p_filesz) {
            *address = offset - segment.p_offset + segment.p_vaddr;
            return true;
        }
    }
    // The files of `perf inject --jit` have no segment, or one that does not say where the code is.
    for (struct elf_section section = {0}; elf_next_section(file, &section);) {
        const GElf_Shdr *header = &section.header;
        if ((header->sh_flags & SHF_EXECINSTR) && offset - header->sh_offset < header->sh_size) {
            *address = offset - header->sh_offset + header->sh_addr;
            return true;
        }
    }
    return false;
}

uint64_t elf_base_address(const struct elf_file *file) {
    size_t segment_count = 0;
    elfutils.elf_getphdrnum(file->elf, &segment_count);
    GElf_Phdr segment;
    for (size_t i = 0; i < segment_count && elfutils.gelf_getphdr(file->elf, (int)i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            return segment.p_vaddr;
    return 0;
}
