// Snapshots and streams put together byte by byte, so that the answers are known and any part can be damaged.
#include "support.h"

#include <zlib.h>

// Appends bytes that are spelled in hex, and strings in quotes with their u16 length: 00 01 'main'.
static void add_spelled(struct buffer *out, struct span spelling) {
    while ((spelling = span_trim(spelling)).length) {
        if (span_skip(&spelling, "'")) {
            struct span text = span_cut(&spelling, '\'');
            buffer_add(out, SPAN("\0"));
            buffer_add_byte(out, (int)text.length);
            buffer_add(out, text);
        } else {
            buffer_add_byte(out, (int)strtol((const char[]){spelling.at[0], spelling.at[1], '\0'}, NULL, 16));
            spelling = span_from(spelling, 2);
        }
    }
}

static struct span spelled(const char *spelling) {
    struct buffer bytes = {0};
    add_spelled(&bytes, span_of(spelling));
    size_t length = bytes.length;
    return (struct span){keep(&bytes), length};
}

static const char *folded(const char *arguments) {
    return output_of(run("flamec -f folded %s input", arguments));
}

// ---- .nps

// Each node: method, calls, total, self, CPU total, CPU self, child count, offsets.
#define THREAD_NODE(offset) "0000 00000009 0000000000 0000000000 0000000000 0000000000 0001 " offset
#define RUN_NODE(offset) "0001 00000002 0000000fa0 00000003e8 0000000000 00000001f4 0001 " offset
#define LEAF_NODE(method) method " 00000003 0000000bb9 0000000bb9 0000000000 0000000000 0000"
#define SOUND_NODES THREAD_NODE("00001f") RUN_NODE("00003e") LEAF_NODE("0002") "ffffff"

static void write_nps(const char *type, const char *nodes, const char *settings) {
    struct buffer body = {0}, file = {0};
    add_spelled(&body, SPAN("00000001 0000000000000000 0000000000000000 01 00000003 'Thread' '' ''"
                            "'a.B$$Lambda$1/0x0001' 'run' '(I[Ljava/lang/String;)J' 'a.C' 'nap[native]' '()V'"
                            "00000001 00000007 't\xed\xa0\xbd\xed\xb8\x80' 01 000000"));
    buffer_add_byte(&body, (int)spelled(nodes).length);
    buffer_add(&body, spelled(nodes));
    buffer_add(&body, spelled("0000001c"));
    buffer_repeat(&body, "x", 73);
    char packed[512];
    uLongf size = sizeof packed;
    cr_assert(compress((Bytef *)packed, &size, (const Bytef *)body.data, body.length) == Z_OK);
    buffer_add_string(&file, "nBpRoFiLeR\1\1");
    buffer_add(&file, spelled(type));
    buffer_add(&file, spelled("00000000 00000000"));
    buffer_add(&file, (struct span){packed, size});
    buffer_printf(&file, "%c%c%c%c%s", 0, 0, 0, (int)strlen(settings), settings);
    write_file("input", buffer_span(&file));
    buffer_destroy(&body);
    buffer_destroy(&file);
}

Test(nps, nodes_weigh_their_stored_self_values) {
    write_nps("00000001", SOUND_NODES, "");
    cr_expect_str_eq(folded(""), "t😀;a.B$$Lambda.run 1\nt😀;a.B$$Lambda.run;a.C.nap[native] 3.001\n");
    cr_expect_str_eq(folded("--weight cpu"), "t😀;a.B$$Lambda.run 0.5\n");
    cr_expect_str_eq(folded("--weight count"),
                     "t😀;a.B$$Lambda.run 2\nt😀;a.B$$Lambda.run;a.C.nap[native] 3\n");
    cr_expect_str_eq(folded("--weight cpu --signatures --return-types"),
                     "t😀;long a.B$$Lambda.run(int, java.lang.String[]) 0.5\n");
}

Test(nps, the_settings_tell_calls_from_hits) {
    write_nps("00000001", SOUND_NODES, "profiler.settings.cpu.profiling.type=0\n");
    expect_contains(output_of(run("flamec --weight count input")), "all (5 calls, 100%)");
    write_nps("00000001", SOUND_NODES, "profiler.settings.cpu.profiling.type=2\n");
    expect_contains(output_of(run("flamec --weight count input")), "all (5 hits, 100%)");
    expect_contains(run("flamec --signatures samples/visualvm/shop.nps").err, "--signatures has no effect");
}

