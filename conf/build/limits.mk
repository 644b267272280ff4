# `make test-limits` tries each limit of docs/limits.md from both sides, and fills the disks. It takes the release
# build, because the sanitizers cannot start under a cap on address space.

.PHONY: test-limits
test-limits:
	@$(PACKAGES) install build run test
	@$(MAKE) $(PARALLEL) programs
	@BUILD=$(BUILD) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec tests/limits/apart.sh $(PYTHON) -m pytest -q tests/limits \
		-k $(call quoted,$(ONLY))
