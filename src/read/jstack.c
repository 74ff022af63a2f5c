#include "read/reader.h"

static bool read_nothing(struct reading *reading) {
    return reading_fail(reading, "this format is not supported");
}

const struct reader jstack_reader = {.format = {"jstack", "not supported"}, .read = read_nothing};
