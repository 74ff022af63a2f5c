// V8's .cpuprofile, from Node or Chrome:
//
//     {"nodes": [{"id": 1, "callFrame": {"functionName": "(root)", …}, "children": [2]}, …],
//      "samples": [2, 2, 5], "timeDeltas": [1032, 1020, 998]}
//
// and its .heapprofile:
//
//     {"head": {"callFrame": {…}, "selfSize": 0, "id": 1, "children": [{…}]}, "samples": [{"nodeId": 4, …}]}
//
// Joined files add up, each with its own ids.
#include "read/web/v8_profile.h"

static bool read_document(struct json *json, void *context) {
    (void)context;
    struct v8_profile profile = {.json = json};
    if (json_peek(json) == JSON_VALUE_OBJECT)
        v8_profile_read(&profile);
    else
        json_skip(json);
    bool is_profile = profile.ids.count > 0;
    if (is_profile && !json->reading->failed)
        (profile.is_heap ? v8_profile_add_heap : v8_profile_add)(&profile);
    v8_profile_destroy(&profile);
    return is_profile;
}

static bool read_v8(struct reading *reading) {
    return json_read_documents(reading, read_document, NULL);
}

static enum bid bid_cpuprofile(struct span head) {
    bool has_nodes = json_head_has(head, "nodes") && json_head_has(head, "callFrame");
    bool is_old = json_head_has(head, "head") && json_head_has(head, "hitCount");
    return has_nodes || is_old ? BID_CERTAIN : BID_NONE;
}

static enum bid bid_heapprofile(struct span head) {
    return json_head_has(head, "head") && json_head_has(head, "selfSize") ? BID_CERTAIN : BID_NONE;
}

const struct reader cpuprofile_reader = {
    .format = {"cpuprofile", "V8's .cpuprofile, from Node or Chrome"},
    .bid = bid_cpuprofile,
    .read = read_v8,
    .keeps_order = true,
};

const struct reader heapprofile_reader = {
    .format = {"heapprofile", "V8's .heapprofile, from Node or Chrome"},
    .bid = bid_heapprofile,
    .read = read_v8,
};
