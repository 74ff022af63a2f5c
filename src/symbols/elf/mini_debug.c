#include "symbols/elf/mini_debug.h"

#include <lzma.h>

#define LZMA_FUNCTIONS(ROW) ROW(lzma_stream_decoder) ROW(lzma_code) ROW(lzma_end)
DEFINE_LIBRARY(liblzma, "liblzma.so.5", LZMA_FUNCTIONS)

enum { LARGEST_FILE = 1 << 28, STEP_BYTES = 1 << 18 };

struct elf_file *mini_debug_open(struct search *search, const struct elf_file *file) {
    struct elf_section section;
    if (!elf_find_section(file, ".gnu_debugdata", &section) || liblzma_load())
        return NULL;
    struct span packed = elf_section_bytes(&section);
    lzma_stream stream = {.next_in = (const uint8_t *)packed.at, .avail_in = packed.length};
    struct buffer image = {0};
    lzma_ret result = liblzma.lzma_stream_decoder(&stream, LARGEST_FILE, 0);
    while (result == LZMA_OK && image.length < LARGEST_FILE &&
           (stream.next_out = (uint8_t *)buffer_reserve(&image, STEP_BYTES))) {
        stream.avail_out = STEP_BYTES;
        result = liblzma.lzma_code(&stream, LZMA_FINISH);
        image.length = stream.total_out;
    }
    liblzma.lzma_end(&stream);
    if (result == LZMA_STREAM_END)
        return elf_file_from_image(search, image.data, image.length);
    if (image.failed || result == LZMA_MEM_ERROR)
        search->failed = true;
    buffer_destroy(&image);
    return NULL;
}
