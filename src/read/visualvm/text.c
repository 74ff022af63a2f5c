#include "read/reader.h"

static bool read_nothing(struct reading *reading) {
    return reading_fail(reading, "this format is not supported");
}

const struct reader visualvm_reader = {.format = {"visualvm", "not supported"}, .read = read_nothing};
