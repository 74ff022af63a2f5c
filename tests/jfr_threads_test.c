// The result must not depend on how many threads read the chunks, or on where the bytes come from.
#include "jfr_builder.h"

enum { CHUNKS = 40 };

// Chunks differ much in size, so that they finish out of order. Returns how many samples there are outside
// the damaged one.
static unsigned save_chunks(unsigned damaged_chunk) {
    struct buffer file = {0};
    uint64_t seed = 7;
    unsigned total = 0;
    for (unsigned i = 0; i < CHUNKS; i++) {
        struct chunk chunk = new_chunk();
        chunk.start_seconds += i % 5;
        for (unsigned count = i % 3 ? 5 : 1500; count > 0; count--) {
            unsigned time = (unsigned)random_below(&seed, 20), stack = (unsigned)random_below(&seed, 4);
            add_event(&chunk, "ExecutionSample", "%u %u %u 1", time, 1 + count % 2, stack);
            add_event(&chunk, "ObjectAllocationSample", "%u %u %u 4 %u", time, 1 + count % 2, stack,
                      count + i);
            total += i != damaged_chunk;
        }
        if (i == damaged_chunk)
            add_event(&chunk, "ExecutionSample", "0");
        finish_chunk(&chunk, &file);
    }
    save_file(&file);
    cr_assert(run("gzip < input > packed").status == 0);
    return total;
}

static void expect_same_everywhere(const char *arguments) {
    static const char *const ways[] = {"< input flamec -j 2", "< input flamec -j 16",
                                       "cat input | flamec -j 5", "< packed flamec -j 3"};
    struct result alone = run("flamec -j 1 %s < input", arguments);
    cr_assert(alone.status == 0, "%s", alone.err);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct result shared = run("%s %s", ways[i], arguments);
        cr_expect(strcmp(shared.out, alone.out) == 0, "%s %s differs", ways[i], arguments);
        cr_expect_str_eq(shared.err, alone.err);
    }
}

static void expect_total(unsigned samples) {
    struct result sum = run("flamec -j 8 -f folded input | awk '{ sum += $NF } END { print sum }'");
    cr_expect_eq(strtoul(sum.out, NULL, 10), samples);
}

Test(jfr_threads, every_output_is_the_same) {
    expect_total(save_chunks(CHUNKS));
    expect_same_everywhere("");
    expect_same_everywhere("--event alloc --threads --lines --start 1");
    expect_same_everywhere("--flamechart");
    expect_same_everywhere("--event alloc -f json --interval 1s");
    expect_same_everywhere("-f info");
}

Test(jfr_threads, only_a_damaged_chunk_is_left_out) {
    expect_total(save_chunks(21));
    expect_same_everywhere("");
}

Test(jfr_threads, a_broken_stream_is_seen_however_far_threads_read_ahead) {
    save_chunks(3);
    for (int jobs = 1; jobs <= 4; jobs += 3)
        expect_failure(run("head -c $(($(wc -c < packed) - 50)) packed | flamec -j %d", jobs), 1,
                       "gzip data is truncated");
}
