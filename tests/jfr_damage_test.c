// Recordings that are cut short, were never finished, or are made to do harm.
#include "flamec.h"
#include "jfr_builder.h"

#define LOAD "a.App.main;a.App.load 1\n"

static void add_sound_chunk(struct buffer *file) {
    struct chunk chunk = new_chunk();
    add_samples(&chunk, 1, 1);
    finish_chunk(&chunk, file);
}

// Alone, the bytes must be refused. Among sound chunks, they must be left out with a warning and a note.
static void expect_damage(struct buffer *damaged, const char *arguments, const char *words) {
    write_file("damaged", buffer_span(damaged));
    add_sound_chunk(buffer_clear(damaged));
    save_file(damaged);
    expect_failure(run("flamec --from jfr %s damaged", arguments), 1, words);
    expect_failure(run("cat damaged | flamec --from jfr %s", arguments), 1, words);
    struct result last = run("cat input damaged > joined; flamec -f folded %s joined", arguments);
    cr_expect(last.status == 0 && strcmp(last.out, LOAD) == 0, "%s: %s", words, last.out);
    expect_contains(last.err, words);
    expect_contains(run("cat joined | flamec --static %s", arguments).out, "bytes are left out");

    static const char *const ways[] = {"flamec -f folded joined", "cat joined | flamec -f folded"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct result between = run("cat input damaged input input > joined; %s %s", ways[i], arguments);
        cr_expect_str_eq(between.out, "a.App.main;a.App.load 3\n", "%s: %s", words, between.err);
        expect_contains(between.err, "bytes are left out");
    }
}

static void expect_damaged_chunk(struct chunk *chunk, const char *arguments, const char *words) {
    struct buffer file = {0};
    finish_chunk(chunk, &file);
    expect_damage(&file, arguments, words);
}

static void patch(struct buffer *file, size_t offset, const char *values) {
    struct buffer bytes = {0};
    add_values(&bytes, "%s", values);
    memcpy(file->data + offset, bytes.data, bytes.length);
    buffer_destroy(&bytes);
}

Test(jfr_damage, a_chunk_that_is_cut_short) {
    static const size_t lengths[] = {2, 6, 67, 68, 1000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        struct buffer file = {0};
        add_sound_chunk(&file);
        file.length = lengths[i];
        expect_damage(&file, "", "truncated");
    }
}

Test(jfr_damage, foreign_bytes_are_counted_wherever_they_lie) {
    struct buffer file = {0};
    add_sound_chunk(&file);
    save_file(&file);
    struct result result =
        run("(echo Defaulted container; cat input; head -c 70000 /dev/zero; cat input; echo) "
            "| flamec -f folded");
    cr_expect_str_eq(result.out, "a.App.main;a.App.load 2\n");
    expect_contains(result.err, "what begins at byte 0 is not a JFR chunk");
    expect_contains(result.err, "2 more cannot be read either; 70,021 bytes are left out");
}

Test(jfr_damage, a_cut_anywhere_loses_only_its_own_chunk) {
    struct buffer sound = {0}, file = {0};
    add_sound_chunk(&sound);
    for (size_t cut = 1; cut < sound.length; cut += cut < 80 ? 1 : 97) {
        buffer_add(buffer_clear(&file), span_head(buffer_span(&sound), cut));
        buffer_add(&file, buffer_span(&sound));
        buffer_add(&file, buffer_span(&sound));
        write_file("input", buffer_span(&file));
        struct result result = run("flamec -f folded input");
        cr_expect_str_eq(result.out, "a.App.main;a.App.load 2\n", "cut at %zu: %s", cut, result.err);
        expect_contains(result.err, " left out");
    }
    buffer_destroy(&sound);
    buffer_destroy(&file);
}

Test(jfr_damage, events_of_an_undeclared_type_are_reported) {
    struct chunk chunk = new_chunk();
    add_samples(&chunk, 1, 1);
    add_event(&chunk, "Undeclared", "1 2 3");
    save_chunk(&chunk);
    struct result result = run("flamec -f folded input");
    cr_expect_str_eq(result.out, LOAD);
    expect_contains(result.err, "their chunk does not declare: 1");
}

Test(jfr_damage, a_header_that_cannot_be_right) {
    static const struct {
        size_t offset;
        const char *values, *words;
    } cases[] = {
        {0, "x00", "not a JFR chunk"},
        {HEADER_MAJOR, "x0003", "unsupported version"},
        {HEADER_SIZE, "l0", "unfinished"},
        {HEADER_SIZE, "l1073741824 l0 l0", "unfinished"},
        {HEADER_SIZE, "l2000000000", "truncated"},
        {HEADER_SIZE, "l-1", "limit of 2 GiB"},
        {HEADER_CHECKPOINT, "l0", "unfinished"},
        {HEADER_METADATA, "l-1", "points outside"},
        {HEADER_METADATA, "l68", "metadata cannot be read"},
        {HEADER_FREQUENCY, "l0", "clock"},
        {HEADER_FLAGS, "x00", "uncompressed integers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer file = {0};
        add_sound_chunk(&file);
        patch(&file, cases[i].offset, cases[i].values);
        expect_damage(&file, "", cases[i].words);
    }
}

Test(jfr_damage, what_a_killed_jvm_leaves_is_sound) {
    struct buffer file = {0};
    add_sound_chunk(&file);
    patch(&file, HEADER_STATE, "x05");
    save_file(&file);
    expect_stacks("", LOAD);
}

Test(jfr_damage, a_record_of_an_impossible_size) {
    static const char *const records[] = {"0 27", "1 27", "1000000 27", "-1 27"};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        struct chunk chunk = new_chunk();
        add_values(&chunk.records, "%s", records[i]);
        expect_damaged_chunk(&chunk, "", "impossible size");
    }
}

