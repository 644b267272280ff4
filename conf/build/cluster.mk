# `make cluster` loses parts of two regions under load, and `make soak` harasses one stack. See docs/scaling.md.

MINUTES = 20
SEED = 1

.PHONY: cluster soak
cluster: seaweedfs
	@$(PACKAGES) install build run drill
	@$(MAKE) $(PARALLEL) programs
	@BUILD=$(BUILD) $(WITH_WEED) exec $(PYTHON) -m tests.cluster $(ONLY)

soak:
	@$(PACKAGES) install build run drill
	@$(MAKE) $(PARALLEL) programs
	@BUILD=$(BUILD) exec $(PYTHON) -m tests.cluster.soak $(call quoted,$(MINUTES)) $(call quoted,$(SEED))
