# Every target sets up its own virtual environment. All it needs is Python 3.11 or later.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

PYTEST = $(BIN)/python -m pytest -n auto --maxprocesses=4 --dist=worksteal
SLOW_TIER = slow or oracle or process or browser

.PHONY: demo test test-slow test-all lint bench gpu reproduce study

demo: $(VENV)/.base
	$(BIN)/python -m neurogames.train task=pacman_ghosts encoding=neat

test: $(VENV)/.test
	$(PYTEST) -m "not ($(SLOW_TIER))"

test-slow: $(VENV)/.test
	$(PYTEST) -m "$(SLOW_TIER)"

test-all: $(VENV)/.test
	$(PYTEST)

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed $(ONLY)

# It installs nothing, so that it runs on a machine without a network. PYTHON must have JAX's CUDA build.
gpu:
	$(PYTHON) -m benchmarks.speed.gpu $(ROWS)

reproduce: $(VENV)/.bench
	$(BIN)/python -m benchmarks.learning.reproduce $(ROWS)

study: $(VENV)/.base
	$(BIN)/python -m benchmarks.learning.study $(TASKS)

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.bench: $(VENV)/.%: $(VENV)/.base
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
