// measure SINGLES REPEATS COMMAND...: times shell commands in two ways, and prints a line for each command:
// the median milliseconds of its single runs, those of its repeats, and the peak kilobytes of its largest
// process.
//
// A single run is what a person meets: the commands take turns, each after a pause in which the machine goes
// cold. Repeats follow each other at once. A first run, which brings the input into the page cache, counts
// only if it takes over two seconds, and is then the only one.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RUNS = 1000, MOST_WORDS = 32, MOST_COMMANDS = 8, SLOW_MILLISECONDS = 2000, PAUSE_SECONDS = 3 };

#ifdef __APPLE__
enum { RSS_UNITS_PER_KILOBYTE = 1024 };
#else
enum { RSS_UNITS_PER_KILOBYTE = 1 };
#endif

struct timing {
    double milliseconds[MOST_RUNS];
    size_t runs;
};

struct contender {
    char *command;
    struct timing first, singles, repeats;
    long kilobytes;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// A plain command runs without a shell, whose start would be half of a small input's time.
static void execute(char *command) {
    char *words[MOST_WORDS + 1] = {"sh", "-c", command};
    if (!strpbrk(command, "|<>;&'\"$")) {
        size_t count = 0;
        for (char *word = strtok(command, " "); word && count < MOST_WORDS; word = strtok(NULL, " "))
            words[count++] = word;
        words[count] = NULL;
    }
    if (words[0] && freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
        execvp(words[0], words);
    _exit(EXIT_FAILURE);
}

static bool run_once(struct contender *contender, struct timing *timing) {
    double start = now();
    pid_t child = fork();
    if (child == 0)
        execute(contender->command);
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "measure: this failed: %s\n", contender->command);
        return false;
    }
    timing->milliseconds[timing->runs++] = now() - start;
    long kilobytes = usage.ru_maxrss / RSS_UNITS_PER_KILOBYTE;
    contender->kilobytes = kilobytes > contender->kilobytes ? kilobytes : contender->kilobytes;
    return true;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool is_slow(const struct contender *contender) {
    return contender->first.milliseconds[0] >= SLOW_MILLISECONDS;
}

static double median(struct contender *contender, struct timing *timing) {
    timing = timing->runs ? timing : &contender->first;
    qsort(timing->milliseconds, timing->runs, sizeof(double), compare_times);
    return timing->milliseconds[timing->runs / 2];
}

static bool measure(struct contender *contenders, size_t count, long singles, long repeats) {
    bool ran = true;
    for (size_t i = 0; ran && i < count; i++)
        ran = run_once(&contenders[i], &contenders[i].first);
    for (long round = 0; round < singles; round++)
        for (size_t i = 0; ran && i < count; i++)
            if (!is_slow(&contenders[i])) {
                sleep(PAUSE_SECONDS);
                ran = run_once(&contenders[i], &contenders[i].singles);
            }
    for (size_t i = 0; i < count; i++)
        for (long round = 0; ran && round < repeats && !is_slow(&contenders[i]); round++)
            ran = run_once(&contenders[i], &contenders[i].repeats);
    return ran;
}

int main(int argc, char **argv) {
    static struct contender contenders[MOST_COMMANDS];
    long singles = argc > 3 ? strtol(argv[1], NULL, 10) : 0,
         repeats = argc > 3 ? strtol(argv[2], NULL, 10) : 0;
    if (singles < 0 || singles > MOST_RUNS || repeats < 1 || repeats > MOST_RUNS ||
        argc - 3 > MOST_COMMANDS) {
        fputs("usage: measure SINGLES REPEATS COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    size_t count = (size_t)argc - 3;
    for (size_t i = 0; i < count; i++)
        contenders[i].command = argv[i + 3];
    if (!measure(contenders, count, singles, repeats))
        return EXIT_FAILURE;
    for (struct contender *one = contenders; one < contenders + count; one++)
        printf("%.2f %.2f %ld\n", median(one, &one->singles), median(one, &one->repeats), one->kilobytes);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
