#include "write/fills.h"

#include <math.h>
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
    uint64_t before = writing_self(writing, frame, writing_sides(writing).before);
    uint64_t after = writing_self(writing, frame, writing_sides(writing).after);
    return (after < before ? -1 : 1) * (double)change_size(before, after);
}

void fills_init(struct fills *fills, const struct writing *writing) {
    const flamec_write_options *options = writing->options;
    *fills = (struct fills){
        .writing = writing,
        .shading = {choose_palette(writing), options->hash, options->random ? random_salt() : 0},
        .largest_change = (double)power_of_ten(writing->selection.decimals),
    };
    for (uint32_t frame = 0; writing->selection.differential && frame < writing->outline.node_count;
         frame++) {
        double change = fabs(frame_own_change(writing, frame));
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
    return color_of_change(frame_own_change(writing, frame), fills->largest_change);
}

struct legend fills_legend(const struct fills *fills, const struct boxes *boxes) {
    const struct outline *outline = &fills->writing->outline;
    if (fills->writing->selection.differential)
        return (struct legend){{{"self grew", color_of_change(1, 2), false},
                                {"self shrank", color_of_change(-1, 2), false},
                                {"total grew", GROWTH_COLOR, true},
                                {"total shrank", SHRINKING_COLOR, true}},
                               4};
    struct legend legend = {0};
    if (!palette_shows_kinds(fills->shading.palette))
        return legend;
    bool present[KIND_COUNT] = {false};
    for (size_t i = 1; i < boxes->count; i++)
        present[name_kind(outline->names, frame_name(outline, boxes->items[i].frame))] = true;
    // "Other" comes last, and only beside something.
    for (int i = 1; i <= KIND_COUNT; i++) {
        enum kind kind = (enum kind)(i % KIND_COUNT);
        if (present[kind] && (kind != KIND_UNKNOWN || legend.count > 0)) {
            legend.entries[legend.count].label = kind_label(kind);
            legend.entries[legend.count++].fill = kind_color(kind);
        }
    }
    return legend;
}
