#include "tui/terminal.h"

#include "base/library.h"
#include "base/text.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

// clang-format off
#define FUNCTIONS(ROW) \
    ROW(newterm) ROW(delscreen) ROW(endwin) ROW(newwin) ROW(delwin) ROW(cbreak) ROW(noecho) ROW(keypad) \
    ROW(curs_set) ROW(set_escdelay) ROW(wtimeout) ROW(wget_wch) ROW(mousemask) ROW(mouseinterval) ROW(getmouse) \
    ROW(tigetnum) ROW(tigetstr) ROW(start_color) ROW(use_default_colors) ROW(init_pair) ROW(getmaxx) ROW(getmaxy) \
    ROW(werase) ROW(wmove) ROW(wattr_set) ROW(waddnstr) ROW(wrefresh) ROW(typeahead)
// clang-format on
DEFINE_LIBRARY(curses, CURSES_LIBRARY, FUNCTIONS)

enum {
    COLOR_COUNT = 256,
    MOST_MOUSE_EVENTS = 8,    // that ncurses holds
    ESCAPE_MILLISECONDS = 50, // how long the rest of an arrow's sequence may take over a network
    // ncurses misses a resize that comes just before it starts to wait, until it next looks.
    LOOK_MILLISECONDS = 250
};

// A process has one terminal, and signal handlers must reach it.
static struct {
    FILE *file;
    int fd;
    SCREEN *screen;
    WINDOW *window;
    struct termios found_modes;
    struct buffer farewell; // undoes all that ncurses has switched on
    struct buffer clean;
    volatile sig_atomic_t is_asked_to_suspend, is_suspended;
    MEVENT mouse_events[MOST_MOUSE_EVENTS]; // those not yet handed over, the newest first
    size_t mouse_event_count;
    bool has_colors;
    int pair_count, most_pairs;
    short pairs[COLOR_COUNT][COLOR_COUNT]; // by text and fill; 0 until first used
} terminal;

// ---- Signals

static const int sent_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGUSR1, SIGUSR2,
                                   SIGALRM, SIGPIPE, SIGXCPU, SIGVTALRM, SIGPROF};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};

// A script that started flamec gets the same signal from the keyboard, and the shell may be in front again by
// now. Setting the terminal's modes from behind would then stop the process.
static void allow_modes_from_behind(bool allows) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTTOU);
    pthread_sigmask(allows ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);
}

// endwin is not safe here. While suspended, the terminal is given back already, until the process is in
// front.
static void give_back_and_end(int number) {
    if (!terminal.is_suspended || tcgetpgrp(terminal.fd) == getpgrp()) {
        allow_modes_from_behind(true);
        ssize_t written = write(terminal.fd, terminal.farewell.data, terminal.farewell.length);
        (void)written; // there is nobody left to tell
        tcsetattr(terminal.fd, TCSAFLUSH, &terminal.found_modes);
    }
    signal(number, SIG_DFL);
    raise(number);
}

// ncurses' own handler is not safe either, and loses a Ctrl-Z that comes while it draws.
static void ask_to_suspend(int number) {
    (void)number;
    terminal.is_asked_to_suspend = true;
}

// A signal that is ignored, or that a sanitizer or a profiler handles, stays so.
static void set_handler(int number, void (*handler)(int), bool is_wanted) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == (is_wanted ? SIG_DFL : handler))
        sigaction(number,
                  &(struct sigaction){.sa_handler = is_wanted ? handler : SIG_DFL, .sa_flags = SA_RESTART},
                  NULL);
}

static void set_handlers(bool are_wanted) {
    for (size_t i = 0; i < COUNT_OF(sent_signals); i++)
        set_handler(sent_signals[i], give_back_and_end, are_wanted);
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        set_handler(crash_signals[i], give_back_and_end, are_wanted);
    set_handler(SIGTSTP, ask_to_suspend, are_wanted);
}

// The refresh takes the terminal over again, at the size that it has by then.
static void suspend(void) {
    terminal.is_asked_to_suspend = false;
    allow_modes_from_behind(true);
    curses.endwin();
    allow_modes_from_behind(false);
    terminal.is_suspended = true;
    set_handler(SIGTSTP, ask_to_suspend, false);
    raise(SIGTSTP);
    set_handler(SIGTSTP, ask_to_suspend, true);
    curses.wrefresh(terminal.window);
    terminal.is_suspended = false;
}

