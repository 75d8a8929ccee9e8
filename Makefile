# Each target sets up what it needs in .venv. PYTHON must be 3.11 or later. `lint` also needs Node.js 18.18.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint check-install check-versions check-rebuilds

demo: $(VENV)/.installed
	$(BIN)/overtext scan examples/harbour.mp4

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# Installs a built wheel, and then the git repository, and runs each outside the checkout.
check-install:
	PYTHON=$(PYTHON) .ci/check-install

# Runs a short test on the lowest declared versions, and on the newest Python.
check-versions:
	PYTHON=$(PYTHON) .ci/check-versions

# Runs each command that rebuilds a model, on a tiny scale. docs/training.md lists what it needs.
check-rebuilds:
	PATH="$(abspath $(BIN)):$$PATH" tools/check-rebuilds

node_modules/.installed: package.json
	npm install --silent --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.installed
