// Takes a view as far as a writer needs it: selected, reversed, outlined and captioned.
#ifndef FLAMEC_WRITE_PREPARE_H
#define FLAMEC_WRITE_PREPARE_H

#include "write/writer.h"

struct write_job {
    struct profile *profile;
    flamec_view view; // with a stored graph's choices filled in
    const flamec_write_options *options;
    const struct writer *writer;
    struct report *report;
};

// Fails with FLAMEC_NO_STACKS if there is nothing for the job's writer to show. Either way, call
// writing_destroy.
flamec_status writing_init(struct writing *writing, const struct write_job *job);
void writing_destroy(struct writing *writing);

#endif
