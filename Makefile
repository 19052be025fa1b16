# Each target sets up what it needs in .venv. Only Python 3.11+, make and a C compiler are assumed.
PYTHON ?= python3
BIN := .venv/bin
C_FILES := $(shell find ssaudio benchmarks bindings tests -name '*.[ch]' 2>/dev/null)
CORE_FILES := $(shell find ssaudio/native/*/ bindings/world bindings/lua bindings/csharp cmake -type f -not -name '*.pyc')

.PHONY: demo test proofs long-proofs bench lint venv

demo: venv
	$(BIN)/python examples/warp_flight.py $(ARGS)

test: venv
	$(BIN)/python -m pytest $(ARGS)

proofs: venv
	$(BIN)/python -m pytest -m proof $(ARGS)

long-proofs: venv
	$(BIN)/python -m pytest -m long $(ARGS)

# The peers need Debian's libfaudio-dev, libopenal-dev and chromium; the hosts, luajit and mono-mcs;
# the files, ffmpeg.
bench: venv .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

# It needs Debian's lua-check.
lint: venv .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy examples
	luacheck --quiet --no-color bindings benchmarks tests
	npx --yes @biomejs/biome@2.6.12 check --error-on-warnings
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	@$(BIN)/python -m tools.lint_c $(filter %.c,$(C_FILES))

venv: .venv/core

# A .venv that uv has made has no pip.
$(BIN)/pip3:
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m ensurepip >/dev/null

.venv/core: pyproject.toml CMakeLists.txt $(CORE_FILES) | $(BIN)/pip3
	$(BIN)/python -m pip install --quiet --editable '.[test]'
	touch $@

.venv/lint .venv/bench: pyproject.toml | .venv/core
	$(BIN)/python -m pip install --quiet --editable '.[$(@F)]'
	touch $@
