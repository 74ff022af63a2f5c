#include "read/java/jfr/native_samples.h"

#include "profile/waits.h"
#include "read/java/jfr/events.h"
#include "read/java/jfr/held.h"

#define STOCK_LOAD_PERIOD (10 * (uint64_t)BILLION)

// The sampler misses some samples, so this share of a thread's CPU time is always unexplained.
#define SAMPLING_LOSS 0.1

// For each kind of call: the time that its samples stand for, or the share of that which was CPU time.
struct by_call {
    double of[CALL_KINDS];
};

// What is known of a thread from its loads so far.
struct jfr_thread_history {
    int64_t since;          // when it started, or when its last load was taken
    struct by_call running; // in that load
    double owed;            // CPU time that is too little for a sample yet
};

struct load {
    uint64_t java_id;
    struct window window;
    double share;           // of all cores
    struct by_call sampled; // in its window
};

struct loads {
    struct load *items;
    size_t count, capacity;
};

static void push(struct jfr_sightings *sightings, struct builder *builder, struct jfr_sighting sighting) {
    if (ARRAY_RESERVE(sightings->items, sightings->capacity, sightings->count + 1))
        sightings->items[sightings->count++] = sighting;
    else
        builder_fail(builder, OUT_OF_MEMORY);
}

// Returns NULL when memory has run out. It is valid until the next call.
static struct jfr_thread_history *history_of(struct jfr_native_samples *natives, struct builder *builder,
                                             uint64_t java_id) {
    const struct id_map_entry *known = id_map_find(&natives->history_places, java_id);
    if (known)
        return &natives->histories[known->value];
    size_t place = natives->history_places.count;
    if (!ARRAY_RESERVE(natives->histories, natives->history_capacity, place + 1) || !natives->histories ||
        !id_map_insert(&natives->history_places, java_id, place)) {
        builder_fail(builder, OUT_OF_MEMORY);
        return NULL;
    }
    natives->histories[place] = (struct jfr_thread_history){.since = -LATEST_TIME};
    return &natives->histories[place];
}

// ---- Samples

static enum jfr_call judge_call(struct span name) {
    static const char *const computing[] = {"java.util.zip.Deflater.", "java.util.zip.Inflater.",
                                            "java.util.zip.CRC32.",    "java.util.zip.Adler32.",
                                            "com.github.luben.zstd.",  "net.jpountz.",
                                            "org.xerial.snappy."};
    for (size_t i = 0; i < COUNT_OF(computing); i++)
        if (span_has(name, computing[i]))
            return CALL_WORKS;
    return is_wait(name, WAITS_AND_IDLING) ? CALL_WAITS : CALL_UNCLEAR;
}

static enum jfr_call call_at(struct jfr_native_samples *natives, struct builder *builder, uint32_t node) {
    uint32_t name = builder->profile.tree.nodes[node].name;
    const struct id_map_entry *known = id_map_find(&natives->calls, name);
    if (known)
        return (enum jfr_call)known->value;
    enum jfr_call call = judge_call(name_shown(&builder->profile.names, name));
    if (!id_map_insert(&natives->calls, name, call))
        builder_fail(builder, OUT_OF_MEMORY);
    return call;
}

void jfr_native_samples_note(struct jfr_native_samples *natives, struct builder *builder, bool is_native,
                             struct jfr_thread thread, struct sample sample) {
    struct jfr_sighting sighting = {sample, thread.java_id, thread.os_id, CALL_IN_JAVA};
    if (is_native)
        sighting.call = call_at(natives, builder, sample.node);
    push(is_native ? &natives->fresh : &natives->pending, builder, sighting);
}

// In each period the sampler takes only the next thread that is in a native call, going round them in the
// order of their starts. So a sample stands for its whole lap.
static void weigh_by_laps(struct jfr_sightings *fresh, uint64_t period) {
    if (fresh->count > 0)
        qsort(fresh->items, fresh->count, sizeof *fresh->items, jfr_compare_times);
    for (size_t first = 0, end = 1; first < fresh->count; first = end++) {
        while (end < fresh->count && fresh->items[end].os_id > fresh->items[end - 1].os_id)
            end++;
        for (size_t i = first; i < end; i++)
            fresh->items[i].sample.weight = saturating_multiply(period, end - first);
    }
}

