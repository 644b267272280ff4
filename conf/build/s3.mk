# `make test-s3` runs tests/s3 against a real S3 server: SeaweedFS, as `weed` on the PATH or else from conda-forge.

SEAWEEDFS := $(BUILD)/seaweedfs
WITH_WEED = WEED=$$(command -v weed || echo $(abspath $(SEAWEEDFS))/bin/weed)

.PHONY: seaweedfs test-s3
seaweedfs:
	@if ! command -v weed >/dev/null && [ ! -x $(SEAWEEDFS)/bin/weed ]; then \
		command -v micromamba >/dev/null \
			|| { echo "This needs SeaweedFS: put its weed, or micromamba to install it, on the PATH." >&2; exit 1; }; \
		micromamba create -q -y -p $(abspath $(SEAWEEDFS)) -c conda-forge seaweedfs; \
	fi

test-s3: seaweedfs
	@$(PACKAGES) install build run test
	@$(MAKE) $(PARALLEL) BUILD=$(TEST_BUILD) SANITIZE=1 WERROR=1 programs
	@BUILD=$(TEST_BUILD) $(WITH_WEED) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 exec $(PYTHON) -m pytest -q tests/s3
