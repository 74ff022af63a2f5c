#include "read/native/perf/perf_header.h"

#include "read/native/perf/columns.h"
#include "read/native/perf/perf_frame.h"
#include "read/native/symbol.h"

enum {
    LONGEST_COMM = 15,
    LONGEST_LEAD = 256, // on Android, COMM has some tens of bytes
    LARGEST_TID = 4 << 20,
    LEAST_ADDRESS_DIGITS = 5
};

// A task that has exited has the id -1.
static bool is_id(struct span word) {
    return span_is_digits(word) || span_is(word, "-1");
}

static bool is_pid_and_tid(struct span word) {
    struct span pid = span_cut(&word, '/');
    return is_id(pid) && is_id(word);
}

bool perf_is_ids(struct span word) {
    return is_id(word) || is_pid_and_tid(word);
}

bool perf_is_cpu(struct span word) {
    if (!span_skip(&word, "[") || !span_skip_last(&word, "]"))
        return false;
    span_skip(&word, "-");
    return span_is_digits(word);
}

static bool is_misc_flag(char c) {
    return is_letter(c) && strchr("KUHGgMESp", c);
}

static bool is_date_part(char c) {
    return is_digit(c) || c == '-' || c == ':' || c == '.';
}

// Half of what `-F +tod` prints.
static bool is_date_or_clock(struct span word) {
    struct span rest = word;
    return span_take(&rest, is_date_part).length >= strlen("hh:mm:ss") && rest.length == 0 && !is_id(word);
}

static bool is_misc(struct span word) {
    return span_take(&word, is_misc_flag).length && word.length == 0;
}

struct span perf_lead_up_to_ids(struct span lead) {
    struct span rest = lead, word = take_last_column(&rest).text;
    while (is_date_or_clock(word)) {
        lead = rest;
        word = take_last_column(&rest).text;
    }
    if (is_misc(word)) {
        // Unless an id or the CPU comes first, such letters are the end of a name, as in `G1 GS`.
        word = take_last_column(&rest).text;
        if (perf_is_ids(word))
            return span_head(lead, (size_t)(span_end(word) - lead.at));
    }
    return perf_is_cpu(word) ? rest : lead;
}

bool perf_ends_in_period(struct span lead) {
    struct column last = take_last_column(&lead);
    uint64_t number;
    if (!integer_parse(last.text, &number))
        return false;
    if (lead.length == 0 && last.width == COMM_WIDTH)
        return false;
    struct span previous = take_last_column(&lead).text;
    return last.width >= PERIOD_WIDTH || number > LARGEST_TID || perf_is_cpu(previous) ||
           is_pid_and_tid(previous);
}

// Joined inputs may differ in their fields. But a number alone may be a name that an indent has widened.
static bool has_own_period(struct span lead) {
    return span_has(span_trim(lead), " ") && perf_ends_in_period(lead);
}

// Reads leftwards, since COMM may hold spaces, digits and brackets.
bool perf_read_lead(struct perf_header *header, const struct perf_layout *layout) {
    struct span lead = header->lead;
    if (!header->has_time && (layout->has_period || has_own_period(lead))) {
        header->has_period = integer_parse(take_last_column(&lead).text, &header->period);
        if (!header->has_period)
            return false;
    }
    lead = perf_lead_up_to_ids(lead);
    struct span comm = lead, ids = take_last_column(&comm).text;
    bool has_pid = is_pid_and_tid(ids), has_tid = has_pid || (layout->has_tid && is_id(ids));
    header->pid = has_pid ? span_cut(&ids, '/') : SPAN("");
    header->tid = has_tid ? ids : SPAN("");
    header->comm = span_trim(has_tid ? comm : lead);
    return has_tid || !layout->has_tid;
}

static bool is_event(struct span word) {
    return word.length > 1 && span_ends(word, ":");
}

// Whether the column after the time is a period. With no event between them it could be an address.
static bool is_period(struct column column, struct span following) {
    if (!span_is_digits(column.text) || column.width >= ADDRESS_WIDTH)
        return false;
    struct span rest = following, next = take_column(&rest).text;
    if (column.width >= PERIOD_WIDTH || next.length == 0 || is_event(next))
        return true;
    // In `401136 add (/app)`, the word that looks like an address is the symbol.
    return perf_is_frame(following) && (is_digit(next.at[0]) || (rest.length && !span_starts(rest, " (")));
}

// Returns whether what follows the time is something that perf prints there.
static bool split_after_time(struct span text, struct perf_header *header) {
    struct span rest = text;
    struct column column = take_column(&rest);
    header->is_side_record = span_starts(column.text, "PERF_RECORD_");
    if (is_period(column, rest)) {
        header->has_period = integer_parse(column.text, &header->period);
        header->is_padded &= column.width >= PERIOD_WIDTH;
        text = rest;
        column = take_column(&rest);
    }
    bool has_event = is_event(column.text) && !header->is_side_record;
    header->event = has_event ? span_head(column.text, column.text.length - 1) : SPAN("");
    header->rest = has_event ? rest : text;
    return has_event || text.length == 0 || header->is_side_record || header->is_padded ||
           perf_is_frame(text);
}