// Adds that share of a sample. Whole periods are added as they come due, so a thread that hardly ran has
// few samples rather than many light ones.
static void add_share(struct jfr_native_samples *natives, struct builder *builder,
                      const struct jfr_sighting *sighting, double share) {
    struct jfr_thread_history *history = share > 0 ? history_of(natives, builder, sighting->java_id) : NULL;
    if (!history)
        return;
    double period = (double)natives->native_period;
    history->owed += share * (double)sighting->sample.weight;
    uint64_t periods = (uint64_t)(history->owed / period + 0.5);
    if (periods == 0)
        return;
    history->owed -= (double)periods * period;
    struct sample sample = sighting->sample;
    sample.weight = saturating_multiply(periods, natives->native_period);
    uint32_t series = builder_metric(builder, &natives->cpu);
    // Joined to a recording that states no period, the metric is a count of samples.
    if (!builder_stated(builder, series).is_sampled_time)
        sample.weight = periods;
    builder_sample(builder, series, sample);
    builder_metric_note(builder, series, SPAN("CPU time in native calls is an estimate."));
}

// ---- Loads

static double float_of(uint64_t bits) {
    uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value > 0 && value <= 1 ? value : 0;
}

static int compare_loads(const void *left, const void *right) {
    const struct load *a = left, *b = right;
    if (a->java_id != b->java_id)
        return a->java_id < b->java_id ? -1 : 1;
    return (a->window.end > b->window.end) - (a->window.end < b->window.end);
}

static uint64_t listed_thread(struct jfr_threads *threads, const struct jfr_listing *list) {
    return jfr_thread_of(threads, list->type, jfr_number(&list->record, ROLE_THREAD)).java_id;
}

static void read_starts(struct jfr_native_samples *natives, struct jfr_threads *threads) {
    for (struct jfr_listing list = jfr_list(threads->chunk, "jdk.ThreadStart", NULL, NULL);
         jfr_list_next(&list);) {
        struct jfr_thread_history *history =
            history_of(natives, threads->builder, listed_thread(threads, &list));
        if (history)
            history->since = list.time;
    }
}

// Returns them by thread and time, each with only the end of its window.
static struct loads read_loads(struct jfr_threads *threads) {
    struct loads loads = {0};
    struct jfr_listing list = jfr_list(threads->chunk, "jdk.ThreadCPULoad", "user", "system");
    while (jfr_list_next(&list)) {
        if (ARRAY_RESERVE(loads.items, loads.capacity, loads.count + 1))
            loads.items[loads.count++] =
                (struct load){.java_id = listed_thread(threads, &list),
                              .window.end = list.time,
                              .share = float_of(list.amount) + float_of(list.detail)};
        else
            builder_fail(threads->builder, OUT_OF_MEMORY);
    }
    if (loads.count > 0)
        qsort(loads.items, loads.count, sizeof *loads.items, compare_loads);
    return loads;
}

// Loads come a little more than a period apart. Any further, and the thread was idle in between.
static bool is_next_period(const struct jfr_native_samples *natives, int64_t earlier, int64_t later) {
    return later - earlier <= (int64_t)(natives->load_period + natives->load_period / 4);
}

static void start_window(struct jfr_native_samples *natives, struct builder *builder, struct load *load,
                         int64_t recording_start) {
    struct jfr_thread_history *history = history_of(natives, builder, load->java_id);
    if (!history)
        return;
    int64_t start = history->since > recording_start ? history->since : recording_start,
            end = load->window.end;
    load->window.start = is_next_period(natives, start, end) ? start : end - (int64_t)natives->load_period;
    history->since = end;
    if (load->share > natives->highest_load)
        natives->highest_load = load->share;
}

