# The npm packages that check our work: linters, and other people's implementations of the protocols that we speak.

LINT_NPM := $(BUILD)/lint/npm
TEST_NPM := build/npm

$(LINT_NPM)/installed: conf/lint/package.json conf/lint/package-lock.json
$(TEST_NPM)/installed: tests/package.json tests/package-lock.json
$(LINT_NPM)/installed $(TEST_NPM)/installed:
	@mkdir -p $(@D)
	@cp $^ $(@D)
	@cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
	@touch $@
