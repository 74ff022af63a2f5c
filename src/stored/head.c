#include "stored/head.h"

#include "base/json_text.h"
#include "view/granularity.h"

#include <inttypes.h>

// Each note is compared with those before it.
enum { MOST_NOTES = 5000, MOST_METRICS = 1000 };

void head_destroy(struct head *head) {
    for (size_t i = 0; i < head->metric_count; i++)
        buffer_destroy(&head->metrics[i].notes);
    free(head->metrics);
    buffer_destroy(&head->notes);
    json_decref(head->json);
}

// ---- Encoding

static json_t *digits_of(uint64_t number) {
    return json_sprintf("%" PRIu64, number);
}

static json_t *encode_metric(const struct metric_head *head) {
    const struct metric *metric = &head->metric;
    const struct row_layout *rows = &head->rows;
    bool is_differential = head->column_count > 1;
    // clang-format off
    return json_pack("{ss ss ss ss si ss ss sI sb sI ss* sb sb sI so so so so so sI sI sI sb sb sb sI sI sI}",
        "name", metric->name,
        "alias", metric->alias,
        "title", metric->title,
        "unit", metric->unit,
        "decimals", (int)metric->decimals,
        "countTitle", metric->count_title,
        "countUnit", metric->count_unit,
        "period", (json_int_t)rows->period,
        "sampledTime", metric->is_sampled_time,
        "sampleTime", (json_int_t)head->sample_time,
        "timeTitle", head->time_title,
        "estimate", metric->is_estimate,
        "throttled", metric->is_throttled,
        "lostSamples", (json_int_t)(metric->lost_samples > INT64_MAX ? INT64_MAX : metric->lost_samples),
        "waiting", digits_of(metric->waiting),
        "notes", json_lines(&head->notes),
        "columns", is_differential ? json_pack("[ss]", "after", "before") : json_pack("[s]", "weight"),
        "whole", is_differential ? json_pack("[oo]", digits_of(head->whole[AFTER]), digits_of(head->whole[BEFORE]))
                                 : json_pack("[o]", digits_of(head->whole[AFTER])),
        "wholeCount", digits_of(head->whole_count),
        "frames", (json_int_t)head->frame_count,
        "firstName", (json_int_t)head->first_name,
        "rows", (json_int_t)rows->count,
        "ordered", rows->ordered,
        "timed", rows->timed,
        "exact", rows->exact,
        "bucket", (json_int_t)rows->bucket,
        "origin", (json_int_t)rows->origin,
        "grain", (json_int_t)rows->grain);
    // clang-format on
}

static json_t *encode_view(const struct stored_view *view) {
    const char *granularity = granularity_word(view->granularity);
    return json_pack("{sb sb sb ss? sb sb ss}", "reversed", view->reversed, "chart", view->chart, "counts",
                     view->counts, "groupBy", view->group_by, "pid", view->pid, "tid", view->tid,
                     "granularity",
                     granularity ? granularity : granularity_word(FLAMEC_GRANULARITY_FUNCTION));
}

static json_t *encode_clock(const struct head *head) {
    int64_t start = head->span.start;
    return json_pack("{so sI sI sI}", "start", json_sprintf("%" PRId64, start), "length",
                     (json_int_t)(head->span.end - start), "from", (json_int_t)(head->stored.start - start),
                     "to", (json_int_t)(head->stored.end - start));
}

void head_encode(const struct head *head, struct buffer *out) {
    json_t *metrics = json_array();
    for (size_t i = 0; i < head->metric_count; i++)
        metrics = json_with_item(metrics, encode_metric(&head->metrics[i]));
    json_t *json = json_pack("{sI so so so}", "names", (json_int_t)head->name_count, "notes",
                             json_lines(&head->notes), "view", encode_view(&head->view), "metrics", metrics);
    if (!window_is_empty(head->span) && json_object_set_new(json, "clock", encode_clock(head)) != 0)
        out->failed = true;
    buffer_add_json(out, json);
}

// ---- Decoding

static bool decode_digits(const json_t *json, uint64_t *number) {
    return json_is_string(json) && integer_parse(span_of(json_string_value(json)), number);
}

static bool decode_notes(const json_t *json, struct buffer *notes) {
    if (!json_is_array(json) || json_array_size(json) > MOST_NOTES)
        return false;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (json_is_string(json_array_get(json, i)))
            notes_add(notes, span_of(json_string_value(json_array_get(json, i))));
    return !notes->failed;
}

// The members that both versions have, though under two names.
static bool decode_measure(struct metric_head *head, json_t *json, const char *title_key,
                           const char *whole_key) {
    json_t *columns, *whole;
    int decimals;
    if (json_unpack(json, "{so so ss ss si}", "columns", &columns, whole_key, &whole, title_key,
                    &head->metric.title, "unit", &head->metric.unit, "decimals", &decimals) != 0 ||
        decimals < 0 || decimals > DECIMAL_PLACES || json_array_size(columns) < 1 ||
        json_array_size(columns) > SIDES)
        return false;
    head->metric.decimals = (unsigned)decimals;
    head->column_count = (unsigned)json_array_size(columns);
    for (unsigned column = 0; column < head->column_count; column++)
        if (!decode_digits(json_array_get(whole, column), &head->whole[column]))
            return false;
    return true;
}

