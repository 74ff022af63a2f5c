// speedscope's format, with a profile for each metric and thread. Where a thread's samples fill stretches of
// time that do not overlap, its profile is evented and has those times. Otherwise it is sampled, and has
// their order.
//
// speedscope knows no metrics or labels, and passes over the members `metric`, `metricUnit` and
// `metricLabels`. They keep flamec from adding up two metrics when it reads the file.
#include "base/id_map.h"
#include "view/chart_order.h"
#include "write/escape.h"
#include "write/export/export.h"

static const char *const lane_keys[] = {LABEL_THREAD, LABEL_TID, LABEL_PROCESS, LABEL_PID};

struct speedscope {
    struct export export;
    struct buffer *out;
    struct id_map frame_of_name;
    struct dictionary frames; // by function; the value is a name of it
    uint32_t *lane_of_labels;
    struct id_list open; // the frames of an evented profile
    size_t profile_count;
};

// One thread's rows of one metric, in order.
struct lane {
    const struct selection *selection;
    const uint32_t *rows;
    size_t count;
    bool shows_counts;
    uint64_t nanoseconds; // in a weight of 1, or 0
};

static struct sample lane_sample(const struct lane *lane, size_t index) {
    const struct choice *choice = &lane->selection->choice;
    struct sample sample;
    choice_take(choice, AFTER, choice->series[AFTER], lane->rows[index], &sample);
    return sample;
}

static const struct metric *lane_metric(const struct lane *lane) {
    return &lane->selection->choice.series[AFTER]->metric;
}

// ---- Frames

static uint32_t frame_number(struct speedscope *file, uint32_t name) {
    const struct id_map_entry *known = id_map_find(&file->frame_of_name, name);
    if (known)
        return (uint32_t)known->value;
    struct span key = export_function_key(&file->export, name);
    uint32_t number = dictionary_find_or_add(&file->frames, key, name);
    id_map_insert(&file->frame_of_name, name, number);
    return number;
}

// Leaves frame numbers in the export's stack.
static const struct id_list *find_frames(struct speedscope *file, const struct sample *sample) {
    struct id_list *stack = &file->export.stack;
    export_find_stack(&file->export, sample);
    for (size_t i = 0; i < stack->count; i++)
        stack->ids[i] = frame_number(file, stack->ids[i]);
    return stack;
}

static void write_frames(struct speedscope *file) {
    const struct names *names = &file->export.writing->profile->names;
    for (size_t i = 0; i < file->frames.count && sink_drain(file->export.writing->sink); i++) {
        struct origin origin = name_origin(names, file->frames.entries[i].value);
        buffer_add_string(file->out, i ? ",\n{\"name\":" : "\n{\"name\":");
        add_json_string(file->out, name_text(names, file->frames.entries[i].value));
        if (origin.file.length) {
            buffer_add_string(file->out, ",\"file\":");
            add_json_string(file->out, origin.file);
        }
        if (origin.first_line) {
            buffer_add_string(file->out, ",\"line\":");
            buffer_add_integer(file->out, origin.first_line);
        }
        buffer_add_byte(file->out, '}');
    }
}

// ---- Sampled profiles

static void add_weight(struct buffer *out, const struct lane *lane, struct amount amount) {
    if (lane->shows_counts)
        buffer_add_integer(out, amount.count);
    else if (lane->nanoseconds)
        buffer_add_integer(out, saturating_multiply(amount.weight, lane->nanoseconds));
    else
        buffer_add_decimal(out, amount.weight, lane_metric(lane)->decimals);
}

