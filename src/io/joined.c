#include "io/joined.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct joined {
    struct source source;
    struct span paths; // that are still to be opened
    struct progress progress;
    struct source *file; // NULL between two
    const char *path;
    int fd;
};

static void close_file(struct source *source) {
    struct joined *joined = (struct joined *)source;
    if (joined->file) {
        source_free(joined->file);
        close(joined->fd);
    }
    joined->file = NULL;
}

static bool open_next(struct joined *joined) {
    if (joined->paths.length == 0)
        return false;
    joined->path = span_cut(&joined->paths, '\0').at;
    joined->fd = open(joined->path, O_RDONLY | O_CLOEXEC);
    if (joined->fd < 0)
        return source_fail(&joined->source, "cannot open %s: %s", joined->path, strerror(errno));
    joined->file = source_from_fd(joined->fd, joined->progress);
    if (!joined->file) {
        close(joined->fd);
        source_fail(&joined->source, OUT_OF_MEMORY);
    }
    return joined->file;
}

static size_t read_joined(struct source *source, char *into, size_t size) {
    struct joined *joined = (struct joined *)source;
    while (joined->file || open_next(joined)) {
        size_t got = source_read(joined->file, into, size);
        if (source_error(joined->file))
            return source_fail(source, "%s: %s", joined->path, source_error(joined->file));
        if (got > 0)
            return got;
        close_file(source);
    }
    return 0;
}

struct source *source_from_files(struct span paths, struct progress progress) {
    static const struct source_type type = {read_joined, close_file};
    struct joined *joined = source_new(&type, sizeof *joined);
    if (joined) {
        joined->paths = paths;
        joined->progress = progress;
    }
    return (struct source *)joined;
}