void terminal_hold_signals(bool holds) {
    static sigset_t before;
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(sent_signals); i++)
        sigaddset(&signals, sent_signals[i]);
    if (holds)
        pthread_sigmask(SIG_BLOCK, &signals, &before);
    else
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}

// ---- Opening and closing

// Returns "" for one that the terminal lacks.
static const char *capability(const char *name) {
    const char *value = curses.tigetstr((char *)name);
    return value ? value : "";
}

static void prepare_farewell(void) {
    static const char *const names[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    // terminfo has no name for switching xterm's mouse reports off.
    buffer_add_string(&terminal.farewell, capability("kmous")[0] ? "\033[?1000l\033[?1006l" : "");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct span value = span_of(capability(names[i]));
        buffer_add(&terminal.farewell,
                   span_head(value, span_find(value, "$<"))); // less any request for a delay
    }
}

static void start_colors(void) {
    const char *refusal = getenv("NO_COLOR");
    int pairs = curses.tigetnum((char *)"pairs");
    terminal.most_pairs = pairs < INT16_MAX ? pairs : INT16_MAX;
    terminal.has_colors = !(refusal && refusal[0]) && curses.tigetnum((char *)"colors") == COLOR_COUNT &&
                          curses.start_color() == OK && curses.use_default_colors() == OK;
}

static void start_input(void) {
    mmask_t buttons = BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED;
#ifdef BUTTON5_PRESSED
    buttons |= BUTTON5_PRESSED;
#endif
    curses.cbreak();
    curses.noecho();
    curses.typeahead(-1); // or keys that are waiting would leave a screen half drawn
    curses.keypad(terminal.window, true);
    curses.set_escdelay(ESCAPE_MILLISECONDS);
    curses.wtimeout(terminal.window, LOOK_MILLISECONDS);
    curses.mouseinterval(0);
    curses.mousemask(buttons, NULL);
}

static bool start_screen(struct report *report) {
    // flamec's output is always UTF-8, and a login over ssh often names no locale, or one that is not there.
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "");
    terminal.screen = curses.newterm(NULL, terminal.file, terminal.file);
    if (!terminal.screen)
        return report_fail(report, "-f tui cannot set the terminal up");
    prepare_farewell();
    terminal.window = curses.newwin(0, 0, 0, 0); // the whole screen, whose size it follows
    if (!terminal.window || terminal.farewell.failed)
        return report_fail(report, OUT_OF_MEMORY);
    start_colors();
    start_input();
    curses.curs_set(0);
    return true;
}

bool terminal_open(struct report *report) {
    const char *fault = curses_load();
    terminal.file = fault ? NULL : fopen(TERMINAL_PATH, "r+");
    if (!terminal.file)
        return report_fail(report, "-f tui cannot open the terminal: %s", fault ? fault : strerror(errno));
    terminal.fd = fileno(terminal.file);
    tcgetattr(terminal.fd, &terminal.found_modes);
    // ncurses leaves alone the signals that have a handler, and sees to resizing.
    terminal_hold_signals(true);
    set_handlers(true);
    bool started = start_screen(report);
    terminal_hold_signals(false);
    if (!started)
        terminal_close();
    return started;
}

void terminal_close(void) {
    terminal_hold_signals(true);
    if (terminal.window)
        curses.delwin(terminal.window);
    if (terminal.screen) {
        curses.endwin();
        curses.delscreen(terminal.screen);
    }
    set_handlers(false);
    fclose(terminal.file);
    buffer_destroy(&terminal.farewell);
    buffer_destroy(&terminal.clean);
    terminal_hold_signals(false);
}

// ---- Drawing

unsigned terminal_rows(void) {
    return (unsigned)curses.getmaxy(terminal.window);
}

unsigned terminal_columns(void) {
    return (unsigned)curses.getmaxx(terminal.window);
}

bool terminal_has_colors(void) {
    return terminal.has_colors;
}

// ncurses takes colours in numbered pairs, in which -1 is the terminal's own colour.
static short pair_for(struct style style) {
    short *pair = &terminal.pairs[style.text][style.fill];
    bool is_new = !*pair && (style.text || style.fill);
    if (is_new && terminal.has_colors && terminal.pair_count + 1 < terminal.most_pairs) {
        *pair = (short)++terminal.pair_count;
        curses.init_pair(*pair, (short)(style.text ? (int)style.text : -1),
                         (short)(style.fill ? (int)style.fill : -1));
    }
    return *pair;
}

