// Finds the profiles in what the user gives: a file, compressed or not, an archive or a folder.
#ifndef FLAMEC_READ_INPUTS_H
#define FLAMEC_READ_INPUTS_H

#include "read/read.h"

struct inputs {
    // Reads one profile, and adds it to the others. Takes over the source, and passes `finding` to
    // read_profile.
    flamec_status (*read)(void *context, struct source *source, const char *name, struct finding *finding);
    void *context;
    struct progress progress;
    struct report *report;
};

// Takes over the source, which may be NULL if memory ran out.
flamec_status inputs_read_source(const struct inputs *inputs, struct source *source, const char *name);

flamec_status inputs_read_path(const struct inputs *inputs, const char *path);

#endif
