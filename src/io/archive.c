// Archives, and every compression but gzip, through libarchive.
#include "io/archive.h"

#include "base/cursor.h"
#include "base/library.h"
#include "io/decode.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

// clang-format off
#define FUNCTIONS(ROW) \
    ROW(archive_entry_filetype) \
    ROW(archive_entry_hardlink) \
    ROW(archive_entry_pathname) \
    ROW(archive_error_string) \
    ROW(archive_filter_bytes) \
    ROW(archive_filter_count) \
    ROW(archive_read_data) \
    ROW(archive_read_free) \
    ROW(archive_read_new) \
    ROW(archive_read_next_header) \
    ROW(archive_read_open) \
    ROW(archive_read_set_options) \
    ROW(archive_read_support_filter_by_code) \
    ROW(archive_read_support_format_empty) \
    ROW(archive_read_support_format_raw) \
    ROW(archive_read_support_format_tar) \
    ROW(archive_read_support_format_zip_streamable)
// clang-format on

DEFINE_LIBRARY(libarchive, "libarchive.so.13", FUNCTIONS)

struct unpacker {
    struct source source;
    const char *format; // for messages
    struct archive *archive;
    size_t lent; // bytes of the inner source that libarchive is still using
    uint64_t lent_in_all;
    uint64_t entries; // of an archive, so far
};

static la_ssize_t lend_input(struct archive *archive, void *context, const void **bytes) {
    (void)archive;
    struct unpacker *unpacker = context;
    source_skip(unpacker->source.inner, unpacker->lent);
    struct span input = source_peek_some(unpacker->source.inner);
    unpacker->lent = input.length;
    unpacker->lent_in_all += input.length;
    *bytes = input.at;
    return (la_ssize_t)input.length;
}

// Once libarchive has finished, leaves the inner source at the first byte that it has not used. Returns
// whether there is any such byte.
static bool take_back_input(struct unpacker *unpacker) {
    uint64_t unused =
        unpacker->lent_in_all - (uint64_t)libarchive.archive_filter_bytes(unpacker->archive, -1);
    source_skip(unpacker->source.inner, unused < unpacker->lent ? unpacker->lent - (size_t)unused : 0);
    unpacker->lent = 0;
    return unused > 0 || source_peek(unpacker->source.inner, 1).length > 0;
}

static size_t fail_to_unpack(struct unpacker *unpacker) {
    const char *reason = libarchive.archive_error_string(unpacker->archive);
    return source_fail(&unpacker->source, "cannot unpack the %s data: %s", unpacker->format,
                       reason ? reason : "it is damaged or truncated");
}

static size_t read_unpacked(struct source *source, char *into, size_t size) {
    struct unpacker *unpacker = (struct unpacker *)source;
    la_ssize_t got = libarchive.archive_read_data(unpacker->archive, into, size);
    return got < 0 ? fail_to_unpack(unpacker) : (size_t)got;
}

static size_t read_decompressed(struct source *source, char *into, size_t size) {
    size_t got = read_unpacked(source, into, size);
    if (got == 0 && !source->ended)
        source->ignored_bytes = take_back_input((struct unpacker *)source);
    return got;
}

static void destroy_unpacker(struct source *source) {
    struct unpacker *unpacker = (struct unpacker *)source;
    if (unpacker->archive)
        libarchive.archive_read_free(unpacker->archive);
}

static struct unpacker *push_unpacker(struct source **source, const char *format) {
    static const struct source_type type = {read_decompressed, destroy_unpacker};
    const char *fault = libarchive_load();
    if (fault) {
        source_fail(*source, "%s input needs libarchive: %s", format, fault);
        return NULL;
    }
    struct unpacker *unpacker = source_push(source, &type, sizeof *unpacker);
    if (!unpacker)
        return NULL;
    unpacker->format = format;
    unpacker->archive = libarchive.archive_read_new();
    return unpacker->archive || source_fail(*source, OUT_OF_MEMORY) ? unpacker : NULL;
}

static bool open_input(struct unpacker *unpacker) {
    return libarchive.archive_read_open(unpacker->archive, unpacker, NULL, lend_input, NULL) == ARCHIVE_OK;
}

// ---- Compression

static bool decode_filter(struct source **source, const char *format, int filter) {
    struct unpacker *unpacker = push_unpacker(source, format);
    if (!unpacker)
        return false;
    struct archive *archive = unpacker->archive;
    // Where libarchive was built without the decompressor, it offers to run a program, and warns.
    if (libarchive.archive_read_support_filter_by_code(archive, filter) == ARCHIVE_WARN)
        return source_fail(*source, "this libarchive lacks %s; unpack it in a pipe: %s -dc FILE | flamec",
                           format, format);
    // The list of filters ends with the one that reads the input.
    if (libarchive.archive_read_support_format_raw(archive) != ARCHIVE_OK ||
        libarchive.archive_read_support_format_empty(archive) != ARCHIVE_OK || !open_input(unpacker) ||
        libarchive.archive_filter_count(archive) < 2)
        return fail_to_unpack(unpacker);
    struct archive_entry *entry;
    int status = libarchive.archive_read_next_header(archive, &entry);
    (*source)->ended = status == ARCHIVE_EOF;
    return status == ARCHIVE_OK || status == ARCHIVE_EOF || fail_to_unpack(unpacker);
}

