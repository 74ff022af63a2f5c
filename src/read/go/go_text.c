#include "read/go/go_text.h"

#include "read/native/native_frame.h"

#include <inttypes.h>

void go_frame_push(struct reading *reading, struct span function, struct span location) {
    struct source_place place = {0};
    source_place_parse(location, &place);
    struct origin origin = {.file = place.file, .line = native_frame_keeps_line(reading) ? place.line : 0};
    if (reading->options->lines && place.line) {
        buffer_printf(buffer_clear(&reading->scratch), "%.*s:%" PRIu32, SPAN_ARG(function), place.line);
        function = buffer_span(&reading->scratch);
    }
    id_list_push(&reading->frames, builder_name_at(reading->builder, function, KIND_UNKNOWN, &origin));
}

uint32_t declare_go_count(struct reading *reading, const char *name) {
    struct metric metric = {.name = name, .title = name, .unit = name, .count_unit = name};
    return builder_metric(reading->builder, &metric);
}
