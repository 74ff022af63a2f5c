#include "tui/viewer.h"

#include "base/text.h"

#include <stdio.h>

bool tui_check(struct report *report) {
    return terminal_check(report);
}

static void show_warning(void *context, const char *message) {
    say(context, "%s", message);
}

static void run_until_quit(struct viewer *viewer) {
    while (!viewer->has_quit) {
        screen_draw(viewer);
        keys_take(viewer, terminal_read());
    }
}

// A path on the command line may hold any byte.
static void print_lines(const struct buffer *lines) {
    struct buffer clean = {0};
    for (struct span rest = buffer_span(lines), line; span_next_line(&rest, &line);) {
        text_add_clean(buffer_clear(&clean), line);
        puts(buffer_string(&clean));
    }
    buffer_destroy(&clean);
}

static void viewer_destroy(struct viewer *viewer) {
    scene_destroy(viewer);
    list_destroy(&viewer->list);
    free(viewer->timeline.weights);
    buffer_destroy(&viewer->prompt.text);
    buffer_destroy(&viewer->query);
    buffer_destroy(&viewer->message);
    buffer_destroy(&viewer->saved);
    buffer_destroy(&viewer->command);
}

flamec_status tui_run(flamec_profile *profile, const struct tui_request *request, struct report *report) {
    struct viewer viewer = {
        .profile = profile, .request = request, .list.sorts_by_total = request->write->rank_by_total};
    flamec_status status = scene_init(&viewer);
    if (status != FLAMEC_OK)
        report_fail(report, "%s", buffer_string(&viewer.message));
    else if (!terminal_open(report))
        status = FLAMEC_ERROR;
    if (status == FLAMEC_OK) {
        flamec_on_warning(profile, show_warning, &viewer);
        run_until_quit(&viewer);
        flamec_on_warning(profile, NULL, NULL);
        terminal_close();
        print_lines(&viewer.saved);
        print_lines(&viewer.command);
    }
    viewer_destroy(&viewer);
    return status;
}