Test(nps, damaged_nodes_are_refused) {
    static const char *const cases[][2] = {
        {THREAD_NODE("00001f") RUN_NODE("00001f"), "two parents"},
        {THREAD_NODE("00001f") RUN_NODE("000000"), "two parents"},
        {THREAD_NODE("00001f") RUN_NODE("ffffff"), "outside its thread"},
        {THREAD_NODE("00001f") "0001 0000", "past the end"},
        {THREAD_NODE("00001f") LEAF_NODE("0003"), "not listed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_nps("00000001", cases[i][0], "");
        expect_failure(run("flamec input"), 1, cases[i][1]);
    }
}

Test(nps, other_snapshots_and_cut_files_are_refused) {
    write_nps("00000010", SOUND_NODES, "");
    expect_failure(run("flamec input"), 1, "a memory snapshot");
    write_nps("00000020", SOUND_NODES, "");
    expect_failure(run("flamec input"), 1, "a JDBC snapshot");
    expect_failure(run("head -c 14 samples/visualvm/shop.nps | flamec"), 1, "truncated");
    expect_failure(run("head -c 900 samples/visualvm/shop.nps | flamec"), 1, "truncated");
    expect_failure(run_on("this is some text\n", "--from nps"), 1, "not an .nps");
}

// ---- .npss. For brevity a map stands for the object around it, and each object spells out its class.

#define MAP(entries) "73 72 'Map' 0000000000000000 03 0000 78 70 77 04 00000000 " entries " 78"
#define NUMBER(hex) "73 72 'Long' 0000000000000000 02 0001 4a 'value' 78 70 " hex
#define FRAME(class, method, is_native)                                                                      \
    MAP("74 'className' 74 '" class "' 74 'methodName' 74 '" method "' 74 'lineNumber'" NUMBER(              \
        "000000000000000c") "74 'nativeMethod'" NUMBER("000000000000000" is_native))
#define THREAD(id, state, depth, frames)                                                                     \
    MAP("74 'threadId'" NUMBER(id) "74 'threadName' 74 't' 74 'threadState' 74 '" state "' 74 'stackTrace'"  \
                                   "75 72 '[L' 0000000000000000 02 0000 78 70 0000000" depth frames)
#define ONE "0000000000000001"
#define LARGE_ID "7000000000000002"
#define WORKING THREAD(ONE, "RUNNABLE", "2", FRAME("a.B", "spin", "0") FRAME("a.B", "main", "0"))
#define ACCEPTING THREAD(LARGE_ID, "RUNNABLE", "1", FRAME("sun.nio.ch.Net", "accept", "1"))
#define BLOCKED THREAD(ONE, "BLOCKED", "1", FRAME("a.B", "main", "0"))

// Samples at 0, 1.0006, 3.0012 and 7 ms. The third starts in one block of data and ends in another.
#define SAMPLES                                                                                              \
    "77 10 0000000000000000 00000000 00000002" WORKING ACCEPTING "77 18 00000000000f4498 00000001" ONE       \
    "00000000"                                                                                               \
    "79 77 03 000000 7a 0000000d 00002dcb70 00000000 00000001" BLOCKED                                       \
    "77 10 00000000006acfc0 00000000 00000001" WORKING

static void write_npss(int version, const char *spelling) {
    write_file("stream", spelled(spelling));
    output_of(run("(printf 'NPSS\\%d'; printf '\\254\\355\\0\\5' | cat - stream | gzip) > input", version));
}

Test(npss, a_stack_weighs_the_time_to_the_next_sample) {
    write_npss(2, "77 0c 00000004 00000000006acfc0" SAMPLES);
    cr_expect_str_eq(
        folded(""),
        "t;a.B.main 3.9988\nt;a.B.main;a.B.spin 3.0012\nt;sun.nio.ch.Net.accept[native] 1.0006\n");
    cr_expect_str_eq(folded("--weight cpu"), "t;a.B.main;a.B.spin 3.0012\n");
    cr_expect_str_eq(folded("--weight cpu --lines"), "t;a.B.main:12;a.B.spin:12 3.0012\n");
    cr_expect_str_eq(folded("--event cpu --weight count --group-by tid"), "1;a.B.main;a.B.spin 2\n");
}

Test(npss, a_time_window_cuts_the_samples_at_its_edges) {
    write_npss(1, SAMPLES);
    cr_expect_str_eq(folded("--start 0.002 --end 0.005"), "t;a.B.main 1.9988\nt;a.B.main;a.B.spin 1.0012\n");
    expect_contains(output_of(run("flamec --flamechart input")), "Flame Chart: wall time");
}

#define FIRST_SAMPLE "77 10 0000000000000000 00000000 00000001"

Test(npss, damaged_streams_are_refused) {
    static const char *const cases[][2] = {
        {FIRST_SAMPLE "71 007e0000", "leads nowhere"},
        {FIRST_SAMPLE "74 'text'", "not a thread"},
        {FIRST_SAMPLE "73 70", "no class"},
        {FIRST_SAMPLE "73 72 'Loop' 0000000000000000 02 0000 78 71 007e0000", "not a thread"},
        {FIRST_SAMPLE "75 72 '[L' 0000000000000000 02 0000 78 70 7fffffff", "truncated"},
        {FIRST_SAMPLE "7c 00000000ffffffff", "longer than"},
        {"77 14 0000000000000000 00000001" ONE, "before it has appeared"},
        {"77 10 0000000000000000 00000000 7fffffff" WORKING, "truncated"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_npss(1, cases[i][0]);
        expect_failure(run("flamec input"), 1, cases[i][1]);
    }
    write_npss(2, "77 0c 00000005 00000000006acfc0" SAMPLES);
    expect_failure(run("flamec input"), 1, "4 of its 5 samples");
    write_npss(3, SAMPLES);
    expect_failure(run("flamec input"), 1, "version 3");
    write_npss(1, FIRST_SAMPLE WORKING);
    expect_failure(run("flamec input"), 2, "two samples");
}

Test(npss, nesting_is_bounded) {
    struct buffer spelling = {0};
    buffer_add_string(&spelling, FIRST_SAMPLE);
    buffer_repeat(&spelling, "73", 100000);
    write_npss(1, keep(&spelling));
    expect_failure(run("flamec input"), 1, "nested too deeply");
}

Test(npss, a_real_stream_has_no_sleeper_on_the_cpu) {
    expect_contains(output_of(run("flamec -f folded samples/visualvm/shop.npss")), "\nsleeper;");
    const char *cpu = output_of(run("flamec -f folded --weight cpu samples/visualvm/shop.npss"));
    expect_contains(cpu, ";demo.shop.Shop.spin ");
    expect_lacks(cpu, "sleeper;");
    expect_lacks(cpu, "Reference Handler;");
}

Test(nps, joined_snapshots_add_up_and_other_data_is_reported) {
    const char *apart = output_of(run("cd samples/visualvm; flamec -f folded shop.nps shop-instr.nps"));
    cr_expect_str_eq(output_of(run("cd samples/visualvm; cat shop.nps shop-instr.nps | flamec -f folded")),
                     apart);
    expect_contains(run("(cat samples/visualvm/shop.nps; echo 'a;b 1') | flamec").err,
                    "follows the snapshot");
}

Test(nps, every_jvm_format_knows_packages) {
    const char *const samples[] = {"visualvm/shop.nps",         "visualvm/shop.npss",
                                   "visualvm/shop-forward.csv", "jstack/jdk17.txt",
                                   "hprof/samples.hprof.txt",   "other/ljp.txt"};
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        expect_contains(output_of(run("flamec -f folded --granularity module samples/%s", samples[i])),
                        ";demo.shop");
}

Test(npss, only_a_leaf_has_its_line) {
    write_npss(1, SAMPLES);
    cr_expect_str_eq(run("flamec input | flamec -f folded --event cpu --granularity line").out,
                     "t;a.B.main;a.B.spin:12 3.0012\n");
}

Test(npss, joined_streams_add_up) {
    write_npss(1, SAMPLES);
    cr_expect_str_eq(output_of(run("cat input input | flamec -f folded --event cpu")),
                     "t;a.B.main;a.B.spin 6.0024\n");
    expect_contains(run("(cat input; echo 'a;b 1') | flamec").err, "follows the stream");
}
