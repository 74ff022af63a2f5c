// keys FILE QUERY: opens `flamec -f tui FILE` on a terminal of 200 by 50, and prints a line for each kind of
// key: the median and the longest time from typing it to the last byte of the new screen, in milliseconds.
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define UP "\033OA"
#define DOWN "\033OB"
#define RIGHT "\033OC"
#define BACK "\177" // Backspace does what Esc does, without the wait for the rest of a sequence

// A screen is complete after this much silence. Keys that select anew are silent while they work.
enum { QUICK_SILENCE = 200, SLOW_SILENCE = 2500, FIRST_SILENCE = 600000, MOST_KEYS = 256 };

struct timing {
    double milliseconds[MOST_KEYS];
    size_t count;
};

static int screen;

static void fail(const char *what) {
    perror(what);
    exit(EXIT_FAILURE);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// Returns when the last byte came, or 0 if none did.
static double read_until_silent(int first_silence, int silence) {
    double last = 0;
    char bytes[1 << 16];
    while (poll(&(struct pollfd){.fd = screen, .events = POLLIN}, 1, last ? silence : first_silence) > 0) {
        if (read(screen, bytes, sizeof bytes) <= 0)
            fail("flamec has ended");
        last = now();
    }
    return last;
}

// A key that changes nothing is not counted. `timing` may be NULL.
static void type(const char *key, int silence, struct timing *timing) {
    double start = now();
    if (write(screen, key, strlen(key)) < 0)
        fail("write");
    double end = read_until_silent(silence, silence);
    if (end && timing && timing->count < MOST_KEYS)
        timing->milliseconds[timing->count++] = end - start;
}

static int compare_times(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void print_row(const char *label, struct timing *timing) {
    qsort(timing->milliseconds, timing->count, sizeof *timing->milliseconds, compare_times);
    if (timing->count)
        printf("%-34s %8zu %10.1f %10.1f\n", label, timing->count, timing->milliseconds[timing->count / 2],
               timing->milliseconds[timing->count - 1]);
}

static void start_flamec(const char *path) {
    screen = posix_openpt(O_RDWR | O_NOCTTY);
    if (screen < 0 || grantpt(screen) != 0 || unlockpt(screen) != 0)
        fail("a pseudo-terminal");
    int terminal = open(ptsname(screen), O_RDWR | O_NOCTTY);
    if (terminal < 0 || ioctl(terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 50, .ws_col = 200}) != 0)
        fail("a pseudo-terminal");
    if (fork() == 0) {
        close(screen);
        setsid();
        ioctl(terminal, TIOCSCTTY, 0);
        setenv("TERM", "xterm-256color", 1);
        unsetenv("NO_COLOR");
        execlp("flamec", "flamec", "-q", "-f", "tui", path, (char *)NULL);
        fail("flamec");
    }
    close(terminal);
}

static void time_moves_and_zooms(void) {
    struct timing moves = {0}, zooms = {0};
    for (int round = 0; round < 10; round++) {
        type(UP, QUICK_SILENCE, &moves);
        type(UP, QUICK_SILENCE, &moves);
        type(round % 2 ? RIGHT : DOWN, QUICK_SILENCE, &moves);
        type("\r", QUICK_SILENCE, &zooms);
    }
    for (int round = 0; round < 10; round++)
        type(BACK, QUICK_SILENCE, &zooms);
    print_row("a move", &moves);
    print_row("a zoom, in or out", &zooms);
}

static void time_search(const char *query) {
    struct timing searches = {0}, steps = {0};
    type("/", QUICK_SILENCE, NULL);
    for (; *query; query++)
        type((char[]){*query, '\0'}, QUICK_SILENCE, &searches);
    type("\r", QUICK_SILENCE, NULL);
    for (int round = 0; round < 10; round++)
        type("n", QUICK_SILENCE, &steps);
    print_row("a search, at each letter", &searches);
    print_row("the next match", &steps);
}

static void time_once(const char *label, const char *key) {
    struct timing timing = {0};
    type(key, SLOW_SILENCE, &timing);
    print_row(label, &timing);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: keys FILE QUERY\n", stderr);
        return EXIT_FAILURE;
    }
    double start = now();
    start_flamec(argv[1]);
    print_row("the first screen",
              &(struct timing){{read_until_silent(FIRST_SILENCE, QUICK_SILENCE) - start}, 1});
    time_moves_and_zooms();
    time_search(argv[2]);
    type("0", SLOW_SILENCE, NULL);
    time_once("the list of functions", "f");
    time_once("callers and callees", "c");
    type(BACK, QUICK_SILENCE, NULL);
    time_once("hiding a function", "h");
    type("0", SLOW_SILENCE, NULL);
    time_once("reversing", "r");
    close(screen); // which hangs up
    wait(NULL);
    return EXIT_SUCCESS;
}
