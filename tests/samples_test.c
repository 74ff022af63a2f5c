// Checks that hold for every profile in samples/, and the replay of what fuzzing has found.
#include "outcome.h"
#include "support.h"

#include "fuzz/exercise.h"

#include <flamec.h>

enum { DAMAGED_COPIES = 40 };

Test(samples, read_the_same_from_a_pipe_gzip_and_their_own_svg) {
    for (const char *const *path = sample_paths(); *path; path++) {
        run("cp '%s' sample", *path);
        const char *folded = output_of(run("flamec -f folded sample"));
        cr_expect(strcmp(output_of(run("cat sample | flamec -f folded")), folded) == 0, "%s", *path);
        cr_expect(strcmp(output_of(run("gzip < sample | flamec -f folded")), folded) == 0, "%s", *path);
        cr_expect_not_null(run("flamec sample | tee sample.svg").svg);
        cr_expect(strcmp(output_of(run("flamec -f folded sample.svg")), folded) == 0, "%s", *path);
    }
}

Test(samples, cover_every_input_format) {
    const char *formats =
        run("find samples/ -type f | while read -r path; do flamec -f info \"$path\"; done | grep ^format:")
            .out;
    for (size_t i = 0; flamec_input_format(i); i++) {
#ifdef WITHOUT_ELFUTILS
        if (strcmp(flamec_input_format(i)->name, "perf-data") == 0)
            continue;
#endif
        struct buffer word = {0};
        buffer_printf(&word, " %s (", flamec_input_format(i)->name);
        if (strcmp(flamec_input_format(i)->name, "diff") != 0) // detected as folded
            expect_contains(formats, buffer_string(&word));
        buffer_destroy(&word);
    }
}

// exercise() aborts on a fault, and the sanitizers watch it.
Test(samples, survive_truncation_and_flipped_bytes) {
    for (const char *const *path = sample_paths(); *path; path++) {
        struct buffer damaged = {0};
        struct span whole = read_file(*path);
        uint64_t seed = whole.length;
        for (int copy = 0; copy < DAMAGED_COPIES; copy++) {
            exercise("detect", span_head(whole, random_below(&seed, whole.length)));
            buffer_add(buffer_clear(&damaged), whole);
            for (int flip = 0; damaged.data && flip <= copy % 4; flip++)
                ((uint8_t *)damaged.data)[random_below(&seed, whole.length)] ^= 1 << random_below(&seed, 8);
            exercise("detect", buffer_span(&damaged));
        }
        buffer_destroy(&damaged);
    }
}

// A file's name starts with its target and a dash.
Test(samples, fuzzing_finds_nothing_again) {
    struct span names =
        span_of(output_of(run("ln -s '" SOURCE_FOLDER "/tests/fuzz/regressions' found; ls found/")));
    cr_assert(names.length);
    for (struct span name; span_next_line(&names, &name);) {
        struct buffer path = {0}, target = {0};
        buffer_printf(&path, "found/%.*s", SPAN_ARG(name));
        buffer_add(&target, span_cut(&name, '-'));
        exercise(keep(&target), read_file(keep(&path)));
    }
}
