// The layout is that of Linux's tools/perf/Documentation/perf.data-file-format.txt:
//
//     magic, size, size of an event, {events}, {records}, {unused}, 256 bits that say which features there
//     are for each event: its perf_event_attr, {its ids} the records {a feature}, for each of those bits
//
// where {...} is a section: an offset and a size. A pipe has only the magic and the size before its records.
#include "read/native/perfdata/header.h"

#include "base/number.h"

enum { PIPE_HEADER_BYTES = 16, FILE_HEADER_BYTES = 104, SECTION_BYTES = 16, FEATURE_WORDS = 4 };

enum feature {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_IDS = 2,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_FOLDER = 24
};

#define DAMAGED "the header of this perf.data is damaged or cut short"

void header_destroy(struct header *header) {
    events_destroy(&header->events);
    buffer_destroy(&header->architecture);
    buffer_destroy(&header->kernel_release);
    dictionary_destroy(&header->build_paths);
    free(header->build_ids);
}

// ---- Features

static struct span take_string(struct cursor *cursor) {
    return up_to_nul(cursor_bytes(cursor, take_u32(cursor)));
}

static void set_text(struct header *header, struct buffer *text, struct span value) {
    buffer_add(buffer_clear(text), value);
    header->failed |= text->failed;
}

static bool add_build_id(struct header *header, const struct record *record) {
    enum { HAS_SIZE = 1 << 15, FIELD_BYTES = 24 };
    struct cursor body = cursor_over(record->body);
    take_u32(&body);
    struct span field = cursor_bytes(&body, FIELD_BYTES), path = take_text(&body);
    if (body.overrun)
        return false;
    if (record_mode(record) == PERF_RECORD_MISC_GUEST_KERNEL ||
        record_mode(record) == PERF_RECORD_MISC_GUEST_USER)
        return true;
    struct build_id id =
        build_id_from(record->misc & HAS_SIZE ? span_head(field, (uint8_t)field.at[BUILD_ID_BYTES]) : field);
    uint32_t index = dictionary_value(&header->build_paths, path);
    if (index != NO_ITEM) {
        // Two files have had this path, in two containers perhaps. Nothing tells which is which.
        if (!build_id_equal(&header->build_ids[index], &id))
            header->build_ids[index] = (struct build_id){0};
        return true;
    }
    index = (uint32_t)header->build_paths.count;
    if (ARRAY_RESERVE(header->build_ids, header->build_id_capacity, index + 1) &&
        dictionary_add(&header->build_paths, path, index) != NO_ITEM)
        header->build_ids[index] = id;
    else
        header->failed = true;
    return true;
}

static bool add_build_ids(struct header *header, struct span records) {
    while (records.length >= RECORD_HEADER_BYTES) {
        struct record record = record_at(records.at);
        if (record.body.length > records.length - RECORD_HEADER_BYTES || !add_build_id(header, &record))
            return false;
        records = span_from(records, RECORD_HEADER_BYTES + record.body.length);
    }
    return true;
}

static bool add_event_names(struct header *header, struct cursor *list) {
    uint32_t count = take_u32(list), attribute_bytes = take_u32(list);
    for (uint32_t i = 0; i < count && !list->overrun; i++) {
        cursor_bytes(list, attribute_bytes);
        uint32_t id_count = take_u32(list);
        struct span name = take_string(list), ids = take_words(list, id_count);
        struct event *event = events_with_id(&header->events, word_at(ids, 0));
        if (!event && i < header->events.count)
            event = &header->events.items[i];
        if (event)
            set_text(header, &event->name, name);
    }
    return !list->overrun;
}

static uint64_t field_offset(struct span format, const char *lead) {
    uint64_t offset;
    format = span_from(format, span_find(format, lead));
    return span_skip(&format, lead) && integer_parse(span_take(&format, is_digit), &offset) ? offset : 0;
}

