// perf.data, as `perf record` writes it to a file, a folder or a pipe. It holds addresses, and the names come
// from the binaries on this machine.
//
//     header -> stream -> order -> replay -> stacks -> locations -> batch -> naming
//     events,   records,  by time  tasks,    frames    distinct     waits    symbols,
//     build ids unpacked           modules             addresses             the profile
//
// This file is all that a build without elfutils has of it.
#include "read/native/native_frame.h"
#include "read/native/perfdata/recording.h"

// It is written as a number, so its bytes tell the byte order.
#define MAGIC UINT64_C(0x32454c4946524550)

static bool is_plain_in_shell(char c) {
    return is_word(c) || c == '.' || c == '/' || c == '-' || c == '+';
}

bool perfdata_refuse(struct reading *reading, const char *reason, const char *script_options) {
    struct span rest = span_of(reading->name);
    span_take(&rest, is_plain_in_shell);
    return reading_fail(reading, "%s; run: perf script -i %s%s | flamec > out.svg", reason,
                        rest.length ? "FILE" : reading->name, script_options);
}

static enum bid bid_perfdata(struct span head) {
    bool has_magic =
        span_starts(head, "PERFILE2") || span_starts(head, "2ELIFREP") || span_starts(head, "PERFFILE");
    return has_magic ? BID_CERTAIN : BID_NONE;
}

static bool read_perfdata(struct reading *reading) {
    const uint64_t magic = MAGIC;
    struct span head = source_peek(reading->source, sizeof magic);
    if (bid_perfdata(head) == BID_NONE)
        return reading_fail(reading, "this is not a perf.data file");
    if (memcmp(head.at, &magic, sizeof magic) != 0)
        return perfdata_refuse(reading, "it is from a machine of another byte order, or from perf before 3.4",
                               "");
#ifdef WITHOUT_ELFUTILS
    return perfdata_refuse(reading, "this flamec was built without elfutils, which reading perf.data needs",
                           "");
#else
    return perfdata_read_recording(reading);
#endif
}

const struct reader perfdata_reader = {
    .format = {"perf-data", "perf.data, from perf record"},
    .bid = bid_perfdata,
    .read = read_perfdata,
    .honours = NATIVE_HONOURS | HONOURS_LINES | HONOURS_ADDRS | HONOURS_SYMBOLS,
    .is_binary = true,
    .names_other_metrics = true,
};