static void write_sampled(struct speedscope *file, const struct lane *lane) {
    struct sink *sink = file->export.writing->sink;
    buffer_add_string(file->out, ",\"type\":\"sampled\",\"samples\":[");
    for (size_t i = 0; i < lane->count && sink_drain(sink); i++) {
        struct sample sample = lane_sample(lane, i);
        const struct id_list *frames = find_frames(file, &sample);
        buffer_add_string(file->out, i ? ",[" : "[");
        for (size_t depth = 0; depth < frames->count; depth++) {
            buffer_add_integer(file->out, frames->ids[depth]);
            buffer_add_byte(file->out, depth + 1 < frames->count ? ',' : ']');
        }
    }
    buffer_add_string(file->out, "],\"weights\":[");
    struct amount total = {0};
    for (size_t i = 0; i < lane->count && sink_drain(sink); i++) {
        struct sample sample = lane_sample(lane, i);
        buffer_add_string(file->out, i ? "," : "");
        add_weight(file->out, lane, (struct amount){sample.weight, sample.count});
        total = (struct amount){total.weight + sample.weight, total.count + sample.count};
    }
    buffer_add_string(file->out, "],\"endValue\":");
    add_weight(file->out, lane, total);
}

// ---- Evented profiles

// Times count from the recording's start, or a wait's before it, so that JavaScript's numbers hold them
// exactly.
static int64_t start_of(const struct lane *lane) {
    const struct selection *selection = lane->selection;
    return window_union(selection->profile->spans[AFTER], selection->choice.series[AFTER]->span).start;
}

static bool fills_time(const struct lane *lane) {
    int64_t end = start_of(lane);
    for (size_t i = 0; i < lane->count; i++) {
        struct sample sample = lane_sample(lane, i);
        if (sample.weight == 0)
            continue;
        if (!sample.has_time || sample.time < end ||
            sample.duration != saturating_multiply(sample.weight, lane->nanoseconds))
            return false;
        end = sample.time + (int64_t)sample.duration;
    }
    return true;
}

static void add_event(struct buffer *out, const char *start, uint32_t frame, uint64_t time) {
    buffer_add_string(out, start);
    buffer_add_integer(out, frame);
    buffer_add_string(out, ",\"at\":");
    buffer_add_integer(out, time);
    buffer_add_byte(out, '}');
}

static void close_frames(struct speedscope *file, size_t kept, uint64_t time) {
    while (file->open.count > kept)
        add_event(file->out, ",{\"type\":\"C\",\"frame\":", file->open.ids[--file->open.count], time);
}

static void write_evented(struct speedscope *file, const struct lane *lane) {
    struct id_list *open = &file->open;
    uint64_t end = 0; // of the last sample
    buffer_add_string(file->out, ",\"type\":\"evented\",\"events\":[");
    for (size_t i = 0; i < lane->count && sink_drain(file->export.writing->sink); i++) {
        struct sample sample = lane_sample(lane, i);
        if (sample.weight == 0)
            continue;
        const struct id_list *frames = find_frames(file, &sample);
        uint64_t time = (uint64_t)(sample.time - start_of(lane));
        size_t kept = 0;
        while (time == end && kept < open->count && kept < frames->count &&
               open->ids[kept] == frames->ids[kept])
            kept++;
        close_frames(file, kept, end);
        for (size_t depth = kept; depth < frames->count; depth++) {
            buffer_add_string(file->out, end || depth ? "," : "");
            add_event(file->out, "{\"type\":\"O\",\"frame\":", frames->ids[depth], time);
            id_list_push(open, frames->ids[depth]);
        }
        end = time + sample.duration;
    }
    close_frames(file, 0, end);
    buffer_add_string(file->out, "],\"endValue\":");
    buffer_add_integer(file->out, end);
}

// ---- Lanes

static void add_member(struct buffer *out, const char *key, const char *value) {
    buffer_printf(out, ",\"%s\":", key);
    add_json_string(out, span_of(value));
}

// As `cpu: worker-1 (4250)`.
static void add_title(struct speedscope *file, const struct lane *lane, struct span labels) {
    struct span thread = labels_value(labels, SPAN(LABEL_THREAD)),
                tid = labels_value(labels, SPAN(LABEL_TID));
    struct buffer *title = buffer_clear(&file->export.key);
    buffer_add_string(title, export_metric_name(lane_metric(lane)));
    if (thread.length)
        buffer_printf(title, ": %.*s", SPAN_ARG(thread));
    if (tid.length)
        buffer_printf(title, " (%.*s)", SPAN_ARG(tid));
    add_json_string(file->out, buffer_span(title));
}

