# `make test-system`, as root, runs tests/system: Debian's own lighttpd, Apache and cron, on a throwaway view of them.

.PHONY: test-system
test-system:
	@$(PACKAGES) install build run test system
	@$(MAKE) $(PARALLEL) programs
	@BUILD=$(BUILD) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec tests/system/apart.sh $(PYTHON) -m pytest -q tests/system