static bool decode_row_layout(struct row_layout *rows, json_t *json) {
    json_int_t count, bucket, origin, grain, period;
    int ordered, timed, exact;
    if (json_unpack(json, "{sI sb sb sb sI sI sI sI}", "rows", &count, "ordered", &ordered, "timed", &timed,
                    "exact", &exact, "bucket", &bucket, "origin", &origin, "grain", &grain, "period",
                    &period) != 0)
        return false;
    *rows = (struct row_layout){(uint64_t)count, ordered, timed,           exact,
                                bucket,          origin,  (uint64_t)grain, (uint64_t)period};
    return count >= 0 && grain >= 0 && period >= 0 && origin == clamp_time(origin) &&
           (!timed || (bucket > 0 && bucket <= LATEST_TIME));
}

// Samples of a known length become time again, so that they can meet samples of another length.
static bool decode_sample_time(struct metric_head *head, json_t *json) {
    json_int_t time = json_integer_value(json_object_get(json, "sampleTime"));
    const char *title = json_string_value(json_object_get(json, "timeTitle"));
    if (time == 0)
        return true;
    if (time < 0 || !title || head->column_count > 1)
        return false;
    struct metric *metric = &head->metric;
    head->sample_time = (uint64_t)time;
    metric->count_title = metric->title;
    metric->count_unit = metric->unit;
    metric->title = title;
    metric->unit = "ns";
    metric->is_sampled_time = true;
    metric->waiting = saturating_multiply(metric->waiting, head->sample_time);
    head->whole_count = head->whole[AFTER];
    head->whole[AFTER] = saturating_multiply(head->whole_count, head->sample_time);
    return true;
}

static bool decode_metric(struct metric_head *head, json_t *json) {
    struct metric *metric = &head->metric;
    json_t *waiting, *notes, *whole_count;
    json_int_t lost_samples, first_name;
    int sampled_time, estimate, throttled;
    if (json_unpack(json, "{ss ss ss ss sb sb sb sI so so so sI}", "name", &metric->name, "alias",
                    &metric->alias, "countTitle", &metric->count_title, "countUnit", &metric->count_unit,
                    "sampledTime", &sampled_time, "estimate", &estimate, "throttled", &throttled,
                    "lostSamples", &lost_samples, "waiting", &waiting, "notes", &notes, "wholeCount",
                    &whole_count, "firstName", &first_name) != 0)
        return false;
    metric->is_sampled_time = sampled_time;
    metric->is_estimate = estimate;
    metric->is_throttled = throttled;
    metric->lost_samples = (uint64_t)lost_samples;
    head->first_name = (uint64_t)first_name;
    return lost_samples >= 0 && decode_digits(waiting, &metric->waiting) &&
           decode_notes(notes, &head->notes) && decode_digits(whole_count, &head->whole_count) &&
           decode_measure(head, json, "title", "whole") && decode_row_layout(&head->rows, json) &&
           decode_sample_time(head, json);
}

static bool decode_view(struct stored_view *view, json_t *json) {
    int reversed, chart, counts, pid, tid;
    const char *word;
    if (json_unpack(json, "{sb sb sb sb sb ss}", "reversed", &reversed, "chart", &chart, "counts", &counts,
                    "pid", &pid, "tid", &tid, "granularity", &word) != 0)
        return false;
    const char *group_by = json_string_value(json_object_get(json, "groupBy"));
    *view = (struct stored_view){reversed, chart, counts, pid, tid, group_by, granularity_named(word)};
    return view->granularity != FLAMEC_GRANULARITY_DEFAULT;
}

static bool decode_clock(struct head *head, json_t *json) {
    const char *start_text;
    json_int_t length, from, to;
    if (json_unpack(json, "{ss sI sI sI}", "start", &start_text, "length", &length, "from", &from, "to",
                    &to) != 0)
        return false;
    struct span digits = span_of(start_text);
    bool is_negative = span_skip(&digits, "-");
    uint64_t size;
    if (!integer_parse(digits, &size) || size > LATEST_TIME)
        return false;
    head->span.start = is_negative ? -(int64_t)size : (int64_t)size;
    if (length < 0 || length > LATEST_TIME - head->span.start)
        return false;
    head->span.end = head->span.start + length;
    struct window stored = window_overlap((struct window){from, to}, (struct window){0, length});
    if (!window_is_empty(stored) && stored.end - stored.start < length)
        head->stored = (struct window){head->span.start + stored.start, head->span.start + stored.end};
    return true;
}

static bool make_metrics(struct head *head, size_t count) {
    head->metrics = count >= 1 && count <= MOST_METRICS ? array_new(count, sizeof *head->metrics) : NULL;
    head->metric_count = head->metrics ? count : 0;
    return head->metrics;
}

static bool decode_version_1(struct head *head) {
    int reversed, chart;
    if (!make_metrics(head, 1) || !decode_measure(head->metrics, head->json, "event", "unfiltered") ||
        json_unpack(head->json, "{sb sb}", "reversed", &reversed, "chart", &chart) != 0)
        return false;
    head->metrics->first_name = 1;
    head->metrics->rows.ordered = chart;
    head->view = (struct stored_view){.reversed = reversed, .chart = chart};
    return true;
}

bool head_decode(struct head *head, struct span text, unsigned version) {
    head->json = json_loadb(text.at, text.length, 0, NULL);
    if (!decode_notes(json_object_get(head->json, "notes"), &head->notes))
        return false;
    if (version == 1)
        return decode_version_1(head);
    json_t *metrics = json_object_get(head->json, "metrics"), *clock = json_object_get(head->json, "clock");
    bool decoded = make_metrics(head, json_array_size(metrics)) && (!clock || decode_clock(head, clock)) &&
                   decode_view(&head->view, json_object_get(head->json, "view"));
    for (size_t i = 0; decoded && i < head->metric_count; i++)
        decoded = decode_metric(&head->metrics[i], json_array_get(metrics, i));
    return decoded;
}
