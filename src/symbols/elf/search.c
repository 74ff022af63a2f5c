#include "symbols/elf/search.h"

#include <link.h>
#include <sys/auxv.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

// Without a build id, only the file that was mapped will do. A linker often gets the inode of the file that
// it replaces, and cp keeps it, hence the other two checks.
static bool is_recorded_file(const struct elf_file *file, struct search *search,
                             const struct module_identity *identity) {
    // overlayfs may put the number of a layer in the top bits.
    bool is_other_inode = identity->inode && (uint32_t)identity->inode != (uint32_t)file->status.st_ino;
    bool is_reused_inode = identity->inode_generation && file->inode_generation &&
                           identity->inode_generation != file->inode_generation;
    bool is_newer = search->given.recorded_by && file->status.st_mtime > search->given.recorded_by;
    return !is_other_inode && !is_reused_inode && !is_newer;
}

// Returns the first of the files that has the build id and passes the test, which may be NULL. Destroys
// `paths`.
static struct elf_file *first_of_build(struct search *search, struct buffer *paths, const struct build_id *id,
                                       bool (*is_of_use)(const struct elf_file *file), enum symbol_gap *gap) {
    struct elf_file *file = NULL;
    size_t position = 0;
    for (const char *path; !file && (path = paths_next(search, paths, &position));) {
        bool is_damaged;
        file = elf_file_open(search, path, &is_damaged);
        bool is_other = file && !build_id_equal(&file->build_id, id);
        if (gap && (is_damaged || is_other))
            *gap = is_damaged ? GAP_DAMAGED : GAP_OTHER_BUILD;
        if (is_other || (file && is_of_use && !is_of_use(file))) {
            elf_file_close(file);
            file = NULL;
        }
    }
    buffer_destroy(paths);
    return file;
}

// A debug file has the build id too, but not the offsets and tables of the code.
static bool has_code(const struct elf_file *file) {
    for (struct elf_section section = {0}; elf_next_section(file, &section);)
        if (section.header.sh_flags & SHF_EXECINSTR)
            return section.header.sh_type != SHT_NOBITS;
    return true;
}

static void add_copies(struct buffer *paths, struct search *search, const char *path,
                       const struct build_id *id) {
    if (search->given.root) {
        paths_add(paths, "%s%s", search->given.root, path);
        paths_add(paths, "%s/%s", search->given.root, span_basename(span_of(path)).at);
    }
    // The root need not hold this machine's own libraries, as long as build ids prove them.
    if (!search->given.root || id->size)
        paths_add(paths, "%s", path);
    paths_add_cached(paths, search, id, "elf");
}

static struct elf_file *first_unchanged(struct search *search, struct buffer *paths,
                                        const struct module_identity *identity, enum symbol_gap *gap) {
    struct elf_file *file = NULL;
    size_t position = 0;
    for (const char *path; !file && (path = paths_next(search, paths, &position));) {
        bool is_damaged;
        file = elf_file_open(search, path, &is_damaged);
        if (is_damaged)
            *gap = GAP_DAMAGED;
        if (file && !search->given.root && !is_recorded_file(file, search, identity)) {
            *gap = GAP_UNPROVEN;
            elf_file_close(file);
            file = NULL;
        }
    }
    buffer_destroy(paths);
    return file;
}

struct elf_file *search_code(struct search *search, const struct module_identity *identity,
                             enum symbol_gap *gap) {
    struct buffer paths = {0};
    add_copies(&paths, search, identity->path, &identity->build_id);
    *gap = GAP_MISSING;
    if (identity->build_id.size == 0)
        return first_unchanged(search, &paths, identity, gap);
    return first_of_build(search, &paths, &identity->build_id, has_code, gap);
}

static void add_debug_file_under(struct buffer *paths, const char *root, const struct build_id *id) {
    buffer_printf(paths, "%s" DEBUG_FOLDER, root);
    build_id_add_path(paths, id);
    paths_add(paths, ".debug");
}

static void add_debug_file_of_build(struct buffer *paths, struct search *search, const struct build_id *id) {
    if (search->given.root)
        add_debug_file_under(paths, search->given.root, id);
    add_debug_file_under(paths, "", id);
    paths_add_cached(paths, search, id, "debug");
}

