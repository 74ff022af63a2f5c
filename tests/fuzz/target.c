// The libFuzzer entry points. The program's name, fuzz-TARGET, says which target it is.
#include "exercise.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *target;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc;
    target = strchr(span_basename(span_of((*argv)[0])).at, '-') + 1;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise(target, (struct span){(const char *)data, size});
    return 0;
}
