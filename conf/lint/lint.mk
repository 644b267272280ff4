# `make lint`. Each check is also a target of its own, such as lint-python.

LINT := $(BUILD)/lint
files_named = $(sort $(shell find $(wildcard $(1)) -type f -name '$(2)'))
C_FILES = $(call files_named,app jobs tests,*.[ch])
TIDY_STAMPS := $(patsubst %.c,$(LINT)/%.tidy,$(call files_named,app jobs tests,*.c))
LINT_CHECKS := lint-format lint-includes lint-python lint-shell lint-javascript lint-tidy

.PHONY: lint format $(LINT_CHECKS)
lint:
	@$(PACKAGES) install build lint
	@$(MAKE) $(PARALLEL) --keep-going --output-sync $(LINT_CHECKS)
	@echo "lint found nothing"

format:
	@clang-format -i $(C_FILES)

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-includes:
	@$(PYTHON) conf/lint/includes.py $(C_FILES)

lint-python:
	@$(PYTHON) -m flake8 --max-line-length=120 conf tests
	@$(PYTHON) -m mypy --strict --explicit-package-bases --no-error-summary --cache-dir=$(LINT)/mypy \
		$(call files_named,conf,*.py)

lint-shell:
	@shellcheck .ci/run conf/debian/*.post* conf/web/tidings.cgi $(call files_named,conf tests,*.sh)

lint-javascript: $(LINT_NPM)/installed
	@NODE_PATH=$(LINT_NPM)/node_modules $(LINT_NPM)/node_modules/.bin/eslint --config conf/lint/eslint.config.cjs \
		--max-warnings=0 $(call files_named,app www tests,*.js)
	@$(LINT_NPM)/node_modules/.bin/tsc --project conf/lint/tsconfig.json

# A stamp says that a file passed, and goes out of date with the file or any header that it includes.
lint-tidy: $(TIDY_STAMPS)
$(LINT)/%.tidy: %.c .clang-tidy | $(GENERATED)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(WARNINGS) -fno-caret-diagnostics
	@$(CC) $(LANGUAGE) -MM -MP -MT $@ -MF $@.d $<
	@touch $@

-include $(wildcard $(TIDY_STAMPS:=.d))
