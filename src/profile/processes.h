#ifndef FLAMEC_PROFILE_PROCESSES_H
#define FLAMEC_PROFILE_PROCESSES_H

#include "profile/profile.h"

// On Linux a process is named like its main thread, whose tid is the pid. Gives that name, as the label
// `process`, to the samples that lack one. Failure shows as the profile's fault.
void profile_name_processes(struct profile *profile);

#endif
