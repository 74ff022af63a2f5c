// Runs `flamec -f tui` in a pseudo-terminal, and emulates the screen with libvterm. Nothing here goes by the
// clock: a test sends keys, and then waits for the screen to show their effect. A test has one at a time.
#ifndef FLAMEC_TESTS_SCREEN_H
#define FLAMEC_TESTS_SCREEN_H

#include "support.h"

#define UP "\033OA"
#define DOWN "\033OB"
#define RIGHT "\033OC"
#define LEFT "\033OD"
#define END "\033[4~"
#define ENTER "\r"
#define ESCAPE "\033"
#define BACKSPACE "\177"

// Starts a shell command as the foreground job of a terminal of 80 by 24 with 256 colours.
void screen_start(const char *format, ...) PRINTF_LIKE(1);

void screen_type(const char *keys);
void screen_resize(int rows, int columns);

// Presses the mouse's button in one column of a row, and releases it in another. Both count from 0.
void screen_drag(int row, int from, int to);

// Each returns the screen's rows once they hold the text, or no longer do. A run of spaces counts as one.
const char *screen_wait_for(const char *format, ...) PRINTF_LIKE(1);
const char *screen_wait_until_gone(const char *text);

// Types the keys, and waits for the text.
const char *screen_after(const char *keys, const char *text);

// Returns the character in a cell.
uint32_t screen_cell(int row, int column);

// All the bytes that the terminal has been sent.
const char *screen_bytes(void);

void screen_signal(int number);
void screen_hang_up(void);

// Waits for the job to end or stop, and returns what waitpid gave.
int screen_wait_for_job(void);

// Whether the modes, the cursor, the mouse and the main screen are as they were at the start.
bool screen_is_given_back(void);

// Types q. The job must end with success, and give the terminal back. Returns the rows that are left.
const char *screen_quit(void);

#endif
