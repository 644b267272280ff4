# `make test-memory` fails each allocation in turn, in programs that are linked with tests/memory/starve.c.

STARVED := tidings tidings.fcgi tidings-likes.fcgi

.PHONY: test-memory
test-memory:
	@$(PACKAGES) install build run test
	@$(MAKE) $(PARALLEL) BUILD=$(TEST_BUILD) SANITIZE=1 WERROR=1 $(addprefix $(TEST_BUILD)/starved/,$(STARVED))
	@BUILD=$(TEST_BUILD)/starved PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec $(PYTHON) -m pytest -q tests/memory \
		-k $(call quoted,$(ONLY))

$(BUILD)/starved/tidings: $(BUILD)/obj/jobs/cli/main.o
$(BUILD)/starved/tidings.fcgi: $(BUILD)/obj/app/main.o
$(BUILD)/starved/tidings-likes.fcgi: $(BUILD)/obj/app/likes/main.o
$(addprefix $(BUILD)/starved/,$(STARVED)): $(BUILD)/obj/tests/memory/starve.o $(ALL_ARCHIVES)
	@mkdir -p $(@D)
	@$(LINK) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc -o $@ $(filter %.o,$^) $(ALL_ARCHIVES) $(ALL_LIBRARIES)
