#include "read/native/perf_line.h"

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

// Reads leftwards, since COMM may hold spaces, digits and brackets.
static bool parse_task(struct span text, struct perf_header *header) {
    struct span ids = take_last_word(&text);
    if (is_cpu(ids))
        ids = take_last_word(&text);
    bool has_pid = span_has(ids, "/");
    header->pid = has_pid ? span_cut(&ids, '/') : SPAN("");
    header->tid = ids;
    header->comm = span_trim(text);
    return is_id(header->tid) && (!has_pid || is_id(header->pid)) && header->comm.length;
}

static bool parse_event(struct span text, struct perf_header *header) {
    header->is_side_record = span_starts(text, "PERF_RECORD_");
    struct span rest = text, word = take_word(&rest);
    header->has_period = integer_parse(word, &header->period);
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
    return parse_task(before, header) && parse_event(span_trim(after), header);
}

static bool parse_without_time(struct span line, struct perf_header *header) {
    *header = (struct perf_header){.rest = SPAN("")};
    header->event = take_last_word(&line);
    struct span before_period = line, period = take_last_word(&before_period), before_that = before_period;
    // `java 123 1000 cycles:` could be a thread named `java 123`, unless a CPU or PID/TID shows otherwise.
    struct span previous = take_last_word(&before_that);
    header->has_period = (is_cpu(previous) || span_has(previous, "/")) && before_that.length &&
                         integer_parse(period, &header->period) && parse_task(before_period, header);
    return span_skip_last(&header->event, ":") && header->event.length && is_letter(header->event.at[0]) &&
           (header->has_period || parse_task(line, header));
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
    line = span_trim(line);
    struct span address = take_word(&line), module;
    struct span symbol = symbol_without_offset(symbol_take_module(line, &module));
    enum kind kind = is_kernel(module) ? KIND_KERNEL : is_jit(module) ? KIND_JIT : KIND_NATIVE;
    const char *mark = !reading->options->annotate || kind == KIND_NATIVE ? ""
                       : kind == KIND_JIT                                 ? "_[j]"
                                                                          : "_[k]";
    if (symbol.length == 0 || span_is(symbol, "[unknown]"))
        push_unknown(reading, address, module, kind, mark);
    else
        symbol_push(reading, symbol, kind, mark);
}
