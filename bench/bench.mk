# The benchmark. docs/performance.md says how to run it.
.PHONY: bench bench-programs bench-browser

bench-programs: $(BUILD)/flamec $(BUILD)/bench/bin/measure $(BUILD)/bench/bin/library $(BUILD)/bench/bin/generate \
	$(BUILD)/bench/bin/keys

$(BUILD)/bench/bin/measure $(BUILD)/bench/bin/keys: $(BUILD)/bench/bin/%: $(BUILD)/bench/%.o
	@mkdir -p $(@D)
	$(LINK) -o $@ $^

$(BUILD)/bench/bin/library: $(BUILD)/bench/library.o $(BUILD)/libflamec.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

$(BUILD)/bench/bin/generate: $(call objects,$(call sources,bench/generate)) $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

bench: bench-programs
	@sh bench/run.sh $(BUILD) $(FILES)

$(BUILD)/bench-inputs/service.folded: | $(BUILD)/bench/bin/generate
	@mkdir -p $(@D)
	$(BUILD)/bench/bin/generate $@

bench-browser: $(BUILD)/flamec $(NODE_MODULES) $(or $(FILES),$(BUILD)/bench-inputs/service.folded)
	node bench/$(if $(filter %.jfr,$(lastword $^)),timeline,browser).js $(BUILD)/flamec $(lastword $^)