// Tries the colon at that offset as the end of the time.
static bool split_at_time(struct span line, size_t colon, struct perf_header *header) {
    struct span lead = span_head(line, colon), after = span_from(line, colon + 1);
    if (after.length && !is_space(after.at[0]))
        return false;
    struct column time = take_last_column(&lead);
    struct decimal seconds;
    if (span_find_byte(time.text, '.') == NOT_FOUND || !decimal_parse(time.text, &seconds))
        return false;
    *header = (struct perf_header){.lead = lead,
                                   .has_time = true,
                                   .time = (int64_t)(decimal_scaled(seconds, DECIMAL_PLACES) & INT64_MAX),
                                   .is_padded = time.width + strlen(":") >= TIME_WIDTH};
    // `perf script --header` prints comments such as `# version 6.1: ...`.
    if (span_starts(line, "# ")) {
        lead = perf_lead_up_to_ids(lead);
        if (!perf_is_ids(take_last_column(&lead).text))
            return false;
    }
    return split_after_time(after, header);
}

bool perf_split_timed(struct span line, struct perf_header *header) {
    for (struct span rest = span_head(line, LONGEST_LEAD); rest.length;) {
        struct span before = span_cut(&rest, ':');
        size_t colon = (size_t)(span_end(before) - line.at);
        if (before.length && is_digit(line.at[colon - 1]) && span_starts(span_from(line, colon), ":") &&
            split_at_time(line, colon, header))
            return true;
    }
    return false;
}

// A short word of hexadecimal digits, such as `dd`, is rather a name that COMM's padding has made wide.
static bool is_padded_address(struct column column) {
    return column.width >= ADDRESS_WIDTH && is_address(column.text) &&
           (column.text.length >= LEAST_ADDRESS_DIGITS || span_is(column.text, "0"));
}

// PID/TID is padded on its right, which makes the next column look that much wider.
static size_t padding_after(struct span word) {
    enum { TID_DIGITS = TID_WIDTH - 1 };
    if (!is_pid_and_tid(word))
        return 0;
    span_cut(&word, '/');
    return word.length < TID_DIGITS ? TID_DIGITS - word.length : 0;
}

// A name such as `tmux: server` has what looks like an event. It is none if another follows.
static bool is_part_of_comm(struct span line, struct span rest) {
    if (span_trim(line).length - rest.length > LONGEST_COMM)
        return false;
    while (rest.length)
        if (is_event(take_column(&rest).text))
            return true;
    return false;
}

void perf_split_untimed(struct span line, bool may_have_event, struct perf_header *header) {
    *header = (struct perf_header){.lead = line, .event = SPAN(""), .rest = SPAN("")};
    size_t padding = 0;
    for (struct span rest = line; rest.length;) {
        struct span before = span_head(line, line.length - rest.length);
        struct column column = before.length ? take_column(&rest) : take_first_column(&rest);
        column.width -= padding < column.width ? padding : 0;
        padding = padding_after(column.text);
        header->is_side_record = span_starts(column.text, "PERF_RECORD_");
        // Without an event, a tracepoint's data shows only by its KEY=VALUE.
        bool is_data = before.length && !is_event(column.text) && span_has(column.text, "=");
        if (header->is_side_record || is_data || is_padded_address(column)) {
            header->rest = span_from(line, before.length);
        } else if (may_have_event && is_event(column.text) && !is_part_of_comm(line, rest)) {
            header->event = span_head(column.text, column.text.length - 1);
            header->rest = rest;
        } else {
            continue;
        }
        header->lead = before;
        return;
    }
}

static bool is_modifier(char c) {
    return c && strchr("ukhpPGHSDIWeb:", c);
}

// Tells `sched:sched_switch` from `cycles:ppp`.
static bool is_tracepoint(struct span event) {
    struct span after_colon = span_from(event, span_find_byte(event, ':'));
    span_take(&after_colon, is_modifier);
    return after_colon.length > 0 && !span_starts(after_colon, "/");
}

// A word such as `added` is rather a part of a symbol.
static bool is_long_address(struct span word) {
    struct span from_digit = word;
    span_take(&from_digit, is_letter);
    return is_address(word) && word.length >= LEAST_ADDRESS_DIGITS && from_digit.length;
}

// In a copy that has lost its padding. `-F +addr` puts a data address in front of the instruction's, and for
// some events that address's symbol and module too.
static struct span unpadded_frame(struct span rest) {
    if (!perf_is_frame(rest))
        return SPAN("");
    struct span second = rest;
    take_column(&second);
    second = span_trim(second);
    if (perf_is_frame(second) && is_digit(second.at[0]) && span_has(second, " "))
        return second;
    for (struct span later = second; later.length;) {
        struct span from_here = later;
        if (is_long_address(take_column(&later).text) && later.length && !span_starts(later, " ("))
            return from_here;
    }
    return rest;
}

struct span perf_frame_in_header(const struct perf_header *header, const struct perf_layout *layout) {
    // A data address, its symbol and other numbers come first, so the frame starts at the last address.
    struct span fields = perf_without_trailer(header->rest), frame = SPAN("");
    bool starts_line = header->lead.length == 0 && header->event.length == 0 && !header->has_time;
    bool is_surely_ip = false;
    for (struct span rest = fields; rest.length; starts_line = false) {
        struct span from_here = rest;
        struct column column = starts_line ? take_first_column(&rest) : take_column(&rest);
        if (is_padded_address(column) && (rest.length || frame.length == 0)) {
            frame = from_here;
            is_surely_ip = column.width >= IP_WIDTH;
        }
    }
    if (is_surely_ip)
        return frame;
    // What a sample with an empty call chain has here is a data address.
    if ((frame.length || layout->has_padded_frames) && layout->has_chains)
        return SPAN("");
    frame = frame.length ? frame : unpadded_frame(fields);
    // A tracepoint's data may hold something like an address.
    bool may_be_data = is_tracepoint(header->event) && !header->has_period;
    return may_be_data && opening_bracket(frame) == NOT_FOUND ? SPAN("") : frame;
}
