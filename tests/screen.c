#include "screen.h"

#include "base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <vterm.h>

// Only a failing test waits this long.
enum { PATIENCE_MILLISECONDS = 120000 };

// The test writes this to the terminal itself. Once it has come out, so has all that the job wrote before it.
#define LANDMARK "\033]777;landmark\007"

static struct {
    int master, slave;
    int reports; // from the session's leader: the job's id, and then each status
    pid_t leader, job;
    struct termios first_modes;
    VTerm *emulator;
    bool is_on_second_screen, hides_cursor, reports_mouse;
    struct buffer bytes;
} screen;

static int note_property(VTermProp property, VTermValue *value, void *context) {
    (void)context;
    if (property == VTERM_PROP_ALTSCREEN)
        screen.is_on_second_screen = value->boolean;
    else if (property == VTERM_PROP_CURSORVISIBLE)
        screen.hides_cursor = !value->boolean;
    else if (property == VTERM_PROP_MOUSE)
        screen.reports_mouse = value->number != VTERM_PROP_MOUSE_NONE;
    return 1;
}

static void start_emulator(void) {
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    if (screen.emulator)
        vterm_free(screen.emulator);
    screen.emulator = vterm_new(24, 80);
    vterm_set_utf8(screen.emulator, true);
    VTermScreen *cells = vterm_obtain_screen(screen.emulator);
    vterm_screen_set_callbacks(cells, &callbacks, NULL);
    vterm_screen_enable_altscreen(cells, true);
    vterm_screen_reset(cells, true);
    buffer_clear(&screen.bytes);
}

// ---- The job

static void become_job(const char *command) {
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(screen.slave, getpid());
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(screen.slave, fd);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

// Stands in for the user's shell: only a job whose parent is in its session can be suspended.
static void become_leader(const char *command, int reports) {
    close(screen.master);
    setsid();
    ioctl(screen.slave, TIOCSCTTY, 0);
    signal(SIGHUP, SIG_IGN);
    int job = fork(), status;
    if (job == 0)
        become_job(command);
    bool is_heard = write(reports, &job, sizeof job) > 0;
    while (is_heard && waitpid(job, &status, WUNTRACED) == job)
        is_heard = write(reports, &status, sizeof status) > 0;
    // The terminal would be taken away if the leader ended, so it waits until the test hangs up.
    poll(&(struct pollfd){.fd = screen.slave}, 1, PATIENCE_MILLISECONDS);
    _exit(0);
}

static void open_terminal(void) {
    if (screen.leader) {
        screen_hang_up();
        close(screen.reports);
        kill(screen.leader, SIGKILL);
        waitpid(screen.leader, NULL, 0);
    }
    screen.master = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(screen.master >= 0 && grantpt(screen.master) == 0 && unlockpt(screen.master) == 0);
    screen.slave = open(ptsname(screen.master), O_RDWR | O_NOCTTY);
    cr_assert(screen.slave >= 0 && tcgetattr(screen.slave, &screen.first_modes) == 0);
    start_emulator();
    screen_resize(24, 80);
}

void screen_start(const char *format, ...) {
    struct buffer command = {0};
    buffer_add_string(&command,
                      "unset NO_COLOR LINES COLUMNS; export TERM=screen-256color PATH='" BUILD_FOLDER
                      "':\"$PATH\"; ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&command, format, arguments);
    va_end(arguments);
    const char *text = keep(&command);
    enter_scratch_folder();
    open_terminal();
    int reports[2];
    cr_assert(pipe(reports) == 0);
    screen.leader = fork();
    if (screen.leader == 0)
        become_leader(text, reports[1]);
    close(reports[1]);
    screen.reports = reports[0];
    cr_assert(read(screen.reports, &screen.job, sizeof screen.job) == sizeof screen.job && screen.job > 0);
}

// ---- Input

void screen_type(const char *keys) {
    cr_assert(write(screen.master, keys, strlen(keys)) == (ssize_t)strlen(keys));
}

void screen_resize(int rows, int columns) {
    vterm_set_size(screen.emulator, rows, columns);
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    cr_assert(ioctl(screen.slave, TIOCSWINSZ, &size) == 0);
}

// In xterm's first protocol, a space is the press of the first button, # a release, and ! the first cell.
void screen_drag(int row, int from, int to) {
    struct buffer keys = {0};
    buffer_printf(&keys, "\033[M %c%c\033[M#%c%c", '!' + from, '!' + row, '!' + to, '!' + row);
    screen_type(keep(&keys));
}

void screen_signal(int number) {
    cr_assert(kill(screen.job, number) == 0);
}

void screen_hang_up(void) {
    close(screen.master);
    close(screen.slave);
    screen.master = screen.slave = -1;
}

// ---- Output

static VTermScreenCell cell_at(int row, int column) {
    VTermScreenCell cell;
    vterm_screen_get_cell(vterm_obtain_screen(screen.emulator), (VTermPos){row, column}, &cell);
    return cell;
}

uint32_t screen_cell(int row, int column) {
    return cell_at(row, column).chars[0];
}

static const char *rows_of_text(void) {
    int rows, columns;
    vterm_get_size(screen.emulator, &rows, &columns);
    struct buffer text = {0};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column += cell_at(row, column).width) {
            uint32_t character = screen_cell(row, column) ? screen_cell(row, column) : ' ';
            if (character != ' ' || !span_ends(buffer_span(&text), " "))
                text_add_character(&text, character);
        }
        text.length -= span_ends(buffer_span(&text), " ");
        buffer_add_byte(&text, '\n');
    }
    return keep(&text);
}

