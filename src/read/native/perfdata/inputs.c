#include "read/native/perfdata/inputs.h"

#include "io/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct opened_file {
    int fd;
    struct source *source;
};

void inputs_close(struct inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        source_free(inputs->files[i].source);
        close(inputs->files[i].fd);
    }
    free(inputs->files);
}

// Takes over the descriptor. Returns NULL after failing the reading.
static struct source *adopt(struct inputs *inputs, struct reading *reading, int fd) {
    struct source *source = NULL;
    if (ARRAY_RESERVE(inputs->files, inputs->capacity, inputs->count + 1) &&
        (source = source_from_fd(fd, (struct progress){0}))) {
        inputs->files[inputs->count++] = (struct opened_file){fd, source};
        return source;
    }
    close(fd);
    reading_fail(reading, OUT_OF_MEMORY);
    return NULL;
}

// The build ids come after the samples that need them, so a file from a pipe or an archive is put on disk
// first.
static struct source *spool(struct inputs *inputs, struct reading *reading) {
    FILE *file = tmpfile();
    bool written = file;
    for (struct span bytes; written && (bytes = source_peek_some(reading->source)).length;) {
        written = fwrite(bytes.at, 1, bytes.length, file) == bytes.length;
        source_skip(reading->source, bytes.length);
    }
    int fd = written && fflush(file) == 0 && fseek(file, 0, SEEK_SET) == 0 ? dup(fileno(file)) : -1;
    if (fd < 0)
        reading_fail(reading, "cannot make a temporary copy: %s; give the unpacked file by its name",
                     strerror(errno));
    if (file)
        fclose(file);
    return fd < 0 ? NULL : adopt(inputs, reading, fd);
}

static int is_file_of_thread(const struct dirent *entry) {
    struct span name = span_of(entry->d_name);
    return span_skip(&name, "data.") && span_is_digits(name);
}

static void add_file(struct inputs *inputs, struct reading *reading, struct order *order, const char *path) {
    struct stat status;
    int fd = file_open_regular(path, &status);
    struct source *source = fd < 0 ? NULL : adopt(inputs, reading, fd);
    if (fd < 0)
        reading_fail(reading, "cannot open %s", path);
    else if (source)
        order_add_input(order, source, UINT64_MAX);
}

static void add_files_of_threads(struct inputs *inputs, struct reading *reading, struct order *order) {
    struct span name = span_of(reading->name),
                folder = span_head(name, name.length - span_basename(name).length);
    struct buffer *path = buffer_clear(&reading->scratch);
    buffer_printf(path, "%.*s.", SPAN_ARG(folder));
    struct dirent **entries = NULL;
    int count =
        inputs->written_at ? scandir(buffer_string(path), &entries, is_file_of_thread, versionsort) : 0;
    if (count <= 0)
        reading_fail(reading,
                     "perf record --threads puts the samples in data.0, data.1 and so on; give their folder");
    for (int i = 0; i < count; i++) {
        buffer_printf(buffer_clear(path), "%.*s%s", SPAN_ARG(folder), entries[i]->d_name);
        if (!reading->failed)
            add_file(inputs, reading, order, buffer_string(path));
        free(entries[i]);
    }
    free(entries);
}

bool inputs_open(struct inputs *inputs, struct reading *reading, struct header *header, struct order *order) {
    struct source *source = reading->source;
    struct stat status;
    // The name is only a name if the input is standard input, or a member of an archive.
    if (source_file_left(source) && stat(reading->name, &status) == 0 &&
        (uint64_t)status.st_size >= source_file_left(source))
        inputs->written_at = status.st_mtime;
    if (!header_is_of_pipe(source) && source_file_left(source) == 0 && !(source = spool(inputs, reading)))
        return false;
    const char *fault = header_read(header, source);
    if (fault)
        return reading_fail(reading, "%s", source_error(source) ? source_error(source) : fault);
    order_add_input(order, source, header->data_bytes);
    if (header->is_folder)
        add_files_of_threads(inputs, reading, order);
    return !reading->failed;
}
