// Conversion of text to UTF-8, through iconv.
#include "io/decode.h"

#include <iconv.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

// No encoding takes more than four times as many bytes in UTF-8.
enum { INPUT_BYTES = 1 << 16, OUTPUT_BYTES = 4 * INPUT_BYTES };

struct converter {
    struct source source;
    iconv_t state;
    char encoding[64];
    uint64_t position;
    struct span converted; // what is left of `output`
    char output[OUTPUT_BYTES];
};

static void convert_more(struct converter *converter) {
    struct span input = source_peek(converter->source.inner, INPUT_BYTES);
    char *from = (char *)input.at, *to = converter->output;
    size_t from_left = input.length, to_left = OUTPUT_BYTES;
    iconv(converter->state, &from, &from_left, &to, &to_left);
    size_t used = input.length - from_left;
    // A fault in the middle comes first in the next call, after the text before it has been handed out.
    if (input.length && !used)
        source_fail(&converter->source, "byte %" PRIu64 " of the text is not valid %s", converter->position,
                    converter->encoding);
    source_skip(converter->source.inner, used);
    converter->position += used;
    converter->converted = (struct span){converter->output, OUTPUT_BYTES - to_left};
}

static size_t read_converted(struct source *source, char *into, size_t size) {
    struct converter *converter = (struct converter *)source;
    while (converter->converted.length == 0) {
        if (source->ended || source_peek(source->inner, 1).length == 0)
            return 0;
        convert_more(converter);
    }
    struct span piece = span_head(converter->converted, size);
    memcpy(into, piece.at, piece.length);
    converter->converted = span_from(converter->converted, piece.length);
    return piece.length;
}

static void destroy_converter(struct source *source) {
    iconv_close(((struct converter *)source)->state);
}

bool decode_text(struct source **source, const char *encoding) {
    static const struct source_type type = {read_converted, destroy_converter};
    if (strcasecmp(encoding, "UTF-8") == 0 || strcasecmp(encoding, "UTF8") == 0)
        return true;
    iconv_t state = iconv_open("UTF-8", encoding);
    if ((intptr_t)state == -1)
        return source_fail(*source, "cannot convert from the encoding '%s'; `iconv -l` lists those known",
                           encoding);
    struct converter *converter = source_push(source, &type, sizeof *converter);
    if (!converter) {
        iconv_close(state);
        return false;
    }
    converter->state = state;
    snprintf(converter->encoding, sizeof converter->encoding, "%s", encoding);
    return true;
}
