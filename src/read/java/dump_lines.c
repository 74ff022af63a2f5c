#include "read/java/dump_lines.h"

#include "read/amount.h"

#include <pthread.h>
#include <time.h>

bool parse_thread_header(struct span line, struct thread_header *header) {
    header->number = SPAN("");
    if (span_skip(&line, "#")) {
        header->number = span_take(&line, is_digit);
        if (header->number.length == 0 || !span_skip(&line, " "))
            return false;
    }
    if (!span_skip(&line, "\""))
        return false;
    // A name may hold quotes, and ThreadInfo ends its line with the name of a lock's owner.
    struct span own_part = span_head(line, span_find(line, " owned by \""));
    header->name = span_head(own_part, span_find_last_byte(own_part, '"'));
    header->details = span_from(own_part, header->name.length + 1);
    return !span_is(header->details, ":");
}

const char *state_name(enum thread_state state) {
    static const char *const names[] = {"", "RUNNABLE", "BLOCKED", "TIMED_WAITING", "WAITING"};
    return names[state];
}

enum thread_state state_named(struct span text) {
    enum thread_state state = STATE_RUNNABLE;
    while (state < STATE_WAITING && !span_starts(text, state_name(state)))
        state++;
    return state;
}

// Before Java 6 there was only the JVM's own wording, in lower case.
enum thread_state state_in_header(const struct thread_header *header) {
    static const struct {
        const char *words;
        enum thread_state state;
    } signs[] = {{"TIMED_WAITING", STATE_TIMED_WAITING},
                 {"WAITING", STATE_WAITING},
                 {"BLOCKED", STATE_BLOCKED},
                 {" waiting for monitor", STATE_BLOCKED},
                 {" waiting ", STATE_WAITING},
                 {"Object.wait()", STATE_WAITING},
                 {" sleeping", STATE_TIMED_WAITING},
                 {"RUNNABLE", STATE_RUNNABLE},
                 {" runnable", STATE_RUNNABLE}};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (span_has(header->details, signs[i].words))
            return signs[i].state;
    return STATE_UNKNOWN;
}

// It is hexadecimal up to JDK 18.
void add_native_id(struct buffer *out, const struct thread_header *header) {
    struct span id = span_from(header->details, span_find(header->details, " nid="));
    if (!span_skip(&id, " nid="))
        return;
    if (span_skip(&id, "0x"))
        buffer_add_integer(out, hex_value(span_take(&id, is_hex)));
    else
        buffer_add(out, span_take(&id, is_digit));
}

static bool take_date_part(struct span *text, size_t digits, const char *marks_after, int *part) {
    uint64_t value;
    if (text->length <= digits || !integer_parse(span_head(*text, digits), &value) ||
        span_find_byte(span_of(marks_after), text->at[digits]) == NOT_FOUND)
        return false;
    *part = (int)value;
    *text = span_from(*text, digits + 1);
    return true;
}

// glibc's mktime loads the time zone anew under a lock of its own, which ThreadSanitizer cannot see.
static time_t from_local_time(struct tm *date) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    time_t time = mktime(date);
    pthread_mutex_unlock(&lock);
    return time;
}

bool parse_dump_time(struct span text, int64_t *time) {
    enum { LAST_YEAR = 2066, FIRST_YEAR = 1970, MOST_SECONDS = 60 };
    struct tm date = {.tm_isdst = -1};
    struct decimal seconds;
    bool is_utc = span_skip_last(&text, "Z");
    if (!take_date_part(&text, 4, "-", &date.tm_year) || !take_date_part(&text, 2, "-", &date.tm_mon) ||
        !take_date_part(&text, 2, " T", &date.tm_mday) || !take_date_part(&text, 2, ":", &date.tm_hour) ||
        !take_date_part(&text, 2, ":", &date.tm_min) || !decimal_parse(text, &seconds) ||
        seconds.whole > MOST_SECONDS || date.tm_year < FIRST_YEAR || date.tm_year > LAST_YEAR)
        return false;
    date.tm_year -= 1900;
    date.tm_mon--;
    time_t minute = is_utc ? timegm(&date) : from_local_time(&date);
    *time = ((int64_t)minute + (int64_t)seconds.whole) * BILLION + seconds.billionths;
    return true;
}

static bool starts_with_any(struct span line, const char *const *starts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (span_starts(line, starts[i]))
            return true;
    return false;
}

// A deadlock report lists its threads under `"NAME":`.
bool starts_dump_appendix(struct span line) {
    static const char *const headings[] = {"Shenandoah Heap", "Reserved region:", "Collection set:"};
    return span_is(line, "Heap") || (span_starts(line, "\"") && span_ends(line, "\":")) ||
           starts_with_any(line, headings, COUNT_OF(headings));
}

static bool is_version_part(char c) {
    return is_word(c) || c == '.' || c == '+' || c == '-' || c == '~';
}

// jcmd starts with `PID:`, and Thread.dump_to_file with the pid and a version such as 25.0.3+9-LTS.
static bool is_pid_or_version(struct span line) {
    if (span_take(&line, is_digit).length == 0)
        return false;
    span_take(&line, is_version_part);
    return line.length == 0 || span_is(line, ":");
}

bool is_dump_remark(struct span line) {
    static const char *const starts[] = {"- ",
                                         "Locked ownable synchronizers:",
                                         "Locked synchronizers:",
                                         "Number of locked synchronizers",
                                         "Compiling:",
                                         "No compile task",
                                         "Threads class SMR info:",
                                         "_java_thread_list",
                                         "_to_delete_list",
                                         "next-> 0x",
                                         "0x",
                                         "JNI global ref",
                                         "Found one Java-level deadlock",
                                         "Java stack information for the threads",
                                         "=====",
                                         "Status: "};
    bool counts_deadlocks =
        span_starts(line, "Found ") && (span_ends(line, " deadlock.") || span_ends(line, " deadlocks."));
    return starts_with_any(line, starts, COUNT_OF(starts)) || counts_deadlocks || span_is(line, "}") ||
           is_pid_or_version(line);
}

static bool is_class_part(char c) {
    return is_word(c) || c == '.' || c == '$';
}

bool starts_exception(struct span line) {
    if (span_starts(line, "Exception in thread ") || span_starts(line, "Caused by: "))
        return true;
    struct span class_name = span_take(&line, is_class_part);
    bool names_class = span_has(class_name, ".") || span_ends(class_name, "Exception");
    return names_class && (line.length == 0 || span_starts(line, ": "));
}
