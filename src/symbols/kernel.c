#include "symbols/kernel.h"

#include "base/cursor.h"
#include "base/parallel.h"
#include "symbols/files.h"

#include <elf.h>
#include <sys/utsname.h>

enum { SMALLEST_PAGE = 4096 };

void kernel_init(struct kernel *kernel, struct search *search) {
    *kernel = (struct kernel){.search = search};
    pthread_mutex_init(&kernel->lock, NULL);
}

void kernel_destroy(struct kernel *kernel) {
    if (kernel->has_reader)
        pthread_join(kernel->reader, NULL);
    for (size_t i = 0; i < KALLSYMS_SOURCES; i++)
        kallsyms_destroy(&kernel->lists[i]);
    pthread_mutex_destroy(&kernel->lock);
}

static struct span take_note_part(struct cursor *notes, uint64_t size) {
    struct span part = cursor_bytes(notes, size);
    cursor_bytes(notes, -size % 4);
    return part;
}

static struct build_id running_build_id(struct search *search) {
    struct buffer file = {0};
    struct build_id id = {0};
    symbol_file_read(search, "/sys/kernel/notes", &file);
    for (struct cursor notes = cursor_over(buffer_span(&file)); cursor_left(&notes);) {
        uint64_t name_size = cursor_little_endian(&notes, 4), size = cursor_little_endian(&notes, 4);
        uint64_t type = cursor_little_endian(&notes, 4);
        struct span name = take_note_part(&notes, name_size), content = take_note_part(&notes, size);
        if (type == NT_GNU_BUILD_ID && span_equal(name, SPAN("GNU\0")))
            id = build_id_from(content);
    }
    buffer_destroy(&file);
    return id;
}

// Goes by what the recording has: a build id, a release, or neither.
static bool may_be_running(const struct kernel *kernel) {
    if (kernel->identity && kernel->identity->build_id.size) {
        struct build_id running = running_build_id(kernel->search);
        return build_id_equal(&running, &kernel->identity->build_id);
    }
    struct utsname system;
    const char *release = kernel->search->given.kernel_release;
    return !release || (uname(&system) == 0 && strcmp(system.release, release) == 0);
}

static bool has_anchor(const struct kallsyms *list, const struct module_identity *identity) {
    const struct symbol *symbol = symbol_table_find(&list->kernel, identity->anchor_address);
    for (; symbol && symbol->start == identity->anchor_address; symbol--) {
        if (strcmp(symbol->name, identity->anchor) == 0)
            return true;
        if (symbol == list->kernel.symbols)
            break;
    }
    return false;
}

static bool is_same_boot(const struct kallsyms *list, const struct module_identity *identity) {
    // Without a build id, the size tells builds apart that are loaded at one address. perf takes it from
    // _etext or, in later versions, from _edata where that is listed.
    bool has_size = identity->end == list->text_end || identity->end == list->data_end;
    return has_anchor(list, identity) && (identity->build_id.size || has_size);
}

static bool read_list(struct kernel *kernel, enum kallsyms_source source) {
    struct buffer paths = {0};
    if (source == KALLSYMS_CACHED)
        paths_add_cached(&paths, kernel->search, &kernel->identity->build_id, "kallsyms");
    else if (may_be_running(kernel))
        paths_add(&paths, "/proc/kallsyms");
    bool read = false;
    size_t position = 0;
    for (const char *path; !read && (path = paths_next(kernel->search, &paths, &position));)
        read = kallsyms_read(&kernel->lists[source], kernel->search, path);
    buffer_destroy(&paths);
    return read;
}

// Returns the list if it is of the recorded boot.
static const struct kallsyms *list_from(struct kernel *kernel, enum kallsyms_source source) {
    if (!kernel->identity || !kernel->identity->anchor)
        return NULL;
    pthread_mutex_lock(&kernel->lock);
    if (!kernel->tried[source])
        kernel->fits[source] =
            read_list(kernel, source) && is_same_boot(&kernel->lists[source], kernel->identity);
    kernel->tried[source] = true;
    pthread_mutex_unlock(&kernel->lock);
    return kernel->fits[source] ? &kernel->lists[source] : NULL;
}

// A module may have been loaded again since, at another address. perf calls it /lib/modules/.../nf-nat.ko.xz
// or [nf_nat], and kallsyms nf_nat.
static bool has_module(const struct kallsyms *list, const struct module_identity *module) {
    struct span file = span_basename(span_of(module->path));
    span_skip(&file, "[");
    span_skip_last(&file, "]");
    char name[64];
    file = span_head(span_head(file, span_find(file, ".ko")), sizeof name);
    for (size_t i = 0; i < file.length; i++)
        name[i] = (char)(file.at[i] == '-' ? '_' : file.at[i]);
    uint64_t first_function = kallsyms_module_start(list, (struct span){name, file.length});
    return first_function && first_function - module->start < SMALLEST_PAGE;
}

const struct symbol_table *kernel_symbols(struct kernel *kernel, const struct module_identity *module,
                                          enum symbol_gap *gap) {
    // The cached copy comes first, because the kernel takes ten times as long to print its list.
    for (enum kallsyms_source source = 0; source < KALLSYMS_SOURCES; source++) {
        const struct kallsyms *list = list_from(kernel, source);
        if (list && module->kind == MODULE_KERNEL)
            return &list->kernel;
        if (list && has_module(list, module))
            return &list->modules;
    }
    bool was_hidden = !kernel->identity || kernel->identity->anchor_address == 0;
    *gap = was_hidden || kernel->lists[KALLSYMS_RUNNING].is_hidden ? GAP_HIDDEN_KERNEL : GAP_OTHER_KERNEL;
    return NULL;
}

static void *read_symbols(void *context) {
    struct kernel *kernel = context;
    enum symbol_gap gap;
    kernel_symbols(kernel, kernel->identity, &gap);
    return NULL;
}

void kernel_read_ahead(struct kernel *kernel) {
    if (kernel->identity && !kernel->has_reader)
        kernel->has_reader = parallel_start(&kernel->reader, read_symbols, kernel);
}

bool kernel_is_running(struct kernel *kernel) {
    bool is_described =
        kernel->search->given.kernel_release || (kernel->identity && kernel->identity->build_id.size);
    return is_described ? may_be_running(kernel) : list_from(kernel, KALLSYMS_RUNNING) != NULL;
}
