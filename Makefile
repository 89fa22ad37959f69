# docs/testing.md describes these targets. Tools are installed into .tools/, which git ignores.

NVRTC_VERSION         := 13.0.88
CUDA_HEADERS_VERSION  := 13.0.96
GOLANGCI_LINT_VERSION := 2.12.2
GOVULNCHECK_VERSION   := 1.11.0
RUFF_VERSION          := 0.17.8
MYPY_VERSION          := 2.5.0
DUCKDB_VERSION        := 2.0.0
ADBC_VERSION          := 1.13.0
PYARROW_VERSION       := 27.0.0
DATAFUSION_VERSION    := 55.0.0
VALIDATOR_VERSION     := 0.1.4
KUBE_VALIDATE_VERSION := 1.37.0
ISTHMUS_VERSION       := 0.89.1
FLIGHT_JDBC_VERSION   := 18.3.0
SEAWEEDFS_VERSION     := 4.18
POLARS_VERSION        := 2.1.0
OLDER_POLARS_VERSION  := 1.44.2
NEWER_POLARS_VERSION  := 2.2.0
PYTEST_VERSION        := 9.2.0
PANDAS_VERSION        := 3.1.2
RAY_VERSION           := 2.61.0

PYTHON ?= python3

# Each name holds its versions, so that changing one installs afresh.
CUDA_STAMP    := .tools/cuda/nvrtc-$(NVRTC_VERSION)-headers-$(CUDA_HEADERS_VERSION)
PYTHON_STAMP  := .tools/python/ruff-$(RUFF_VERSION)-mypy-$(MYPY_VERSION)-duckdb-$(DUCKDB_VERSION)-pyarrow-$(PYARROW_VERSION)-polars-$(POLARS_VERSION)
ADBC_STAMP    := .tools/adbc/adbc-$(ADBC_VERSION)-pyarrow-$(PYARROW_VERSION)
FUSION_STAMP  := .tools/substrait/datafusion-$(DATAFUSION_VERSION)-validator-$(VALIDATOR_VERSION)
KUBE_STAMP    := .tools/kubernetes/validate-$(KUBE_VALIDATE_VERSION)
FLIGHT_JDBC   := .tools/jdbc/flight-sql-jdbc-driver-$(FLIGHT_JDBC_VERSION).jar
ISTHMUS       := .tools/isthmus/isthmus-$(ISTHMUS_VERSION).jar
SEAWEEDFS     := .tools/seaweedfs-$(SEAWEEDFS_VERSION)/bin/weed
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
POLARS_TOOLS  := pytest-$(PYTEST_VERSION)-pandas-$(PANDAS_VERSION)-pyarrow-$(PYARROW_VERSION)
POLARS_STAMP  := .tools/polars-$(POLARS_VERSION)/$(POLARS_TOOLS)
RAY_STAMP     := .tools/polars-$(POLARS_VERSION)/ray-$(RAY_VERSION)

# libgqe needs position-independent code. The tests and the linter ask for the same, so that each package is compiled once.
PIE := $(if $(filter linux/1,$(shell go env GOOS)/$(shell go env CGO_ENABLED)),-buildmode=pie)

.PHONY: build wheel release generate api vulnerabilities test test-go test-race test-python test-library test-full test-tools tpch-plans lint lint-go lint-python portable clean

# gRPC's unused tracing page links templates, which stop the linker from dropping any method: about 6 MB.
build:
	go build -tags grpcnotrace -o bin/gqe ./cmd/gqe

wheel:
	$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir dist .

# The wheel is for this machine, since it needs a C compiler.
PLATFORMS ?= linux/amd64 linux/arm64 darwin/arm64
release:
	rm -rf dist
	cmd/gqe/archive.sh dist $(PLATFORMS)
	@$(MAKE) --no-print-directory wheel
	cd dist && sha256sum gqe-* >SHA256SUMS

# Renews the files that follow from the declarations of functions.
generate: $(PYTHON_STAMP)
	go test $(PIE) ./functions -run TestReference -update
	go test $(PIE) ./substrait/extension -update
	.tools/python/bin/python functions/testdata/result_types.py

# Adds what is newly offered to the listings in api/. It never takes a line away.
api:
	go test $(PIE) ./internal/cli -run TestOffered -update
	$(PYTHON) python/tests/test_api.py

# It asks the Go vulnerability database, so it needs the network, or VULNDB=file://FOLDER.
vulnerabilities:
	go run golang.org/x/vuln/cmd/govulncheck@v$(GOVULNCHECK_VERSION) $(if $(VULNDB),-db $(VULNDB)) ./...

