#include "read/foreign.h"

#define GIVE_PPROF "give the .pprof or .pb.gz file itself, or the output of pprof -proto"

// The first row that matches wins.
static const struct foreign_format formats[] = {
    {"TRACE START [", "an Xdebug trace", "set xdebug.trace_format=3, which writes folded stacks"},
    {"Time and Allocation Profiling Report", "a GHC profile",
     "convert it: inferno-collapse-ghcprof FILE | flamec"},
    {"[Root]/", "a table from xperf or Windows Performance Analyzer",
     "convert the trace with UIforETW's xperf_to_collapsedstacks.py"},
    {"BeginHeader", "a dump from xperf", "convert the trace with UIforETW's xperf_to_collapsedstacks.py"},
    {"PeriodType: ", "the text of pprof -raw", GIVE_PPROF},
    {"-----------+------", "the text of pprof -traces", GIVE_PPROF},
    {"flat  flat%   sum%", "the text of pprof -top", GIVE_PPROF},
    {"heap profile: ", "a heap profile without names, as gperftools writes it",
     "convert it: pprof -proto PROGRAM FILE | flamec"},
    {"\n# Overhead ", "the text of perf report", "use: perf script | flamec"},
    {"\n# Children ", "the text of perf report", "use: perf script | flamec"},
    {"Flat profile:", "a gprof report",
     "it has totals for each function and no stacks; record with a sampling profiler"},
    {"ncalls  tottime  percall", "a cProfile report", "give the file that python -m cProfile -o FILE writes"},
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
