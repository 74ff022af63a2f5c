// measure RUNS COMMAND...: runs each shell command once to warm up, and then RUNS times. Prints a line for
// each: its median milliseconds, and the peak kilobytes of its largest process. For a command that takes
// over two seconds, the first run is the only one.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RUNS = 1000, MOST_WORDS = 32, SLOW_MILLISECONDS = 2000 };

#ifdef __APPLE__
enum { RSS_UNITS_PER_KILOBYTE = 1024 };
#else
enum { RSS_UNITS_PER_KILOBYTE = 1 };
#endif

struct timing {
    double milliseconds[MOST_RUNS];
    size_t runs;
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

static bool run_once(char *command, struct timing *timing) {
    double start = now();
    pid_t child = fork();
    if (child == 0)
        execute(command);
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        return false;
    timing->milliseconds[timing->runs++] = now() - start;
    long kilobytes = usage.ru_maxrss / RSS_UNITS_PER_KILOBYTE;
    timing->kilobytes = kilobytes > timing->kilobytes ? kilobytes : timing->kilobytes;
    return true;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool measure(long runs, char *command) {
    struct timing timing = {0};
    bool ran = run_once(command, &timing);
    if (ran && timing.milliseconds[0] < SLOW_MILLISECONDS)
        for (timing.runs = 0; ran && (long)timing.runs < runs;)
            ran = run_once(command, &timing);
    if (!ran) {
        fprintf(stderr, "measure: this failed: %s\n", command);
        return false;
    }
    qsort(timing.milliseconds, timing.runs, sizeof(double), compare_times);
    printf("%.2f %ld\n", timing.milliseconds[timing.runs / 2], timing.kilobytes);
    return fflush(stdout) == 0;
}

int main(int argc, char **argv) {
    long runs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (runs < 1 || runs > MOST_RUNS) {
        fputs("usage: measure RUNS COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    for (int i = 2; i < argc; i++)
        if (!measure(runs, argv[i]))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