// Takes some output, or returns true if the leader has a report and that is wanted.
static bool take_output(bool wants_report, const char *awaited) {
    struct pollfd sources[] = {{.fd = wants_report ? screen.reports : -1, .events = POLLIN},
                               {.fd = screen.master, .events = POLLIN}};
    if (poll(sources, COUNT_OF(sources), PATIENCE_MILLISECONDS) <= 0) {
        kill(-screen.job, SIGKILL);
        cr_assert_fail("waited in vain for: %s\n%s", awaited, rows_of_text());
    }
    if (sources[0].revents)
        return true;
    char bytes[65536];
    ssize_t count = read(screen.master, bytes, sizeof bytes);
    cr_assert(count > 0);
    buffer_add(&screen.bytes, (struct span){bytes, (size_t)count});
    vterm_input_write(screen.emulator, bytes, (size_t)count);
    return false;
}

static const char *wait_until(const char *text, bool is_there) {
    const char *rows;
    while ((strstr(rows = rows_of_text(), text) != NULL) != is_there)
        take_output(false, text);
    return rows;
}

const char *screen_wait_for(const char *format, ...) {
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return wait_until(keep(&text), true);
}

const char *screen_wait_until_gone(const char *text) {
    return wait_until(text, false);
}

const char *screen_after(const char *keys, const char *text) {
    screen_type(keys);
    return wait_until(text, true);
}

const char *screen_bytes(void) {
    return buffer_string(&screen.bytes);
}

int screen_wait_for_job(void) {
    while (!take_output(true, "the job's end"))
        continue;
    int status;
    cr_assert(read(screen.reports, &status, sizeof status) == sizeof status);
    if (screen.master < 0)
        return status;
    size_t start = screen.bytes.length;
    cr_assert(write(screen.slave, LANDMARK, strlen(LANDMARK)) > 0);
    while (!span_has(span_from(buffer_span(&screen.bytes), start), LANDMARK))
        take_output(false, "the last output");
    return status;
}

bool screen_is_given_back(void) {
    struct termios modes;
    cr_assert(tcgetattr(screen.slave, &modes) == 0);
    return modes.c_iflag == screen.first_modes.c_iflag && modes.c_oflag == screen.first_modes.c_oflag &&
           modes.c_lflag == screen.first_modes.c_lflag && !screen.is_on_second_screen &&
           !screen.hides_cursor && !screen.reports_mouse;
}

const char *screen_quit(void) {
    screen_type("q");
    int status = screen_wait_for_job();
    cr_assert_eq(status, 0, "status %d\n%s", status, rows_of_text());
    cr_expect(screen_is_given_back());
    return rows_of_text();
}
