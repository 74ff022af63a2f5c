// Turns frames as the JVM's tools print them into names.
//
//     a.B.run(B.java:12)    a.B.price (int, String[])    java.base@17/a.B.wait(Native Method)    a.B
#ifndef FLAMEC_READ_JAVA_FRAMES_H
#define FLAMEC_READ_JAVA_FRAMES_H

#include "read/reader.h"

// The details that --lines and --signatures asked for and some frame had.
struct java_details {
    bool lines, signatures;
};

// Starts zeroed, but for the settings.
struct java_frames {
    bool has_modules;          // a loader and module may come first, as in app//a.B.run
    bool has_arguments;        // brackets may hold an argument list
    bool empty_lists_are_real; // () means no arguments, not that none were recorded

    struct java_details found;
    struct dictionary cache;
};

// Whether a frame's origin is to have its line.
static inline bool wants_line(const struct reading *reading, bool is_leaf) {
    return reading->options->lines || (is_leaf && reading->builder->wants.leaf_lines);
}

// Whether the text is a whole `NAME(LOCATION)`. An exception's `at NAME(LOCATION)` is not.
bool java_is_frame(struct span text);

// Both return the frame's name. The second remembers it, for a reader that has no cache of its own.
uint32_t java_parse_frame(struct java_frames *frames, struct reading *reading, struct span text,
                          bool is_leaf);
uint32_t java_frame_name(struct java_frames *frames, struct reading *reading, struct span text, bool is_leaf);

void java_frames_destroy(struct java_frames *frames);

// Warns of each of these options that is given, is among the reader's `honours`, and changed no name.
void warn_of_missing_details(struct reading *reading, unsigned honours, struct java_details found);

#endif