static void write_lane(struct speedscope *file, const struct lane *lane) {
    const struct metric *metric = lane_metric(lane);
    const char *unit = lane->shows_counts ? metric->count_unit : lane->nanoseconds ? "ns" : metric->unit;
    struct span labels = labels_text(&lane->selection->profile->labels, lane_sample(lane, 0).labels);
    buffer_add_string(file->out, file->profile_count++ ? ",\n{\"name\":" : "\n{\"name\":");
    add_title(file, lane, labels);
    add_member(file->out, "unit",
               lane->nanoseconds            ? "nanoseconds"
               : strcmp(unit, "bytes") == 0 ? "bytes"
                                            : "none");
    add_member(file->out, "metric", export_metric_name(metric));
    add_member(file->out, "metricUnit", unit);
    for (size_t i = 0; i < COUNT_OF(lane_keys); i++) {
        buffer_printf(file->out, "%s\"%s\",", i ? "," : ",\"metricLabels\":[", lane_keys[i]);
        add_json_string(file->out, labels_value(labels, span_of(lane_keys[i])));
    }
    buffer_add_string(file->out, "],\"startValue\":0");
    (lane->nanoseconds && fills_time(lane) ? write_evented : write_sampled)(file, lane);
    buffer_add_byte(file->out, '}');
}

static uint32_t lane_of_row(const struct speedscope *file, const struct series *series, uint32_t row) {
    return file->lane_of_labels[series_row(series, row).labels];
}

static bool write_metric(struct speedscope *file, const struct selection *selection) {
    const struct series *series = selection->choice.series[AFTER];
    struct id_list rows = {0};
    if (!export_list_rows(&file->export, &selection->choice, file->lane_of_labels, &rows)) {
        free(rows.ids);
        return false;
    }
    struct lane lane = {.selection = selection,
                        .shows_counts = selection->view.weight == FLAMEC_WEIGHT_COUNT};
    lane.nanoseconds = lane.shows_counts ? 0 : export_nanoseconds(&series->metric);
    for (size_t first = 0; first < rows.count; first += lane.count) {
        lane.rows = &rows.ids[first];
        for (lane.count = 1; first + lane.count < rows.count; lane.count++)
            if (lane_of_row(file, series, lane.rows[lane.count]) != lane_of_row(file, series, lane.rows[0]))
                break;
        write_lane(file, &lane);
    }
    free(rows.ids);
    return true;
}

static bool write_file(struct speedscope *file) {
    file->lane_of_labels = number_lanes(&file->export.writing->profile->labels);
    bool has_memory = file->lane_of_labels;
    buffer_add_string(file->out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                                 "\"exporter\":\"flamec@" FLAMEC_VERSION "\",\"profiles\":[");
    for (size_t i = 0; has_memory && i < file->export.metric_count; i++)
        has_memory = write_metric(file, &file->export.metrics[i]);
    buffer_add_string(file->out, "],\n\"shared\":{\"frames\":[");
    write_frames(file);
    buffer_add_string(file->out, "]}}\n");
    return has_memory && !file->frames.failed && !file->frame_of_name.failed && !file->open.failed;
}

static bool write_speedscope(struct writing *writing) {
    struct speedscope file = {.out = writing->out};
    bool is_ready = export_init(&file.export, writing, "speedscope", true);
    bool lacked_memory = is_ready && !write_file(&file);
    id_map_destroy(&file.frame_of_name);
    dictionary_destroy(&file.frames);
    free(file.lane_of_labels);
    free(file.open.ids);
    return export_finish(&file.export, lacked_memory) && is_ready;
}

const struct writer speedscope_writer = {
    .format = {"speedscope", "speedscope's JSON, with every metric and thread"},
    .write = write_speedscope,
    .writes_raw_weights = true,
};
