// Runs flamec as users do. Each test has a scratch folder of its own as its working directory, with the
// project's samples/ linked into it. Whatever these functions return lives until the test ends.
#ifndef FLAMEC_TESTS_SUPPORT_H
#define FLAMEC_TESTS_SUPPORT_H

#include "base/buffer.h"

#include <criterion/criterion.h>
#include <libxml/tree.h>

struct result {
    int status;
    const char *out, *err;
    size_t out_size;
    xmlDoc *svg; // if the output is an SVG, which must be well-formed
};

// Runs a shell command with the flamec under test on PATH. A crash, a sanitizer's report, or an SVG
// in the output or the folder that is not well-formed fails the test.
struct result run(const char *format, ...) PRINTF_LIKE(1);

// Runs `flamec ARGUMENTS input`, where the file named input holds the text.
struct result run_on(const char *text, const char *arguments);

// Returns the output of a command that must succeed in silence.
const char *output_of(struct result result);

// The command must fail with that status and a message that holds the words.
void expect_failure(struct result result, int status, const char *words);

// `flamec -f folded ARGUMENTS` must print exactly that for the text, in silence.
void expect_folded(const char *text, const char *arguments, const char *expected);

void expect_contains(const char *text, const char *part);
void expect_lacks(const char *text, const char *part);

// Returns the string value of an XPath expression on the result's SVG. The SVG namespace is `s`.
const char *xpath(struct result result, const char *format, ...) PRINTF_LIKE(2);

// Returns an attribute of the rect whose frame's title starts with the text. There must be one.
const char *rect_attribute(struct result result, const char *title, const char *attribute);

void enter_scratch_folder(void);
void write_file(const char *name, struct span content);
struct span read_file(const char *name);

// Hands a buffer's bytes over to live until the test ends, and returns them with a NUL after them.
const char *keep(struct buffer *buffer);

// A seeded generator. Returns a number below `bound`.
uint64_t random_below(uint64_t *state, uint64_t bound);

#endif
