// The lines within a stack, as bcc's tools and libbpf-tools print them.
#ifndef FLAMEC_READ_NATIVE_BCC_FRAME_H
#define FLAMEC_READ_NATIVE_BCC_FRAME_H

#include "read/frame_cache.h"

// A frame_parser.
bool bcc_parse_frame(struct reading *reading, struct span line);

struct bcc_task {
    struct span comm, id; // the second may be empty
    bool has_role;
};

// Parses `-  COMM (PID)`, `COMM [PID]`, or a role: `waker:  COMM` or `target:  COMM`, perhaps with an id.
bool bcc_parse_task(struct span line, bool roles_have_ids, struct bcc_task *task);

#endif
