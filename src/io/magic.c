// The table of leading bytes that announce a compression or an encoding.
#include "io/decode.h"

#include "base/text.h"

static const struct magic {
    const char *bytes;
    size_t length;
    bool (*unpack)(struct source **source);
    const char *encoding; // for a byte order mark
    const char *command;  // for what we leave to another program
} magics[] = {
    {"\x1f\x8b", 2, .unpack = decode_gzip},      {"PK\x03\x04", 4, .unpack = decode_zip},
    {UTF8_BOM, 3, .encoding = "UTF-8"},          {"\xff\xfe\0\0", 4, .encoding = "UTF-32LE"},
    {"\0\0\xfe\xff", 4, .encoding = "UTF-32BE"}, {"\xff\xfe", 2, .encoding = "UTF-16LE"},
    {"\xfe\xff", 2, .encoding = "UTF-16BE"},     {"\x28\xb5\x2f\xfd", 4, .command = "zstd"},
    {"\xfd\x37zXZ\0", 6, .command = "xz"},       {"\x04\x22\x4d\x18", 4, .command = "lz4"},
    {"BZh91AY&SY", 10, .command = "bzip2"}, // at its usual level
};

static const struct magic *find_magic(struct source *source) {
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_equal(source_peek(source, magics[i].length),
                       (struct span){magics[i].bytes, magics[i].length}))
            return &magics[i];
    return NULL;
}

bool decode_by_magic(struct source **source, bool *has_bom) {
    const struct magic *magic;
    for (int depth = 0; (magic = find_magic(*source)) && magic->unpack; depth++) {
        if (depth == MAX_NESTED_COMPRESSION)
            return source_fail(*source, "compressed more than %d times over", MAX_NESTED_COMPRESSION);
        if (!magic->unpack(source))
            return false;
    }
    *has_bom = magic && magic->encoding;
    if (magic && magic->command)
        return source_fail(*source, "compressed with %s; unpack it in a pipe: %s -dc FILE | flamec",
                           magic->command, magic->command);
    if (*has_bom) {
        source_skip(*source, magic->length);
        return decode_text(source, magic->encoding);
    }
    return !source_error(*source);
}
