// V8's .cpuprofile, from Node or Chrome:
//
//     {"nodes": [{"id": 1, "callFrame": {"functionName": "(root)", …}, "children": [2]}, …],
//      "samples": [2, 2, 5], "timeDeltas": [1032, 1020, 998]}
//
// Joined files add up, each with its own ids.
#include "read/web/v8_profile.h"

static void read_document(struct json *json) {
    struct v8_profile profile = {.json = json};
    if (json_peek(json) == JSON_VALUE_OBJECT)
        v8_profile_read(&profile);
    else
        json_skip(json);
    if (profile.ids.count == 0)
        reading_skip_line(json->reading, SPAN("{...}"), "it is JSON, but no profile");
    else if (!json->reading->failed)
        v8_profile_add(&profile);
    v8_profile_destroy(&profile);
}

static bool read_cpuprofile(struct reading *reading) {
    struct json json;
    json_init(&json, reading);
    while (json_next_document(&json))
        read_document(&json);
    json_destroy(&json);
    return !reading->failed;
}

static enum bid bid_cpuprofile(struct span head) {
    bool is_object = span_starts(span_trim(head), "{");
    bool has_nodes = span_has(head, "\"nodes\"") && span_has(head, "\"callFrame\"");
    bool is_old = span_has(head, "\"head\"") && span_has(head, "\"hitCount\"");
    return is_object && (has_nodes || is_old) ? BID_LIKELY : BID_NONE;
}

const struct reader cpuprofile_reader = {
    .format = {"cpuprofile", "V8's .cpuprofile, from Node or Chrome"},
    .bid = bid_cpuprofile,
    .read = read_cpuprofile,
    .keeps_order = true,
};
