# `make fuzz` runs each target in tests/fuzz for FUZZ_SECONDS, under ASan and UBSan; ONLY=name picks some.
# What a run learns is kept in build/fuzz/corpus for the next, and an input that breaks a promise in build/fuzz.
# `make fuzz-replay` runs only the seeds, which include every such find, and needs no clang.

FUZZ_SECONDS ?= 20
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_NAMES := $(or $(ONLY),$(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c)))

.PHONY: fuzz fuzz-replay
fuzz:
	@$(PACKAGES) install build fuzz
	@$(MAKE) $(PARALLEL) BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=1 CFLAGS='-g -fsanitize=fuzzer-no-link' \
		$(addprefix $(FUZZ_BUILD)/fuzz_,$(FUZZ_NAMES))
	@for name in $(FUZZ_NAMES); do \
		mkdir -p $(FUZZ_BUILD)/corpus/$$name; \
		$(FUZZ_BUILD)/fuzz_$$name -max_total_time=$(FUZZ_SECONDS) -timeout=5 -verbosity=0 -print_final_stats=1 -artifact_prefix=$(FUZZ_BUILD)/$$name- \
			$(FUZZ_BUILD)/corpus/$$name tests/fuzz/seeds/$$name 2>$(FUZZ_BUILD)/$$name.log \
			|| { tail -n 40 $(FUZZ_BUILD)/$$name.log; exit 1; }; \
		echo "$$name: nothing found in $$(sed -n "s/^stat::number_of_executed_units: *//p" $(FUZZ_BUILD)/$$name.log) runs"; \
	done

fuzz-replay:
	@$(PACKAGES) install build
	@$(MAKE) $(PARALLEL) BUILD=$(TEST_BUILD) SANITIZE=1 WERROR=1 $(addprefix $(TEST_BUILD)/replay_,$(FUZZ_NAMES))
	@for name in $(FUZZ_NAMES); do \
		$(TEST_BUILD)/replay_$$name tests/fuzz/seeds/$$name/* || { echo "$$name: a seed failed"; exit 1; }; \
	done
	@echo "every seed of $(words $(FUZZ_NAMES)) targets passed"

ALL_ARCHIVES = $(addprefix $(BUILD)/,liblikes.a libweb.a libjobs.a libcommon.a)
ALL_LIBRARIES = $(call link_with,$(sort $(JOB_LIBRARIES) $(WEB_LIBRARIES)))

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(ALL_ARCHIVES)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(ALL_LIBRARIES)

$(BUILD)/replay_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/obj/tests/fuzz/replay.o $(ALL_ARCHIVES)
	@$(LINK) -o $@ $^ $(ALL_LIBRARIES)