# What ships carries the standard library's security fixes, even where an older Go is installed: go.mod names the toolchain.
release vulnerabilities: export GOTOOLCHAIN = auto

# Tools are fetched while the library compiles, and then the two suites run side by side.
test:
	@$(MAKE) --no-print-directory --jobs 2 test-tools test-library
	@$(MAKE) --no-print-directory --jobs 2 --keep-going --assume-old test-tools --assume-old test-library test-go test-python

test-go: test-tools
	go test $(PIE) -timeout 30m ./...

# Everything is compiled again for this, so it is not part of `make test`.
test-race:
	go test -race ./memory ./shuffle
	go test -race ./internal/sqltest -run 'TestGenerated$$|TestEachCallFails$$/^(cpu|spill|ranks)$$' -queries 15

# The tag adds the GPU emulator, and probes for panics and leaks.
test-library:
	$(if $(PIE),cmd/libgqe/build.sh bin/test -tags emulator)

test-python: test-library
	@if test -n "$(PIE)" && $(MAKE) --no-print-directory --silent $(POLARS_STAMP); then \
		PYTHONDONTWRITEBYTECODE= $(dir $(POLARS_STAMP))bin/python -m pytest --quiet $(PYTEST_FLAGS) >bin/test/log 2>&1; \
		status=$$?; cat bin/test/log; exit $$status; \
	else \
		echo "SKIPPING the Python package: it needs Linux, a C compiler, and $(PYTHON) with pip and venv"; test -z "$$CI"; \
	fi

