#include "read/json.h"

#include "base/text.h"
#include "read/amount.h"
#include "read/lines.h"

#include <inttypes.h>

enum {
    WINDOW_BYTES = 128 << 10,
    WORD_BYTES = sizeof(uint64_t),
    LONGEST_NUMBER = 400,
    LONGEST_ESCAPE = sizeof "\\uD83D\\uDD25" - 1,
    SAFE_DIGITS = 18 // that always fit in 63 bits
};

// ---- The window

static void empty_window(struct json *json) {
    static const char nothing[WORD_BYTES];
    json->at = json->end = nothing;
}

static void json_init(struct json *json, struct reading *reading) {
    *json = (struct json){.reading = reading};
    empty_window(json);
    reading->place.line = 1;
}

static void json_destroy(struct json *json) {
    buffer_destroy(&json->window);
    buffer_destroy(&json->text);
}

static struct span unread(const struct json *json) {
    return (struct span){json->at, (size_t)(json->end - json->at)};
}

bool json_fail(struct json *json, const char *cause) {
    uint64_t position = json->window_start + json->window.length - unread(json).length;
    reading_fail(json->reading, "the JSON is %s at line %" PRIu64 ", byte %" PRIu64 ": %s",
                 json->at == json->end ? "truncated" : "damaged", json->reading->place.line, position, cause);
    empty_window(json);
    return false;
}

// Keeps the few bytes that are unread, and adds more. Returns false if there are none.
static bool refill(struct json *json) {
    struct buffer *window = &json->window;
    struct span kept = unread(json);
    if (!window->data)
        buffer_reserve(window, WINDOW_BYTES + WORD_BYTES);
    if (!window->data || json->text.failed) {
        reading_fail(json->reading, OUT_OF_MEMORY);
        return false;
    }
    if (json->reading->failed || stop_on_fault(json->reading))
        return false;
    memmove(window->data, kept.at, kept.length);
    json->window_start += window->length - kept.length;
    size_t added = source_read(json->reading->source, window->data + kept.length, WINDOW_BYTES - kept.length);
    window->length = kept.length + added;
    memset(window->data + window->length, 0, WORD_BYTES);
    json->at = window->data;
    json->end = window->data + window->length;
    return added > 0;
}

// Returns what is unread: at least `size` bytes, unless the input ends first.
static inline struct span look_ahead(struct json *json, size_t size) {
    if (unread(json).length < size)
        refill(json);
    return unread(json);
}

static char skip_spaces(struct json *json) {
    do {
        for (; is_space(*json->at); json->at++)
            json->reading->place.line += *json->at == '\n';
    } while (json->at == json->end && refill(json));
    return *json->at;
}

// Returns the next byte that is not white space, and leaves it unread. At the end it is NUL.
static inline char next_byte(struct json *json) {
    if ((unsigned char)*json->at > ' ')
        return *json->at;
    return skip_spaces(json);
}

static inline bool take_byte(struct json *json, char byte) {
    bool is_there = next_byte(json) == byte;
    json->at += is_there;
    return is_there;
}

static bool take_word(struct json *json, const char *word) {
    next_byte(json);
    bool is_there = span_starts(look_ahead(json, strlen(word)), word);
    json->at += is_there ? strlen(word) : 0;
    return is_there;
}

// ---- Strings

static inline bool is_plain(char c) {
    return c != '"' && c != '\\' && (unsigned char)c >= ' ';
}

// Whether one of the word's bytes is less than `bound`, which is at most 128.
static inline bool has_byte_below(uint64_t word, uint8_t bound) {
    const uint64_t ones = UINT64_MAX / 0xff;
    return ((word - ones * bound) & ~word & ones * 0x80) != 0;
}

static inline bool has_byte(uint64_t word, uint8_t byte) {
    return has_byte_below(word ^ UINT64_MAX / 0xff * byte, 1);
}

// Takes the bytes of a string that stand for themselves, as far as the window goes.
static inline struct span take_plain(struct json *json) {
    const char *start = json->at, *at = start;
    for (uint64_t word;; at += WORD_BYTES) {
        memcpy(&word, at, WORD_BYTES);
        if (has_byte(word, '"') || has_byte(word, '\\') || has_byte_below(word, ' '))
            break;
    }
    while (is_plain(*at))
        at++;
    json->at = at;
    return (struct span){start, (size_t)(at - start)};
}

