// The named palettes, their ranges and the hash behind --hash give the same colours as flamegraph.pl.
#include "layout/palette.h"

#include "base/text.h"
#include "profile/java_package.h"

enum { CHANNELS = 3, SEPARATOR_COLOR = 0xc8c8c8, WAKER_SEPARATOR_COLOR = 0xa0a0a0 };

// Each channel is its base, plus its range times one of a name's three shades, which lie from 0 to 1.
struct ramp {
    int base[CHANNELS], range[CHANNELS], shade[CHANNELS];
};

static const struct ramp hot = {{205, 0, 0}, {50, 230, 55}, {2, 0, 1}};
static const struct ramp mem = {{0, 190, 0}, {0, 50, 210}, {0, 1, 0}};
static const struct ramp io = {{80, 80, 190}, {60, 60, 55}, {0, 0, 1}};
static const struct ramp red = {{200, 50, 50}, {55, 80, 80}, {0}};
static const struct ramp green = {{50, 200, 50}, {60, 55, 60}, {0}};
static const struct ramp blue = {{80, 80, 205}, {60, 60, 50}, {0}};
static const struct ramp yellow = {{175, 175, 50}, {55, 55, 20}, {0}};
static const struct ramp purple = {{190, 80, 190}, {65, 60, 65}, {0}};
static const struct ramp aqua = {{50, 165, 165}, {60, 55, 55}, {0}};
static const struct ramp orange = {{190, 90, 0}, {65, 65, 0}, {0}};

// All light enough for black labels.
static const struct {
    const char *label;
    struct ramp ramp;
} kinds[KIND_COUNT] = {
    [KIND_UNKNOWN] = {"other", {{242, 138, 84}, {12, 76, 36}, {0, 0, 1}}},
    [KIND_NATIVE] = {"native", {{234, 128, 118}, {18, 44, 34}, {0, 0, 0}}},
    [KIND_CPP] = {"C++", {{208, 196, 88}, {30, 32, 44}, {0, 0, 1}}},
    [KIND_JAVA] = {"Java", {{112, 188, 116}, {60, 38, 36}, {0, 0, 1}}},
    [KIND_JIT] = {"JIT", {{84, 190, 140}, {56, 36, 36}, {0, 0, 1}}},
    [KIND_INLINED] = {"inlined", {{104, 196, 204}, {56, 30, 26}, {0, 0, 0}}},
    [KIND_KERNEL] = {"kernel", {{140, 156, 226}, {44, 40, 22}, {0, 0, 0}}},
    [KIND_WAKER] = {"waker", {{196, 146, 216}, {30, 40, 22}, {0, 0, 0}}},
};

static const struct ramp *pick_by_kind(struct span name, enum kind kind) {
    (void)name;
    return &kinds[kind].ramp;
}

static bool has_common_java_package(struct span name) {
    static const char *const tops[] = {"javax", "java", "jdk", "net", "org", "com", "io", "sun"};
    span_skip(&name, "L");
    for (size_t i = 0; i < COUNT_OF(tops); i++)
        if (span_skip(&name, tops[i]))
            return span_starts(name, "/") || span_starts(name, ".");
    return false;
}

static const struct ramp *pick_java(struct span name, enum kind kind) {
    if (kind == KIND_INLINED)
        return &aqua;
    if (kind == KIND_JAVA || kind == KIND_JIT || has_common_java_package(name) || span_has(name, ":::") ||
        span_ends(java_package(name, kind), "."))
        return &green;
    return kind == KIND_CPP || span_has(name, "::") ? &yellow : kind == KIND_KERNEL ? &orange : &red;
}

static const struct ramp *pick_perl(struct span name, enum kind kind) {
    if (span_has(name, "::"))
        return &yellow;
    return span_has(name, "Perl") || span_has(name, ".pl") ? &green : kind == KIND_KERNEL ? &orange : &red;
}

static const struct ramp *pick_js(struct span name, enum kind kind) {
    struct span path = span_from(name, span_find_byte(name, '/'));
    if (kind == KIND_JIT)
        return path.length ? &green : &aqua;
    if (span_has(name, "::"))
        return &yellow;
    if (span_has(path, ".js") || span_is(name, " "))
        return &green;
    return span_has(name, ":") ? &aqua : kind == KIND_KERNEL ? &orange : &red;
}

static const struct ramp *pick_chain(struct span name, enum kind kind) {
    (void)name;
    return kind == KIND_WAKER ? &aqua : &blue;
}

struct palette {
    const char *name, *background;
    const struct ramp *ramp; // or else:
    const struct ramp *(*pick)(struct span name, enum kind kind);
};

static const struct palette palettes[] = {
    {"auto", NULL, NULL, pick_by_kind},  {"hot", "yellow", &hot, NULL},
    {"mem", "green", &mem, NULL},        {"io", "blue", &io, NULL},
    {"wakeup", "blue", &aqua, NULL},     {"chain", "blue", NULL, pick_chain},
    {"java", "yellow", NULL, pick_java}, {"js", "yellow", NULL, pick_js},
    {"perl", "yellow", NULL, pick_perl}, {"red", "grey", &red, NULL},
    {"green", "grey", &green, NULL},     {"blue", "grey", &blue, NULL},
    {"aqua", "grey", &aqua, NULL},       {"yellow", "grey", &yellow, NULL},
    {"purple", "grey", &purple, NULL},   {"orange", "grey", &orange, NULL},
};