bool decode_zstd(struct source **source) {
    return decode_filter(source, "zstd", ARCHIVE_FILTER_ZSTD);
}

bool decode_xz(struct source **source) {
    return decode_filter(source, "xz", ARCHIVE_FILTER_XZ);
}

bool decode_bzip2(struct source **source) {
    return decode_filter(source, "bzip2", ARCHIVE_FILTER_BZIP2);
}

bool decode_lz4(struct source **source) {
    return decode_filter(source, "lz4", ARCHIVE_FILTER_LZ4);
}

// ---- Archives

#define ZIP_END "PK\5\6"

static bool is_zip(struct source *source) {
    struct span head = source_peek(source, 4);
    return span_is(head, "PK\3\4") || span_is(head, ZIP_END); // the second is an empty one
}

// POSIX's magic, or GNU's.
static bool is_tar(struct source *source) {
    enum { MAGIC_AT = 257, MAGIC_BYTES = 8 };
    struct span magic = span_from(source_peek(source, MAGIC_AT + MAGIC_BYTES), MAGIC_AT);
    return span_equal(magic, SPAN("ustar\00000")) || span_equal(magic, SPAN("ustar  \0"));
}

bool archive_is_next(struct source *source) {
    return is_zip(source) || is_tar(source);
}

// Reading on after the end finds archives that were joined, and the checksum of any compression around them.
static bool support_tar(struct archive *archive) {
    return libarchive.archive_read_support_format_tar(archive) == ARCHIVE_OK &&
           libarchive.archive_read_set_options(archive, "tar:read_concatenated_archives") == ARCHIVE_OK;
}

bool decode_archive(struct source **source) {
    bool zip = is_zip(*source);
    struct unpacker *unpacker = push_unpacker(source, zip ? "zip" : "tar");
    if (!unpacker)
        return false;
    struct archive *archive = unpacker->archive;
    bool supported = zip ? libarchive.archive_read_support_format_zip_streamable(archive) == ARCHIVE_OK
                         : support_tar(archive);
    return (supported && open_input(unpacker)) || fail_to_unpack(unpacker);
}

static void skip_to_zip_end(struct source *input) {
    enum { WINDOW_BYTES = 1 << 16 };
    struct span window = source_peek(input, WINDOW_BYTES);
    while (window.length == WINDOW_BYTES && !span_has(window, ZIP_END)) {
        source_skip(input, window.length - strlen(ZIP_END));
        window = source_peek(input, WINDOW_BYTES);
    }
    source_skip(input, span_head(window, span_find(window, ZIP_END)).length);
}

// libarchive passes over an entry whose header is damaged, and stops at the list of entries. The record after
// that list shows what was missed. PKWARE's APPNOTE.TXT, section 4.3.16, has its layout.
static void check_zip_end(struct unpacker *zip) {
    enum { ENTRIES_AT = 10, RECORD_BYTES = 22, COUNTED_IN_ZIP64 = 0xffff };
    struct source *input = zip->source.inner;
    skip_to_zip_end(input);
    struct cursor record = cursor_over(span_from(source_peek(input, RECORD_BYTES), ENTRIES_AT));
    uint64_t entries = cursor_little_endian(&record, 2);
    cursor_bytes(&record, 8);
    size_t length = RECORD_BYTES + (size_t)cursor_little_endian(&record, 2); // a comment follows
    if (!record.overrun && entries != COUNTED_IN_ZIP64 && entries != (zip->entries & 0xffff))
        source_fail(&zip->source, "cannot unpack the zip data: it holds other files than it lists");
    source_skip(input, source_peek(input, length).length);
    zip->source.ignored_bytes = source_skip_zeros(input);
}

// A file in an archive. It does not own the archive, as a source does the one below it.
struct member {
    struct source source;
    struct source *archive;
};

static size_t read_member(struct source *source, char *into, size_t size) {
    struct source *archive = ((struct member *)source)->archive;
    size_t got = read_unpacked(archive, into, size);
    return source_error(archive) && !got ? source_fail(source, "%s", source_error(archive)) : got;
}

// libarchive converts paths to the locale's encoding, and in the C locale gives none that is not ASCII.
static int read_header(struct archive *archive, struct archive_entry **entry, const char **path) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), before = uselocale(utf8);
    int status = libarchive.archive_read_next_header(archive, entry);
    *path = status == ARCHIVE_OK || status == ARCHIVE_WARN ? libarchive.archive_entry_pathname(*entry) : NULL;
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return status;
}

struct source *archive_next_file(struct source *archive, const char **path) {
    static const struct source_type type = {read_member, NULL};
    struct unpacker *unpacker = (struct unpacker *)archive;
    struct archive_entry *entry;
    do {
        int status = read_header(unpacker->archive, &entry, path);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            if (status != ARCHIVE_EOF)
                fail_to_unpack(unpacker);
            else if (strcmp(unpacker->format, "zip") == 0 && take_back_input(unpacker))
                check_zip_end(unpacker);
            return NULL;
        }
        unpacker->entries++;
    } while (libarchive.archive_entry_filetype(entry) != AE_IFREG ||
             libarchive.archive_entry_hardlink(entry));
    *path = *path ? *path : "?";
    struct member *member = source_new(&type, sizeof *member);
    if (member)
        member->archive = archive;
    else
        source_fail(archive, OUT_OF_MEMORY);
    return (struct source *)member;
}
