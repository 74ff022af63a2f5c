// Whole files: small ones to read, and ones to write completely or not at all.
#ifndef FLAMEC_IO_FILE_H
#define FLAMEC_IO_FILE_H

#include "base/report.h"

// Appends a text file, unpacked and without a byte order mark.
bool file_read_text(const char *path, struct buffer *out, struct report *report);

// Fails if the path is one of the inputs, or lies in a folder among them. "-" stands for standard input.
bool check_not_an_input(const char *path, const char *const *inputs, size_t count, struct report *report);

struct stat;

// Opens a file whose path came from an input, and so may name a pipe or a device. Returns -1 unless it is
// regular.
int file_open_regular(const char *path, struct stat *status);

// A file that takes its place only once it is complete. A device or a pipe is written directly.
struct new_file {
    int fd;
    const char *path;
    struct buffer target;    // `path` with symbolic links followed
    struct buffer temporary; // empty when writing directly
};

bool new_file_open(struct new_file *file, const char *path, struct report *report);

// Closes the file, and puts it in place if `keep`; otherwise removes it. Returns whether it was kept.
bool new_file_close(struct new_file *file, bool keep, struct report *report);

#endif
