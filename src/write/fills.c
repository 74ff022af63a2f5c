#include "write/fills.h"

#include "write/changes.h"

#include <time.h>

static const struct palette *choose_palette(const struct writing *writing) {
    const flamec_write_options *options = writing->options;
    const struct palette *asked = options->colors ? palette_named(options->colors) : NULL;
    if (options->colors && !asked) {
        struct buffer known = {0};
        palette_list(&known);
        report_warn(writing->report, "there is no palette '%s', so the default is used; the palettes are: %s",
                    options->colors, buffer_string(&known));
        buffer_destroy(&known);
    }
    return asked ? asked : palette_named(options->hash || options->random ? "hot" : "auto");
}

static uint64_t random_salt(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return stable_hash((struct span){(const char *)&now.tv_nsec, sizeof now.tv_nsec}) ^ (uint64_t)now.tv_sec;
}

double frame_own_change(const struct writing *writing, uint32_t frame) {
    struct change change = frame_self_change(writing, frame);
    double size = change_stands(change) ? (double)change_size(change.before, change.after) : 0;
    return change.after < change.before ? -size : size;
}

// Where noise is known, the strongest colour takes a change of a twentieth, however small the largest is.
static double least_full_change(const struct writing *writing) {
    enum { PARTS = 20 };
    return writing_knows_noise(writing) ? whole_before(writing) / PARTS
                                        : (double)power_of_ten(writing->selection.decimals);
}

void fills_init(struct fills *fills, const struct writing *writing) {
    const flamec_write_options *options = writing->options;
    *fills = (struct fills){
        .writing = writing,
        .shading = {choose_palette(writing), options->hash, options->random ? random_salt() : 0},
        .largest_change = least_full_change(writing),
    };
    for (uint32_t frame = 0; writing->selection.differential && frame < writing->outline.node_count;
         frame++) {
        struct change self = frame_self_change(writing, frame);
        double change = (double)change_size(self.before, self.after);
        fills->largest_change = change > fills->largest_change ? change : fills->largest_change;
    }
}

void fills_destroy(struct fills *fills) {
    dictionary_destroy(&fills->fixed);
}

color fill_of_name(const struct fills *fills, uint32_t name) {
    const struct names *names = fills->writing->selection.names;
    color fixed = fills->fixed.count ? dictionary_value(&fills->fixed, name_in_files(names, name)) : NO_ITEM;
    return fixed != NO_ITEM ? fixed : color_of_name(&fills->shading, names, name);
}

color fill_of_frame(const struct fills *fills, uint32_t frame) {
    const struct writing *writing = fills->writing;
    uint32_t name = frame_name(&writing->outline, frame);
    if (!writing->selection.differential || is_separator(name_text(writing->selection.names, name)))
        return fill_of_name(fills, name);
    if (is_within_noise(writing, frame_self_change(writing, frame)))
        return NOISE_COLOR;
    return color_of_change(frame_own_change(writing, frame), fills->largest_change);
}

static void add_entry(struct legend *legend, const char *label, color fill) {
    legend->entries[legend->count].label = label;
    legend->entries[legend->count++].fill = fill;
}

static struct legend legend_of_kinds(const struct outline *outline, const struct boxes *boxes) {
    bool own[KIND_COUNT] = {false}, libraries[KIND_COUNT] = {false};
    for (size_t i = 1; i < boxes->count; i++) {
        uint32_t name = frame_name(outline, boxes->items[i].frame);
        (name_is_library(outline->names, name) ? libraries : own)[name_kind(outline->names, name)] = true;
    }
    struct legend legend = {0};
    // The swatch for libraries is best that of a kind which is there in both shades.
    enum kind swatch = KIND_UNKNOWN;
    bool has_libraries = libraries[KIND_UNKNOWN];
    for (enum kind kind = KIND_UNKNOWN + 1; kind < KIND_COUNT; kind++) {
        if (own[kind] || libraries[kind])
            add_entry(&legend, kind_label(kind), kind_color(kind, !own[kind]));
        if (own[kind] && libraries[kind] && swatch == KIND_UNKNOWN)
            swatch = kind;
        has_libraries |= libraries[kind];
    }
    // "Other" comes after the kinds, and only beside one.
    if (legend.count && (own[KIND_UNKNOWN] || libraries[KIND_UNKNOWN]))
        add_entry(&legend, kind_label(KIND_UNKNOWN), kind_color(KIND_UNKNOWN, !own[KIND_UNKNOWN]));
    else if (own[KIND_UNKNOWN] && libraries[KIND_UNKNOWN])
        add_entry(&legend, "your code", kind_color(KIND_UNKNOWN, false));
    if (has_libraries)
        add_entry(&legend, "pale: libraries", kind_color(swatch, true));
    return legend;
}

struct legend fills_legend(const struct fills *fills, const struct boxes *boxes) {
    if (fills->writing->selection.differential)
        return (struct legend){{{"self grew", color_of_change(1, 2), false},
                                {"self shrank", color_of_change(-1, 2), false},
                                {"total grew", GROWTH_COLOR, true},
                                {"total shrank", SHRINKING_COLOR, true},
                                {"within noise", NOISE_COLOR, false}},
                               writing_knows_noise(fills->writing) ? 5 : 4};
    return palette_shows_kinds(fills->shading.palette) ? legend_of_kinds(&fills->writing->outline, boxes)
                                                       : (struct legend){0};
}
