#include "support.h"

#include <glob.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

// Not static, or the compiler would drop the stores and LeakSanitizer would see leaks.
void **kept;
static size_t kept_count, kept_capacity;

static void *keep_pointer(void *pointer) {
    cr_assert(ARRAY_RESERVE(kept, kept_capacity, kept_count + 1));
    kept[kept_count++] = pointer;
    return pointer;
}

const char *keep(struct buffer *buffer) {
    const char *text = buffer_string(buffer);
    cr_assert(!buffer->failed);
    keep_pointer(buffer->data);
    *buffer = (struct buffer){0};
    return text;
}

void enter_scratch_folder(void) {
    static bool entered;
    if (entered)
        return;
    entered = true;
    char folder[] = BUILD_FOLDER "/scratch/XXXXXX";
    cr_assert(mkdtemp(folder) && chdir(folder) == 0, "cannot enter %s; `make test` makes its parent", folder);
    cr_assert(symlink(SOURCE_FOLDER "/samples", "samples") == 0);
    // The samples of perf.data find their binaries there.
    setenv("PERF_BUILDID_DIR", SOURCE_FOLDER "/tests/perfdata/bin", true);
}

void write_file(const char *name, struct span content) {
    enter_scratch_folder();
    FILE *file = fopen(name, "wb");
    cr_assert(file && fwrite(content.at, 1, content.length, file) == content.length && fclose(file) == 0);
}

struct span read_file(const char *name) {
    enter_scratch_folder();
    FILE *file = fopen(name, "rb");
    cr_assert(file, "cannot open %s", name);
    struct buffer content = {0};
    char piece[1 << 16];
    for (size_t got; (got = fread(piece, 1, sizeof piece, file)) > 0;)
        buffer_add(&content, (struct span){piece, got});
    fclose(file);
    size_t length = content.length;
    return (struct span){keep(&content), length};
}

static void parse_saved_graphs(void) {
    glob_t found;
    if (glob("*.svg", 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        xmlDoc *graph = xmlReadFile(found.gl_pathv[i], NULL, XML_PARSE_NONET);
        cr_expect(graph, "%s is not well-formed", found.gl_pathv[i]);
        xmlFreeDoc(graph);
    }
    globfree(&found);
}

struct result run(const char *format, ...) {
    enter_scratch_folder();
    struct buffer script = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_add_string(&script, "PATH=${FLAMEC_FOLDER:-'" BUILD_FOLDER
                               "'}:$PATH; unset COLUMNS; exec </dev/null >.out 2>.err\n");
    buffer_vprintf(&script, format, arguments);
    va_end(arguments);
    const char *command = keep(&script);
    int status = system(command); // NOLINT(cert-env33-c): a shell is how users call flamec

    struct span out = read_file(".out");
    struct result result = {WEXITSTATUS(status), out.at, read_file(".err").at, out.length, NULL};
    cr_assert(WIFEXITED(status) && result.status < 128 && !strstr(result.err, "Sanitizer") &&
                  !strstr(result.err, "runtime error"),
              "%s\ncrashed: %s", command, result.err);
    parse_saved_graphs();
    if (span_starts(out, "<?xml ")) {
        result.svg = keep_pointer(xmlReadMemory(out.at, (int)out.length, "output", NULL, XML_PARSE_NONET));
        cr_assert(result.svg, "%s\ngave an SVG that is not well-formed", command);
    }
    return result;
}

struct result run_on(const char *text, const char *arguments) {
    write_file("input", span_of(text));
    return run("flamec %s input", arguments);
}

const char *output_of(struct result result) {
    cr_assert(result.status == 0 && !result.err[0], "status %d: %s", result.status, result.err);
    return result.out;
}

void expect_contains(const char *text, const char *part) {
    cr_expect(strstr(text, part), "expected '%s' in: %.2000s", part, text);
}

void expect_lacks(const char *text, const char *part) {
    cr_expect(!strstr(text, part), "did not expect '%s' in: %.2000s", part, text);
}

void expect_failure(struct result result, int status, const char *words) {
    cr_expect(result.status == status, "expected status %d, got %d: %s", status, result.status, result.err);
    cr_expect(status != 1 || result.out_size == 0, "a failure printed: %.200s", result.out);
    expect_contains(result.err, words);
}

void expect_folded(const char *text, const char *arguments, const char *expected) {
    write_file("input", span_of(text));
    const char *folded = output_of(run("flamec -f folded %s input", arguments));
    cr_expect(strcmp(folded, expected) == 0, "flamec %s on:\n%s\ngave:\n%s\nnot:\n%s", arguments, text,
              folded, expected);
}

const char *xpath(struct result result, const char *format, ...) {
    cr_assert(result.svg, "there is no SVG: %s", result.err);
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    xmlXPathContext *context = xmlXPathNewContext(result.svg);
    xmlXPathRegisterNs(context, BAD_CAST "s", BAD_CAST "http://www.w3.org/2000/svg");
    xmlXPathRegisterNs(context, BAD_CAST "xlink", BAD_CAST "http://www.w3.org/1999/xlink");
    xmlXPathObject *found = xmlXPathEvalExpression(BAD_CAST keep(&text), context);
    cr_assert(found, "not XPath: %s", format);
    const char *value = keep_pointer(xmlXPathCastToString(found));
    xmlXPathFreeObject(found);
    xmlXPathFreeContext(context);
    return value;
}

const char *rect_attribute(struct result result, const char *title, const char *attribute) {
    const char *value =
        xpath(result, "//*[@id='frames']/*[starts-with(s:title, '%s')]/s:rect/@%s", title, attribute);
    cr_assert(value[0], "no frame's title starts with '%s'", title);
    return value;
}

// SplitMix64.
uint64_t random_below(uint64_t *state, uint64_t bound) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
    return (mixed ^ (mixed >> 31)) % bound;
}
