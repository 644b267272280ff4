# `make install`, `make deb` and `make bundle`, and `make test-install`, which tries them. See docs/install.md.

PREFIX = /usr/local
DESTDIR =
UNIT_DIR = $(PREFIX)/lib/systemd/system
STRIP = strip

# A later commit gives a later version, so that apt takes its package for an upgrade.
RELEASE = $(shell sed -n 's/.*TIDINGS_VERSION "\(.*\)"/\1/p' app/core/version.h)$(shell \
	TZ=UTC0 git log -1 --format=+%cd --date=format-local:%Y%m%d%H%M%S 2>/dev/null)
INSTALL_SH = BUILD=$(call quoted,$(BUILD)) PREFIX=$(call quoted,$(PREFIX)) DESTDIR=$(call quoted,$(DESTDIR)) \
	UNIT_DIR=$(call quoted,$(UNIT_DIR)) STRIP=$(call quoted,$(STRIP)) conf/build/install.sh

.PHONY: install uninstall deb bundle test-install
install: all
	@$(INSTALL_SH) add

uninstall:
	@$(INSTALL_SH) remove

deb:
	@$(PACKAGES) install build deb
	@conf/build/deb.sh $(call quoted,$(BUILD)) $(RELEASE)

bundle:
	@$(PACKAGES) install build bundle
	@$(MAKE) $(PARALLEL) programs
	@conf/build/bundle.sh $(call quoted,$(BUILD)) $(RELEASE)

test-install:
	@$(PACKAGES) install build deb bundle roots
	@BUILD=$(BUILD) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec $(PYTHON) -m pytest -q tests/install \
		-k $(call quoted,$(or $(ONLY),not readme))
