# Dependencies, installation, the source archive and the Debian package.
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share

BUILD_PACKAGES := gcc libc6-dev zlib1g-dev libcsv-dev libpcre2-dev libxxhash-dev libutf8proc-dev libjansson-dev \
	libdeflate-dev libarchive-dev libisal-dev libdw-dev libiberty-dev libzstd-dev liblzma-dev libncurses-dev
# The release archive has the viewer ready-made.
BUILD_PACKAGES += $(if $(wildcard templates/bundle),,esbuild)
TEST_PACKAGES := esbuild pkg-config libcriterion-dev libxml2-dev graphviz nodejs npm ca-certificates fonts-dejavu-core \
	zip zstd xz-utils bzip2 lz4 libvterm-dev
BROWSER_PACKAGES := firefox-esr webkit2gtk-driver xvfb xauth
STATIC_PACKAGES := libbz2-dev liblz4-dev nettle-dev
LINT_PACKAGES := clang clang-format clang-tidy libclang-rt-dev shellcheck

.PHONY: deps deps-test deps-browsers deps-lint deps-static install uninstall install-flamegraph-pl static dist deb

deps:
	@sh packaging/install-packages.sh $(BUILD_PACKAGES)

deps-test:
	@sh packaging/install-packages.sh $(BUILD_PACKAGES) $(TEST_PACKAGES) chromium

deps-browsers:
	@sh packaging/install-packages.sh $(BROWSER_PACKAGES)

deps-lint:
	@sh packaging/install-packages.sh $(LINT_PACKAGES)

deps-static:
	@sh packaging/install-packages.sh $(BUILD_PACKAGES) $(STATIC_PACKAGES)

# `make -j deps demo` must not start compiling before the packages are there.
ifneq ($(filter deps%,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

$(BUILD)/manual: $(call objects,src/manual/main.c src/cli/options.c src/cli/help.c) $(LIB_OBJECTS)
	$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

$(BUILD)/manual.%: $(BUILD)/manual
	$< $* > $@

# What `install` copies, as SOURCE:TARGET.
DATA_FILES = include/flamec.h:$(INCLUDEDIR)/flamec.h \
	include/flamec_draw.h:$(INCLUDEDIR)/flamec_draw.h \
	$(BUILD)/libflamec.a:$(LIBDIR)/libflamec.a \
	$(BUILD)/$(SHARED):$(LIBDIR)/$(SHARED) \
	$(BUILD)/manual.man:$(DATADIR)/man/man1/flamec.1 \
	$(BUILD)/manual.bash:$(DATADIR)/bash-completion/completions/flamec \
	$(BUILD)/manual.zsh:$(DATADIR)/zsh/site-functions/_flamec \
	$(BUILD)/manual.fish:$(DATADIR)/fish/vendor_completions.d/flamec.fish \
	$(foreach file,LICENSE README.md CHANGELOG.md $(wildcard docs/*),$(file):$(DATADIR)/doc/flamec/$(file))

install: all $(addprefix $(BUILD)/manual.,man bash zsh fish)
	mkdir -p '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 755 $(BUILD)/flamec '$(DESTDIR)$(BINDIR)/flamec'
	@set -e; for pair in $(DATA_FILES); do \
		target='$(DESTDIR)'$${pair#*:}; mkdir -p "$${target%/*}"; install -m 644 "$${pair%%:*}" "$$target"; \
	done
	ln -sf $(SHARED) '$(DESTDIR)$(LIBDIR)/$(SHARED_LINK)'
	sed -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		-e 's|@LIBS@|$(LIBS)|' packaging/flamec.pc.in > '$(DESTDIR)$(LIBDIR)/pkgconfig/flamec.pc'

# Fails where the real flamegraph.pl is installed, and leaves it alone.
install-flamegraph-pl: install
	[ "$$(readlink '$(DESTDIR)$(BINDIR)/flamegraph.pl')" = flamec ] || ln -s flamec '$(DESTDIR)$(BINDIR)/flamegraph.pl'

uninstall:
	[ "$$(readlink '$(DESTDIR)$(BINDIR)/flamegraph.pl')" != flamec ] || rm '$(DESTDIR)$(BINDIR)/flamegraph.pl'
	rm -f '$(DESTDIR)$(BINDIR)/flamec' '$(DESTDIR)$(LIBDIR)/$(SHARED_LINK)' '$(DESTDIR)$(LIBDIR)/pkgconfig/flamec.pc'
	@for pair in $(DATA_FILES); do rm -f '$(DESTDIR)'"$${pair#*:}"; done
	-rmdir '$(DESTDIR)$(DATADIR)/doc/flamec/docs' '$(DESTDIR)$(DATADIR)/doc/flamec'

# One file to copy. The last libraries are those that libarchive and libdw use.
static:
	$(MAKE) $(BUILD)/static/flamec BUILD=$(BUILD)/static LINK_ALL_LIBRARIES=1 WITHOUT_ISAL=1 \
		LDFLAGS='-static -s $(LDFLAGS)' LDLIBS='-lnettle -lbz2 -llz4 -llzma -lzstd -lz $(LDLIBS)'

# The archive holds the last commit and that commit's viewer, bundled, so that it builds without esbuild.
dist:
	rm -rf $(BUILD)/bundle && mkdir -p $(BUILD)/bundle
	git archive HEAD templates | tar -x -f - -C $(BUILD)/bundle
	set -e; for part in script early style; do sh $(BUILD)/bundle/templates/embed.sh $$part > $(BUILD)/bundle/$$part; done
	git archive --prefix=flamec-$(VERSION)/templates/bundle/ --add-file=$(BUILD)/bundle/script \
		--add-file=$(BUILD)/bundle/early --add-file=$(BUILD)/bundle/style \
		--prefix=flamec-$(VERSION)/ -o $(BUILD)/flamec-$(VERSION).tar.gz HEAD

deb:
	rm -rf $(BUILD)/deb
	$(MAKE) install PREFIX=/usr DESTDIR='$(abspath $(BUILD))/deb/root'
	sh packaging/make-deb.sh $(BUILD) $(VERSION)
