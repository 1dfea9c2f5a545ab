# Every target sets up what it needs in .venv. It takes Python 3.11 or later, pip and make.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest

.PHONY: run test lint tables-maxi test-bounds test-tables test-chances test-compiling test-maxi test-browser test-clients test-deploy test-install bench soak openapi pins

run: $(VENV)/.has-service
	$(BIN)/yatzy serve $(ARGS)

test: $(VENV)/.has-test
	$(PYTEST) --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# The kernels do not check their indexes, or their arguments' types. For this run they are compiled to.
test-bounds: $(VENV)/.has-test
	NUMBA_BOUNDSCHECK=1 $(PYTEST) --numprocesses 2 --dist loadfile tests/bounds tests/solver tests/play $(ARGS)

tables-maxi: $(VENV)/.has-service
	$(BIN)/yatzy tables build --all

test-tables test-chances test-compiling test-maxi test-deploy test-install: test-%: $(VENV)/.has-test
	$(PYTEST) tests/$* $(ARGS)

test-install: $(VENV)/.has-lint
test-clients: $(VENV)/.has-clients
test-browser test-clients: test-%: $(VENV)/.has-test $(VENV)/.has-browser
	$(PYTEST) tests/$* $(ARGS)

bench: $(VENV)/.has-test
	$(BIN)/python -m benchmarks $(ARGS)

soak: $(VENV)/.has-test
	$(BIN)/python -m benchmarks.soak $(ARGS)

openapi: $(VENV)/.has-test
	$(BIN)/python -m tests.api.examples
	$(BIN)/yatzy openapi > openapi/openapi.json

pins: $(BIN)/python
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		--output-file constraints.txt $(ARGS) pyproject.toml

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: set PYTHON.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.$(if $(filter service,$*),,[$*])'
	@touch $@
