// Writes the view as an SVG. The zoom and the search are not in the file, but in a link to it.
#include "tui/viewer.h"

#include <stdio.h>
#include <unistd.h>

static void add_url_encoded(struct buffer *out, struct span text) {
    for (size_t i = 0; i < text.length; i++)
        buffer_printf(out, is_word(text.at[i]) || strchr("-.:", text.at[i]) ? "%c" : "%%%02X",
                      (unsigned char)text.at[i]);
}

void add_link_fragment(struct viewer *viewer, struct buffer *out) {
    const struct pane *pane = active_pane(viewer);
    bool is_zoomed = pane->graph && pane->zoom != pane->base;
    struct buffer path = {0};
    if (is_zoomed)
        pane_add_path(pane, pane->zoom, &path);
    const char *separator = "#zoom=";
    for (struct span rest = buffer_span(&path), name; span_next_line(&rest, &name); separator = "/") {
        buffer_add_string(out, separator);
        add_url_encoded(out, name);
    }
    buffer_destroy(&path);
    if (viewer->query.length) {
        buffer_add_string(out, is_zoomed ? "&search=" : "#search=");
        add_url_encoded(out, buffer_span(&viewer->query));
    }
}

// A signal waits, so that no unfinished file is left behind.
static bool write_svg(struct viewer *viewer, const char *path) {
    flamec_profile *profile = active_pane(viewer)->profile;
    flamec_write_options options = scene_write_options(viewer, viewer->active);
    options.gzip = span_ends(span_of(path), ".svgz");
    say_at_once("Writing…");
    terminal_hold_signals(true);
    bool written = flamec_write_file(profile, path, &options) == FLAMEC_OK;
    terminal_hold_signals(false);
    if (!written)
        say(viewer, "%s", flamec_message(profile));
    return written;
}

static bool accept_path(struct viewer *viewer) {
    struct prompt *prompt = &viewer->prompt;
    const char *path = buffer_string(&prompt->text);
    if (!path[0])
        return true;
    if (!prompt->has_warned && access(path, F_OK) == 0) {
        say(viewer, "It exists. Enter replaces it.");
        prompt->has_warned = true;
        return false;
    }
    if (write_svg(viewer, path)) {
        say(viewer, "Wrote %s", path);
        add_link_fragment(viewer, &viewer->message);
        buffer_printf(&viewer->saved, "%s\n", buffer_string(&viewer->message));
    }
    return true;
}

void saving_open(struct viewer *viewer) {
    static const struct prompt_type type = {.label = "Save as: ", .accept = accept_path};
    if (!active_pane(viewer)->graph) {
        say(viewer, "There is nothing to save.");
        return;
    }
    char path[sizeof "flamec-4294967295.svg"];
    unsigned number = 0;
    do
        snprintf(path, sizeof path, "flamec-%u.svg", ++number);
    while (access(path, F_OK) == 0);
    prompt_open(viewer, &type, path);
}
