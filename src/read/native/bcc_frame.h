// The lines within a stack, as bcc's tools and libbpf-tools print them.
#ifndef FLAMEC_READ_NATIVE_BCC_FRAME_H
#define FLAMEC_READ_NATIVE_BCC_FRAME_H

#include "read/frame_cache.h"

// Two frame_parsers. A task's name is a frame too. Only offwaketime prints an id after a role's name.
bool bcc_parse_frame(struct reading *reading, struct span line);
bool bcc_parse_offwaketime_frame(struct reading *reading, struct span line);

struct bcc_task {
    struct span comm, pid; // the second may be empty
};

// Parses `-  COMM (PID)`, `COMM [PID]`, or a role: `waker:  COMM` or `target:  COMM`, perhaps with an id.
bool bcc_parse_task(struct span line, bool roles_have_ids, struct bcc_task *task);

#endif
