#include "read/native/perfdata/modules.h"

#include <inttypes.h>
#include <stdio.h>

#define KERNEL_NAME "[kernel.kallsyms]"

enum { MISC_HAS_BUILD_ID = 1 << 14 };

// What both kinds of mmap record say.
struct mapped {
    uint32_t pid, tid;
    uint64_t start, end, offset;
    struct span path;
    bool is_code;
    struct module_identity identity;
};

void modules_destroy(struct modules *modules) {
    free(modules->items);
    dictionary_destroy(&modules->by_identity);
    dictionary_destroy(&modules->first_by_path);
    buffer_destroy(&modules->key);
    buffer_destroy(&modules->path);
}

static uint32_t add_module(struct modules *modules, const struct module_identity *identity) {
    struct module *symbols = NULL;
    if (!ARRAY_RESERVE(modules->items, modules->capacity, modules->count + 1) ||
        !(symbols = module_new(modules->symbols, identity))) {
        modules->failed = true;
        return NO_MODULE;
    }
    modules->items[modules->count] = (struct mapped_module){symbols, .shown = module_identity(symbols)->path};
    return (uint32_t)modules->count++;
}

void modules_init(struct modules *modules) {
    add_module(modules, &(struct module_identity){.kind = MODULE_NAMELESS, .path = "[unknown]"});
}

static bool is_same_file(const struct module_identity *a, const struct module_identity *b) {
    return a->inode == b->inode &&
           (a->inode_generation == b->inode_generation || !a->inode_generation || !b->inode_generation);
}

// perf notes one build id for a path. If two files have had that path, because a program was rebuilt while
// perf ran or in two containers, the id may be of either. Both must then prove themselves by their inodes.
static void apply_noted_id(struct modules *modules, uint32_t index) {
    struct mapped_module *module = &modules->items[index];
    struct module_identity *identity = module_identity(module->symbols);
    struct span path = span_of(identity->path);
    uint32_t first = dictionary_value(&modules->first_by_path, path);
    if (first == NO_ITEM) {
        modules->failed |= dictionary_add(&modules->first_by_path, path, index) == NO_ITEM;
    } else if (identity->kind == MODULE_FILE &&
               !is_same_file(module_identity(modules->items[first].symbols), identity)) {
        if (modules->items[first].has_noted_id)
            module_identity(modules->items[first].symbols)->build_id = (struct build_id){0};
        return;
    }
    identity->build_id = header_build_id(modules->header, path);
    module->has_noted_id = true;
}

static uint32_t intern(struct modules *modules, struct module_identity identity, struct span path) {
    buffer_add(buffer_clear(&modules->path), path);
    identity.path = buffer_string(&modules->path);
    const uint64_t numbers[] = {identity.kind, identity.inode, identity.inode_generation, identity.start};
    struct buffer *key = buffer_clear(&modules->key);
    buffer_add(key, (struct span){(const char *)numbers, sizeof numbers});
    buffer_add(key, (struct span){(const char *)identity.build_id.bytes, BUILD_ID_BYTES});
    buffer_add(key, path);
    uint32_t index = dictionary_value(&modules->by_identity, buffer_span(key));
    if (index != NO_ITEM)
        return index;
    index = add_module(modules, &identity);
    modules->failed |= key->failed || modules->path.failed ||
                       dictionary_add(&modules->by_identity, buffer_span(key), index) == NO_ITEM;
    if (index != NO_MODULE && identity.build_id.size == 0)
        apply_noted_id(modules, index);
    return index;
}

// The kernel's record is named for a symbol, as [kernel.kallsyms]_text, and has its address for an offset.
static void map_in_kernel(struct modules *modules, struct tasks *tasks, struct mapped *mapped) {
    struct module_identity identity = mapped->identity;
    struct span anchor = mapped->path;
    identity.start = mapped->start;
    identity.end = mapped->end;
    if (!span_skip(&anchor, KERNEL_NAME)) {
        identity.kind = MODULE_KERNEL_MODULE;
        tasks_map(tasks, &tasks->kernel,
                  (struct mapping){mapped->start, mapped->end, 0, intern(modules, identity, mapped->path)});
        return;
    }
    char anchor_name[32];
    snprintf(anchor_name, sizeof anchor_name, "%.*s", SPAN_ARG(anchor));
    identity.kind = MODULE_KERNEL;
    identity.anchor = anchor_name;
    identity.anchor_address = mapped->offset;
    // It is not mapped: it has all that no module has, since its code for booting lies beyond the recorded
    // end.
    modules->kernel = intern(modules, identity, SPAN(KERNEL_NAME));
    tasks_map(tasks, &tasks->kernel, (struct mapping){0});
}

