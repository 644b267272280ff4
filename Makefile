# make             builds the programs
# make run         runs a private stack until Ctrl-C; `make start` and `make stop` keep one in the background
# make test        runs every test, under ASan and UBSan; ONLY=word picks some
# make lint        checks format, warnings, types and include directions
# make bench       measures speed; ONLY=name picks some
# make fuzz        fuzzes the parsers
# make install     installs under PREFIX; `make deb` and `make bundle` make a package, and an archive for shared hosts
# make clean       removes what was built, and leaves the stack's data
#
# Most install the packages that they lack. docs/development.md has the details.

STATE = var
PORT = 8080
SCHEDULE = on
FEEDS =

.DEFAULT_GOAL := all
MAKEFLAGS += --no-print-directory
include conf/build/programs.mk
include conf/build/npm.mk
include $(addprefix conf/build/,fuzz.mk likes.mk limits.mk memory.mk s3.mk system.mk)

# Debian's own Python, which sees the modules that apt installs.
PYTHON := /usr/bin/python3 -B
PACKAGES := conf/build/packages.sh
TEST_BUILD := $(BUILD)/sanitize
# Building is left to a second make, which starts once the packages are there.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
quoted = '$(subst ','\'',$(1))'

.PHONY: all run start stop test bench clean
all:
	@$(PACKAGES) check build
	@$(MAKE) $(PARALLEL) programs

run start:
	@$(PACKAGES) install build run
	@$(MAKE) $(PARALLEL) programs
	@exec $(PYTHON) -m conf.stack $@ --state=$(call quoted,$(STATE)) --port=$(call quoted,$(PORT)) \
		--schedule=$(call quoted,$(SCHEDULE)) --feeds=$(call quoted,$(FEEDS)) --build=$(BUILD)

stop:
	@$(PYTHON) -m conf.stack stop --state=$(call quoted,$(STATE))

test:
	@$(PACKAGES) install build run test
	@$(MAKE) $(PARALLEL) BUILD=$(TEST_BUILD) SANITIZE=1 WERROR=1 programs unit-tests
	@$(MAKE) $(TEST_NPM)/installed
	@BUILD=$(TEST_BUILD) exec $(PYTHON) -m tests $(call quoted,$(ONLY))

bench:
	@$(PACKAGES) install build run bench
	@$(MAKE) $(PARALLEL) programs bench-programs
	@BUILD=$(BUILD) exec $(PYTHON) -m tests.bench $(ONLY)

include conf/lint/lint.mk
include conf/build/install.mk conf/build/cluster.mk

clean:
	rm -rf $(BUILD)
