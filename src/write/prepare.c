#include "write/prepare.h"

#include "compare/matching.h"
#include "view/code/owners.h"
#include "view/prune.h"
#include "view/range.h"
#include "view/where.h"
#include "write/captions.h"

enum { MOST_FRAMES_OF_REVERSED_DIFFERENTIAL = 20000000 };

void writing_destroy(struct writing *writing) {
    comparison_destroy(&writing->comparison);
    outline_destroy(&writing->outline);
    selection_destroy(&writing->selection);
    buffer_destroy(&writing->captions);
}

static flamec_status fail_outside_range(const struct writing *writing) {
    struct window span = choice_span(&writing->selection.choice, writing->profile, AFTER);
    struct buffer extent = {0};
    buffer_add_string(&extent, "lasts ");
    buffer_add_duration(&extent, window_is_empty(span) ? 0 : (uint64_t)(span.end - span.start));
    if (span.start >= EARLIEST_DATE) {
        buffer_add_string(&extent, " from ");
        buffer_add_date(&extent, span.start);
    }
    report_fail(writing->report,
                "No stack counts found: there is no sample between --start and --end%s; the recording %s",
                writing->selection.choice.passes ? " that passes --where" : "", buffer_string(&extent));
    buffer_destroy(&extent);
    return FLAMEC_NO_STACKS;
}

static flamec_status check_has_stacks(const struct writing *writing, const struct writer *writer) {
    const struct selection *selection = &writing->selection;
    const struct series *series = selection->choice.series[AFTER];
    if (selection->totals[AFTER] || (selection->totals[BEFORE] && writer->needs_no_width) ||
        (writer->needs_no_stacks && writing->profile->info.length))
        return FLAMEC_OK;
    const char *reason = "the input is empty, or all its weights are zero";
    if (selection->totals[BEFORE]) {
        reason = "the after side is empty; -f top lists what was removed";
    } else if (series->row_count && !window_is_all(selection->choice.windows[AFTER])) {
        return fail_outside_range(writing);
    } else if (series->row_count && selection->choice.passes) {
        report_fail(writing->report, NO_SAMPLE_PASSES);
        return FLAMEC_ERROR;
    } else if (series->metric.waiting) {
        reason = "every thread was waiting; --event wall draws them all the same";
    }
    report_fail(writing->report, "No stack counts found: %s", reason);
    return FLAMEC_NO_STACKS;
}

static enum order choose_order(const struct write_job *job) {
    if (job->writer->shows_chart && job->view.chart)
        return ORDER_TIME;
    return job->writer->order == ORDER_WIDTH && job->options->sort_by_name ? ORDER_NAME : job->writer->order;
}

// A differential's colours and captions go by all its frames, shown or not, so its thin ones are built too.
static struct shown_part part_to_build(const struct writing *writing, const struct writer *writer) {
    struct shown_part part = writer->shown_part ? writer->shown_part(writing) : (struct shown_part){0};
    if (writing->selection.differential) {
        part.least_weight = 0;
        part.most_frames = part.most_frames ? MOST_FRAMES_OF_REVERSED_DIFFERENTIAL : 0;
    }
    return part;
}

// Plain folded stacks are drawn without it, and formats that hold only weights have no use for it.
static bool needs_comparison(const struct writing *writing, const struct writer *writer) {
    return writer->lists_functions || writing->options->has_fail_above ||
           (selection_knows_noise(&writing->selection) && !writer->writes_raw_weights);
}

static bool compare(struct writing *writing, const struct outline *outline) {
    // A cause in a library is named with its caller in the user's code.
    if (writing->selection.differential)
        guess_owners(writing->profile, writing->options->jobs);
    return !profile_fault(writing->profile) &&
           compare_functions(&writing->comparison, &writing->selection, outline);
}

static const char *lay_out(struct writing *writing, const struct write_job *job) {
    if (job->options->factor * (double)writing->selection.totals[AFTER] >=
        0x1p64 * (double)power_of_ten(writing->selection.decimals))
        return "--factor makes the total too large";
    struct selection *selection = &writing->selection;
    struct shown_part part = part_to_build(writing, job->writer);
    enum order order = choose_order(job);
    bool reverses = job->view.reverse && job->writer->shows_reverse;
    // Functions are summed over a tree that has callers first, and that has lost nothing.
    bool compares = needs_comparison(writing, job->writer), compares_first = reverses || order == ORDER_TIME;
    if (compares && compares_first && !compare(writing, NULL))
        return OUT_OF_MEMORY;
    const char *fault = reverses ? selection_reverse(selection, part) : NULL;
    if (!fault && order == ORDER_TIME && part.least_weight > 0 && !prune_chart(selection, part.least_weight))
        fault = OUT_OF_MEMORY;
    fault = fault ? fault : outline_init(&writing->outline, selection, order, job->options->jobs);
    if (fault)
        return fault;
    if ((compares && !compares_first && !compare(writing, &writing->outline)) ||
        (!job->writer->lists_functions &&
         !compare_frames(&writing->comparison, selection, &writing->outline)))
        return OUT_OF_MEMORY;
    captions_add(writing, &writing->captions, job->writer->lists_functions);
    return writing->captions.failed ? OUT_OF_MEMORY : NULL;
}

flamec_status writing_init(struct writing *writing, const struct write_job *job) {
    *writing = (struct writing){.profile = job->profile, .options = job->options, .report = job->report};
    profile_drop_indexes(job->profile);
    if (!selection_init_matched(&writing->selection, job->profile, &job->view, job->report))
        return FLAMEC_ERROR;
    if (job->options->has_fail_above && !writing->selection.differential) {
        writing_fail(writing, "--fail-above" NEEDS_SIDES);
        return FLAMEC_ERROR;
    }
    flamec_status status = check_has_stacks(writing, job->writer);
    const char *fault = status == FLAMEC_OK ? lay_out(writing, job) : NULL;
    if (fault)
        writing_fail(writing, fault);
    return fault ? FLAMEC_ERROR : status;
}
