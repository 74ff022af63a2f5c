// library FILE: draws the file through libflamec, the way a program that embeds it would.
// library: the same for a million stacks given one by one.
#include <flamec.h>

#include <stdio.h>
#include <unistd.h>

enum { STACKS = 1000000, DEPTH = 24, NAMES = 4096 };

static flamec_status add_stacks(flamec_profile *profile) {
    static char names[NAMES][48];
    for (int i = 0; i < NAMES; i++)
        snprintf(names[i], sizeof names[i], "org.example.server.Handler%d.handle", i);
    flamec_status status = FLAMEC_OK;
    for (unsigned stack = 0; stack < STACKS && status == FLAMEC_OK; stack++) {
        const char *frames[DEPTH];
        unsigned path = stack * 2654435761U, name = 0;
        for (unsigned level = 0; level < DEPTH; level++) {
            name = (name * 3 + 1 + (level % 3 ? path >> (31 - level) & 1 : 0)) % NAMES;
            frames[level] = names[name];
        }
        status = flamec_add_stack(profile, frames, DEPTH, 1);
    }
    return status;
}

int main(int argc, char **argv) {
    flamec_profile *profile = flamec_profile_new();
    if (!profile)
        return 1;
    flamec_status status = argc > 1 ? flamec_read_file(profile, argv[1], NULL) : add_stacks(profile);
    if (status == FLAMEC_OK)
        status = flamec_write_fd(profile, STDOUT_FILENO, NULL);
    if (status != FLAMEC_OK)
        fprintf(stderr, "%s\n", flamec_message(profile));
    flamec_profile_free(profile);
    return status != FLAMEC_OK;
}