// Memory without a file, by the names that perf knows, and the memfd through which .NET maps its code.
static bool is_anonymous(struct span path) {
    static const char *const starts[] = {
        "//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:doublemapper", "[anon", "[heap]", "[stack"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(path, starts[i]))
            return true;
    return false;
}

static void map_in_process(struct modules *modules, struct tasks *tasks, struct mapped *mapped) {
    struct mapping mapping = {mapped->start, mapped->end, mapped->offset - mapped->start, NO_MODULE};
    struct module_identity identity = mapped->identity;
    struct span path = mapped->path;
    char map_path[32];
    if (is_anonymous(path)) {
        mapping.shift = 0;
        identity = (struct module_identity){.kind = mapped->is_code ? MODULE_JIT : MODULE_NAMELESS};
        snprintf(map_path, sizeof map_path, "/tmp/perf-%" PRIu32 ".map", mapped->pid);
        path = mapped->is_code ? span_of(map_path) : path;
    } else if (span_is(path, "[vdso]")) {
        // A 32-bit process has another vdso under the same name.
        identity.kind = mapped->start > UINT32_MAX ? MODULE_VDSO : MODULE_NAMELESS;
        mapping.shift = -mapped->start;
    } else {
        identity.kind = mapped->is_code && span_starts(path, "/") ? MODULE_FILE : MODULE_NAMELESS;
        span_skip_last(&path, " (deleted)");
    }
    mapping.module = intern(modules, identity, path);
    const struct task *task = tasks_get(tasks, mapped->pid, mapped->tid);
    if (task)
        tasks_map(tasks, tasks_process(tasks, task), mapping);
}

static void take_file_identity(struct cursor *body, const struct record *record,
                               struct module_identity *identity) {
    if (record->misc & MISC_HAS_BUILD_ID) {
        uint8_t size = cursor_byte(body);
        cursor_bytes(body, 3);
        identity->build_id = build_id_from(span_head(cursor_bytes(body, BUILD_ID_BYTES), size));
    } else {
        take_u64(body); // the device, whose number differs between mounts
        identity->inode = take_u64(body);
        identity->inode_generation = take_u64(body);
    }
}

static bool map_file(struct modules *modules, struct tasks *tasks, const struct record *record) {
    struct cursor body = cursor_over(record->body);
    struct mapped mapped = {.is_code = !(record->misc & PERF_RECORD_MISC_MMAP_DATA)};
    mapped.pid = take_u32(&body);
    mapped.tid = take_u32(&body);
    mapped.start = take_u64(&body);
    mapped.end = mapped.start + take_u64(&body);
    mapped.offset = take_u64(&body);
    if (record->type == PERF_RECORD_MMAP2) {
        take_file_identity(&body, record, &mapped.identity);
        take_u64(&body); // the protection and the flags
    }
    mapped.path = take_text(&body);
    if (body.overrun)
        return false;
    if (record_mode(record) == PERF_RECORD_MISC_KERNEL)
        map_in_kernel(modules, tasks, &mapped);
    else if (record_mode(record) < PERF_RECORD_MISC_HYPERVISOR)
        map_in_process(modules, tasks, &mapped);
    return true;
}

// Code that the kernel makes as it runs: BPF programs and trampolines.
static bool map_function(struct modules *modules, struct tasks *tasks, const struct record *record) {
    enum { IS_GONE = 1 };
    struct cursor body = cursor_over(record->body);
    uint64_t start = take_u64(&body), end = start + take_u32(&body);
    uint16_t type_and_flags[2];
    uint32_t both = take_u32(&body);
    memcpy(type_and_flags, &both, sizeof both);
    struct span name = take_text(&body);
    if (body.overrun)
        return false;
    uint32_t index = NO_MODULE;
    if (!(type_and_flags[1] & IS_GONE))
        index = intern(modules, (struct module_identity){.kind = MODULE_NAMELESS, .start = start}, name);
    if (index != NO_MODULE) {
        modules->items[index].function = module_identity(modules->items[index].symbols)->path;
        modules->items[index].shown = KERNEL_NAME;
    }
    tasks_map(tasks, &tasks->kernel, (struct mapping){start, end, 0, index});
    return true;
}

bool modules_map(struct modules *modules, struct tasks *tasks, const struct record *record) {
    return record->type == RECORD_KSYMBOL ? map_function(modules, tasks, record)
                                          : map_file(modules, tasks, record);
}
