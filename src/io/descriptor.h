// A descriptor that we inherit may be non-blocking: Node.js and ssh leave pipes and terminals so.
#ifndef FLAMEC_IO_DESCRIPTOR_H
#define FLAMEC_IO_DESCRIPTOR_H

#include <errno.h>
#include <poll.h>
#include <stdbool.h>

// After a read (POLLIN) or a write (POLLOUT) has failed, waits if that helps, and says whether to try again.
static inline bool descriptor_wait(int fd, short event) {
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = fd, .events = event}, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

#endif
