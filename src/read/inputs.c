// The profiles in an archive or a folder add up. Whatever else it holds is passed over with one warning, but
// a profile that is damaged fails the whole.
#include "read/inputs.h"

#include "io/archive.h"
#include "io/decode.h"
#include "io/joined.h"
#include "read/java/jfr/input.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// These bound the recursion below.
enum { MAX_NESTED_ARCHIVES = 4, MAX_NESTED_FOLDERS = 32 };

// The way through one input of the user's.
struct walk {
    const struct inputs *inputs;
    const char *name;
    unsigned archives, folders; // around the file in hand
    size_t profiles, passed_over, doubtful;
    const char *format, *other_format; // of the first profile, and of one that differs
    flamec_status first_refusal;
    char first_reason[MESSAGE_BYTES], first_doubtful[MESSAGE_BYTES];
};

static flamec_status fail(const struct walk *walk, const char *name, const char *reason) {
    report_fail(walk->inputs->report, "%s: %s", name, reason);
    return FLAMEC_ERROR;
}

static flamec_status fail_to_open(const struct walk *walk, const char *path) {
    report_fail(walk->inputs->report, "%s: cannot open: %s", path, strerror(errno));
    return FLAMEC_ERROR;
}

// Dot files, and the folder in which macOS stores attributes.
static bool is_hidden(struct span path) {
    while (path.length) {
        struct span part = span_cut(&path, '/');
        if (span_is(part, "__MACOSX") ||
            (span_starts(part, ".") && !span_is(part, ".") && !span_is(part, "..")))
            return true;
    }
    return false;
}

static bool names_graph(const char *path) {
    return span_ends(span_of(path), ".svg") || span_ends(span_of(path), ".svgz");
}

// A graph is often saved beside the profile that it shows, and to add both would count its samples twice.
static bool is_graph_among_profiles(const struct walk *walk, const char *path) {
    return names_graph(path) && walk->format && strcmp(walk->format, "svg") != 0;
}

static flamec_status count_profile(struct walk *walk, const char *format) {
    walk->profiles++;
    walk->format = walk->format ? walk->format : format;
    if (strcmp(format, walk->format) == 0)
        return FLAMEC_OK;
    walk->other_format = format;
    // The graph came first, or under another name.
    if (strcmp(format, "svg") == 0 || strcmp(walk->format, "svg") == 0)
        return fail(
            walk, walk->name,
            "holds both profiles and flamec's graphs, which would count samples twice; name the files "
            "to read");
    return FLAMEC_OK;
}

// Takes the reason from the report.
static flamec_status pass_over(struct walk *walk, flamec_status status) {
    if (walk->passed_over++ == 0) {
        walk->first_refusal = status;
        memcpy(walk->first_reason, walk->inputs->report->message, sizeof walk->first_reason);
    }
    return FLAMEC_OK;
}

static flamec_status read_one(struct walk *walk, struct source *source, const char *name) {
    if (is_graph_among_profiles(walk, name)) {
        source_free(source);
        report_fail(walk->inputs->report, "%s: a graph, which may show the profiles beside it", name);
        return pass_over(walk, FLAMEC_ERROR);
    }
    struct finding finding = {0};
    flamec_status status = walk->inputs->read(walk->inputs->context, source, name, &finding);
    if (walk->archives + walk->folders == 0 || (status == FLAMEC_ERROR && !finding.is_no_profile))
        return status;
    if (status != FLAMEC_OK)
        return pass_over(walk, status);
    if (finding.is_empty)
        return status;
    if (finding.is_doubtful && walk->doubtful++ == 0)
        snprintf(walk->first_doubtful, sizeof walk->first_doubtful, "%s", name);
    return count_profile(walk, finding.format);
}

static flamec_status read_source(struct walk *walk, struct source *source, const char *name);

