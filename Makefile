PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo setup test lint bench

demo: setup
	$(BIN)/gdbridge check
	$(BIN)/gdbridge check gradient-descent --case three-points

setup: .venv/installed
	@sh scripts/install.sh octave bwrap

test: setup .venv/installed-dev
	@sh scripts/install.sh chromium
	$(BIN)/python -m pytest -n auto
	$(BIN)/gdbridge notes README.md docs

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: setup .venv/installed-dev
	for name in speed course quality_cost notes grade explore; do $(BIN)/python benchmarks/$$name.py || exit 1; done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("gdbridge needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
