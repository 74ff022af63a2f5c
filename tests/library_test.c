// libflamec, through its public header only.
#include "support.h"

#include <flamec.h>

static const char *written(flamec_profile *profile, flamec_write_options options) {
    enter_scratch_folder();
    cr_assert_eq(flamec_write_file(profile, "out", &options), FLAMEC_OK, "%s", flamec_message(profile));
    return read_file("out").at;
}

static flamec_profile *profile_of(const char *text) {
    flamec_profile *profile = flamec_profile_new();
    cr_assert_eq(flamec_read_memory(profile, text, strlen(text), "text", NULL), FLAMEC_OK);
    return profile;
}

Test(library, adds_reshapes_and_compares) {
    flamec_profile *after = profile_of("main;load 0.5\n"), *before = profile_of("main;wrap;load 7\n");
    cr_expect_eq(flamec_add_stack(after, (const char *[]){"main", "wrap", "load"}, 3, 2), FLAMEC_OK);
    cr_expect_eq(flamec_add_stack(after, NULL, 0, 1), FLAMEC_OK);
    cr_expect_eq(flamec_diff(after, before, false), FLAMEC_OK);
    cr_expect_eq(flamec_reshape(after, &(flamec_reshape_options){.hide = {(const char *[]){"wrap"}, 1}}),
                 FLAMEC_OK);
    cr_expect_str_eq(written(after, (flamec_write_options){.format = "diff"}),
                     "[no stack] 0 1\nmain;load 7 2.5\n");
    flamec_profile_free(before);
    flamec_profile_free(after);
}

Test(library, a_profile_can_grow_after_it_was_written) {
    flamec_profile *profile = profile_of("a;b 1\na;c 2\n");
    cr_expect_str_eq(written(profile, (flamec_write_options){.format = "folded"}), "a;b 1\na;c 2\n");
    cr_expect_eq(flamec_add_stack(profile, (const char *[]){"a", "c"}, 2, 4), FLAMEC_OK);
    cr_expect_str_eq(written(profile, (flamec_write_options){.format = "folded"}), "a;b 1\na;c 6\n");
    flamec_profile_free(profile);
}

Test(library, draws_what_the_program_draws) {
    flamec_profile *profile = profile_of("a;b 1\n");
    cr_expect_str_eq(written(profile, (flamec_write_options){0}), output_of(run_on("a;b 1\n", "")));
    flamec_profile_free(profile);
}

static void collect_warning(void *context, const char *message) {
    buffer_add_string(context, message);
}

Test(library, reports_through_the_profile) {
    flamec_profile *profile = flamec_profile_new();
    struct buffer warnings = {0};
    flamec_on_warning(profile, collect_warning, &warnings);
    enter_scratch_folder();
    cr_expect_eq(flamec_write_file(profile, "out", NULL), FLAMEC_NO_STACKS);
    cr_expect_eq(flamec_read_file(profile, "missing", NULL), FLAMEC_ERROR);
    expect_contains(flamec_message(profile), "missing: cannot open");
    cr_expect_eq(flamec_read_memory(profile, "a;b 1\nodd\n", 10, "text", NULL), FLAMEC_OK);
    expect_contains(keep(&warnings), "text: skipped 1 line");
    cr_expect_eq(flamec_add_stack(profile, NULL, 0, UINT64_MAX), FLAMEC_ERROR);
    expect_contains(flamec_message(profile), "too large");
    flamec_profile_free(profile);
}

// With --hash the root's shades are all 1, which is rgb(255,230,55).
Test(library, colours_a_terminal) {
    flamec_profile *profile = profile_of("a;b 1\n");
    flamec_write_options options = {
        .format = "term", .columns = 8, .hash = true, .terminal_color = FLAMEC_COLOR_24BIT};
    expect_contains(written(profile, options),
                    "\033[48;2;255;230;55m\033[38;2;0;0;0mall    \033[0m\033[38;2;255;230;55m▉\033[0m\n");
    options.terminal_color = FLAMEC_COLOR_256;
    expect_contains(written(profile, options), "\033[48;5;221m\033[38;5;16mall    ");
    flamec_profile_free(profile);
}
