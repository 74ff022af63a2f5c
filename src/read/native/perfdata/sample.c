#include "read/native/perfdata/sample.h"

// Older headers lack these.
enum { FORMAT_LOST = 1 << 4, BRANCH_HARDWARE_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19 };

static size_t count_bits(uint64_t bits) {
    size_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

// Without PERF_FORMAT_GROUP there is one counter, and the times stand between its value and its id.
static void take_counters(struct cursor *body, uint64_t format, struct raw_sample *sample) {
    size_t time_words =
        count_bits(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    uint64_t count = 1;
    sample->counter_id_word = 1;
    if (format & PERF_FORMAT_GROUP) {
        count = take_u64(body);
        take_words(body, time_words);
    } else {
        sample->counter_id_word += time_words;
    }
    sample->counter_words = sample->counter_id_word + count_bits(format & (PERF_FORMAT_ID | FORMAT_LOST));
    struct span counters = take_words(body, count > UINT16_MAX ? UINT64_MAX : count * sample->counter_words);
    if (format & PERF_FORMAT_ID)
        sample->counters = counters;
}

static void take_branches(struct cursor *body, uint64_t type, struct raw_sample *sample) {
    uint64_t count = take_u64(body);
    take_words(body, type & BRANCH_HARDWARE_INDEX ? 1 : 0);
    struct span branches = take_words(body, count > UINT16_MAX ? UINT64_MAX : count * BRANCH_WORDS);
    take_words(body, type & BRANCH_COUNTERS ? count : 0);
    if (type & PERF_SAMPLE_BRANCH_CALL_STACK)
        sample->calls = branches;
}

static void take_user_state(struct cursor *body, const struct perf_event_attr *attributes,
                            struct raw_sample *sample) {
    uint64_t abi =
        attributes->sample_type & PERF_SAMPLE_REGS_USER ? take_u64(body) : PERF_SAMPLE_REGS_ABI_NONE;
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
        sample->registers = take_words(body, (uint64_t)__builtin_popcountll(attributes->sample_regs_user));
    sample->is_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    uint64_t room = attributes->sample_type & PERF_SAMPLE_STACK_USER ? take_u64(body) : 0;
    if (room) {
        struct span stack = cursor_bytes(body, room);
        sample->stack = span_head(stack, take_u64(body));
    }
    sample->is_stack_cut = room && sample->stack.length == room;
}

bool sample_parse(const struct event *event, const struct record *record, struct raw_sample *sample) {
    const struct perf_event_attr *attributes = &event->attributes;
    const uint64_t fields = attributes->sample_type;
    const struct span none = SPAN("");
    struct cursor body = cursor_over(record->body);
    sample->mode = record_mode(record);
    sample->counters = sample->chain = sample->data = sample->calls = sample->registers = sample->stack =
        none;

    take_words(&body, fields & PERF_SAMPLE_IDENTIFIER ? 1 : 0);
    sample->ip = fields & PERF_SAMPLE_IP ? take_u64(&body) : 0;
    sample->pid = fields & PERF_SAMPLE_TID ? take_u32(&body) : UNKNOWN_TASK;
    sample->tid = fields & PERF_SAMPLE_TID ? take_u32(&body) : UNKNOWN_TASK;
    take_words(&body, count_bits(fields & (PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                                           PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)));
    sample->period = fields & PERF_SAMPLE_PERIOD ? take_u64(&body) : attributes->sample_period;
    if (fields & PERF_SAMPLE_READ)
        take_counters(&body, attributes->read_format, sample);
    if (fields & PERF_SAMPLE_CALLCHAIN)
        sample->chain = take_words(&body, take_u64(&body));
    if (fields & PERF_SAMPLE_RAW)
        sample->data = cursor_bytes(&body, take_u32(&body));
    if (fields & PERF_SAMPLE_BRANCH_STACK)
        take_branches(&body, attributes->branch_sample_type, sample);
    take_user_state(&body, attributes, sample);
    return !body.overrun;
}

bool sample_unpack_off_cpu(struct raw_sample *sample) {
    struct cursor data = cursor_over(sample->data);
    sample->pid = take_u32(&data);
    sample->tid = take_u32(&data);
    sample->period = take_u64(&data);
    sample->chain = take_words(&data, take_u64(&data));
    sample->ip = 0;
    sample->registers = sample->stack = SPAN("");
    return !data.overrun;
}

uint64_t sample_register(const struct event *event, const struct raw_sample *sample, unsigned number) {
    uint64_t present = event->attributes.sample_regs_user, bit = UINT64_C(1) << number;
    return present & bit ? word_at(sample->registers, (size_t)__builtin_popcountll(present & (bit - 1))) : 0;
}
