# Installs what is missing, then calls CMake. CMakeLists.txt is the build.

define usage
make run [ARGS="a b"]    build the hello example and run it in the simulator
make sdk                 leave a complete, movable SDK in build/sdk
make examples            build every example into build/examples
make generate            regenerate generated/ from abi/syscalls.yaml
make test [T=NAME]       run every test, or build and run one (NAME or NAME.abi3)
make lint [FILES="..."]  check the format of the sources, and run their linters
make bench [B=PART]      print the table of benchmarks
make package             build the SDK's archive and r2gen's wheel in build/package
make clean               remove build/
endef

BUILD ?= build
PYTHON ?= /usr/bin/python3
ARGS ?= from make

build = cmake --build $(BUILD) --target

.PHONY: help run sdk examples generate test lint bench package clean configured developer
.NOTPARALLEL:
.SILENT:

help:
	$(info $(usage))

run: configured
	$(build) r2run hello
	$(BUILD)/host/r2run $(BUILD)/examples/hello.elf $(ARGS)

sdk: configured
	toolchain/install-packages sdk
	$(build) sdk

examples: configured
	$(build) examples

generate:
	toolchain/install-packages build
	PYTHONPATH=gen $(PYTHON) -m r2gen generate abi/syscalls.yaml --out generated
	PYTHONPATH=gen $(PYTHON) -m r2gen schema >abi/syscalls.schema.json

test: developer
	$(build) $(if $(T),$(basename $(T)),tests)
	ctest --test-dir $(BUILD) --parallel $$(nproc) $(if $(T),--verbose -R '^$(T)(\.|$$)',--output-on-failure)

lint: developer
	$(build) toolchain
	$(PYTHON) .ci/lint.py --build $(BUILD) $(FILES)

bench: developer
	$(build) $(if $(B),$(addprefix bench_,$(B)),benchmarks) >&2
	R2_BUILD_DIR="$(abspath $(BUILD))" $(PYTHON) bench/table.py $(B)

package: developer
	$(build) packages

clean:
	rm -rf $(BUILD)

configured:
	toolchain/install-packages build
	test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja -DR2_PYTHON=$(PYTHON)

developer:
	toolchain/install-packages build sdk develop
	grep -qs R2_DEVELOPER:BOOL=ON $(BUILD)/CMakeCache.txt && test -f $(BUILD)/build.ninja || \
	    cmake -S . -B $(BUILD) -G Ninja -DR2_PYTHON=$(PYTHON) -DR2_DEVELOPER=ON
