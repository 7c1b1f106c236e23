PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark sample libraries

run: .venv/run.stamp libraries
	$(BIN)/lexiview $(ARGS)

test: lint libraries
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev.stamp libraries
	$(BIN)/python -m benchmarks.speed $(ARGS)

sample: .venv/run.stamp
	$(BIN)/python resources/make_sample.py

libraries:
	@$(PYTHON) -m lexiview.gui.libraries

# Debian and Ubuntu ship Python without the part of venv that installs pip.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "LexiView needs Python 3.11 or newer.")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(PYTHON) -m lexiview.gui.libraries python3-venv
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/run.stamp
