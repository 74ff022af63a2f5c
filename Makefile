# Builds build/flamec and libflamec. README.md lists the targets.
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/^\#define FLAMEC_VERSION "\(.*\)"/\1/p' include/flamec.h)
ABI := 1
LIBS := -lz -ldeflate -lcsv -lpcre2-8 -lutf8proc -ljansson -lm -pthread
# These are opened when an input needs them, or linked with LINK_ALL_LIBRARIES=1. See src/base/library.h.
HEAVY_LIBS := -larchive -lisal
# Likewise, for the program alone.
CURSES_LIBS := -lncursesw -ltinfo

ifeq ($(shell uname -s),Darwin)
BREW := $(shell brew --prefix 2>/dev/null)
# Homebrew keeps libarchive and ncurses out of the common folders, because macOS has older ones.
BREW_FOLDERS := $(BREW:%=%/opt/libarchive) $(BREW:%=%/opt/ncurses) $(BREW)
CURSES_LIBS := -lncursesw
SYSTEM_FLAGS := -D_DARWIN_C_SOURCE $(BREW_FOLDERS:%=-isystem %/include)
LIBS := $(BREW_FOLDERS:%=-L%/lib) $(LIBS) -liconv
LINK_ALL_LIBRARIES := 1
WITHOUT_ELFUTILS := 1
WITHOUT_LIBIBERTY := 1
SHARED := libflamec.$(ABI).dylib
SHARED_LINK := libflamec.dylib
SHARED_FLAGS = -dynamiclib -install_name $(LIBDIR)/$(SHARED)
LOCALIZE := :
else
SYSTEM_FLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64
SHARED := libflamec.so.$(ABI)
SHARED_LINK := libflamec.so
SHARED_FLAGS := -shared -Wl,-soname,$(SHARED) -Wl,--exclude-libs,libiberty.a
LOCALIZE := $(OBJCOPY) --localize-hidden
endif

# Debian has no static ISA-L.
ifdef WITHOUT_ISAL
SYSTEM_FLAGS += -DWITHOUT_ISAL
HEAVY_LIBS := $(filter-out -lisal,$(HEAVY_LIBS))
endif

# Without elfutils, perf.data is recognised and refused.
ifdef WITHOUT_ELFUTILS
SYSTEM_FLAGS += -DWITHOUT_ELFUTILS
LEFT_OUT := $(filter-out %/demangle.c %/perfdata.c,$(shell find src/symbols src/read/native/perfdata -name '*.c')) \
	$(wildcard tests/perfdata_*.c)
else
HEAVY_LIBS += -ldw -lelf -llzma -lzstd
endif

ifdef WITHOUT_LIBIBERTY
SYSTEM_FLAGS += -DWITHOUT_LIBIBERTY
LEFT_OUT += tests/demangle_test.c
else
LIBS += -liberty
endif

ifdef LINK_ALL_LIBRARIES
SYSTEM_FLAGS += -DLINK_ALL_LIBRARIES
LIBS := $(HEAVY_LIBS) $(LIBS)
CLI_LIBS := $(CURSES_LIBS)
else
LIBS += -ldl
endif

LANGUAGE_FLAGS := -std=c11 $(SYSTEM_FLAGS) -Iinclude -Isrc -Wall -Wextra -Wpedantic -Wshadow
# Fused multiply-add would round colours and positions differently from one processor to the next.
COMPILE = $(CC) $(LANGUAGE_FLAGS) -pthread -fPIC -fvisibility=hidden -ffp-contract=off -fno-math-errno \
	$(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

sources = $(filter-out $(LEFT_OUT),$(sort $(shell find $(1) -name '*.c')))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
LIB_OBJECTS := $(call objects,$(filter-out src/cli/% src/tui/% src/manual/%,$(call sources,src))) $(BUILD)/viewer.o
CLI_OBJECTS := $(call objects,$(call sources,src/cli src/tui))

.PHONY: all clean demo
.DELETE_ON_ERROR:
all: $(BUILD)/flamec $(BUILD)/libflamec.a $(BUILD)/$(SHARED)

$(BUILD)/flamec: $(CLI_OBJECTS) $(LIB_OBJECTS)
	$(LINK) -o $@ $^ $(CLI_LIBS) $(LIBS) $(LDLIBS)

$(BUILD)/$(SHARED): $(LIB_OBJECTS)
	$(LINK) $(SHARED_FLAGS) -o $@ $^ $(LIBS) $(LDLIBS)

# One object with only the flamec_ names global, so that ours cannot clash with a program's.
$(BUILD)/libflamec.a: $(LIB_OBJECTS)
	$(CC) $(CFLAGS) -r -nostdlib -o $(BUILD)/libflamec.o $^
	$(LOCALIZE) $(BUILD)/libflamec.o
	$(AR) rcs $@ $(BUILD)/libflamec.o

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/viewer.c: templates/embed.sh $(wildcard templates/viewer/*)
	@mkdir -p $(@D)
	sh templates/embed.sh c > $@

$(BUILD)/viewer.o: $(BUILD)/viewer.c
	$(COMPILE) -c -o $@ $<

demo: $(BUILD)/flamec
	$(BUILD)/flamec samples/folded/go-cpu.folded -o $(BUILD)/demo.svg
	@echo "Open this in a browser: $(abspath $(BUILD))/demo.svg"

clean:
	rm -rf $(BUILD)

include packaging/packaging.mk
include tests/tests.mk
include bench/bench.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