static bool start_at(struct strip strip, struct style style) {
    attr_t attributes = (style.bold ? A_BOLD : 0) | (style.dim ? A_DIM : 0) | (style.reverse ? A_REVERSE : 0);
    curses.wattr_set(terminal.window, attributes, pair_for(style), NULL);
    return curses.wmove(terminal.window, (int)strip.row, (int)strip.column) == OK;
}

void terminal_erase(void) {
    curses.werase(terminal.window);
}

void terminal_fill(struct strip strip, struct style style) {
    if (!start_at(strip, style))
        return;
    for (unsigned i = 0; i < strip.columns; i++)
        curses.waddnstr(terminal.window, " ", 1);
}

void terminal_put(struct strip *strip, struct style style, struct span text) {
    text_add_clean(buffer_clear(&terminal.clean), text);
    struct span fitting = text_prefix(buffer_span(&terminal.clean), strip->columns);
    if (fitting.length && start_at(*strip, style))
        curses.waddnstr(terminal.window, fitting.at, (int)fitting.length);
    unsigned used = (unsigned)text_width(fitting);
    strip->column += used;
    strip->columns -= used;
}

void terminal_show(void) {
    curses.wrefresh(terminal.window);
}

// ---- Input

// Events that arrive together, as over a network, are announced once, and come out backwards.
static void gather_mouse_events(void) {
    while (terminal.mouse_event_count < MOST_MOUSE_EVENTS &&
           curses.getmouse(&terminal.mouse_events[terminal.mouse_event_count]) == OK)
        terminal.mouse_event_count++;
}

static struct input take_mouse_event(void) {
    MEVENT event = terminal.mouse_events[--terminal.mouse_event_count];
    if (event.x < 0 || event.y < 0)
        return (struct input){.key = INPUT_OTHER};
    struct input input = {INPUT_OTHER, (unsigned)event.y, (unsigned)event.x};
    if (event.bstate & BUTTON1_PRESSED)
        input.key = INPUT_PRESS;
    else if (event.bstate & BUTTON1_RELEASED)
        input.key = INPUT_RELEASE;
    else if (event.bstate & BUTTON4_PRESSED)
        input.key = INPUT_WHEEL_UP;
#ifdef BUTTON5_PRESSED
    else if (event.bstate & BUTTON5_PRESSED)
        input.key = INPUT_WHEEL_DOWN;
#endif
    return input;
}

static struct input special_key(wint_t code) {
    static const struct {
        wint_t code;
        int key;
    } keys[] = {{KEY_UP, INPUT_UP},
                {KEY_DOWN, INPUT_DOWN},
                {KEY_LEFT, INPUT_LEFT},
                {KEY_RIGHT, INPUT_RIGHT},
                {KEY_PPAGE, INPUT_PAGE_UP},
                {KEY_NPAGE, INPUT_PAGE_DOWN},
                {KEY_HOME, INPUT_HOME},
                {KEY_END, INPUT_END},
                {KEY_BTAB, INPUT_BACK_TAB},
                {KEY_ENTER, INPUT_ENTER},
                {KEY_BACKSPACE, INPUT_BACKSPACE},
                {KEY_RESIZE, INPUT_RESIZE}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == code)
            return (struct input){.key = keys[i].key};
    return (struct input){.key = INPUT_OTHER};
}

struct input terminal_read(void) {
    // A terminal that has hung up, while its signal is ignored, is no longer a terminal.
    while (isatty(terminal.fd)) {
        if (terminal.is_asked_to_suspend) {
            suspend();
            return (struct input){.key = INPUT_RESIZE};
        }
        if (terminal.mouse_event_count)
            return take_mouse_event();
        wint_t code;
        int result = curses.wget_wch(terminal.window, &code);
        if (result == KEY_CODE_YES && code == KEY_MOUSE)
            gather_mouse_events();
        else if (result == KEY_CODE_YES)
            return special_key(code);
        else if (result == OK)
            return (struct input){.key = code == '\b' ? INPUT_BACKSPACE : (int)code};
    }
    return (struct input){.key = INPUT_HANGUP};
}
