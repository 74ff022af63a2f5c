#include "symbols/files.h"

#include "io/file.h"
#include "io/source.h"

#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_LIST = 1 << 30 };

void *search_allocate(struct search *search, size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        search->failed = true;
    return memory;
}

bool symbol_file_read(struct search *search, const char *path, struct buffer *out) {
    struct stat status;
    int fd = file_open_regular(path, &status);
    if (fd < 0)
        return false;
    if (status.st_size < LARGEST_LIST)
        buffer_reserve(out, (size_t)status.st_size + 1);
    struct source *source = source_from_fd(fd, (struct progress){0});
    if (source)
        source_append(source, out, LARGEST_LIST);
    bool read = source && !source_error(source);
    source_free(source);
    close(fd);
    buffer_string(out);
    if (!source || out->failed)
        search->failed = true;
    return read && !out->failed;
}

void paths_add(struct buffer *paths, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(paths, format, arguments);
    va_end(arguments);
    buffer_add_byte(paths, '\0');
}

static void add_in_cache(struct buffer *paths, const char *parent, const char *cache,
                         const struct build_id *id, const char *file) {
    if (!parent)
        return;
    buffer_printf(paths, "%s%s", parent, cache);
    build_id_add_path(paths, id);
    paths_add(paths, "/%s", file);
}

void paths_add_cached(struct buffer *paths, struct search *search, const struct build_id *id,
                      const char *file) {
    if (id->size == 0)
        return;
    add_in_cache(paths, search->given.root, "/.debug", id, file);
    add_in_cache(paths, getenv("PERF_BUILDID_DIR"), "", id, file);
    add_in_cache(paths, getenv("HOME"), "/.debug", id, file);
}

const char *paths_next(struct search *search, const struct buffer *paths, size_t *position) {
    if (paths->failed)
        search->failed = true;
    if (paths->failed || *position >= paths->length)
        return NULL;
    const char *path = paths->data + *position;
    *position += strlen(path) + 1;
    return path;
}
