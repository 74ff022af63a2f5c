#include "cli/options.h"

#define AT(member) .offset = offsetof(struct request, member)
#define PERL .from_flamegraph_pl = true
#define NEWER .is_newer = true
#define GROUP(heading, options)                                                                              \
    { heading, options, sizeof(options) / sizeof((options)[0]) }

static const struct option writing[] = {
    {"output", "FILE", "write there, whole or not at all; the extension picks the format", .type = PATH,
     AT(output), .letter = 'o'},
    {"format", "NAME", "the output format; svg by default, or term on a terminal", .type = TEXT,
     AT(write.format), .letter = 'f', .formats = program_format},
    {"sort", "ORDER", "order siblings by width (the default) or by name", .type = SORT,
     .choices = "width name"},
    {"static", NULL, "the picture alone: no script and no embedded profile", .type = FLAG,
     AT(write.picture_only)},
    {"stacks-only", NULL, "embed one metric's stacks and weights: no labels, times or source paths",
     .type = FLAG, AT(write.stacks_only), NEWER},
    {"interval", "T", "cut timed input into slices: a JSON tree or a numbered file each", .type = DURATION,
     AT(write.interval)},
};

static const struct option reading[] = {
    {"from", "FORMAT", "skip detection", .type = TEXT, AT(read.format), .formats = flamec_input_format},
    {"encoding", "NAME", "the encoding of text input; output is always UTF-8", .type = TEXT,
     AT(read.encoding), PERL},
    {"lines", NULL, "line numbers in names", .type = FLAG, AT(read.lines)},
    {"signatures", NULL, "parameter types in Java names", .type = FLAG, AT(read.signatures)},
    {"return-types", NULL, "return types in Java names", .type = FLAG, AT(read.return_types)},
    {"addrs", NULL, "addresses in perf's unknown symbols", .type = FLAG, AT(read.addrs)},
    {"annotate", NULL, "mark kernel, JIT and inlined frames with _[k], _[j] and _[i]", .type = FLAG,
     AT(read.annotate)},
    {"demangle", NULL, "demangle C++ and Rust in folded input too", .type = FLAG, AT(read.demangle), NEWER},
    {"no-demangle", NULL, "leave C++ and Rust symbols mangled", .type = FLAG, AT(read.no_demangle), NEWER},
    {"inline", NULL, "perf.data: frames for inlined calls; the default with DWARF call graphs", .type = FLAG,
     AT(read.inlines), NEWER},
    {"no-inline", NULL, "perf.data: no frames for inlined calls", .type = FLAG, AT(read.no_inline), NEWER},
    {"symfs", "DIR", "perf.data: look for the recorded binaries under DIR", .type = PATH, AT(read.symfs),
     NEWER},
};

static const struct option choosing[] = {
    {"event", "NAME", "the metric; -f info lists them. Without it, an SVG holds them all", .type = TEXT,
     AT(read.event),
     .choices =
         "cpu wall alloc allocation-tlab allocation-outside-tlab exceptions lock monitor-blocked park io "
         "live nativemem leak trace off-cpu"},
    {"weight", "KIND", "count: events, not their size or period; cpu: VisualVM's CPU time", .type = WEIGHT,
     .choices = "count cpu"},
    {"start", "T",
     "skip samples before T: 90 or 1.5m into the recording, -10 from its end, a time of day, @EPOCH, "
     "or ISO 8601",
     .type = TIME, AT(view.start)},
    {"end", "T", "skip samples from T on", .type = TIME, AT(view.end)},
    {"where", "KEY=RE", "keep the samples whose label matches or, with KEY!=RE, does not; may repeat",
     .type = TEXTS, AT(view.where), NEWER},
    {"group-by", "KEYS", "labels as root frames, such as thread, pool or process,thread; or none",
     .type = TEXT, AT(view.group_by), .choices = "thread pool tid process pid none", NEWER},
    {"threads", NULL, "the thread's name as the root frame", .type = FLAG, AT(read.threads)},
    {"pid", NULL, "the process id in the thread's root frame", .type = FLAG, AT(read.pid)},
    {"tid", NULL, "the process and thread ids in the thread's root frame", .type = FLAG, AT(read.tid)},
    {"granularity", "UNIT", "what a frame stands for: module, file, function (the default) or line",
     .type = GRANULARITY, .choices = "module file function line", NEWER},
    {"flamechart", NULL, "keep samples in time order, left to right", .type = FLAG, AT(view.chart), PERL},
};

static const struct option reshaping[] = {
    {"own", "RE", "which code is yours, by name, file or module, in place of the guess", .type = TEXTS,
     AT(reshape.own), NEWER},
    {"include", "RE", "keep the stacks that have a matching frame", .type = TEXTS, AT(reshape.include)},
    {"exclude", "RE", "drop the stacks that have a matching frame", .type = TEXTS, AT(reshape.exclude)},
    {"no-idle", NULL, "drop the stacks that end in a known wait", .type = FLAG, AT(reshape.no_idle)},
    {"focus", "RE", "root the graph at a match: its callees or, with --reverse, its callers", .type = TEXTS,
     AT(reshape.focus)},
    {"hide", "RE", "remove matching frames and keep their weight", .type = TEXTS, AT(reshape.hide)},
    {"hide-libraries", NULL, "the same for libraries, runtimes and the kernel: their cost falls on your code",
     .type = FLAG, AT(reshape.hide_libraries), NEWER},
    {"rename", "RULE", "rename frames by s/RE/TEXT/, with g or i after it if wanted", .type = TEXTS,
     AT(reshape.rename)},
    {"simple-names", NULL, "java.lang.Thread.run becomes Thread.run", .type = FLAG, AT(reshape.simple_names)},
    {"short-packages", NULL, "java.lang.Thread.run becomes j.l.Thread.run", .type = FLAG,
     AT(reshape.short_packages)},
    {"fold-recursion", NULL, "merge a frame with an equal frame directly below it", .type = FLAG,
     AT(reshape.fold_recursion)},
    {"reverse", NULL, "leaves become roots", .type = FLAG, AT(reshape.reverse), PERL},
};

