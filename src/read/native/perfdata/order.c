// Each CPU's records are in order already, so this merges runs and sorts nothing.
//
// After each round over the CPUs perf writes a mark. Whatever is older than the round before last is then
// complete. `perf record --threads` and `perf inject --jit` write no marks, and records wait for as long as
// their memory stays within a limit.
#include "read/native/perfdata/order.h"

enum {
    BLOCKS_WITHOUT_ROUNDS = (32 << 20) / BLOCK_BYTES,
    BLOCKS_FOR_EACH_INPUT = (2 << 20) / BLOCK_BYTES,
    BLOCKS_WITH_ROUNDS = (1 << 30) / BLOCK_BYTES
};

void order_add_input(struct order *order, struct source *source, uint64_t bytes) {
    if (ARRAY_RESERVE(order->inputs, order->input_capacity, order->input_count + 1))
        order->inputs[order->input_count++] =
            (struct order_input){.stream = {.source = source, .bytes_left = bytes, .pool = &order->pool}};
    else
        order->failed = true;
}

void order_destroy(struct order *order) {
    for (size_t i = 0; i < order->run_count; i++)
        block_release(&order->pool, order->runs[i].block);
    for (size_t i = 0; i < order->input_count; i++)
        stream_destroy(&order->inputs[i].stream);
    block_release(&order->pool, order->lent);
    block_pool_destroy(&order->pool);
    free(order->runs);
    free(order->inputs);
}

// ---- The heap

static bool is_earlier(const struct run *a, const struct run *b) {
    return a->time != b->time ? a->time < b->time : a->serial < b->serial;
}

static void push_run(struct order *order, struct run run) {
    if (!run.block)
        return;
    if (!ARRAY_RESERVE(order->runs, order->run_capacity, order->run_count + 1)) {
        block_release(&order->pool, run.block);
        order->failed = true;
        return;
    }
    size_t at = order->run_count++;
    for (; at > 0 && is_earlier(&run, &order->runs[(at - 1) / 2]); at = (at - 1) / 2)
        order->runs[at] = order->runs[(at - 1) / 2];
    order->runs[at] = run;
}

static void sink_top(struct order *order) {
    struct run *runs = order->runs;
    for (size_t at = 0, child; (child = 2 * at + 1) < order->run_count; at = child) {
        if (child + 1 < order->run_count && is_earlier(&runs[child + 1], &runs[child]))
            child++;
        if (!is_earlier(&runs[child], &runs[at]))
            break;
        struct run sunk = runs[at];
        runs[at] = runs[child];
        runs[child] = sunk;
    }
}

static uint64_t time_of(const struct order *order, const struct record *record) {
    return event_time_of(events_owner(order->events, record), record);
}

static void take_earliest(struct order *order, struct record *record, uint64_t *time) {
    struct run *top = &order->runs[0];
    *record = record_at(top->next);
    *time = top->time;
    top->next = span_end(record->body);
    if (top->next < top->end) {
        struct record next = record_at(top->next);
        top->time = time_of(order, &next);
    } else {
        order->lent = top->block;
        *top = order->runs[--order->run_count];
    }
    sink_top(order);
}

// ---- Reading

// The input that lags, so that all stay at about the same time.
static struct order_input *next_input(struct order *order) {
    struct order_input *earliest = NULL;
    for (size_t i = 0; i < order->input_count; i++)
        if (!order->inputs[i].has_ended && (!earliest || order->inputs[i].latest < earliest->latest))
            earliest = &order->inputs[i];
    return earliest;
}

static void end_round(struct order *order) {
    // A round of one file says nothing of the others.
    if (order->input_count > 1)
        return;
    order->has_rounds = true;
    order->safe_time = order->latest_of_last_round;
    order->latest_of_last_round = order->latest;
}

// Reads up to one of perf's own records, or into the next block.
static void read_runs(struct order *order, struct order_input *input) {
    struct run run = {0};
    struct record record;
    struct block *block;
    while (!(input->has_ended = !stream_next(&input->stream, &record, &block))) {
        if (record.type >= RECORD_FIRST_OF_PERF) {
            order->own = record;
            break;
        }
        const char *start = record.body.at - RECORD_HEADER_BYTES;
        uint64_t time = time_of(order, &record);
        bool left_block = run.block && block != run.block;
        if (!run.block || left_block || start != run.end || time < input->latest) {
            push_run(order, run);
            run = (struct run){time, order->run_serial++, start, start, block};
            block->holders++;
        }
        run.end = span_end(record.body);
        input->latest = time;
        order->latest = time > order->latest ? time : order->latest;
        if (left_block)
            break;
    }
    push_run(order, run);
}

static bool is_full(const struct order *order) {
    size_t limit = order->has_rounds ? BLOCKS_WITH_ROUNDS
                                     : BLOCKS_WITHOUT_ROUNDS + BLOCKS_FOR_EACH_INPUT * order->input_count;
    return order->pool.held > limit;
}

bool order_next(struct order *order, struct record *record, uint64_t *time) {
    if (order->lent)
        block_release(&order->pool, order->lent);
    order->lent = NULL;
    while (!order->failed) {
        if (order->own.type == RECORD_FINISHED_ROUND) {
            end_round(order);
        } else if (order->own.type) {
            *record = order->own;
            order->own.type = 0;
            return true;
        }
        order->own.type = 0;
        if (order->run_count &&
            (order->runs[0].time <= order->safe_time || order->has_read_all || is_full(order))) {
            take_earliest(order, record, time);
            return true;
        }
        if (order->has_read_all)
            break;
        order->current = next_input(order);
        order->has_read_all = !order->current;
        if (order->current)
            read_runs(order, order->current);
    }
    return false;
}
