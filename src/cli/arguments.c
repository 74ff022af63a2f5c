#include "cli/arguments.h"

#include "cli/times.h"
#include "flamec_draw.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

static bool is_prefix(struct span word, const struct option *option) {
    return strncasecmp(option->name, word.at, word.length) == 0;
}

static const struct option *find_exactly(struct span word) {
    const struct option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if ((is_prefix(word, option) && !option->name[word.length]) ||
            (word.length == 1 && is_letter(word.at[0]) && (word.at[0] | 0x20) == option->letter))
            break;
    return option;
}

enum vintage { FROM_FLAMEGRAPH_PL, FROM_FIRST_RELEASE, FROM_SECOND_RELEASE, VINTAGE_COUNT };

static enum vintage vintage_of(const struct option *option) {
    return option->from_flamegraph_pl ? FROM_FLAMEGRAPH_PL
           : option->is_newer         ? FROM_SECOND_RELEASE
                                      : FROM_FIRST_RELEASE;
}

// Returns how many options start with the word, sets `found` to one of them, and lists them in `names`.
static size_t find_by_prefix(struct span word, enum vintage vintage, const struct option **found,
                             struct buffer *names) {
    size_t count = 0;
    const struct option *option;
    for (size_t i = 0; word.length && (option = option_at(i)); i++)
        if (vintage_of(option) == vintage && is_prefix(word, option)) {
            buffer_printf(names, "%s--%s", count++ ? ", " : "", option->name);
            *found = option;
        }
    return count;
}

// Older options get the first try at a prefix, so no new option can break an old command line.
static const struct option *find_option(struct span word, struct report *report) {
    const struct option *option = find_exactly(word);
    struct buffer names = {0};
    size_t count = option ? 1 : 0;
    for (enum vintage vintage = FROM_FLAMEGRAPH_PL; count == 0 && vintage < VINTAGE_COUNT; vintage++)
        count = find_by_prefix(word, vintage, &option, &names);
    if (count == 0)
        report_fail(report, "unknown option --%.*s", SPAN_ARG(word));
    else if (count > 1)
        report_fail(report, "--%.*s is ambiguous: %s", SPAN_ARG(word), buffer_string(&names));
    buffer_destroy(&names);
    return count == 1 ? option : NULL;
}

static bool append(flamec_strings *list, const char *item) {
    const char **items = (const char **)list->items;
    if (!array_resize(&items, list->count, list->count + 1, sizeof *items))
        return false;
    items[list->count++] = item;
    list->items = items;
    return true;
}

// Returns what follows the number, or NULL if the text does not start with one that is 0 or more.
static const char *parse_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end > text && isfinite(*number) && *number >= 0 ? end : NULL;
}

static bool parse_only_number(const char *text, double *number) {
    const char *rest = parse_number(text, number);
    return rest && !*rest;
}

static bool parse_count(const char *text, unsigned *count) {
    double number;
    bool valid =
        parse_only_number(text, &number) && number >= 1 && number <= INT_MAX && number == floor(number);
    *count = valid ? (unsigned)number : 0;
    return valid;
}

static bool parse_minwidth(const char *text, flamec_write_options *options) {
    const char *unit = parse_number(text, &options->minwidth);
    options->minwidth_unit = unit && *unit ? FLAMEC_MINWIDTH_PERCENT : FLAMEC_MINWIDTH_PIXELS;
    return unit && (!*unit || strcmp(unit, "%") == 0);
}

static bool parse_per(const char *text, flamec_view *view) {
    const char *rest = parse_number(text, &view->per_before);
    return rest && *rest == ',' && parse_only_number(rest + 1, &view->per_after) && view->per_before > 0 &&
           view->per_after > 0;
}

// The sign is a must, since 0.05 could mean either 5% or 0.05%.
static bool parse_limit(const char *text, flamec_write_options *options) {
    const char *unit = parse_number(text, &options->fail_above);
    options->has_fail_above = true;
    return unit && strcmp(unit, "%") == 0;
}

static bool parse_granularity(const char *text, flamec_granularity *granularity) {
    for (*granularity = FLAMEC_GRANULARITY_MODULE; *granularity <= FLAMEC_GRANULARITY_LINE; ++*granularity)
        if (strcmp(text, flamec_granularity_name(*granularity)) == 0)
            return true;
    return false;
}

