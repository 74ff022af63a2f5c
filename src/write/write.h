// Writes a view of a profile in any output format. See flamec.h for what these promise.
#ifndef FLAMEC_WRITE_WRITE_H
#define FLAMEC_WRITE_WRITE_H

#include "write/prepare.h"

// Both set the job's writer from its options.
flamec_status write_to_fd(struct write_job *job, int fd);
flamec_status write_to_file(struct write_job *job, const char *path);

#endif