// The data holds each tracepoint's format as text. Real-time kernels have offsets of their own.
void header_add_tracing_data(struct header *header, struct span data) {
    struct span format = span_from(data, span_find(data, "name: sched_switch\n"));
    header->switch_format = (struct switch_format){field_offset(format, " prev_pid;\toffset:"),
                                                   field_offset(format, " prev_state;\toffset:"),
                                                   field_offset(format, " next_pid;\toffset:")};
}

static bool add_feature(struct header *header, uint64_t feature, struct span content) {
    struct cursor cursor = cursor_over(content);
    switch (feature) {
    case FEATURE_TRACING_DATA:
        header_add_tracing_data(header, content);
        return true;
    case FEATURE_BUILD_IDS:
        return add_build_ids(header, content);
    case FEATURE_KERNEL_RELEASE:
        set_text(header, &header->kernel_release, take_string(&cursor));
        return !cursor.overrun;
    case FEATURE_ARCHITECTURE:
        set_text(header, &header->architecture, take_string(&cursor));
        return !cursor.overrun;
    case FEATURE_EVENT_NAMES:
        return add_event_names(header, &cursor);
    default:
        return true;
    }
}

// ---- Pipes

bool header_is_of_pipe(struct source *source) {
    return word_at(source_peek(source, PIPE_HEADER_BYTES), 1) == PIPE_HEADER_BYTES;
}

static bool add_attributes(struct header *header, struct span body) {
    struct cursor cursor = cursor_over(body);
    take_u32(&cursor);
    uint32_t size = take_u32(&cursor);
    if (size < PERF_ATTR_SIZE_VER0 || size > body.length)
        return false;
    events_add(&header->events, span_head(body, size), span_from(body, size));
    return true;
}

bool header_add_record(struct header *header, const struct record *record) {
    enum { UPDATE_OF_NAME = 2 };
    struct cursor body = cursor_over(record->body);
    switch (record->type) {
    case RECORD_ATTRIBUTES:
        return add_attributes(header, record->body);
    case RECORD_BUILD_ID:
        return add_build_id(header, record);
    case RECORD_FEATURE:
        return add_feature(header, take_u64(&body), span_from(record->body, WORD_BYTES));
    case RECORD_EVENT_UPDATE: {
        uint64_t subject = take_u64(&body);
        struct event *event = events_with_id(&header->events, take_u64(&body));
        if (event && subject == UPDATE_OF_NAME)
            set_text(header, &event->name, take_text(&body));
        return !body.overrun;
    }
    case RECORD_AUXTRACE_INFO:
    case RECORD_AUXTRACE:
        header->has_trace = true;
        return true;
    default:
        return true;
    }
}

// ---- Files

struct section {
    uint64_t offset, size;
};

struct file {
    struct source *source;
    uint64_t start, size;
    bool failed;      // memory ran out
    uint64_t reach;   // the end of the last section
    uint64_t unspent; // sections do not overlap, so together they are no larger than the file
};

static struct section take_section(struct file *file, struct cursor *cursor) {
    uint64_t offset = take_u64(cursor), size = take_u64(cursor), end = saturating_add(offset, size);
    file->reach = end > file->reach ? end : file->reach;
    return (struct section){offset, size};
}

static bool load(struct file *file, struct section section, struct buffer *content) {
    if (section.size > file->unspent || section.offset > file->size - section.size)
        return false;
    file->unspent -= section.size;
    char *room = buffer_reserve(buffer_clear(content), section.size);
    file->failed |= !room;
    if (!room || !source_file_read(file->source, room, section.size, file->start + section.offset))
        return false;
    content->length = section.size;
    return true;
}

static bool read_events(struct header *header, struct file *file, struct section section,
                        uint64_t entry_bytes) {
    struct buffer entries = {0}, ids = {0};
    bool read = entry_bytes >= PERF_ATTR_SIZE_VER0 + SECTION_BYTES && load(file, section, &entries);
    for (struct cursor list = cursor_over(buffer_span(&entries));
         read && cursor_left(&list) >= entry_bytes;) {
        struct span attributes = cursor_bytes(&list, entry_bytes - SECTION_BYTES);
        read = load(file, take_section(file, &list), &ids);
        events_add(&header->events, attributes, buffer_span(&ids));
    }
    buffer_destroy(&entries);
    buffer_destroy(&ids);
    return read && header->events.count;
}

