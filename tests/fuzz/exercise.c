#include "exercise.h"

#include "base/cursor.h"
#include "base/dictionary.h"
#include "stored/sections.h"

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

// Changes to an SVG rarely get past its checksums, so the next two put the bytes into sections first.
static void exercise_sections(struct sections *sections, char version) {
    struct buffer svg = {0};
    require(sections_pack(sections, &svg, 1), NULL, OUT_OF_MEMORY);
    for (struct span rest = buffer_span(&svg);
         (rest = span_from(rest, span_find(rest, "version=\""))).length;) {
        span_cut(&rest, '"');
        svg.data[rest.at - svg.data] = version;
    }
    exercise_reader("svg", buffer_span(&svg));
    buffer_destroy(&svg);
    sections_destroy(sections);
}

static void add_section(struct sections *sections, const char *name, struct span bytes) {
    struct buffer copy = {0};
    buffer_add(&copy, bytes);
    sections_add(sections, NO_METRIC, name, &copy);
}

// The bytes are the sections of the tree, with 0xff between them.
static void exercise_stored_version_1(struct span bytes) {
    static const char *const names[] = {"tree", "references", "weights", "gaps"};
    struct sections sections = {0};
    struct buffer head = {0};
    uint64_t choices = stable_hash(bytes);
    buffer_printf(&head,
                  "{\"unit\":\"ns\",\"event\":\"\",\"decimals\":1,\"notes\":[],\"unfiltered\":[\"9\",\"9\"],"
                  "\"columns\":%s,\"chart\":%s,\"reversed\":%s}",
                  bytes.length % 2 ? "[1]" : "[1,2]", bytes.length / 2 % 2 ? "true" : "false",
                  choose(&choices, 2) ? "true" : "false");
    sections_add(&sections, NO_METRIC, "head", &head);
    add_section(&sections, "names", SPAN("all\na\nb_[k]\na\nc\n"));
    add_section(&sections, "kinds", SPAN("\0\1\6\3\0"));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_section(&sections, names[i], span_cut(&bytes, '\xff'));
    exercise_sections(&sections, '1');
}

static void write_timed_graph(struct buffer *svg) {
    flamec_profile *profile = flamec_profile_new();
    for (unsigned i = 0; i < 8; i++)
        flamec_add_sample(profile, &(flamec_metric){.name = i % 2 ? "wall" : "cpu"},
                          &(flamec_sample){.frames = (const char *[]){"a", i % 3 ? "b" : "a", "c"},
                                           .depth = i % 4,
                                           .weight = i + 1,
                                           .labels = &(flamec_label){"thread", i < 4 ? "main" : "worker-1"},
                                           .label_count = 1,
                                           .has_time = true,
                                           .time = (int64_t)i * 300000000,
                                           .duration = i % 2 * 1500000000ULL});
    FILE *out = tmpfile();
    require(out && flamec_write_fd(profile, fileno(out), NULL) == FLAMEC_OK, profile, "no graph to change");
    size_t size = (size_t)lseek(fileno(out), 0, SEEK_END);
    require(pread(fileno(out), buffer_reserve(svg, size), size, 0) == (ssize_t)size, NULL,
            "no graph to change");
    svg->length = size;
    fclose(out);
    flamec_profile_free(profile);
}

// The first byte picks a section of a sound graph, the next two a place in it, and the rest overwrites it
// there.
static void exercise_stored(struct span bytes) {
    struct buffer svg = {0};
    struct sections sound = {0}, changed = {0};
    struct report report = {0};
    unsigned version;
    write_timed_graph(&svg);
    require(sections_gather(&sound, buffer_span(&svg), &version, &report), NULL, report.message);
    struct cursor cursor = cursor_over(bytes);
    size_t picked = cursor_byte(&cursor) % sound.names.count, place = cursor_big_endian(&cursor, 2);
    struct span patch = cursor_bytes(&cursor, cursor_left(&cursor));
    for (size_t i = 0; i < sound.names.count; i++) {
        struct buffer old = {0}, new = {0};
        require(section_unpack(&sound, NO_METRIC, sound.names.entries[i].text, &old, &report), NULL,
                report.message);
        size_t kept = i == picked ? place % (old.length + 1) : old.length;
        buffer_add(&new, span_head(buffer_span(&old), kept));
        buffer_add(&new, i == picked ? patch : SPAN(""));
        buffer_add(&new, span_from(buffer_span(&old), new.length));
        sections_add(&changed, NO_METRIC, sound.names.entries[i].text, &new);
        buffer_destroy(&old);
    }
    sections_destroy(&sound);
    buffer_destroy(&svg);
    exercise_sections(&changed, '2');
}

void exercise(const char *target, struct span bytes) {
    if (strcmp(target, "nameattr") == 0 || strcmp(target, "palette") == 0)
        exercise_option_file(strcmp(target, "palette") == 0, bytes);
    else if (strcmp(target, "stored") == 0)
        exercise_stored(bytes);
    else if (strcmp(target, "stored-1") == 0)
        exercise_stored_version_1(bytes);
    else
        exercise_reader(strcmp(target, "detect") == 0 ? NULL : target, bytes);
}
