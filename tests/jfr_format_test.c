// The format's versions, and the freedoms that writers take with it.
#include "jfr_builder.h"

#define LOAD "a.App.main;a.App.load"

Test(jfr_format, fields_are_found_by_name) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "fork.Context id:long tags:String[] share:float");
    declare(&chunk, "jdk.ExecutionSample state:*ThreadState context:Context flag:byte eventThread:*Thread "
                    "stackTrace:*StackTrace letter:char sampledThread:*Thread startTime:long");
    add_event(&chunk, "ExecutionSample", "1  5 2 'x' x00 xff800000  xff 1 1 955 2 0");
    save_chunk(&chunk);
    expect_stacks("--threads", "worker;" LOAD " 1\n");
}

Test(jfr_format, frames_may_be_pooled_and_names_inline) {
    struct chunk chunk = bare_chunk(300);
    declare(&chunk, "java.lang.Class name:String");
    declare(&chunk, "jdk.types.Method name:String type:Class");
    declare(&chunk, "jdk.types.StackFrame type:String method:*Method");
    declare(&chunk, "jdk.types.StackTrace frames:*StackFrame[] truncated:boolean");
    add_pool(&chunk, "Method", "2  1 'f' 'A'  2 'g' 'B'");
    add_pool(&chunk, "StackFrame", "2  1 'Inlined' 1  2 'Interpreted' 2");
    add_pool(&chunk, "StackTrace", "1  1  3 1 9 2 x01");
    add_samples(&chunk, 1, 1);
    save_chunk(&chunk);
    expect_stacks("--annotate", "[truncated];B.g;[unknown];A.f_[i] 1\n");
}

Test(jfr_format, pools_recur_come_late_and_may_be_empty_or_unused) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "jdk.types.Nothing");
    declare(&chunk, "jdk.types.Node size:short gap:Nothing children:Node[] load:double");
    add_samples(&chunk, 4, 1);
    add_samples(&chunk, 1, 1);
    add_pool(&chunk, "Undeclared", "0");
    add_pool(&chunk, "Method", "0");
    add_pool(&chunk, "Node", "1  1 300 1  7 0 l0  l0");
    add_pool(&chunk, "StackTrace", "2  1 x00 1 3 0 0 0  4 x00 1 2 0 0 0");
    save_chunk(&chunk);
    expect_stacks("", "a.App.load 1\n" LOAD " 1\n");
}

Test(jfr_format, keys_have_64_bits_and_varints_may_be_padded) {
    struct chunk chunk = new_chunk();
    add_pool(&chunk, "StackTrace", "2  4294967297 x00 1 2 0 0 0  -1 x00 1 x8380808080808000 0 0 0");
    add_event(&chunk, "ExecutionSample", "0 1 4294967297 1");
    add_event(&chunk, "ExecutionSample", "0 1 xffffffffffffffffff 1");
    add_event(&chunk, "ExecutionSample", "0 1 x818080808080808000 1");
    save_chunk(&chunk);
    expect_stacks("", "a.App.load 1\n" LOAD " 1\na.App.save 1\n");
}

// Frames are skipped in blocks, and compared with the last stack's as bytes. The answer is worked out as
// folded text, from stacks that share outer frames and hold varints of every length.
Test(jfr_format, random_stacks_match_their_folded_text) {
    static const char *const names[] = {"a.App.main", "a.App.load", "a.App.save"};
    struct chunk chunk = new_chunk();
    struct buffer folded = {0}, frames = {0};
    struct {
        unsigned method, line;
        long long bytecode_index;
    } path[40] = {{0}};
    uint64_t seed = 4;
    for (unsigned key = 10, depth = 0; key < 2000; key++) {
        unsigned kept = (unsigned)random_below(&seed, depth + 1);
        depth = 1 + (unsigned)random_below(&seed, COUNT_OF(path));
        for (unsigned i = kept; i < depth; i++) {
            path[i].method = (unsigned)random_below(&seed, 3);
            path[i].line = 1 + 127 * (unsigned)random_below(&seed, 2);
            path[i].bytecode_index = (long long)(UINT64_MAX >> (key % 2 ? random_below(&seed, 64) : 60));
        }
        buffer_clear(&frames);
        for (unsigned i = 0, outward = depth - 1; i < depth; i++, outward--) {
            buffer_printf(&folded, "%s:%u%s", names[path[i].method], path[i].line, outward ? ";" : " 1\n");
            buffer_printf(&frames, " %u %u %lld 0", path[outward].method + 1, path[outward].line,
                          path[outward].bytecode_index);
        }
        add_pool(&chunk, "StackTrace", "2 %u x00 %u%s  9 x00 0", key, depth, buffer_string(&frames));
        add_samples(&chunk, key, 1);
    }
    buffer_destroy(&frames);
    const char *expected = output_of(run_on(keep(&folded), "-f folded"));
    save_chunk(&chunk);
    cr_expect(strcmp(output_of(run("flamec -f folded --lines input")), expected) == 0);
}

static void save_deep_stack(size_t depth) {
    struct chunk chunk = new_chunk();
    struct buffer frames = {0};
    buffer_repeat(&frames, "02000000", depth);
    add_pool(&chunk, "StackTrace", "1 4 x00 %zu x%s", depth, keep(&frames));
    add_samples(&chunk, 4, 1);
    save_chunk(&chunk);
}

Test(jfr_format, a_stack_may_be_deep_up_to_the_limit) {
    save_deep_stack(200000);
    expect_contains(output_of(run("flamec -f info --threads input")), "200,001");
    save_deep_stack(1000001);
    expect_failure(run("flamec -f info input"), 1, "deeper than the limit");
}

