// The streaming JSON reader, through the cpuprofile format.
#include "support.h"

#define BEFORE_NAME "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":"
#define AFTER_NAME "}}],\"samples\":[1]}"
#define NAMED(name) BEFORE_NAME name AFTER_NAME

Test(json, escapes_are_decoded) {
    expect_folded(NAMED("\"\\\"a\\\\b\\/\\u00e9\\u00C9\""), "--weight count", "\"a\\b/éÉ 1\n");
    expect_folded(NAMED("\"[\\ud800-\\ud83d\\udd25]\""), "--weight count", "[\xef\xbf\xbd-🔥] 1\n");
    expect_failure(run_on(NAMED("\"\\x41\""), ""), 1, "bad escape");
    expect_failure(run_on(NAMED("\"\\u12\""), ""), 1, "bad escape");
}

Test(json, null_is_an_empty_value_and_unknown_values_are_passed_over) {
    expect_folded("{\"x\":[{\"]\":\"}\\\"\"},-1.5e3,true,null],\"y\":false,\"z\":2E+2,\"nodes\":[{\"id\":1e0,"
                  "\"children\":null,\"callFrame\":{\"functionName\":null}}],\"samples\":[1.0]}",
                  "--weight count", "(anonymous) 1\n");
}

Test(json, faults_give_their_place) {
    expect_failure(run_on(BEFORE_NAME "\"f\"\n\n\"url\"", ""), 1, "damaged at line 3, byte 51: a comma");
    expect_failure(run_on(NAMED("7"), ""), 1, "expected a string");
    expect_failure(run_on(NAMED("\"f\",\"lineNumber\":1e30"), ""), 1, "too large");
    expect_failure(run_on(NAMED("\"f\","), ""), 1, "expected a key");
}

Test(json, a_cut_anywhere_is_refused) {
    const char whole[] = NAMED("\"f\\u00e9\",\"x\":[true,{}],\"lineNumber\":-1");
    for (size_t length = strlen(BEFORE_NAME); length < strlen(whole); length++) {
        write_file("input", span_head(span_of(whole), length));
        expect_failure(run("flamec input"), 1, "the JSON is");
    }
}

// Each document is an odd number of bytes long, so the window's edge falls on every place in one.
Test(json, tokens_may_straddle_the_window) {
    const char document[] =
        NAMED("\"a\\ud83d\\udd25b\" , \"x\"  :[\"\\\\\"],\"y\":false,\"lineNumber\" : -1.5e1");
    struct buffer joined = {0};
    for (int i = 0; i < 200000; i++)
        buffer_printf(&joined, "%s%s", document, strlen(document) % 2 ? "" : "\n");
    expect_folded(keep(&joined), "--weight count", "a🔥b 200000\n");
}

Test(json, other_lines_between_documents_are_reported) {
    struct result result =
        run_on(NAMED("\"f\"") "\n[INFO] done\n{\"level\":3}\n" NAMED("\"g\""), "-f folded --weight count");
    cr_expect_str_eq(result.out, "f 1\ng 1\n");
    expect_contains(result.err, "skipped 2 lines; the first is line 2");
}

Test(json, a_title_above_is_reported) {
    struct result result = run_on("My profile\n\n" NAMED("\"f\""), "-f folded");
    cr_expect_str_eq(result.out, "f 1\n");
    expect_contains(result.err, "skipped 1 line");
}