Test(jfr_damage, a_damaged_chunk_adds_none_of_its_events) {
    struct chunk chunk = new_chunk();
    add_samples(&chunk, 2, 5);
    add_event(&chunk, "ExecutionSample", "0 1");
    expect_damaged_chunk(&chunk, "", "an event does not match");
}

Test(jfr_damage, constants_that_do_not_fit) {
    static const char *const pools[][2] = {
        {"Symbol", "-1"},
        {"Symbol", "1 9 x03 -1"},
        {"Symbol", "1 9 x04 -1"},
        {"Symbol", "1 9 x06"},
        {"StackTrace", "1 9 x00 4294967295 1 2 3"},
        {"StackTrace", "1 9 x00 4611686018427387904"},
        {"Undeclared", "1 9 9"},
        {"Loop", "1 9"},
        {"Stray", "1 9 9"},
    };
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        struct chunk chunk = new_chunk();
        declare(&chunk, "x.Loop again:Loop");
        declare(&chunk, "x.Stray what:Undeclared");
        add_pool(&chunk, pools[i][0], "%s", pools[i][1]);
        expect_damaged_chunk(&chunk, "", "constants do not match");
    }
}

Test(jfr_damage, names_that_refer_to_themselves_are_unknown) {
    struct chunk chunk = new_chunk();
    add_pool(&chunk, "String", "1 7 x02 7");
    add_pool(&chunk, "Thread", "1 3 x00 0 x02 7 0 x00");
    add_event(&chunk, "ExecutionSample", "0 3 3 1");
    save_chunk(&chunk);
    expect_stacks("--threads", "[unknown thread];a.App.main 1\n");
}

Test(jfr_damage, types_that_take_no_bytes_cannot_multiply_the_work) {
    struct chunk chunk = new_chunk();
    declare(&chunk, "x.T0");
    for (int level = 1; level <= 25; level++) {
        struct buffer type = {0};
        buffer_printf(&type, "x.T%d", level);
        for (int field = 0; field < 4; field++)
            buffer_printf(&type, " f:T%d", level - 1);
        declare(&chunk, keep(&type));
    }
    add_pool(&chunk, "T25", "1 1");
    expect_damaged_chunk(&chunk, "", "out of all proportion");
    chunk = new_chunk();
    declare(&chunk, "x.Empty");
    declare(&chunk, "x.Many items:Empty[]");
    add_pool(&chunk, "Many", "1 1 4000000000");
    expect_damaged_chunk(&chunk, "", "out of all proportion");
}

Test(jfr_damage, one_long_name_cannot_be_copied_without_end) {
    struct chunk chunk = new_chunk();
    struct buffer name = {0};
    buffer_repeat(&name, "n", 100000);
    add_class(&chunk, 6, keep(&name));
    for (unsigned key = 100; key < 3000; key++) {
        add_pool(&chunk, "Symbol", "1 %u 'm%u'", key, key);
        add_pool(&chunk, "Method", "1 %u 6 %u 0 x00", key, key);
        add_pool(&chunk, "StackTrace", "1 %u x00 1 %u 0 0 0", key, key);
        add_samples(&chunk, key, 1);
    }
    expect_damaged_chunk(&chunk, "", "out of all proportion");
}

Test(jfr_damage, any_changed_byte_gives_a_graph_or_a_message) {
    struct chunk chunk = new_chunk();
    struct buffer file = {0};
    add_samples(&chunk, 1, 1);
    add_event(&chunk, "ObjectAllocationSample", "0 1 2 4 100");
    finish_chunk(&chunk, &file);
    uint64_t seed = 1;
    size_t refusals = 0;
    for (size_t at = 0; at < file.length; at++) {
        char original = file.data[at];
        file.data[at] = (char)random_below(&seed, 256);
        flamec_read_options options = {
            .event = at % 2 ? "alloc" : "cpu", .lines = true, .chart = true, .describe = true};
        flamec_profile *profile = flamec_profile_new();
        if (flamec_read_memory(profile, file.data, file.length, "changed", &options) != FLAMEC_OK) {
            refusals++;
            cr_assert(strstr(flamec_message(profile), "changed: "));
        }
        flamec_profile_free(profile);
        file.data[at] = original;
    }
    cr_expect(refusals > 0 && refusals < file.length);
    buffer_destroy(&file);
}
