#include "io/file.h"

#include "io/decode.h"
#include "io/load.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TEXT_BYTES = 1 << 30, NAME_ATTEMPTS = 100, MAX_LINKS = 40 };

int file_open_regular(const char *path, struct stat *status) {
    // Merely opening a device can have effects, hence the first look. The path may change before the second.
    if (stat(path, status) != 0 || !S_ISREG(status->st_mode))
        return -1;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || (fstat(fd, status) == 0 && S_ISREG(status->st_mode)))
        return fd;
    close(fd);
    return -1;
}

bool file_read_text(const char *path, struct buffer *out, struct report *report) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return report_fail(report, "%s: cannot open: %s", path, strerror(errno));
    struct source *source = source_from_fd(fd, (struct progress){0});
    bool has_bom;
    if (source && decode_compression(&source) && decode_by_bom(&source, &has_bom) &&
        !source_load(source, out, MAX_TEXT_BYTES))
        source_fail(source, "larger than the limit of 1 GiB");
    const char *error = source ? source_error(source) : OUT_OF_MEMORY;
    bool read = !error || report_fail(report, "%s: %s", path, error);
    source_free(source);
    close(fd);
    return read;
}

static struct span folder_of(struct span path) {
    return span_head(path, path.length - span_basename(path).length);
}

// Unlike realpath, this also follows a link to a file that does not exist yet. Sets errno on failure.
static bool follow_links(struct buffer *path) {
    char link[PATH_MAX];
    for (int count = 0; count < MAX_LINKS; count++) {
        ssize_t length = readlink(buffer_string(path), link, sizeof link);
        if (length <= 0 || path->failed) {
            errno = ENOMEM;
            return !path->failed;
        }
        path->length = link[0] == '/' ? 0 : folder_of(buffer_span(path)).length;
        buffer_add(path, (struct span){link, (size_t)length});
    }
    errno = ELOOP;
    return false;
}

// The file is made beside its target, since rename cannot cross file systems. mkstemp would ignore the umask.
static int open_temporary(struct new_file *file) {
    struct span folder = folder_of(buffer_span(&file->target));
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        buffer_printf(buffer_clear(&file->temporary), "%.*s.flamec-%ld-%d.tmp", SPAN_ARG(folder),
                      (long)getpid(), attempt);
        if (file->temporary.failed) {
            errno = ENOMEM;
            return -1;
        }
        int fd = open(buffer_string(&file->temporary), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
    return -1;
}

static int open_output(struct new_file *file) {
    struct stat old;
    bool exists = stat(file->path, &old) == 0;
    // /dev/stdout may lead to a plain file, which its owner has open and may be appending to.
    struct span path = span_of(file->path);
    bool names_descriptor =
        span_starts(path, "/dev/std") || span_starts(path, "/dev/fd/") || span_starts(path, "/proc/self/fd/");
    if (span_is(path, "/dev/stdout"))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (exists && (!S_ISREG(old.st_mode) || names_descriptor))
        return open(file->path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (exists && access(file->path, W_OK) != 0)
        return -1;
    buffer_add(&file->target, path);
    int fd = follow_links(&file->target) ? open_temporary(file) : -1;
    if (fd >= 0 && exists)
        fchmod(fd, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return fd;
}

static void destroy(struct new_file *file) {
    buffer_destroy(&file->target);
    buffer_destroy(&file->temporary);
}

static bool fail_to_write(const struct new_file *file, struct report *report) {
    return report_fail(report, "%s: cannot write: %s", file->path, strerror(errno));
}

bool new_file_open(struct new_file *file, const char *path, struct report *report) {
    *file = (struct new_file){.path = path};
    file->fd = open_output(file);
    if (file->fd >= 0)
        return true;
    fail_to_write(file, report);
    destroy(file);
    return false;
}

bool new_file_close(struct new_file *file, bool keep, struct report *report) {
    if (close(file->fd) != 0 && keep)
        keep = fail_to_write(file, report);
    bool is_direct = file->temporary.length == 0;
    if (!is_direct && keep && rename(buffer_string(&file->temporary), buffer_string(&file->target)) != 0)
        keep = fail_to_write(file, report);
    if (!is_direct && !keep)
        unlink(buffer_string(&file->temporary));
    destroy(file);
    return keep;
}

static bool is_among(const struct stat *file, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct stat other;
        int result = strcmp(paths[i], "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(paths[i], &other);
        if (result == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
            return true;
    }
    return false;
}

// Reading a folder passes over whatever starts with a dot, so the search ends at such a name.
static bool is_in_folder_among(const char *file, const char *const *paths, size_t count) {
    char path[PATH_MAX];
    struct stat folder;
    if (!realpath(file, path))
        return false;
    for (char *slash; (slash = strrchr(path, '/')) != NULL && slash[1] != '.';) {
        *slash = '\0';
        if (stat(path, &folder) == 0 && is_among(&folder, paths, count))
            return true;
    }
    return false;
}

bool check_not_an_input(const char *path, const char *const *inputs, size_t count, struct report *report) {
    struct stat output;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return true;
    if (is_among(&output, inputs, count))
        return report_fail(report, "%s: refusing to overwrite an input; give -o another name", path);
    if (is_in_folder_among(path, inputs, count))
        return report_fail(report, "%s: it would be read with the rest of its folder; write it elsewhere",
                           path);
    return true;
}
