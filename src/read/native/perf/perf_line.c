#include "read/native/perf/perf_line.h"

#include "read/native/symbol.h"

static struct span take_word(struct span *text) {
    struct span word = span_take(text, is_not_space);
    span_take(text, is_space);
    return word;
}

static struct span take_last_word(struct span *text) {
    struct span word = span_take_last(text, is_not_space);
    span_take_last(text, is_space);
    return word;
}

// A task that has exited has the id -1.
static bool is_id(struct span word) {
    return span_is_digits(word) || span_is(word, "-1");
}

static bool is_cpu(struct span word) {
    if (!span_skip(&word, "[") || !span_skip_last(&word, "]"))
        return false;
    span_skip(&word, "-");
    return span_is_digits(word);
}

static bool is_misc_flag(char c) {
    return c && strchr("KUHGgMESp", c);
}

static bool is_date_part(char c) {
    return is_digit(c) || c == '-' || c == ':' || c == '.';
}

// What `-F +misc` and `-F +tod` put in front of the time.
static bool is_extra_field(struct span word) {
    struct span flags = word, date = word;
    return (span_take(&flags, is_misc_flag).length && flags.length == 0) ||
           (span_take(&date, is_date_part).length >= strlen("hh:mm:ss") && date.length == 0 && !is_id(word));
}

// Reads leftwards, since COMM may hold spaces, digits and brackets. Returns whether there is a TID.
static bool parse_task(struct span text, struct perf_header *header) {
    struct span rest = text, ids = take_last_word(&rest);
    while (is_extra_field(ids))
        ids = take_last_word(&rest);
    if (is_cpu(ids)) {
        text = rest;
        ids = take_last_word(&rest);
    }
    struct span pid = span_has(ids, "/") ? span_cut(&ids, '/') : SPAN("");
    bool has_ids = is_id(ids) && (pid.length == 0 || is_id(pid));
    header->pid = has_ids ? pid : SPAN("");
    header->tid = has_ids ? ids : SPAN("");
    header->comm = span_trim(has_ids ? rest : text);
    return has_ids;
}

static bool parse_event(struct span text, struct perf_header *header) {
    header->is_side_record = span_starts(text, "PERF_RECORD_");
    struct span rest = text, word = take_word(&rest);
    // Without an event, a number that a symbol follows is an address.
    struct span after_next = rest, next = take_word(&after_next);
    header->has_period = integer_parse(word, &header->period) &&
                         (rest.length == 0 || span_ends(next, ":") || perf_is_frame(rest));
    if (header->has_period) {
        text = rest;
        word = take_word(&rest);
    }
    bool has_event = span_skip_last(&word, ":");
    header->event = has_event ? word : SPAN("");
    header->rest = has_event ? rest : text;
    return has_event || text.length == 0 || header->is_side_record || perf_is_frame(text);
}

// Tries the colon at that offset as the end of the time.
static bool parse_around_time(struct span line, size_t colon, struct perf_header *header) {
    struct span before = span_head(line, colon), after = span_from(line, colon + 1);
    if (colon == 0 || !is_digit(line.at[colon - 1]) || (after.length && !is_space(after.at[0])))
        return false;
    struct span time = take_last_word(&before);
    struct decimal seconds;
    if (!span_has(time, ".") || !decimal_parse(time, &seconds))
        return false;
    header->has_time = true;
    header->time = (int64_t)(decimal_scaled(seconds, DECIMAL_PLACES) & INT64_MAX);
    return (parse_task(before, header) || !span_starts(line, "# ")) && parse_event(span_trim(after), header);
}

// `java 123 1000 cycles:` could be a thread named `java 123`. It is not if a CPU or PID/TID comes before the
// last number, or if that number stands in the ten columns that perf gives a period.
static bool parse_task_and_period(struct span text, struct perf_header *header) {
    enum { PERIOD_COLUMNS = 10 };
    struct span task = text, period = take_last_word(&task), before = task,
                previous = take_last_word(&before);
    bool is_period =
        is_cpu(previous) || span_has(previous, "/") || text.length - task.length > PERIOD_COLUMNS;
    header->has_period = is_period && integer_parse(period, &header->period) && parse_task(task, header);
    return header->has_period || parse_task(text, header);
}

