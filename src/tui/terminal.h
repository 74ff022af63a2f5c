// The process's terminal as a grid of cells, with its keys and its mouse.
// No other part of the viewer knows ncurses.
#ifndef FLAMEC_TUI_TERMINAL_H
#define FLAMEC_TUI_TERMINAL_H

#include "base/report.h"

#define TERMINAL_PATH "/dev/tty"
#define CURSES_LIBRARY "libncursesw.so.6"

// Whether the library is there, and a terminal that it can draw on. Changes nothing.
bool terminal_check(struct report *report);

// Takes the terminal over, whatever standard input and output are. It is given back by terminal_close, by any
// signal that ends the process, and for as long as the process is suspended.
bool terminal_open(struct report *report);
void terminal_close(void);

// While they are held, signals from the keyboard or another process wait.
void terminal_hold_signals(bool holds);

unsigned terminal_rows(void);
unsigned terminal_columns(void);

// Whether it has 256 colours, and the user wants them.
bool terminal_has_colors(void);

// Zeroed, it is plain text. Colours are numbers from 16 to 255, or 0 for the terminal's own.
struct style {
    unsigned text, fill;
    bool bold, dim, reverse;
};

// A part of one row.
struct strip {
    unsigned row, column, columns;
};

void terminal_erase(void);
void terminal_fill(struct strip strip, struct style style);

// Draws as much of any text as fits, with no control character, and takes what it used from the strip.
void terminal_put(struct strip *strip, struct style style, struct span text);

// Sends what has been drawn.
void terminal_show(void);

// A key is a character, or one of these.
enum {
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_CTRL_F = 'F' - '@',
    INPUT_CTRL_U = 'U' - '@',
    INPUT_ESCAPE = 0x1b,
    INPUT_BACKSPACE = 0x7f,
    INPUT_UP = 0x110000, // past all characters
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACK_TAB,
    INPUT_PRESS,
    INPUT_RELEASE,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN,
    INPUT_RESIZE,
    INPUT_OTHER,
    INPUT_HANGUP
};

struct input {
    int key;
    unsigned row, column; // of the mouse
};

// Waits for the next input.
struct input terminal_read(void);

#endif