Test(jfr_format, version_1_has_other_names) {
    struct chunk chunk = new_chunk();
    chunk.major = 1;
    add_samples(&chunk, 1, 2);
    save_chunk(&chunk);
    cr_assert(run("grep -q com.oracle.jdk.ExecutionSample input").status == 0);
    expect_stacks("", LOAD " 2\n");
    expect_stacks("--event jdk.ExecutionSample", LOAD " 2\n");
}

// ---- Format 0.9

#define FIELD(name, data_type, pool, struct_index)                                                           \
    " \"" name "\" \"\" \"\" x00 x" data_type " i" #pool " i" #struct_index " i0 "
#define EVENT(id, path, flags, struct_index)                                                                 \
    " i" #id " \"\" \"\" \"" path "\" x" flags " i" #struct_index " i0 "
#define POOL(id, key_type, struct_index) " i" #id " \"\" \"\" x" key_type " i" #struct_index " "

// clang-format off
static const char legacy_metadata[] =
    "i2  i1 \"JVM\" \"\" \"\" i1 \"relation\" i7"
    " i1" FIELD("name", "0b", 0, 0)
    " i1" FIELD("name", "08", 33, 0)
    " i3" FIELD("class", "08", 10, 0) FIELD("name", "08", 33, 0) FIELD("signature", "08", 33, 0)
    " i2" FIELD("method", "08", 32, 0) FIELD("line", "05", 0, 0)
    " i2" FIELD("truncated", "00", 0, 0) FIELD("frames", "0f", 0, 3)
    " i3" FIELD("sampledThread", "06", 7, 0) FIELD("stackTrace", "08", 9, 0) FIELD("state", "04", 34, 0)
    " i1" FIELD("klass", "08", 10, 0)
    " i2" EVENT(50, "vm/prof/execution_sample", "00000001", 5) EVENT(6, "java/thread_park", "01010100", 6)
    " i6" POOL(7, "06", 0) POOL(33, "08", 0) POOL(34, "04", 0) POOL(10, "08", 1) POOL(32, "08", 2) POOL(9, "08", 4)
    " i2 \"Library\" \"\" \"\" i0 i1"
    " i2" FIELD("message", "0c", 0, 0) FIELD("class", "08", 10, 0)
    " i1" EVENT(4100, "java/exception_throw", "00010100", 0)
    " i0"
    " l1600000020000 l1600000030000 l100 l10 l16";

static const char legacy_checkpoint[] =
    "l0 l0"
    " i7 i1  i71 \"main\""
    " i34 i1  x0001 \"STATE_RUNNABLE\""
    " i33 i5  l1 \"a/Old\" l2 \"run\" l3 \"(I)V\" l4 \"oracle/jrockit/jfr/events/Hook\" l5 \"oracle/jrockit/jfr/JFR\""
    " i10 i3  l1 l1  l2 l4  l3 l5"
    " i32 i3  l1 l1 l2 l3  l2 l2 l2 l3  l3 l3 l2 l3"
    " i9 i2  l1 x00 i1 l1 i8  l2 x00 i3 l2 i1 l3 i-1 l1 i9";
// clang-format on

static void add_legacy_record(struct buffer *out, unsigned type, const char *values) {
    struct buffer body = {0};
    add_values(&body, "%s", values);
    add_values(out, "i%zu i%u", body.length + 8, type);
    buffer_add(out, buffer_span(&body));
    buffer_destroy(&body);
}

// It starts 20 seconds after the other chunks do. Its events begin 1, 2 and 3 seconds in.
static void add_legacy_chunk(struct buffer *file) {
    struct buffer records = {0};
    add_legacy_record(&records, 50, "l110 i71 l1 x0001");
    add_legacy_record(&records, 1, legacy_checkpoint);
    add_legacy_record(&records, 6, "l160 l120 i71 l1 l1");
    add_legacy_record(&records, 4100, "l130 i71 l2 i2 x00680069 l1");
    add_values(file, "x464c5200 x0000 x0009 l%zu", 16 + records.length);
    buffer_add(file, buffer_span(&records));
    add_legacy_record(file, 0, legacy_metadata);
    buffer_destroy(&records);
}

Test(jfr_format, version_0_9) {
    struct buffer file = {0};
    add_legacy_chunk(&file);
    save_file(&file);
    expect_stacks("--threads --lines --signatures --start 1 --end 1.1", "main;a.Old.run(int):8 1\n");
    expect_stacks("--event park --start 2 --end 6", "a.Old.run;a.Old 4000000000\n");
    expect_stacks("--event exceptions --lines", "a.Old.run:9;oracle.jrockit.jfr.JFR.run 1\n");
    expect_contains(output_of(run("flamec -f info input")), "10 s from 2020-09-13 12:27:00 UTC");
    expect_failure(run("head -c 900 input | flamec"), 1, "truncated");
    expect_failure(run("(head -c 8 input; head -c 99 /dev/zero) | flamec"), 1, "unfinished");
}

Test(jfr_format, joined_files_share_nothing) {
    struct buffer file = {0};
    struct chunk chunk = new_chunk();
    add_samples(&chunk, 1, 1);
    finish_chunk(&chunk, &file);
    add_legacy_chunk(&file);
    chunk = bare_chunk(11);
    add_method(&chunk, 1, "b/Other", "run", "()V");
    add_samples(&chunk, 1, 2);
    add_samples(&chunk, 2, 3);
    finish_chunk(&chunk, &file);
    save_file(&file);
    const char *expected = "[no stack] 3\n" LOAD " 1\na.Old.run 1\nb.Other.run 2\n";
    expect_stacks("", expected);
    cr_expect_str_eq(output_of(run("cat input | flamec -f folded")), expected);
    cr_expect_str_eq(output_of(run("gzip < input | flamec -f folded")), expected);
    expect_stacks("--start 20", "a.Old.run 1\n");
}
