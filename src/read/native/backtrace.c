#include "read/native/backtrace.h"

#include "read/lines.h"

struct backtrace backtrace_start(struct reading *reading) {
    static const struct metric samples = {.unit = "samples", .count_unit = "samples"};
    return (struct backtrace){.reading = reading, .series = builder_metric(reading->builder, &samples)};
}

bool backtrace_expect(struct backtrace *backtrace, struct span line, uint64_t number) {
    struct reading *reading = backtrace->reading;
    if (number == 0) {
        backtrace_end(backtrace);
        backtrace->place = reading_sequence(reading);
    } else if (reading->frames.count == 0 || number < backtrace->next_number) {
        reading_skip_line(reading, line, "its backtrace does not start at #0");
        backtrace_end(backtrace);
        return false;
    } else if (number > backtrace->next_number) {
        reading_skip_line(reading, line, "frames are missing before it");
    }
    backtrace->next_number = number + 1;
    return true;
}

void backtrace_end(struct backtrace *backtrace) {
    if (backtrace->reading->frames.count == 0)
        return;
    struct sample sample = {.labels = backtrace->labels, .weight = 1, .count = 1, .place = backtrace->place};
    reading_add_frames(backtrace->reading, backtrace->series, sample);
    backtrace->labels = NO_LABELS;
}

bool parse_place_and_column(struct span text, struct source_place *place) {
    if (!source_place_parse(text, place))
        return false;
    source_place_parse(place->file, place);
    return true;
}
