#include "read/foreign.h"

#define GIVE_PPROF "give the .pprof or .pb.gz file itself, or the output of pprof -proto"
#define NO_WAY_FROM_TOTALS "it has totals for each function and no stacks; record with a sampling profiler"

// The first row that matches wins, so a tool comes before the format that it borrows.
static const struct foreign_format formats[] = {
    {"\ncreator: xdebug", "an Xdebug profile",
     "it has no whole stacks; set xdebug.mode=trace and xdebug.trace_format=3, which writes folded stacks"},
    {"TRACE START [", "an Xdebug trace", "set xdebug.trace_format=3, which writes folded stacks"},
    {"\nevents: ", "a callgrind profile",
     "it has no whole stacks; open it in KCachegrind, or record with perf record -g"},
    {"Time and Allocation Profiling Report", "a GHC profile",
     "convert it: inferno-collapse-ghcprof FILE | flamec"},
    {"[Root]/", "a table from xperf or Windows Performance Analyzer",
     "convert the trace with UIforETW's xperf_to_collapsedstacks.py"},
    {"BeginHeader", "a dump from xperf", "convert the trace with UIforETW's xperf_to_collapsedstacks.py"},
    {"PeriodType: ", "the text of pprof -raw", GIVE_PPROF},
    {"-----------+------", "the text of pprof -traces", GIVE_PPROF},
    {"flat  flat%   sum%", "the text of pprof -top", GIVE_PPROF},
    {"heap profile: ", "a heap profile in pprof's old text format",
     "convert it: pprof -proto PROGRAM FILE | flamec"},
    {"goroutine profile: total ", "a Go profile as text", "fetch it without the debug parameter"},
    {"\n# Overhead ", "the text of perf report", "use: perf script | flamec"},
    {"\n# Children ", "the text of perf report", "use: perf script | flamec"},
    {"Flat profile:", "a gprof report", NO_WAY_FROM_TOTALS},
    {"ncalls  tottime  percall", "a cProfile report", NO_WAY_FROM_TOTALS ", such as py-spy record -f raw"},
    {"<!DOCTYPE html", "a web page", "give the profile that it shows, or check the address it came from"},
    {"<!doctype html", "a web page", "give the profile that it shows, or check the address it came from"},
    {"<html", "a web page", "give the profile that it shows, or check the address it came from"},
};

// Its file is a zip archive of tables that have no headings.
static const struct foreign_format very_sleepy = {
    ".sleepy/", "part of a Very Sleepy capture",
    "join its Callstacks.txt and Symbols.txt into folded stacks, one `root;child;leaf WEIGHT` a line"};

const struct foreign_format *foreign_format_of(struct span head, const char *file_name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *mark = formats[i].mark;
        if (span_has(head, mark) || (mark[0] == '\n' && span_starts(head, mark + 1)))
            return &formats[i];
    }
    struct span name = span_of(file_name);
    bool is_sleepy = span_has(name, very_sleepy.mark) || span_ends(name, "Callstacks.txt") ||
                     span_ends(name, "IPCounts.txt");
    return is_sleepy ? &very_sleepy : NULL;
}
