// A number that is part of what a programmer wrote, as in sha256 or phase_2, must stay. So each rule takes a
// number out only in a place where a compiler or a runtime puts one.
#include "compare/steady_names.h"

#include "profile/function_names.h"

enum { LEAST_ADDRESS_DIGITS = 4, LEAST_HASH_DIGITS = 8 };

void steady_name_destroy(struct steady_name *steady) {
    buffer_destroy(&steady->text);
    buffer_destroy(&steady->scratch);
}

static bool is_alphanumeric(char c) {
    return is_letter(c) || is_digit(c);
}

static bool is_all(struct span text, bool (*test)(char)) {
    span_take(&text, test);
    return text.length == 0;
}

static bool is_address(struct span word, struct span before) {
    return span_skip(&word, "0x") && is_all(word, is_hex) &&
           word.length >= (span_ends(before, "+") ? 1 : LEAST_ADDRESS_DIGITS);
}

// Rust puts an h in front. After an underscore, a long number is more likely a part of the name.
static bool is_hash(struct span word, struct span before) {
    span_skip(&word, "h");
    return word.length >= LEAST_HASH_DIGITS && is_all(word, is_hex) && !is_all(word, is_letter) &&
           !(span_ends(before, "_") && is_all(word, is_digit));
}

// Whether digits that follow this text number something that was generated.
static bool takes_serial(struct span before) {
    static const char *const stems[] = {"$Proxy", "jdk.proxy", "MethodAccessor", "ConstructorAccessor",
                                        "$_",     ")#",        ".isra.",         ".constprop.",
                                        ".part.", ".cold.",    ".lto_priv.",     "{closure#"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (span_ends(before, stems[i]))
            return true;
    return span_ends(before, "$") && span_has(before, "lambda$");
}

static void add_star(struct steady_name *steady, const char *star, enum unsteady removed) {
    buffer_add_string(&steady->text, star);
    steady->removed |= removed;
}

static void add_word(struct steady_name *steady, struct span word) {
    struct span before = buffer_span(&steady->text);
    if (is_address(word, before)) {
        add_star(steady, "0x*", UNSTEADY_ADDRESS);
    } else if (is_hash(word, before)) {
        add_star(steady, "*", UNSTEADY_HASH);
    } else {
        struct span digits = span_take_last(&word, is_digit);
        buffer_add(&steady->text, word);
        if (digits.length && takes_serial(buffer_span(&steady->text)))
            add_star(steady, "*", UNSTEADY_SERIAL);
        else
            buffer_add(&steady->text, digits);
    }
}

// The JVM numbers the classes that it makes. JDKs and profilers write LambdaForm$MH/0x0800c01, .0x0800c01,
// +0x0800c01/1234 or /1234, and after $$Lambda also $14. flamec's JFR reader leaves all that out.
static void skip_class_numbers(struct steady_name *steady, struct span *rest) {
    struct span text = buffer_span(&steady->text);
    const char *separators = span_ends(text, "$$Lambda") ? "/.+$_" : "/.+";
    while (rest->length >= 2 && is_digit(rest->at[1]) && strchr(separators, rest->at[0]) &&
           span_has(text, "$")) {
        *rest = span_from(*rest, 1);
        span_take(rest, is_alphanumeric);
        steady->removed |= UNSTEADY_LAMBDA;
    }
}

static bool may_have_numbers(struct span name) {
    size_t hex_run = 0;
    for (size_t i = 0; i < name.length; i++) {
        hex_run = is_hex(name.at[i]) ? hex_run + 1 : 0;
        bool starts_word = is_digit(name.at[i]) && (i == 0 || !is_word(name.at[i - 1]));
        if (starts_word || hex_run == LEAST_HASH_DIGITS)
            return true;
    }
    return span_starts(name, "jdk.") || span_starts(name, "sun."); // proxies and accessors
}

// Most names have nothing to take out, and a large profile has millions.
static bool may_be_unsteady(const struct steady_name *steady, struct span name) {
    return span_find_byte(name, '/') != NOT_FOUND || span_find_byte(name, '$') != NOT_FOUND ||
           (steady->stars_numbers && may_have_numbers(name));
}

void steady_name_of_code(struct steady_name *steady, struct span name) {
    struct span rest = function_name(name, &steady->scratch);
    steady->removed = span_equal(rest, name) ? 0 : UNSTEADY_TIER;
    if (steady->drops_kernel_mark && marked_kind(rest) == KIND_KERNEL) {
        rest = without_mark(rest);
        steady->removed |= UNSTEADY_KERNEL_MARK;
    }
    if (!steady->removed && !may_be_unsteady(steady, rest))
        return;
    // A path is told from a Java class by how it starts, or by a space in front of it.
    bool has_package = rest.length && is_letter(rest.at[0]);
    buffer_clear(&steady->text);
    while (rest.length) {
        struct span word = span_take(&rest, is_alphanumeric);
        if (word.length) {
            if (steady->stars_numbers)
                add_word(steady, word);
            else
                buffer_add(&steady->text, word);
            skip_class_numbers(steady, &rest);
            continue;
        }
        has_package &= rest.at[0] != ' ' && rest.at[0] != ':';
        if (has_package && rest.at[0] == '/')
            add_star(steady, ".", UNSTEADY_SLASHES);
        else
            buffer_add_byte(&steady->text, rest.at[0]);
        rest = span_from(rest, 1);
    }
}

static bool is_not_digit(char c) {
    return !is_digit(c);
}

void steady_name_of_root(struct steady_name *steady, struct span name) {
    steady->removed = 0;
    buffer_clear(&steady->text);
    while (name.length) {
        struct span before = span_take(&name, is_not_digit), digits = span_take(&name, is_digit);
        buffer_add(&steady->text, before);
        // A bare number is what --group-by pid gives, and kworker/3:1 has one after a colon.
        struct span text = buffer_span(&steady->text);
        bool is_set_off = text.length == 0 || strchr("-#/ =", span_end(text)[-1]) || span_ends(text, "*:");
        if (digits.length && is_set_off && (name.length == 0 || !is_letter(name.at[0])))
            add_star(steady, "*", UNSTEADY_THREAD);
        else
            buffer_add(&steady->text, digits);
    }
}

void add_unsteady_words(struct buffer *out, unsigned removed) {
    static const struct {
        unsigned bits;
        const char *words;
    } kinds[] = {{UNSTEADY_THREAD, "thread or process numbers"},
                 {UNSTEADY_ADDRESS, "addresses"},
                 {UNSTEADY_LAMBDA | UNSTEADY_SERIAL, "the numbers of lambdas and other generated code"},
                 {UNSTEADY_HASH, "hashes"},
                 {UNSTEADY_SLASHES, "/ for ."},
                 {UNSTEADY_TIER | UNSTEADY_KERNEL_MARK, "marks such as _[j]"}};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (removed & kinds[i].bits) {
            buffer_printf(out, "%s%s", separator, kinds[i].words);
            separator = ", ";
        }
}