test-full: export PYTEST_FLAGS = -o faulthandler_timeout=3600
test-full: test-tools test-library $(PYTHON_STAMP) $(FUSION_STAMP) $(FLIGHT_JDBC) $(ISTHMUS) $(RAY_STAMP)
	GQE_FULL=1 go test $(PIE) -timeout 3h ./...
	GQE_FULL=1 $(MAKE) --no-print-directory test-python
	GQE_FULL=1 $(MAKE) --no-print-directory test-python POLARS_VERSION=$(OLDER_POLARS_VERSION)
	GQE_FULL=1 $(MAKE) --no-print-directory test-python POLARS_VERSION=$(NEWER_POLARS_VERSION)
	cd bench && GQE_FULL=1 go test -timeout 1h ./...
	.tools/python/bin/python testdata/answer.py --check testdata/sql/*.test

# Tests skip what they lack, and go test hides why, so it is said here. In CI the tests fail instead.
test-tools:
	@$(MAKE) --no-print-directory --silent $(CUDA_STAMP) || \
		echo "SKIPPING the checks with NVRTC, unless it is installed elsewhere: fetching it needs Linux, $(PYTHON) and pip"
	@$(MAKE) --no-print-directory --silent $(ADBC_STAMP) || echo "SKIPPING the ADBC client: fetching it needs $(PYTHON) with pip and venv"
	@$(MAKE) --no-print-directory --silent $(KUBE_STAMP) || echo "SKIPPING the Kubernetes schemas: fetching them needs $(PYTHON) with pip"
	@$(MAKE) --no-print-directory --silent $(SEAWEEDFS) || echo "SKIPPING the S3 server: fetching SeaweedFS needs micromamba"
	@command -v mpirun >/dev/null || echo "SKIPPING the job under mpirun: it needs Open MPI"
	@command -v g++ >/dev/null || echo "SKIPPING the GPU emulator and the mock driver: they need g++"
	@test -z "$$GQE_CONFORMANCE" || $(MAKE) --no-print-directory --silent $(PYTHON_STAMP) || \
		echo "SKIPPING the stored Substrait plans: fetching DuckDB needs $(PYTHON) with pip and venv"
	@test -n "$$GQE_CONFORMANCE" || echo "SKIPPING the suites of outside data: GQE_CONFORMANCE is not set"

# Other systems' Substrait plans, for gqe bench tpch --plans. Q11 depends on the scale factor.
SF ?= 1
tpch-plans: $(FUSION_STAMP) $(ISTHMUS)
	go test ./substrait -count 1 -run TestLivePlans -plans "$(CURDIR)/bin/plans" -sf $(SF)

lint: lint-go lint-python

# golangci-lint includes go vet and gofmt.
lint-go: $(GOLANGCI_LINT)
	GOFLAGS="$$(go env GOFLAGS) $(PIE)" $(GOLANGCI_LINT) run --build-tags emulator ./...
	cd bench && ../$(GOLANGCI_LINT) run ./...

lint-python: $(PYTHON_STAMP)
	.tools/python/bin/ruff check .
	.tools/python/bin/ruff format --check .
	.tools/python/bin/mypy .

# gqe must build with nothing but Go, and in silence with a C compiler: go-nvml from v0.13 prints pages of warnings.
portable:
	go mod download
	@echo "go build -o /dev/null ./cmd/gqe"; log=$$(go build $(PIE) -o /dev/null ./cmd/gqe 2>&1) && test -z "$$log" || { echo "$$log"; exit 1; }
	CGO_ENABLED=0 GOOS=linux GOARCH=arm64 go build -o /dev/null ./cmd/...
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build -o /dev/null ./cmd/gqe

clean:
	rm -rf bin dist .tools

$(CUDA_STAMP):
	@echo "Fetching NVRTC $(NVRTC_VERSION) into .tools/cuda"
	rm -rf .tools/cuda
	PIP_ROOT_USER_ACTION=ignore $(PYTHON) -m pip install --quiet --disable-pip-version-check --only-binary :all: --no-deps --target .tools/cuda \
		nvidia-cuda-nvrtc==$(NVRTC_VERSION) nvidia-cuda-runtime==$(CUDA_HEADERS_VERSION)
	touch $@

$(PYTHON_STAMP):
	$(PYTHON) -m venv --clear .tools/python
	.tools/python/bin/pip install --quiet --disable-pip-version-check \
		ruff==$(RUFF_VERSION) mypy==$(MYPY_VERSION) duckdb==$(DUCKDB_VERSION) pyarrow==$(PYARROW_VERSION) \
		polars==$(POLARS_VERSION) pytest==$(PYTEST_VERSION)
	touch $@

$(POLARS_STAMP):
	$(PYTHON) -m venv --clear --without-pip $(@D)
	PIP_ROOT_USER_ACTION=ignore $(PYTHON) -m pip --python $(@D)/bin/python install --quiet --disable-pip-version-check --no-compile \
		--only-binary :all: polars==$(POLARS_VERSION) pytest==$(PYTEST_VERSION) pandas==$(PANDAS_VERSION) pyarrow==$(PYARROW_VERSION)
	touch $@

$(RAY_STAMP): $(POLARS_STAMP)
	PIP_ROOT_USER_ACTION=ignore $(PYTHON) -m pip --python $(@D)/bin/python install --quiet --disable-pip-version-check ray==$(RAY_VERSION)
	touch $@

$(KUBE_STAMP):
	rm -rf .tools/kubernetes
	PIP_ROOT_USER_ACTION=ignore $(PYTHON) -m pip install --quiet --disable-pip-version-check --no-compile --target .tools/kubernetes \
		kubernetes-validate==$(KUBE_VALIDATE_VERSION)
	touch $@

$(ADBC_STAMP):
	$(PYTHON) -m venv --clear .tools/adbc
	.tools/adbc/bin/pip install --quiet --disable-pip-version-check --only-binary :all: \
		adbc-driver-flightsql==$(ADBC_VERSION) adbc-driver-manager==$(ADBC_VERSION) pyarrow==$(PYARROW_VERSION)
	touch $@

$(FUSION_STAMP):
	$(PYTHON) -m venv .tools/substrait
	.tools/substrait/bin/pip install --quiet --disable-pip-version-check --only-binary :all: \
		datafusion==$(DATAFUSION_VERSION) substrait-validator==$(VALIDATOR_VERSION) pyarrow==$(PYARROW_VERSION)
	touch $@

$(FLIGHT_JDBC):
	rm -rf .tools/jdbc
	mvn --quiet --batch-mode dependency:copy -Dartifact=org.apache.arrow:flight-sql-jdbc-driver:$(FLIGHT_JDBC_VERSION) -DoutputDirectory=.tools/jdbc

$(ISTHMUS):
	rm -rf .tools/isthmus
	mvn --quiet --batch-mode --file substrait/testdata/producers/pom.xml dependency:copy-dependencies \
		-Disthmus.version=$(ISTHMUS_VERSION) -DoutputDirectory="$(CURDIR)/.tools/isthmus"

$(SEAWEEDFS):
	micromamba create --quiet --yes --prefix "$(CURDIR)/$(dir $(@D))" --channel conda-forge seaweedfs=$(SEAWEEDFS_VERSION)

# Building golangci-lint takes minutes, so conda-forge's binary is tried first.
$(GOLANGCI_LINT):
	{ command -v micromamba >/dev/null && micromamba create --quiet --yes --prefix "$(CURDIR)/$(dir $(@D))" \
		--channel conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION); } || \
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