// Returns NULL, or what the value should have been.
static const char *store(struct request *request, const struct option *option, const char *value) {
    void *member = (char *)request + option->offset;
    switch (option->type) {
    case FLAG:
        *(bool *)member = true;
        return NULL;
    case TEXT:
    case PATH:
        *(const char **)member = value;
        return NULL;
    case TEXTS:
    case PATHS:
        return append(member, value) ? NULL : "more memory";
    case COUNT:
        return parse_count(value, member) ? NULL : "a whole number above 0";
    case NUMBER:
        return parse_only_number(value, member) && *(double *)member > 0 ? NULL : "a number above 0";
    case AMOUNT:
        return parse_only_number(value, member) ? NULL : "a number";
    case DURATION:
        return parse_duration(value, member) && *(int64_t *)member > 0 ? NULL
                                                                       : "a duration such as 1s, 250ms or 2m";
    case TIME:
        return parse_time(value, member)
                   ? NULL
                   : "a time such as 90, 1.5m, -10, 08:00:30, @1700000000 or 2027-01-02T08:00:00Z";
    case MINWIDTH:
        return parse_minwidth(value, &request->write) ? NULL : "pixels, or a share such as 0.5%";
    case PER:
        return parse_per(value, &request->view) ? NULL : "two numbers above 0, such as 1200,1500";
    case RANK:
        request->write.rank_by_total = strcmp(value, "total") == 0;
        return request->write.rank_by_total || strcmp(value, "self") == 0 ? NULL : "self or total";
    case LIMIT:
        return parse_limit(value, &request->write) ? NULL : "a share such as 2%";
    case SORT:
        request->write.sort_by_name = strcmp(value, "name") == 0;
        return request->write.sort_by_name || strcmp(value, "width") == 0 ? NULL : "width or name";
    case GRANULARITY:
        return parse_granularity(value, &request->view.granularity) ? NULL : "module, file, function or line";
    case WEIGHT:
        request->view.weight = strcmp(value, "cpu") == 0 ? FLAMEC_WEIGHT_CPU : FLAMEC_WEIGHT_COUNT;
        return strcmp(value, "cpu") == 0 || strcmp(value, "count") == 0 ? NULL : "count or cpu";
    }
    return NULL;
}

static bool remember(struct request *request, const struct option *option, const char *value) {
    if (!ARRAY_RESERVE(request->given, request->given_capacity, request->given_count + 1))
        return false;
    size_t write_start = offsetof(struct request, write);
    bool is_for_writing =
        option->type == MINWIDTH || option->type == RANK ||
        (option->offset >= write_start && option->offset < write_start + sizeof request->write);
    request->given[request->given_count++] =
        (struct given_option){option->name, option->type == FLAG ? NULL : value, is_for_writing};
    return true;
}

// Takes the option that `*next` points at, and its value.
static bool take_option(struct request *request, char *const **next, struct report *report) {
    struct span rest = span_from(span_of(*(*next)++), 1);
    span_skip(&rest, "-");
    struct span word = span_head(rest, span_find_byte(rest, '='));
    const char *value = word.length < rest.length ? word.at + word.length + 1 : NULL;
    if (span_starts(word, "j") && span_is_digits(span_from(rest, 1))) { // -j4, as make takes it
        value = word.at + 1;
        word.length = 1;
    }
    const struct option *option = find_option(word, report);
    if (!option)
        return false;
    if (option->type == FLAG && value)
        return report_fail(report, "--%s takes no value", option->name);
    if (option->type != FLAG && !value && !**next)
        return report_fail(report, "--%s needs a value: %s", option->name, option->value_name);
    value = value ? value : option->type == FLAG ? "" : *(*next)++;
    if (!remember(request, option, value))
        return report_fail(report, OUT_OF_MEMORY);
    const char *wanted = store(request, option, value);
    return !wanted || report_fail(report, "--%s needs %s, not '%s'", option->name, wanted, value);
}

static bool append_all(flamec_strings *list, flamec_strings items) {
    bool appended = true;
    for (size_t i = 0; appended && i < items.count; i++)
        appended = append(list, items.items[i]);
    return appended;
}

static bool list_all_inputs(struct request *request) {
    flamec_strings *all = &request->write.inputs;
    return append_all(all, request->inputs) && append_all(all, request->before) &&
           (!request->write.nameattr || append(all, request->write.nameattr));
}

bool request_parse(struct request *request, char *const *arguments, struct report *report) {
    for (bool options_ended = false; *arguments;) {
        const char *argument = *arguments;
        if (options_ended || argument[0] != '-' || !argument[1]) {
            if (!append(&request->inputs, *arguments++))
                return report_fail(report, OUT_OF_MEMORY);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
            arguments++;
        } else if (!take_option(request, &arguments, report)) {
            return false;
        }
    }
    bool listed = (request->inputs.count || append(&request->inputs, "-")) && list_all_inputs(request);
    return listed || report_fail(report, OUT_OF_MEMORY);
}

void request_destroy(struct request *request) {
    const struct option *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (option->type == TEXTS || option->type == PATHS)
            free((void *)((flamec_strings *)((char *)request + option->offset))->items);
    free(request->given);
    free((void *)request->inputs.items);
    free((void *)request->write.inputs.items);
}