const struct palette *palette_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(palettes); i++)
        if (strcmp(palettes[i].name, name) == 0)
            return &palettes[i];
    return NULL;
}

void palette_list(struct buffer *out) {
    for (size_t i = 0; i < COUNT_OF(palettes); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", palettes[i].name);
}

const char *palette_background(const struct palette *palette) {
    return palette->background;
}

bool palette_shows_kinds(const struct palette *palette) {
    return palette->pick == pick_by_kind;
}

bool background_parse(const char *text, struct background *background) {
    static const struct {
        const char *name;
        struct background background;
    } named[] = {{"yellow", {0xeeeeee, 0xeeeeb0}},
                 {"blue", {0xeeeeee, 0xe0e0ff}},
                 {"green", {0xeef2ee, 0xe0ffe0}},
                 {"grey", {0xf8f8f8, 0xe8e8e8}},
                 {"gray", {0xf8f8f8, 0xe8e8e8}}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (strcmp(named[i].name, text) == 0) {
            *background = named[i].background;
            return true;
        }
    bool parsed = color_parse(span_of(text), &background->top);
    background->bottom = background->top;
    return parsed;
}

static color mix(const struct ramp *ramp, const double shades[CHANNELS]) {
    color value = 0;
    for (int i = 0; i < CHANNELS; i++)
        value = value << 8 | (color)(ramp->base[i] + (int)(ramp->range[i] * shades[ramp->shade[i]]));
    return value;
}

static int32_t take_last_character(struct span *text) {
    size_t start = text->length - 1;
    while (start > 0 && ((unsigned char)text->at[start] & 0xc0) == 0x80)
        start--;
    struct span last = span_from(*text, start);
    text->length = start;
    return text_take_character(&last);
}

// Three characters from one end count, each 0.7 times the one before, taken modulo 10, 11 and 12.
static double shade_from_end(struct span name, int32_t (*take)(struct span *)) {
    double sum = 0, most = 1, weight = 1;
    for (int modulus = 10; modulus <= 12 && name.length; modulus++) {
        sum += (double)(take(&name) % modulus) / (modulus - 1) * weight;
        most += weight;
        weight *= 0.70;
    }
    return 1 - sum / most;
}

// Seen from either end, what comes up to a DTrace module's backtick is passed over.
static void shade_like_flamegraph_pl(struct span name, double shades[CHANNELS]) {
    size_t first = span_find_byte(span_from(name, 1), '`');
    size_t last = span_find_last_byte(span_head(name, name.length - 1), '`');
    shades[0] = shade_from_end(first == NOT_FOUND ? name : span_from(name, first + 2), text_take_character);
    shades[1] = shades[2] = shade_from_end(span_head(name, last), take_last_character);
}

// A few steps a shade are all that the eye tells apart, and let thin boxes of one colour share a path.
static void shade_by_hash(struct span name, uint64_t salt, double shades[CHANNELS]) {
    static const unsigned steps[CHANNELS] = {16, 4, 4};
    uint64_t hash = (stable_hash(name) ^ salt) * 0x9e3779b97f4a7c15U;
    for (int i = 0; i < CHANNELS; i++)
        shades[i] = (double)((hash >> (56 - 8 * i)) % steps[i]) / (steps[i] - 1);
}

// Mostly a light grey, with enough of the hue left to tell the kernel from a Java library.
static color quieten(color vivid) {
    enum { GREY = 0xe2, KEPT_PERCENT = 36 };
    color quiet = 0;
    for (unsigned channel = 0; channel < CHANNELS; channel++)
        quiet =
            quiet << 8 | (color_channel(vivid, channel) * KEPT_PERCENT + GREY * (100 - KEPT_PERCENT)) / 100;
    return quiet;
}

color color_of_name(const struct shading *shading, const struct names *names, uint32_t name) {
    struct span text = name == ROOT_NAME ? SPAN("") : name_text(names, name);
    if (is_separator(text))
        return text.length == 1 ? SEPARATOR_COLOR : WAKER_SEPARATOR_COLOR;
    double shades[CHANNELS];
    if (shading->like_flamegraph_pl)
        shade_like_flamegraph_pl(text, shades);
    else
        shade_by_hash(text, shading->salt, shades);
    const struct palette *palette = shading->palette;
    color fill = mix(palette->ramp ? palette->ramp : palette->pick(text, name_kind(names, name)), shades);
    return palette_shows_kinds(palette) && name_is_library(names, name) ? quieten(fill) : fill;
}

const char *kind_label(enum kind kind) {
    return kinds[kind].label;
}

color kind_color(enum kind kind, bool is_library) {
    color fill = mix(&kinds[kind].ramp, (double[]){0.5, 0.5, 0.5});
    return is_library ? quieten(fill) : fill;
}