struct elf_file *search_vmlinux(struct search *search, const struct module_identity *identity) {
    if (identity->build_id.size == 0)
        return NULL;
    struct buffer paths = {0};
    const char *root = search_root(search), *release = search->given.kernel_release;
    add_debug_file_of_build(&paths, search, &identity->build_id);
    add_copies(&paths, search, "/vmlinux", &identity->build_id);
    if (release) {
        paths_add(&paths, "%s" DEBUG_FOLDER "/boot/vmlinux-%s", root, release);
        paths_add(&paths, "%s" DEBUG_FOLDER "/lib/modules/%s/vmlinux", root, release);
        paths_add(&paths, "%s/boot/vmlinux-%s", root, release);
        paths_add(&paths, "%s/lib/modules/%s/build/vmlinux", root, release);
    }
    return first_of_build(search, &paths, &identity->build_id, elf_has_symbol_table, NULL);
}

static struct elf_file *own_vdso(struct search *search) {
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    if (!header)
        return NULL;
    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
    char *image = search_allocate(search, size);
    return elf_file_from_image(search, image ? memcpy(image, header, size) : NULL, size);
}

struct elf_file *search_vdso(struct search *search, const struct module_identity *identity, bool trusts_own) {
    struct elf_file *own = own_vdso(search);
    if (own && (trusts_own || build_id_equal(&own->build_id, &identity->build_id)))
        return own;
    elf_file_close(own);
    struct buffer paths = {0};
    paths_add_cached(&paths, search, &identity->build_id, "vdso");
    return first_of_build(search, &paths, &identity->build_id, NULL, NULL);
}

// The places that GDB's manual gives for the name in .gnu_debuglink.
static void add_linked_files(struct buffer *paths, struct search *search, const char *path,
                             const char *link) {
    struct span folder = span_head(span_of(path), span_find_last_byte(span_of(path), '/'));
    const char *root = search_root(search);
    paths_add(paths, "%s%.*s/%s", root, SPAN_ARG(folder), link);
    paths_add(paths, "%s%.*s/.debug/%s", root, SPAN_ARG(folder), link);
    paths_add(paths, "%s" DEBUG_FOLDER "%.*s/%s", root, SPAN_ARG(folder), link);
    if (search->given.root)
        paths_add(paths, "%s/%s", root, link);
}

// Returns the first of the files that has the checksum and passes the test. Destroys `paths`.
static struct elf_file *first_with_checksum(struct search *search, struct buffer *paths, uint32_t checksum,
                                            bool (*is_of_use)(const struct elf_file *file)) {
    struct elf_file *file = NULL;
    size_t position = 0, size;
    for (const char *path; !file && (path = paths_next(search, paths, &position));) {
        bool is_damaged;
        file = elf_file_open(search, path, &is_damaged);
        const char *bytes = file && is_of_use(file) ? elfutils.elf_rawfile(file->elf, &size) : NULL;
        if (!bytes || crc32_z(0, (const Bytef *)bytes, size) != checksum) {
            elf_file_close(file);
            file = NULL;
        }
    }
    buffer_destroy(paths);
    return file;
}

struct elf_file *search_debug_file(struct search *search, const char *path, const struct elf_file *code,
                                   bool (*is_of_use)(const struct elf_file *file)) {
    struct buffer paths = {0};
    GElf_Word checksum = 0;
    const char *link = elfutils.dwelf_elf_gnu_debuglink(code->elf, &checksum);
    if (link)
        add_linked_files(&paths, search, path, link);
    if (code->build_id.size == 0)
        return first_with_checksum(search, &paths, checksum, is_of_use);
    add_debug_file_of_build(&paths, search, &code->build_id);
    paths_add(&paths, "%s" DEBUG_FOLDER "%s.debug", search_root(search), path);
    paths_add(&paths, "%s" DEBUG_FOLDER "%s", search_root(search), path);
    // The binary may have been stripped since perf cached it.
    add_copies(&paths, search, path, &code->build_id);
    return first_of_build(search, &paths, &code->build_id, is_of_use, NULL);
}

struct elf_file *search_shared_debug_file(struct search *search, const char *path,
                                          const struct build_id *id) {
    struct buffer paths = {0};
    add_debug_file_of_build(&paths, search, id);
    paths_add(&paths, "%s%s", search_root(search), path);
    return first_of_build(search, &paths, id, NULL, NULL);
}