static const struct option comparing[] = {
    {"diff", "BEFORE", "compare with an earlier profile of any format", .type = PATHS, AT(before)},
    {"diff-start", "T", "the before side's own start; without --diff, in the same input", .type = TIME,
     AT(view.diff_start), NEWER},
    {"diff-end", "T", "the before side's own end", .type = TIME, AT(view.diff_end), NEWER},
    {"runs", NULL, "each side's files are repeats: compare their means, and measure their spread",
     .type = FLAG, AT(view.runs), NEWER},
    {"per", "B,A", "divide the sides by their units of work before and after, such as requests", .type = PER,
     NEWER},
    {"rank", "ORDER", "order reports by self weight (the default) or by total", .type = RANK,
     .choices = "self total", NEWER},
    {"fail-above", "N%",
     "exit 3 if the whole or a function grew beyond noise by more than N% of the whole before", .type = LIMIT,
     NEWER},
    {"no-match", NULL, "compare names as they are, with their addresses, hashes and thread numbers",
     .type = FLAG, AT(view.no_matching), NEWER},
    {"normalize", NULL, "scale the before side to the same total", .type = FLAG, AT(normalize)},
    {"negate", NULL, "swap red and blue, for input whose sides are swapped", .type = FLAG, AT(write.negate),
     PERL},
};

static const struct option drawing[] = {
    {"title", "TEXT", "the heading", .type = TEXT, AT(write.title), PERL},
    {"subtitle", "TEXT", "a second heading", .type = TEXT, AT(write.subtitle), PERL},
    {"notes", "TEXT", "a remark kept in the file and not shown", .type = TEXT, AT(write.notes), PERL},
    {"width", "PIXELS", "a fixed width; by default 1200, and the viewer fits the window", .type = COUNT,
     AT(write.width), PERL},
    {"height", "PIXELS", "the height of one row; 16 by default, or what the font needs", .type = COUNT,
     AT(write.height), PERL},
    {"minwidth", "N", "leave out what is under N pixels, or N% of the total", .type = MINWIDTH, PERL},
    {"inverted", NULL, "an icicle graph, with the root at the top", .type = FLAG, AT(write.inverted), PERL},
    {"colors", "PALETTE", "auto (the default), hot, mem, io, wakeup, chain, java, js, perl, or a colour",
     .type = TEXT, AT(write.colors), PERL,
     .choices = "auto hot mem io wakeup chain java js perl red green blue aqua yellow purple orange"},
    {"bgcolors", "COLOR", "the background: yellow, blue, green, grey or #rrggbb", .type = TEXT,
     AT(write.bgcolors), PERL, .choices = "yellow blue green grey"},
    {"hash", NULL, "the colours that flamegraph.pl --hash gives", .type = FLAG, AT(write.hash), PERL},
    {"random", NULL, "other colours on each run", .type = FLAG, AT(write.random), PERL},
    {"cp", NULL, "keep each name's colour in ./palette.map", .type = FLAG, AT(consistent_palette), PERL},
    {"fonttype", "FONT", "the font; Verdana by default", .type = TEXT, AT(write.fonttype), PERL},
    {"fontsize", "N", "its size in pixels; 12 by default", .type = NUMBER, AT(write.fontsize), PERL},
    {"fontwidth", "N", "a character's width as a share of that size; 0.59 by default", .type = NUMBER,
     AT(write.fontwidth), PERL},
    {"countname", "TEXT", "what the weights are called", .type = TEXT, AT(write.countname), PERL},
    {"nametype", "TEXT", "what the viewer calls a frame's name", .type = TEXT, AT(write.nametype), PERL},
    {"total", "N", "the weight that the full width stands for", .type = AMOUNT, AT(write.total), PERL},
    {"factor", "N", "multiply the weights shown", .type = NUMBER, AT(write.factor), PERL},
    {"nameattr", "FILE", "links, titles and classes for frames, by name", .type = PATH, AT(write.nameattr),
     PERL},
};

static const struct option general[] = {
    {"jobs", "N", "threads; by default all cores. The output does not depend on it", .type = COUNT,
     AT(read.jobs), .letter = 'j'},
    {"quiet", NULL, "no warnings, hints or progress", .type = FLAG, AT(quiet), .letter = 'q'},
    {"help", NULL, "print this help", .type = FLAG, AT(help), .letter = 'h', PERL},
    {"version", NULL, "print the version", .type = FLAG, AT(version)},
};

const struct option_group option_groups[] = {
    GROUP("Writing", writing),
    GROUP("Reading", reading),
    GROUP("Choosing", choosing),
    GROUP("Reshaping, in this order (RE is PCRE2, within one name; each may repeat)", reshaping),
    GROUP("Comparing", comparing),
    GROUP("Drawing", drawing),
    GROUP("General", general),
};
const size_t option_group_count = sizeof option_groups / sizeof option_groups[0];

const struct option *option_at(size_t index) {
    for (size_t group = 0; group < option_group_count; index -= option_groups[group++].count)
        if (index < option_groups[group].count)
            return &option_groups[group].options[index];
    return NULL;
}

const flamec_format *program_format(size_t index) {
    static const flamec_format tui = {"tui", "a full-screen viewer in the terminal"};
    if (flamec_output_format(index))
        return flamec_output_format(index);
    return flamec_output_format(index - 1) ? &tui : NULL;
}
