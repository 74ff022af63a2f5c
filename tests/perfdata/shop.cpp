// The program of the recordings in samples/perf-data. It needs no library, so that its binaries are small and
// all its own. make-samples.sh builds and records it.
#define NOT_INLINED __attribute__((noinline, visibility("default")))

extern "C" long tax(long amount); // in libtax.so, and so called through a stub

#ifdef LIBRARY

extern "C" NOT_INLINED long tax(long amount) {
    for (volatile int i = 0; i < 1000; i = i + 1)
        amount += i;
    return amount;
}

#else

namespace shop {

volatile long till;

inline __attribute__((always_inline)) void weigh(int grams) {
    for (int i = 0; i < grams; i++)
        till = till + i;
}

struct Cart {
    NOT_INLINED void add(int grams) {
        weigh(grams);
    }
};

NOT_INLINED void checkout(int depth) {
    if (depth > 0)
        checkout(depth - 1);
    else
        Cart().add(3000);
    till = till + 1; // keeps the calls from becoming jumps
}

} // namespace shop

extern "C" NOT_INLINED void serve() {
    for (int i = 0; i < 8000; i++) {
        shop::checkout(2);
        shop::till = tax(i);
    }
}

#ifdef __x86_64__
asm(".globl _start; .type _start, @function; _start: .cfi_startproc; .cfi_undefined rip; xor %ebp, %ebp;"
    "call serve; mov $231, %eax; xor %edi, %edi; syscall; .cfi_endproc; .size _start, . - _start");
#else
asm(".globl _start; .type _start, @function; _start: .cfi_startproc; .cfi_undefined x30; mov x29, #0;"
    "bl serve; mov x8, #94; mov x0, #0; svc #0; .cfi_endproc; .size _start, . - _start");
#endif

#endif