static bool parse_without_time(struct span line, struct perf_header *header) {
    *header = (struct perf_header){.rest = SPAN("")};
    header->event = take_last_word(&line);
    return span_skip_last(&header->event, ":") && header->event.length && is_letter(header->event.at[0]) &&
           parse_task_and_period(line, header) && header->comm.length;
}

bool perf_parse_bare_header(struct span line, struct span following, struct perf_header *header) {
    *header = (struct perf_header){.event = SPAN(""), .rest = SPAN("")};
    return span_starts(following, "\t") && perf_is_frame(span_cut(&following, '\n')) &&
           !span_starts(line, "\t") && parse_task_and_period(line, header);
}

bool perf_parse_header(struct span line, struct perf_header *header) {
    enum { LONGEST_LEAD = 256 }; // COMM has at most 15 bytes, or on Android some tens
    if (line.length == 0 || line.at[0] == '\t')
        return false;
    for (size_t at = 0; at < line.length && at < LONGEST_LEAD; at++)
        if (line.at[at] == ':' && parse_around_time(line, at, header))
            return true;
    return span_ends(line, ":") && !span_starts(line, "# ") && parse_without_time(line, header);
}

bool perf_is_frame(struct span line) {
    line = span_trim(line);
    return span_take(&line, is_hex).length && (line.length == 0 || is_space(line.at[0]));
}

static bool is_kernel(struct span module) {
    static const char *const user_maps[] = {"[unknown", "[vdso", "[vsyscall", "[heap", "[stack", "[anon"};
    for (size_t i = 0; i < COUNT_OF(user_maps); i++)
        if (span_starts(module, user_maps[i]))
            return false;
    struct span file = span_basename(module), unpacked = span_head(file, span_find_last_byte(file, '.'));
    return span_starts(module, "[") || span_starts(file, "vmlinux") || span_ends(file, ".ko") ||
           span_ends(unpacked, ".ko");
}

static bool is_jit(struct span module) {
    struct span file = span_basename(module);
    return (span_starts(file, "jitted-") && span_ends(file, ".so")) ||
           (span_skip(&file, "perf-") && span_skip_last(&file, ".map") && span_is_digits(file));
}

static void push_unknown(struct reading *reading, struct span address, struct span module, enum kind kind,
                         const char *mark) {
    struct buffer *name = buffer_clear(&reading->scratch);
    buffer_add_byte(name, '[');
    buffer_add(name,
               module.length == 0 || span_is(module, "[unknown]") ? SPAN("unknown") : span_basename(module));
    if (reading->options->addrs)
        buffer_printf(name, " <%.*s>", SPAN_ARG(address));
    buffer_add_byte(name, ']');
    buffer_add_string(name, mark);
    id_list_push(&reading->frames, reading_name(reading, buffer_span(name), kind));
}

void perf_push_frame(struct reading *reading, struct span line) {
    line = span_trim(span_head(span_head(line, span_find(line, " ilen: ")), span_find(line, " insn: ")));
    struct span address = take_word(&line), module;
    struct span symbol = symbol_without_offset(symbol_take_module(line, &module));
    module = symbol_without_offset(module);
    enum kind kind = is_kernel(module) ? KIND_KERNEL : is_jit(module) ? KIND_JIT : KIND_NATIVE;
    const char *mark = !reading->options->annotate || kind == KIND_NATIVE ? ""
                       : kind == KIND_JIT                                 ? "_[j]"
                                                                          : "_[k]";
    if (symbol.length == 0 || span_is(symbol, "[unknown]"))
        push_unknown(reading, address, module, kind, mark);
    else
        symbol_push(reading, symbol, kind, mark);
}
