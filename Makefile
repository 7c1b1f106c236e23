PYTHON ?= python3
BIN := .venv/bin

# The other environments, which take some gigabytes.
OTHERS ?= .venv/others
UV ?= $(BIN)/uv
OLDEST ?= 3.11
NEWEST ?= 3.14
CVAT_DATUMARO ?= git+https://github.com/cvat-ai/datumaro@8970bb7

.PHONY: run test lint readers versions benchmark sample libraries

run: .venv/run.stamp libraries
	$(BIN)/lexiview $(ARGS)

test: lint libraries
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Loads exports in the tools that are too heavy for `make test`.
readers: $(addprefix $(OTHERS)/,$(addsuffix .stamp,cvat datumaro label_studio fiftyone ultralytics))
	LEXIVIEW_READERS=$(OTHERS) $(BIN)/pytest tests/export/test_readers.py $(ARGS)

# Tests the oldest Python with every lower bound, and the newest with the newest of everything.
versions: $(UV) libraries
	$(UV) venv --quiet --clear --python $(OLDEST) $(OTHERS)/oldest
	$(UV) pip install --quiet --python $(OTHERS)/oldest --resolution lowest-direct \
		--requirements pyproject.toml --all-extras
	$(OTHERS)/oldest/bin/python -m pytest $(ARGS)
	$(UV) venv --quiet --clear --python $(NEWEST) $(OTHERS)/newest
	$(UV) pip install --quiet --python $(OTHERS)/newest --requirements pyproject.toml --all-extras
	$(OTHERS)/newest/bin/python -m pytest $(ARGS)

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

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

cvat_PACKAGES = $(CVAT_DATUMARO)
datumaro_PACKAGES = datumaro
label_studio_PACKAGES = label-studio-sdk
# FiftyOne's importers need no database.
fiftyone_PACKAGES = fiftyone --excludes tests/export/unneeded.txt
ultralytics_PACKAGES = ultralytics --excludes tests/export/unneeded.txt

$(OTHERS)/%.stamp: | $(UV) .venv/dev.stamp
	$(UV) venv --quiet --clear --seed --python $(OLDEST) $(OTHERS)/$*
	$(UV) pip install --quiet --python $(OTHERS)/$* pycocotools $($*_PACKAGES)
	$(if $(filter ultralytics,$*),$(OTHERS)/$*/bin/pip install --quiet torch==2.13.0)
	$(if $(filter ultralytics,$*),$(OTHERS)/$*/bin/pip install --quiet --no-deps torchvision)
	@touch $@
