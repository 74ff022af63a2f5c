#include "exercise.h"

#include "base/dictionary.h"
#include "write/svg/store.h"

#include <flamec.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <unistd.h>

static void require(bool holds, const flamec_profile *profile, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s: %s\n", what, profile ? flamec_message(profile) : "");
        abort();
    }
}

static bool succeeded(flamec_status status, const flamec_profile *profile) {
    require(status == FLAMEC_OK || flamec_message(profile)[0], profile, "a failure without a message");
    return status == FLAMEC_OK;
}

// Takes the next choice out of the hash.
static unsigned choose(uint64_t *choices, unsigned count) {
    unsigned choice = (unsigned)(*choices % count);
    *choices /= count;
    return choice;
}

static flamec_read_options read_options(const char *format, uint64_t *choices) {
    static const char *const events[] = {"alloc", "wall", "io", "cpu"};
    flamec_read_options options = {.format = format, .jobs = 1};
    options.threads = options.tid = choose(choices, 2);
    options.lines = options.annotate = choose(choices, 2);
    options.signatures = options.return_types = options.addrs = choose(choices, 2);
    // Most formats refuse most of these, so each is rare.
    unsigned rare = choose(choices, 16);
    options.event = rare < COUNT_OF(events) ? events[rare] : NULL;
    options.weight = rare == 4 ? FLAMEC_WEIGHT_COUNT : rare == 5 ? FLAMEC_WEIGHT_CPU : FLAMEC_WEIGHT_DEFAULT;
    options.chart = rare == 6;
    options.timed = rare == 7;
    options.describe = rare == 8;
    if (rare == 9)
        options.start = (flamec_time){FLAMEC_TIME_RELATIVE, 1000000};
    return options;
}

static void write_and_read_back(flamec_profile *profile, const flamec_write_options *options) {
    FILE *out = tmpfile();
    require(out, NULL, "no temporary file");
    if (succeeded(flamec_write_fd(profile, fileno(out), options), profile) &&
        strcmp(options->format, "svg") == 0) {
        lseek(fileno(out), 0, SEEK_SET);
        xmlDoc *document = xmlReadFd(fileno(out), "graph", NULL, XML_PARSE_NONET | XML_PARSE_HUGE);
        require(document, NULL, "a graph is not well-formed");
        xmlFreeDoc(document);
        flamec_profile *again = flamec_profile_new();
        lseek(fileno(out), 0, SEEK_SET);
        require(flamec_read_fd(again, fileno(out), "graph", NULL) == FLAMEC_OK, again,
                "a graph cannot be read back");
        flamec_profile_free(again);
    }
    fclose(out);
}

static void exercise_reader(const char *format, struct span bytes) {
    uint64_t choices = stable_hash(bytes);
    flamec_read_options reading = read_options(format, &choices);
    flamec_reshape_options reshaping = {.reverse = choose(&choices, 4) == 0};
    reshaping.fold_recursion = reshaping.short_packages = reshaping.no_idle = choose(&choices, 4) == 0;
    unsigned format_count = 1;
    while (flamec_output_format(format_count))
        format_count++;
    flamec_write_options writing = {
        .jobs = 1, .hash = choose(&choices, 2), .interval = reading.timed ? 1000000000 : 0};
    writing.format = reading.timed ? "json" : flamec_output_format(choose(&choices, format_count))->name;

    flamec_profile *profile = flamec_profile_new();
    if (succeeded(flamec_read_memory(profile, bytes.at, bytes.length, "input", &reading), profile) &&
        succeeded(flamec_reshape(profile, &reshaping), profile))
        write_and_read_back(profile, &writing);
    flamec_profile_free(profile);
}

static void exercise_option_file(bool is_palette, struct span bytes) {
    char path[] = "/tmp/flamec-fuzz-XXXXXX";
    int fd = mkstemp(path);
    require(fd >= 0 && write(fd, bytes.at, bytes.length) == (ssize_t)bytes.length && close(fd) == 0, NULL,
            path);
    flamec_profile *profile = flamec_profile_new();
    flamec_add_stack(profile, (const char *[]){"main", "Vec::operator->", "read_[k]"}, 3, 1);
    flamec_write_options options = {.format = "svg"};
    *(is_palette ? &options.palette_map : &options.nameattr) = path;
    write_and_read_back(profile, &options);
    flamec_profile_free(profile);
    unlink(path);
}

// Changes to an SVG rarely get past its checksums. Here the bytes are sections, with 0xff between them.
static void exercise_stored(struct span bytes) {
    struct buffer sections[SECTION_COUNT] = {{0}}, svg = {0};
    uint64_t choices = stable_hash(bytes);
    buffer_printf(&sections[SECTION_HEAD],
                  "{\"unit\":\"ns\",\"event\":\"\",\"decimals\":1,\"notes\":[],\"unfiltered\":[\"9\",\"9\"],"
                  "\"columns\":%s,\"chart\":%s,\"reversed\":%s}",
                  bytes.length % 2 ? "[1]" : "[1,2]", bytes.length / 2 % 2 ? "true" : "false",
                  choose(&choices, 2) ? "true" : "false");
    buffer_add_string(&sections[SECTION_NAMES], "all\na\nb_[k]\na\nc\n");
    buffer_add(&sections[SECTION_KINDS], SPAN("\0\1\6\3\0"));
    for (enum section section = SECTION_TREE; section <= SECTION_GAPS; section++)
        buffer_add(&sections[section], span_cut(&bytes, '\xff'));
    require(sections_pack(sections, &svg, 1), NULL, OUT_OF_MEMORY);
    exercise_reader("svg", buffer_span(&svg));
    buffer_destroy(&svg);
}

void exercise(const char *target, struct span bytes) {
    if (strcmp(target, "nameattr") == 0 || strcmp(target, "palette") == 0)
        exercise_option_file(strcmp(target, "palette") == 0, bytes);
    else if (strcmp(target, "stored") == 0)
        exercise_stored(bytes);
    else
        exercise_reader(strcmp(target, "detect") == 0 ? NULL : target, bytes);
}
