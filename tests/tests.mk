# Tests and linters. TEST_ARGS goes to Criterion: make test-c TEST_ARGS="--filter 'folded/*'"
TEST_SOURCES := $(filter-out $(LEFT_OUT),$(sort $(wildcard tests/*.c))) tests/fuzz/exercise.c
TEST_FLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags criterion libxml-2.0 vterm)) \
	-DBUILD_FOLDER='"$(abspath $(BUILD))"' -DSOURCE_FOLDER='"$(CURDIR)"'
C_FILES = $(filter-out $(LEFT_OUT),$(sort $(shell find include src tests bench -name '*.[ch]' -not -path '*/node_modules/*')))
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
# For tests/memory_test.c.
ifneq ($(shell uname -s),Darwin)
WRAP_ALLOCATION := -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc
endif
NODE_MODULES := tests/viewer/node_modules/.package-lock.json

.PHONY: test test-c test-asan test-tsan test-viewer test-browsers fuzz format lint lint-c lint-js

test: test-c test-asan test-tsan test-viewer

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(TEST_FLAGS) -O0 -c -o $@ $<

$(BUILD)/run-tests: $(call objects,$(TEST_SOURCES)) $(LIB_OBJECTS)
	$(LINK) $(WRAP_ALLOCATION) -o $@ $^ $(shell $(PKG_CONFIG) --libs criterion libxml-2.0 libzstd vterm) $(LIBS) $(LDLIBS)

test-c: $(BUILD)/run-tests $(BUILD)/flamec
	@rm -rf $(BUILD)/scratch && mkdir $(BUILD)/scratch
	$(BUILD)/run-tests $(TEST_ARGS)
	@rm -rf $(BUILD)/scratch

# Criterion sees a leak only if the sanitizer aborts.
test-asan:
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 $(MAKE) test-c \
		BUILD=$(BUILD)/asan CFLAGS='$(SANITIZERS)'

# Criterion itself does not run under TSan, so the plain runner drives a flamec that does.
test-tsan: $(BUILD)/run-tests
	$(MAKE) $(BUILD)/tsan/flamec BUILD=$(BUILD)/tsan CFLAGS='-O1 -g -fsanitize=thread'
	@mkdir -p $(BUILD)/scratch
	FLAMEC_FOLDER='$(abspath $(BUILD))/tsan' $(BUILD)/run-tests --filter '*threads/*'

$(NODE_MODULES): tests/viewer/package-lock.json
	npm --prefix tests/viewer ci

test-viewer: $(BUILD)/flamec $(NODE_MODULES)
	FLAMEC='$(abspath $(BUILD))/flamec' npm --prefix tests/viewer test

# The viewer's core tests, which test-viewer runs in Chromium, in the other engines.
BROWSERS ?= firefox webkit
test-browsers: $(BUILD)/flamec $(NODE_MODULES)
	FLAMEC='$(abspath $(BUILD))/flamec' BROWSERS='$(BROWSERS)' node --test tests/viewer/browsers.test.js

FUZZ_SECONDS ?= 60

$(BUILD)/fuzzer: tests/fuzz/target.c tests/fuzz/exercise.c $(LIB_OBJECTS)
	$(LINK) $(LANGUAGE_FLAGS) $(TEST_FLAGS) -fsanitize=fuzzer -o $@ $^ \
		$(shell $(PKG_CONFIG) --libs libxml-2.0) $(LIBS) $(LDLIBS)

fuzz: $(BUILD)/flamec
	$(MAKE) $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link'
	sh tests/fuzz/run.sh $(BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

format:
	@clang-format -i $(C_FILES)

lint: lint-c lint-js
	shellcheck .ci/run $$(find .ci bench packaging templates tests -name '*.sh' -not -path '*/node_modules/*')

lint-c:
	@clang-format --dry-run --Werror $(C_FILES)
	$(CC) $(LANGUAGE_FLAGS) $(TEST_FLAGS) -Werror -fsyntax-only $(filter %.c,$(C_FILES))
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I {} \
		clang-tidy --quiet {} -- $(LANGUAGE_FLAGS) $(TEST_FLAGS)

lint-js: $(NODE_MODULES)
	npm --prefix tests/viewer run lint