// Takes \uXXXX, and returns its number or -1.
static int32_t take_code_unit(struct span *text) {
    enum { DIGITS = 4 };
    if (!span_skip(text, "\\u"))
        return -1;
    struct span head = span_head(*text, DIGITS), digits = span_take(&head, is_hex);
    *text = span_from(*text, digits.length);
    return digits.length == DIGITS ? (int32_t)hex_value(digits) : -1;
}

// Takes an escape, or two that make a surrogate pair, and returns the character or -1.
static int32_t take_escape(struct span *text) {
    enum { FIRST_HALF = 0xd800, SECOND_HALF = 0xdc00, HALF_BITS = 10, FIRST_PAIRED = 0x10000 };
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    size_t letter = text->length > 1 ? span_find_byte(span_of(letters), text->at[1]) : NOT_FOUND;
    if (letter != NOT_FOUND) {
        *text = span_from(*text, 2);
        return meanings[letter];
    }
    int32_t first = take_code_unit(text);
    struct span rest = *text;
    int32_t second = take_code_unit(&rest);
    if (first / (1 << HALF_BITS) != FIRST_HALF >> HALF_BITS ||
        second / (1 << HALF_BITS) != SECOND_HALF >> HALF_BITS)
        return first;
    *text = rest;
    return FIRST_PAIRED + ((first - FIRST_HALF) << HALF_BITS) + (second - SECOND_HALF);
}

// Reads on to a string's closing quote, and appends its characters to `out` unless that is NULL.
static void finish_string(struct json *json, struct buffer *out) {
    for (;;) {
        struct span plain = take_plain(json);
        if (out)
            buffer_add(out, plain);
        if (*json->at == '"') {
            json->at++;
            return;
        }
        if (out && out->length > MAX_RECORD_BYTES)
            reading_fail(json->reading, "a string is longer than the limit of %d MiB",
                         MAX_RECORD_BYTES >> 20);
        if (json->at == json->end && refill(json))
            continue;
        struct span rest = look_ahead(json, LONGEST_ESCAPE);
        int32_t character = span_starts(rest, "\\") ? take_escape(&rest) : -1;
        if (character < 0) {
            json_fail(json, "a string does not end, or has a bad escape");
            return;
        }
        json->at = rest.at;
        if (out)
            text_add_character(out, (uint32_t)character);
    }
}

// Takes the rest of a string after its opening quote. Most need no copy.
static inline struct span take_quoted(struct json *json) {
    struct span plain = take_plain(json);
    if (*json->at == '"') {
        json->at++;
        return plain;
    }
    buffer_add(buffer_clear(&json->text), plain);
    finish_string(json, &json->text);
    if (json->text.failed)
        reading_fail(json->reading, OUT_OF_MEMORY);
    return json->reading->failed ? SPAN("") : buffer_span(&json->text);
}

struct span json_take_string(struct json *json) {
    if (take_byte(json, '"'))
        return take_quoted(json);
    if (!take_word(json, "null"))
        json_fail(json, "expected a string");
    return SPAN("");
}

// ---- Numbers and words

static bool is_number_part(char c) {
    return is_digit(c) || c == '.' || c == 'e' || c == 'E' || c == '-' || c == '+';
}

static struct json_decimal parse_decimal(struct json *json, struct span text) {
    struct json_decimal number = {.is_negative = span_skip(&text, "-")};
    if (!decimal_parse(text, &number.size))
        json_fail(json, "expected a number");
    return number;
}

static struct span take_number_text(struct json *json) {
    struct span rest = span_head(look_ahead(json, LONGEST_NUMBER), LONGEST_NUMBER);
    struct span text = span_take(&rest, is_number_part);
    json->at = rest.at;
    return text;
}

