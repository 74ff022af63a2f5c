// Streams XML or HTML as tags and the text between them. No XML parser will do: VisualVM's XML is not
// well-formed. Nor will lines: its old HTML is a single one, of any length.
#ifndef FLAMEC_READ_TAGS_H
#define FLAMEC_READ_TAGS_H

#include "read/reader.h"

// Starts zeroed, but for the reading.
struct tag_scanner {
    struct reading *reading;
    size_t peeked;    // bytes of the source that are in view
    struct span rest; // of those
};

// The two alternate, and what one returns is valid until the next call. Both return false once reading has
// failed, and the second also at the end.

// Takes the text up to the next tag or the end.
bool scan_text(struct tag_scanner *scanner, struct span *text);

// Takes what stands between < and >. A `property` tag may hold both unescaped, and ends with its line.
bool scan_tag(struct tag_scanner *scanner, struct span *tag);

#endif
