#include "read/native/perfdata/warnings.h"

#include <inttypes.h>

enum {
    MOST_LISTED = 3,
    // Nearly every recording passes through a stripped library, and has a few stacks that are too deep.
    SAMPLES_FOR_EACH_MINOR_CASE = 100
};

// Modules that lack names for one reason. A JIT's map has reasons of its own.
static const struct cause {
    bool is_jit;
    enum symbol_gap gap;
    const char *reason, *remedy;
} causes[] = {
    {false, GAP_OTHER_BUILD, "the file's build id differs from the recorded one",
     "put the recorded build in a folder, and give that with --symfs DIR"},
    {false, GAP_UNPROVEN, "the recording has no build id for the file, which has been replaced since",
     "record with --buildid-mmap or, if it is the same build, give --symfs /"},
    {false, GAP_MISSING, "the file is missing or cannot be read",
     "give a copy with --symfs DIR, or unpack what `perf archive` makes into ~/.debug"},
    {false, GAP_DAMAGED, "the file is damaged, or is not ELF", "give a sound copy with --symfs DIR"},
    {false, GAP_OTHER_KERNEL, "the symbols here are those of another kernel, or another boot",
     "install the recorded kernel's debug package, or run flamec where perf ran, before a reboot"},
    {false, GAP_HIDDEN_KERNEL, "the kernel hides its addresses",
     "record and run flamec as root, or set kernel.kptr_restrict=0"},
    {false, GAP_STRIPPED, "the file is stripped", "install its debug symbols, or build it without stripping"},
    {true, GAP_MISSING, "the JIT wrote no such map",
     "run node with --perf-basic-prof, or java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit"},
    {true, GAP_STRIPPED, "the map does not list all the code",
     "have it written after the program has warmed up"},
};

// A module with frames that have no name.
struct lacking {
    struct module *symbols;
    const char *shown;
    uint64_t stacks;
};

static bool has_cause(const struct lacking *module, const struct cause *cause, uint64_t stack_count) {
    enum module_kind kind = module_identity(module->symbols)->kind;
    if (kind == MODULE_NAMELESS || (kind == MODULE_JIT) != cause->is_jit ||
        module_gap(module->symbols) != cause->gap)
        return false;
    // Nobody can do anything about the vdso's inner functions, or an address between the kernel's.
    bool has_remedy = kind == MODULE_FILE || kind == MODULE_JIT;
    return cause->gap != GAP_STRIPPED ||
           (has_remedy && module->stacks >= stack_count / SAMPLES_FOR_EACH_MINOR_CASE);
}

static int compare_by_share(const void *left, const void *right) {
    const struct lacking *a = left, *b = right;
    if (a->stacks != b->stacks)
        return a->stacks > b->stacks ? -1 : 1;
    return strcmp(a->shown, b->shown);
}

// Appends `libfoo.so (in 12.50% of samples), libbar.so (3.00%) and 4 more`. Returns false if there is none.
static bool list_modules(struct buffer *out, const struct lacking *sorted, size_t count,
                         const struct cause *cause, uint64_t stack_count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!has_cause(&sorted[i], cause, stack_count) || found++ >= MOST_LISTED)
            continue;
        struct span name = span_basename(span_of(sorted[i].shown));
        buffer_printf(out, found == 1 ? "%.*s (in " : ", %.*s (", SPAN_ARG(name));
        buffer_add_percent(out, (double)sorted[i].stacks, (double)stack_count);
        buffer_add_string(out, found == 1 ? " of samples)" : ")");
    }
    if (found > MOST_LISTED)
        buffer_printf(out, " and %zu more", found - MOST_LISTED);
    return found;
}

static void warn_of_modules(const struct replay *replay) {
    struct reading *reading = replay->reading;
    const struct modules *modules = &replay->modules;
    const struct naming *naming = &replay->batch.naming;
    struct lacking *sorted = array_new(modules->count, sizeof *sorted);
    if (!sorted) {
        builder_fail(reading->builder, OUT_OF_MEMORY);
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < naming->tally_count; i++)
        if (naming->tallies[i].stacks)
            sorted[count++] = (struct lacking){modules->items[i].symbols, modules->items[i].shown,
                                               naming->tallies[i].stacks};
    qsort(sorted, count, sizeof *sorted, compare_by_share);
    for (const struct cause *cause = causes; cause < causes + COUNT_OF(causes); cause++) {
        struct buffer *list = buffer_clear(&reading->scratch);
        if (!list_modules(list, sorted, count, cause, naming->stack_count))
            continue;
        reading_warn(reading, "no names for code in %s: %s; %s", buffer_string(list), cause->reason,
                     cause->remedy);
        if (cause->gap != GAP_STRIPPED)
            reading_note(reading, "No symbols for %s.", buffer_string(list));
    }
    free(sorted);
}

static void warn_of_stacks(const struct replay *replay, uint64_t count, const char *fault,
                           const char *remedy) {
    struct reading *reading = replay->reading;
    uint64_t stack_count = replay->batch.naming.stack_count;
    if (count == 0 || count < stack_count / SAMPLES_FOR_EACH_MINOR_CASE)
        return;
    struct buffer *share = buffer_clear(&reading->scratch);
    buffer_add_percent(share, (double)count, (double)stack_count);
    reading_warn(reading, "%s of the stacks %s; %s", buffer_string(share), fault, remedy);
    reading_note(reading, "%s of the stacks %s.", buffer_string(share), fault);
}

static void warn_of_records(struct reading *reading, uint64_t count, const char *which) {
    if (count == 0)
        return;
    const char *records = count == 1 ? "record" : "records";
    reading_warn(reading, "skipped %" PRIu64 " %s %s", count, records, which);
    reading_note(reading, "Skipped %" PRIu64 " %s %s.", count, records, which);
}

void warn_of_shortfalls(const struct replay *replay) {
    const struct shortfalls *shortfalls = &replay->shortfalls;
    warn_of_records(replay->reading, shortfalls->damaged_records, "with damage");
    warn_of_records(replay->reading, shortfalls->records_of_no_event, "of no known event");
    warn_of_records(replay->reading, shortfalls->unknown_records, "of an unknown type");
    if (shortfalls->lost)
        reading_warn(replay->reading,
                     "perf lost %" PRIu64
                     " samples or other records while recording; a larger buffer (perf record -m) may help",
                     shortfalls->lost);
    if (shortfalls->late_records)
        reading_warn(replay->reading,
                     "%" PRIu64
                     " records of mappings or tasks are out of order, so some samples may lack names",
                     shortfalls->late_records);
    warn_of_stacks(replay, shortfalls->stacks_cut_short, "lack their outer callers",
                   "have perf copy more of each, as with --call-graph dwarf,65528");
    warn_of_stacks(replay, shortfalls->stacks_not_unwound, "are of 32-bit programs, and lack their callers",
                   "for those, use: perf script | flamec");
    warn_of_modules(replay);
}