// Returns where the digits end. The value is of no use if there are more than SAFE_DIGITS.
static inline const char *scan_digits(const char *at, uint64_t *value) {
    for (*value = 0; is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

// The same for the digits after a point, which are rounded to billionths.
static inline const char *scan_fraction(const char *at, uint32_t *billionths) {
    *billionths = 0;
    for (int place = 0; place < DECIMAL_PLACES; place++)
        *billionths = *billionths * 10 + (is_digit(*at) ? (uint32_t)(*at++ - '0') : 0);
    *billionths += is_digit(*at) && *at >= '5';
    while (is_digit(*at))
        at++;
    return at;
}

// Takes a number that has no sign or exponent and lies within the window, as nearly all do.
static inline bool take_plain_decimal(struct json *json, struct decimal *number) {
    const char *at = scan_digits(json->at, &number->whole);
    size_t digits = (size_t)(at - json->at);
    if (*at == '.')
        at = scan_fraction(at + 1, &number->billionths);
    if (digits == 0 || digits > SAFE_DIGITS || number->billionths == BILLION || at == json->end ||
        is_number_part(*at))
        return false;
    json->at = at;
    return true;
}

struct json_decimal json_take_decimal(struct json *json) {
    struct json_decimal number = {0};
    next_byte(json);
    if (take_plain_decimal(json, &number.size))
        return number;
    if (take_word(json, "null"))
        return (struct json_decimal){0};
    return parse_decimal(json, json_take_text(json));
}

int64_t json_scale(struct json *json, struct json_decimal number, unsigned places) {
    uint64_t size =
        places || number.size.billionths ? decimal_scaled(number.size, places) : number.size.whole;
    if (size > INT64_MAX)
        return json_fail(json, "a number is too large");
    return number.is_negative ? -(int64_t)size : (int64_t)size;
}

int64_t json_take_number(struct json *json, unsigned places) {
    next_byte(json);
    uint64_t value;
    const char *at = scan_digits(json->at, &value);
    size_t digits = (size_t)(at - json->at);
    if (digits == 0 || digits + places > SAFE_DIGITS || at == json->end || is_number_part(*at))
        return json_scale(json, json_take_decimal(json), places);
    json->at = at;
    for (; places > 0; places--)
        value *= 10;
    return (int64_t)value;
}

struct span json_take_text(struct json *json) {
    enum json_kind kind = json_peek(json);
    if (kind == JSON_VALUE_STRING)
        return json_take_string(json);
    if (kind == JSON_VALUE_NUMBER)
        return take_number_text(json);
    json_skip(json);
    return SPAN("");
}

void json_copy_text(struct json *json, struct buffer *out) {
    buffer_add(buffer_clear(out), json_take_text(json));
    if (out->failed)
        reading_fail(json->reading, OUT_OF_MEMORY);
}

uint32_t json_keep_text(struct json *json, struct dictionary *texts) {
    struct span text = json_take_text(json);
    uint32_t number = dictionary_find_or_add(texts, text, 0);
    if (number == NO_ITEM)
        reading_fail(json->reading, OUT_OF_MEMORY);
    return number;
}

bool json_take_boolean(struct json *json) {
    if (take_word(json, "true"))
        return true;
    if (!take_word(json, "false") && !take_word(json, "null"))
        json_fail(json, "expected true or false");
    return false;
}

// ---- Objects and arrays

enum json_kind json_peek(struct json *json) {
    char byte = next_byte(json);
    switch (byte) {
    case '{':
        return JSON_VALUE_OBJECT;
    case '[':
        return JSON_VALUE_ARRAY;
    case '"':
        return JSON_VALUE_STRING;
    case 't':
    case 'f':
        return JSON_VALUE_BOOLEAN;
    case 'n':
        return JSON_VALUE_NULL;
    default:
        return is_digit(byte) || byte == '-' ? JSON_VALUE_NUMBER : JSON_VALUE_NONE;
    }
}

void json_open(struct json *json, enum json_kind kind) {
    if (take_byte(json, kind == JSON_VALUE_OBJECT ? '{' : '['))
        json->state = JSON_AFTER_BRACKET;
    else if (take_word(json, "null"))
        json->state = JSON_AFTER_NULL;
    else
        json_fail(json, kind == JSON_VALUE_OBJECT ? "expected an object" : "expected an array");
}

static inline bool has_next(struct json *json, char closing_bracket) {
    bool is_first = json->state == JSON_AFTER_BRACKET, is_null = json->state == JSON_AFTER_NULL;
    json->state = JSON_AFTER_VALUE;
    if (is_null || json->reading->failed || take_byte(json, closing_bracket))
        return false;
    return is_first || take_byte(json, ',') || json_fail(json, "a comma or a bracket is missing");
}

bool json_next_item(struct json *json) {
    return has_next(json, ']');
}

bool json_next_item_or_end(struct json *json) {
    bool is_first = json->state == JSON_AFTER_BRACKET;
    if (json->state == JSON_AFTER_NULL || json->reading->failed)
        return has_next(json, ']');
    json->state = JSON_AFTER_VALUE;
    bool has_comma = !is_first && take_byte(json, ',');
    if (take_byte(json, ']') || json->at == json->end)
        return false;
    return is_first || has_comma || json_fail(json, "a comma or a bracket is missing");
}

bool json_next_member(struct json *json, struct span *key) {
    if (!has_next(json, '}'))
        return false;
    if (!take_byte(json, '"'))
        return json_fail(json, "expected a key");
    *key = take_quoted(json);
    // The search for a colon that stands apart may move the window from under the key.
    if (*json->at != ':' && key->at != json->text.data) {
        buffer_add(buffer_clear(&json->text), *key);
        *key = buffer_span(&json->text);
    }
    return take_byte(json, ':') || json_fail(json, "a colon is missing");
}

static void skip_nested(struct json *json) {
    uint64_t depth = 0;
    do {
        char byte = next_byte(json);
        if (byte == '\0') {
            json_fail(json, "a bracket is not closed");
            return;
        }
        json->at++;
        if (byte == '"')
            finish_string(json, NULL);
        else if (byte == '{' || byte == '[')
            depth++;
        else if (byte == '}' || byte == ']')
            depth--;
    } while (depth > 0);
}

void json_skip(struct json *json) {
    enum json_kind kind = json_peek(json);
    if (kind == JSON_VALUE_NONE) {
        json_fail(json, "expected a value");
    } else if (kind == JSON_VALUE_BOOLEAN || kind == JSON_VALUE_NULL) {
        json_take_boolean(json);
    } else if (kind == JSON_VALUE_NUMBER) {
        do {
            while (is_number_part(*json->at))
                json->at++;
        } while (json->at == json->end && refill(json));
    } else {
        skip_nested(json);
    }
}

// ---- Documents

static void skip_line(struct json *json) {
    struct span rest = look_ahead(json, sizeof(struct excerpt));
    reading_skip_line(json->reading, span_cut(&rest, '\n'), "it is not JSON");
    do
        json->at += span_head(unread(json), span_find_byte(unread(json), '\n')).length;
    while (json->at == json->end && refill(json));
}

// A line of a log may start with a bracket too: [INFO] or [12:00:01].
static bool starts_document(struct span text) {
    bool is_object = span_skip(&text, "{");
    if (!is_object && !span_skip(&text, "["))
        return false;
    span_take(&text, is_space);
    return span_starts(text, is_object ? "\"" : "{") || span_starts(text, is_object ? "}" : "]");
}

// Moves to the next object or array at the top level. Returns false at the end.
static bool next_document(struct json *json) {
    for (next_byte(json); json->at < json->end && !json->reading->failed; next_byte(json)) {
        struct span rest = look_ahead(json, sizeof(struct excerpt));
        if (starts_document(rest))
            return true;
        if (span_skip(&rest, UTF8_BOM))
            json->at = rest.at;
        else
            skip_line(json);
    }
    return false;
}

bool json_read_documents(struct reading *reading, bool (*read_document)(struct json *json, void *context),
                         void *context) {
    struct json json;
    json_init(&json, reading);
    while (next_document(&json)) {
        size_t metric_count = reading->builder->profile.series_count;
        if (!read_document(&json, context))
            reading_skip_line(reading, SPAN("{...}"), "it is JSON, but no profile");
        if (metric_count && reading->builder->profile.series_count > metric_count &&
            !reading->builder->wants.metric)
            reading_warn(reading, "a profile with other metrics is joined to the first; -f info lists them");
    }
    json_destroy(&json);
    return !reading->failed;
}

bool json_open_document(struct json *json) {
    bool is_object = json_peek(json) == JSON_VALUE_OBJECT;
    if (is_object)
        json_open(json, JSON_VALUE_OBJECT);
    else
        json_skip(json);
    return is_object;
}

struct span json_in_head(struct span head) {
    enum { MOST_LINES_ABOVE = 3 };
    for (int line = 0; line <= MOST_LINES_ABOVE; line++) {
        span_take(&head, is_space);
        if (starts_document(head))
            return head;
        span_cut(&head, '\n');
    }
    return SPAN("");
}

bool json_head_has(struct span head, const char *key) {
    head = json_in_head(head);
    for (size_t found; (found = span_find(head, key)) != NOT_FOUND;) {
        // The document's bracket comes before any key.
        bool is_quoted = *(head.at + found - 1) == '"';
        head = span_from(head, found + strlen(key));
        if (is_quoted && span_skip(&head, "\"") && span_starts(span_trim(head), ":"))
            return true;
    }
    return false;
}