// NOLINTNEXTLINE(misc-no-recursion)
static flamec_status read_archive(struct walk *walk, struct source *archive, const char *name) {
    flamec_status status = FLAMEC_OK;
    struct buffer full_name = {0};
    const char *path;
    walk->archives++;
    for (struct source *file; status == FLAMEC_OK && (file = archive_next_file(archive, &path)) != NULL;) {
        if (is_hidden(span_of(path))) {
            source_free(file);
            continue;
        }
        buffer_printf(buffer_clear(&full_name), "%s/%s", name, path);
        status = read_source(walk, file, buffer_string(&full_name));
    }
    walk->archives--;
    if (full_name.failed)
        source_fail(archive, OUT_OF_MEMORY);
    buffer_destroy(&full_name);
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion)
static flamec_status read_source(struct walk *walk, struct source *source, const char *name) {
    if (!source)
        return fail(walk, name, OUT_OF_MEMORY);
    bool is_sound = decode_compression(&source);
    if (is_sound && !archive_is_next(source))
        return read_one(walk, source, name);

    flamec_status status = FLAMEC_OK;
    if (is_sound && walk->archives == MAX_NESTED_ARCHIVES)
        source_fail(source, "archives are nested more than %d deep", MAX_NESTED_ARCHIVES);
    else if (is_sound && decode_archive(&source))
        status = read_archive(walk, source, name);
    if (status == FLAMEC_OK && source_error(source))
        status = fail(walk, name, source_error(source));
    if (status == FLAMEC_OK && source_ignored_bytes(source))
        report_warn(walk->inputs->report, "%s: " IGNORED_BYTES, name);
    source_free(source);
    return status;
}

static flamec_status read_file(struct walk *walk, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_to_open(walk, path);
    flamec_status status = read_source(walk, source_from_fd(fd, walk->inputs->progress), path);
    close(fd);
    return status;
}

// Returns as much of the start of a file as there is and as fits.
static struct span read_head(const char *path, char *into, size_t size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t got = fd >= 0 ? pread(fd, into, size, 0) : 0;
    if (fd >= 0)
        close(fd);
    return (struct span){into, got > 0 ? (size_t)got : 0};
}

// `perf record --threads` writes a folder, whose file `data` leads its reader to the others.
static bool is_perf_data(const char *path) {
    char magic[sizeof "PERFILE2" - 1];
    return span_is(read_head(path, magic, sizeof magic), "PERFILE2");
}

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.' && !is_hidden(span_of(entry->d_name));
}