// Returns the first load of the sighting's thread that was taken after it, or NULL.
static struct load *find_load(const struct loads *loads, const struct jfr_sighting *sighting) {
    struct load key = {.java_id = sighting->java_id, .window.end = sighting->sample.time};
    size_t low = 0;
    for (size_t high = loads->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_loads(&loads->items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < loads->count && loads->items[low].java_id == key.java_id ? &loads->items[low] : NULL;
}

static double share_of(double part, double whole) {
    if (part <= 0 || whole <= 0)
        return 0;
    return part < whole ? part / whole : 1;
}

// Shares out the CPU time that Java samples do not explain, first to the calls that are known to compute.
static struct by_call running_shares(const struct by_call *sampled, double cpu_time) {
    struct by_call running = {{0}};
    double unexplained = cpu_time - sampled->of[CALL_IN_JAVA];
    running.of[CALL_WORKS] = share_of(unexplained, sampled->of[CALL_WORKS]);
    unexplained -= sampled->of[CALL_WORKS];
    if (unexplained > SAMPLING_LOSS * cpu_time)
        running.of[CALL_UNCLEAR] = share_of(unexplained, sampled->of[CALL_UNCLEAR]);
    return running;
}

static struct by_call running_in(const struct load *load, double cores) {
    return running_shares(&load->sampled,
                          load->share * cores * (double)(load->window.end - load->window.start));
}

// A JVM that is pinned to some cores still states them all. But no thread can use more than one.
static double usable_cores(const struct jfr_native_samples *natives, uint64_t stated) {
    if ((double)stated * natives->highest_load <= 1.05)
        return (double)stated;
    return natives->highest_load < 1 ? (double)(uint64_t)(1.05 / natives->highest_load) : 1;
}

// Returns how many cores the JVM kept busy, going by jdk.CPULoad. Its first event, which is 0, is no
// measurement.
static double read_process_load(struct jfr_chunk *chunk, const struct jfr_settings *settings) {
    double sum = 0, count = 0;
    struct jfr_listing list = jfr_list(chunk, "jdk.CPULoad", "jvmUser", "jvmSystem");
    while (jfr_list_next(&list)) {
        sum += float_of(list.amount) + float_of(list.detail);
        count += sum > 0;
    }
    // Even in a container, it is a share of the host's cores.
    uint64_t cores = settings->hardware_threads ? settings->hardware_threads : jfr_cores(settings);
    return count > 0 ? sum / count * (double)cores : 0;
}

// ---- Samples and loads together

static void sum_samples(const struct jfr_sightings *pending, const struct loads *loads) {
    for (size_t i = 0; i < pending->count; i++) {
        const struct jfr_sighting *sighting = &pending->items[i];
        struct load *load = find_load(loads, sighting);
        if (load && sighting->sample.time >= load->window.start)
            load->sampled.of[sighting->call] += (double)sighting->sample.weight;
    }
}

static void add_without_load(struct jfr_native_samples *natives, struct builder *builder,
                             const struct jfr_sighting *sighting, double share_of_work) {
    if (sighting->call == CALL_WORKS)
        add_share(natives, builder, sighting, share_of_work);
    else if (sighting->call == CALL_UNCLEAR && sighting->os_id == 0)
        natives->on_virtual_threads++;
    else if (sighting->call == CALL_UNCLEAR)
        natives->unjudged++;
}

// Adds the pending samples that a load covers, and keeps only those that one may yet cover.
static void apply_loads(struct jfr_native_samples *natives, struct builder *builder,
                        const struct loads *loads, double cores, int64_t now) {
    struct jfr_sightings *pending = &natives->pending;
    size_t kept = 0;
    for (size_t i = 0; i < pending->count; i++) {
        const struct jfr_sighting *sighting = &pending->items[i];
        const struct load *load = find_load(loads, sighting);
        if (load && sighting->sample.time >= load->window.start)
            add_share(natives, builder, sighting, running_in(load, cores).of[sighting->call]);
        else if (!load && is_next_period(natives, sighting->sample.time, now))
            pending->items[kept++] = *sighting;
        else
            add_without_load(natives, builder, sighting, 1);
    }
    pending->count = kept;
    for (size_t i = 0; i < loads->count; i++) {
        struct jfr_thread_history *history = history_of(natives, builder, loads->items[i].java_id);
        if (history)
            history->running = running_in(&loads->items[i], cores);
    }
}

static void sort_out_fresh(struct jfr_native_samples *natives, struct builder *builder) {
    weigh_by_laps(&natives->fresh, natives->native_period);
    for (size_t i = 0; i < natives->fresh.count; i++) {
        const struct jfr_sighting *sighting = &natives->fresh.items[i];
        if (sighting->call == CALL_WAITS)
            continue;
        if (natives->native_period)
            push(&natives->pending, builder, *sighting);
        else
            natives->unjudged++;
    }
    natives->fresh.count = 0;
}

void jfr_native_samples_end_chunk(struct jfr_native_samples *natives, struct jfr_threads *threads,
                                  const struct jfr_settings *settings, struct window span) {
    // Every chunk goes through all that are pending, which a real one can well afford.
    if (!natives->cpu.name || !jfr_spend(threads->chunk, natives->pending.count))
        return;
    struct builder *builder = threads->builder;
    if (settings->native_period)
        natives->native_period = settings->native_period;
    natives->load_period = settings->load_period ? settings->load_period : STOCK_LOAD_PERIOD;
    sort_out_fresh(natives, builder);

    read_starts(natives, threads);
    struct loads loads = jfr_cores(settings) ? read_loads(threads) : (struct loads){0};
    for (size_t i = 0; i < loads.count; i++)
        start_window(natives, builder, &loads.items[i], span.start);
    sum_samples(&natives->pending, &loads);
    apply_loads(natives, builder, &loads, usable_cores(natives, jfr_cores(settings)), span.end);
    free(loads.items);
    natives->process_cores = read_process_load(threads->chunk, settings);
}

// Threads that compute may still wait for a core. The whole JVM's load tells how far they did.
static double pending_share_of_work(const struct jfr_native_samples *natives) {
    if (natives->process_cores == 0)
        return 1;
    struct by_call sampled = {{0}};
    struct window window = {0};
    for (size_t i = 0; i < natives->pending.count; i++) {
        const struct jfr_sighting *sighting = &natives->pending.items[i];
        sampled.of[sighting->call] += (double)sighting->sample.weight;
        window = window_union(window, window_of(sighting->sample.time, natives->native_period));
    }
    return running_shares(&sampled, natives->process_cores * (double)(window.end - window.start))
        .of[CALL_WORKS];
}

// After its last load, a thread is taken to have gone on as it did in that one.
static void add_last_samples(struct jfr_native_samples *natives, struct builder *builder) {
    double share_of_work = pending_share_of_work(natives);
    for (size_t i = 0; i < natives->pending.count; i++) {
        const struct jfr_sighting *sighting = &natives->pending.items[i];
        const struct jfr_thread_history *history = history_of(natives, builder, sighting->java_id);
        if (history && history->running.of[sighting->call] > 0 &&
            is_next_period(natives, history->since, sighting->sample.time))
            add_share(natives, builder, sighting, history->running.of[sighting->call]);
        else
            add_without_load(natives, builder, sighting, share_of_work);
    }
}

void jfr_native_samples_release(struct jfr_native_samples *natives, struct builder *builder,
                                struct window span) {
    add_last_samples(natives, builder);
    // Where loads were taken, a thread that has none was idle.
    bool took_loads = natives->highest_load > 0 && span.end - span.start > (int64_t)natives->load_period;
    uint64_t left_out = natives->on_virtual_threads + (took_loads ? 0 : natives->unjudged);
    if (left_out && profile_find_series(&builder->profile, natives->cpu.name, AFTER))
        jfr_note_amount(
            builder, builder_metric(builder, &natives->cpu),
            "Samples in native calls are left out where no CPU load tells whether they ran: ", left_out, ".");
    free(natives->fresh.items);
    free(natives->pending.items);
    id_map_destroy(&natives->calls);
    id_map_destroy(&natives->history_places);
    free(natives->histories);
    *natives = (struct jfr_native_samples){0};
}