static bool has_feature(struct span bits, unsigned feature) {
    return word_at(bits, feature / 64) >> feature % 64 & 1;
}

// Returns false if some cannot be read.
static bool read_features(struct header *header, struct file *file, struct span bits, uint64_t position) {
    struct buffer content = {0};
    bool read = true;
    for (unsigned feature = 0; read && feature < FEATURE_WORDS * 64; feature++) {
        if (!has_feature(bits, feature))
            continue;
        read = load(file, (struct section){position, SECTION_BYTES}, &content);
        struct cursor entry = cursor_over(buffer_span(&content));
        struct section section = take_section(file, &entry);
        if (read && feature <= FEATURE_EVENT_NAMES) // none after that is of use here
            read = load(file, section, &content) && add_feature(header, feature, buffer_span(&content));
        position += SECTION_BYTES;
    }
    buffer_destroy(&content);
    return read;
}

static const char *read_file_header(struct header *header, struct source *source) {
    uint64_t size = source_file_left(source);
    struct file file = {source, source_file_position(source), size, .unspent = size};
    struct cursor fields = cursor_over(source_peek(source, FILE_HEADER_BYTES));
    take_words(&fields, 2);
    uint64_t entry_bytes = take_u64(&fields);
    struct section events = take_section(&file, &fields), data = take_section(&file, &fields);
    take_section(&file, &fields);
    struct span features = take_words(&fields, FEATURE_WORDS);
    if (fields.overrun || data.offset > file.size || !read_events(header, &file, events, entry_bytes))
        return file.failed || header->events.failed ? OUT_OF_MEMORY : DAMAGED;
    header->is_folder = has_feature(features, FEATURE_FOLDER);
    // perf writes the size of the records, and the features, when it ends.
    bool has_all_records = data.size && data.size <= file.size - data.offset;
    header->data_bytes = has_all_records ? data.size : file.size - data.offset;
    header->is_unfinished =
        !has_all_records || !read_features(header, &file, features, data.offset + data.size);
    header->is_followed = !header->is_unfinished && file.reach < file.size;
    source_file_claim(source, data.offset);
    return file.failed ? OUT_OF_MEMORY : NULL;
}

const char *header_read(struct header *header, struct source *source) {
    header->is_pipe = header_is_of_pipe(source);
    if (!header->is_pipe)
        return source_file_left(source) ? read_file_header(header, source) : DAMAGED;
    header->data_bytes = UINT64_MAX;
    source_skip(source, PIPE_HEADER_BYTES);
    return NULL;
}

// ---- Answers

struct build_id header_build_id(const struct header *header, struct span path) {
    uint32_t index = dictionary_value(&header->build_paths, path);
    return index == NO_ITEM ? (struct build_id){0} : header->build_ids[index];
}

enum architecture header_architecture(const struct header *header, const struct event *event) {
    struct span name = buffer_span(&header->architecture);
    if (name.length)
        return span_is(name, "x86_64")                              ? ARCHITECTURE_X86_64
               : span_is(name, "aarch64") || span_is(name, "arm64") ? ARCHITECTURE_ARM64
                                                                    : ARCHITECTURE_OTHER;
    // An unfinished recording does not say, but the registers that perf asks for tell.
    const uint64_t all_of_x86 = 0xff0fff, all_of_arm = 0x1ffffffff,
                   asked = event->attributes.sample_regs_user;
    if ((asked & all_of_arm) == all_of_arm || asked == UINT64_C(1) << ARM_LR)
        return ARCHITECTURE_ARM64;
    return asked == all_of_x86 ? ARCHITECTURE_X86_64 : ARCHITECTURE_OTHER;
}