// Graphs come last, when it is known whether there are other profiles.
static int compare_names(const struct dirent **a, const struct dirent **b) {
    int order = names_graph((*a)->d_name) - names_graph((*b)->d_name);
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

static const char *join_path(struct buffer *path, const char *folder, const char *name) {
    buffer_printf(buffer_clear(path), "%s%s%s", folder, span_ends(span_of(folder), "/") ? "" : "/", name);
    return buffer_string(path);
}

static flamec_status read_folder(struct walk *walk, const char *folder);

// Links are not followed: one such as `latest` leads to a file that is read anyway.
// NOLINTNEXTLINE(misc-no-recursion)
static flamec_status read_entry(struct walk *walk, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return fail_to_open(walk, path);
    if (S_ISDIR(status.st_mode))
        return read_folder(walk, path);
    if (S_ISREG(status.st_mode))
        return read_file(walk, path);
    report_warn(walk->inputs->report, "%s: passed over, since it is a link or no plain file", path);
    return FLAMEC_OK;
}

// A JFR repository has a file for each chunk of one recording, and what a chunk's events weigh depends on the
// others. Lists the paths of the first entries if they are such files, and returns how many they are.
static size_t list_chunks(struct buffer *paths, struct buffer *path, const char *folder,
                          struct dirent *const *entries, size_t count) {
    char headers[2][JFR_HEADER_BYTES];
    struct span last = SPAN("");
    size_t listed = 0;
    for (; listed < count && span_ends(span_of(entries[listed]->d_name), ".jfr"); listed++) {
        struct stat status;
        if (lstat(join_path(path, folder, entries[listed]->d_name), &status) != 0 || !S_ISREG(status.st_mode))
            break;
        struct span header = read_head(buffer_string(path), headers[listed % 2], JFR_HEADER_BYTES);
        if (listed > 0 && !jfr_is_next_chunk(last, header))
            break;
        buffer_add(paths, buffer_span(path));
        buffer_add_byte(paths, '\0');
        last = header;
    }
    return listed;
}

// Reads the first of the entries, or several if they are one input, and sets how many.
// NOLINTNEXTLINE(misc-no-recursion)
static flamec_status read_next_entries(struct walk *walk, const char *folder, struct buffer *path,
                                       struct dirent *const *entries, size_t count, size_t *taken) {
    struct buffer paths = {0};
    size_t chunks = list_chunks(&paths, path, folder, entries, count);
    *taken = chunks > 1 ? chunks : 1;
    join_path(path, folder, entries[0]->d_name);
    flamec_status status;
    if (path->failed || paths.failed)
        status = fail(walk, folder, OUT_OF_MEMORY);
    else if (chunks > 1)
        status = read_source(walk, source_from_files(buffer_span(&paths), walk->inputs->progress), folder);
    else
        status = read_entry(walk, buffer_string(path));
    buffer_destroy(&paths);
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion)
static flamec_status read_entries(struct walk *walk, const char *folder, struct buffer *path) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_shown, compare_names);
    if (count < 0)
        return fail_to_open(walk, folder);
    flamec_status status = FLAMEC_OK;
    for (size_t next = 0, taken; next < (size_t)count && status == FLAMEC_OK; next += taken)
        status = read_next_entries(walk, folder, path, entries + next, (size_t)count - next, &taken);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free((void *)entries);
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion)
static flamec_status read_folder(struct walk *walk, const char *folder) {
    if (walk->folders == MAX_NESTED_FOLDERS)
        return fail(walk, folder, "folders are nested too deep");
    struct buffer path = {0};
    walk->folders++;
    flamec_status status = is_perf_data(join_path(&path, folder, "data"))
                               ? read_file(walk, buffer_string(&path))
                               : read_entries(walk, folder, &path);
    walk->folders--;
    buffer_destroy(&path);
    return status;
}

static flamec_status conclude(const struct walk *walk, flamec_status status) {
    struct report *report = walk->inputs->report;
    if (status != FLAMEC_OK)
        return status;
    if (walk->profiles == 0 && walk->passed_over > 0) {
        report_fail(report, "%s", walk->first_reason);
        return walk->first_refusal;
    }
    if (walk->passed_over > 0) {
        struct span reason = span_of(walk->first_reason);
        report_warn(report, "%s: passed over %zu %s; the first: %.*s", walk->name, walk->passed_over,
                    walk->passed_over == 1 ? "file" : "files",
                    SPAN_ARG(span_head(reason, span_find_byte(reason, '\n'))));
    }
    if (walk->doubtful > 0 && walk->doubtful < walk->profiles)
        report_warn(report, "%s: added as stacks of one frame; if it is no profile, name the files to read",
                    walk->first_doubtful);
    if (walk->other_format)
        report_warn(report,
                    "%s: added up %s and %s input; if one was made from the other, name the files to read",
                    walk->name, walk->format, walk->other_format);
    return FLAMEC_OK;
}

flamec_status inputs_read_source(const struct inputs *inputs, struct source *source, const char *name) {
    struct walk walk = {.inputs = inputs, .name = name};
    return conclude(&walk, read_source(&walk, source, name));
}

flamec_status inputs_read_path(const struct inputs *inputs, const char *path) {
    struct walk walk = {.inputs = inputs, .name = path};
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return conclude(&walk, is_folder ? read_folder(&walk, path) : read_file(&walk, path));
}
