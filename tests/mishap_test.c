// What happens to files on their way to flamec, done to every sample at seeded places. The result must be
// right, or come with a message.
#include "outcome.h"
#include "support.h"

#include "base/number.h"

enum { TRIES = 28 };

static struct outcome outcome_for(struct span input) {
    return outcome_of((struct job){.inputs = {input}});
}

static struct span joined(struct span first, struct span second, struct span third) {
    static struct buffer bytes;
    buffer_add(buffer_clear(&bytes), first);
    buffer_add(&bytes, second);
    buffer_add(&bytes, third);
    return buffer_span(&bytes);
}

static size_t line_start_before(struct span text, size_t offset) {
    return span_find_last_byte(span_head(text, offset), '\n') + 1;
}

static size_t line_number_at(struct span text, size_t offset) {
    size_t number = 1;
    for (size_t i = 0; i < offset; i++)
        number += text.at[i] == '\n';
    return number;
}

Test(mishap, a_foreign_line) {
    static const char *const lines[] = {
        "warning: could not load symbols for libfoo.so\n",
        "--More--\n",
        "2026-03-01 14:05:00 WARN  the queue is at 90\n",
        "Connection to 10.0.0.7 closed.\n",
        "java.io.IOException: Broken pipe\n",
        "Lost 12 events\n",
        "user@host:~$ exit\n",
    };
    for (const char *const *path = sample_paths(); *path; path++) {
        struct span whole = read_file(*path);
        struct outcome clean = outcome_for(whole);
        uint64_t seed = whole.length;
        for (size_t i = 0; i < TRIES; i++) {
            size_t at = line_start_before(whole, random_below(&seed, whole.length + 1));
            // Text in binary data is a flipped byte, which only a checksum could show.
            if (span_find_byte(whole, '\0') != NOT_FOUND)
                at = i % 2 ? 0 : whole.length;
            const char *line = lines[i % COUNT_OF(lines)];
            struct outcome outcome =
                outcome_for(joined(span_head(whole, at), span_of(line), span_from(whole, at)));
            if (!outcome.message[0] && !span_equal(outcome.out, clean.out))
                cr_expect_fail("%s changes in silence with this as line %zu: %s", *path,
                               line_number_at(whole, at), line);
        }
    }
}

// The weight of the folded stacks that start with these frames.
static uint64_t total_under(struct span folded, struct span frames) {
    uint64_t total = 0;
    for (struct span line; span_next_line(&folded, &line);) {
        struct decimal weight;
        cr_assert(decimal_parse(span_take_last(&line, is_not_space), &weight));
        if (span_equal(span_head(line, frames.length), frames) &&
            (line.length == frames.length + 1 || line.at[frames.length] == ';'))
            total += decimal_scaled(weight, 3);
    }
    return total;
}

// Counts the stacks that the whole does not have, or has less of.
static size_t invented_stacks(struct span part, struct span whole) {
    size_t count = 0;
    for (struct span line; span_next_line(&part, &line);) {
        struct decimal weight;
        cr_assert(decimal_parse(span_take_last(&line, is_not_space), &weight));
        count += decimal_scaled(weight, 3) > total_under(whole, span_trim_end(line));
    }
    return count;
}

// Tables that are copied from a window end in a name, and often without a newline.
static bool may_end_in_mid_line(const char *path) {
    return strstr(path, "instruments") || strstr(path, "vtune");
}

// A cut may leave a sound file. What is drawn must then be part of the truth, but for the stack that was cut.
Test(mishap, a_cut) {
    for (const char *const *path = sample_paths(); *path; path++) {
        struct span whole = read_file(*path);
        struct outcome clean = outcome_for(whole);
        uint64_t seed = whole.length;
        for (size_t i = 0; i < TRIES; i++) {
            size_t at = random_below(&seed, whole.length);
            struct span part = span_head(whole, i % 2 ? line_start_before(whole, at) : at);
            struct span last_line = span_from(part, line_start_before(part, part.length));
            // A lone line that ends in a number is a folded stack.
            size_t allowed = span_trim(last_line).length == 0 || last_line.length == part.length ||
                             may_end_in_mid_line(*path);
            struct outcome outcome = outcome_for(part);
            if (!outcome.message[0] && invented_stacks(outcome.out, clean.out) > allowed)
                cr_expect_fail("%s invents stacks in silence when cut after %zu bytes", *path, part.length);
        }
    }
}

// Beside lines with one weight, the first of two is part of a name, by the rules of folded stacks.
static bool is_ambiguous(const char *first, const char *second) {
    return strstr(first, ".folded") && strstr(second, ".folded") && first != second;
}

Test(mishap, two_files_joined) {
    const char *const *paths = sample_paths();
    for (const char *const *first = paths; *first; first++) {
        struct span one = read_file(*first);
        for (const char *const *second = paths; *second; second++) {
            if (is_ambiguous(*first, *second))
                continue;
            struct span other = read_file(*second);
            struct outcome outcome = outcome_for(joined(one, other, SPAN("")));
            if (!outcome.message[0] &&
                !span_equal(outcome.out, outcome_of((struct job){.inputs = {one, other}}).out))
                cr_expect_fail("%s and then %s is not their sum, in silence", *first, *second);
        }
    }
}

// Calls the check with each text sample's result, and its result after the sed script.
static void for_each_edited(const char *script,
                            bool (*is_fine)(const struct outcome *clean, const struct outcome *edited)) {
    for (const char *const *path = sample_paths(); *path; path++) {
        struct span whole = read_file(*path);
        if (span_find_byte(whole, '\0') != NOT_FOUND)
            continue;
        output_of(run("LC_ALL=C sed '%s' '%s' > edited", script, *path));
        struct outcome clean = outcome_for(whole), edited = outcome_for(read_file("edited"));
        cr_expect(is_fine(&clean, &edited), "%s after %s: %s", *path, script, edited.message);
    }
}

static bool is_same(const struct outcome *clean, const struct outcome *edited) {
    return span_equal(clean->out, edited->out) && !edited->message[0];
}

static bool is_same_or_refused(const struct outcome *clean, const struct outcome *edited) {
    return is_same(clean, edited) || edited->status != FLAMEC_OK;
}

static bool is_same_or_names_prefix(const struct outcome *clean, const struct outcome *edited) {
    return is_same(clean, edited) || strstr(edited->message, "log prefix");
}

Test(mishap, colours) {
    for_each_edited("s/.*/\033[32m&\033[0m/", is_same);
    // Only formats that are read by lines are searched for codes beyond their start.
    for_each_edited("$s/[a-z]/\033[01;31m\033[K&\033[m\033[K/", is_same_or_refused);
}

Test(mishap, a_log_prefix) {
    for_each_edited("s/^/2026-03-01T14:05:00.1Z /", is_same_or_names_prefix);
    for_each_edited("s/^/web-1  | /", is_same_or_names_prefix);
}

Test(mishap, a_copy_from_a_web_page) {
    for_each_edited("s/  /\302\240 /g", is_same);
}
