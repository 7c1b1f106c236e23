PYTHON ?= python3
BIN := .venv/bin
PYTEST = pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

# The other environments, which take some gigabytes.
OTHERS ?= .venv/others
UV ?= $(BIN)/uv
OLDEST ?= 3.11
NEWEST ?= 3.14
CVAT_DATUMARO ?= git+https://github.com/cvat-ai/datumaro@8970bb7

.PHONY: run test lint readers versions oldest newest benchmark sample libraries

run: .venv/run.stamp libraries
	$(BIN)/lexiview $(ARGS)

test: lint libraries
	$(BIN)/$(PYTEST)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Loads exports in the tools that are too heavy for `make test`.
readers: $(addprefix $(OTHERS)/,$(addsuffix .stamp,cvat datumaro label_studio fiftyone ultralytics))
	LEXIVIEW_READERS=$(OTHERS) $(BIN)/pytest tests/export/test_readers.py $(ARGS)

# The oldest Python with every lower bound, and the newest with the newest of everything.
versions: oldest newest

oldest: libraries | $(UV)
	$(UV) venv --quiet --clear --python $(OLDEST) $(OTHERS)/$@
	$(UV) pip install --quiet --python $(OTHERS)/$@ --resolution lowest-direct -e '.[heic,video,cluster]'
	$(UV) pip install --quiet --python $(OTHERS)/$@ hypothesis pytest pytest-qt pytest-xdist
	NUMBA_CACHE_DIR=$(abspath $(OTHERS)/$@) $(OTHERS)/$@/bin/$(PYTEST)

newest: libraries | $(UV)
	$(UV) venv --quiet --clear --python $(NEWEST) $(OTHERS)/$@
	$(UV) pip install --quiet --python $(OTHERS)/$@ -e '.[dev]'
	$(OTHERS)/$@/bin/mypy --cache-dir $(OTHERS)/$@/mypy
	$(OTHERS)/$@/bin/$(PYTEST)

benchmark: .venv/dev.stamp libraries
	$(BIN)/python -m benchmarks $(ARGS)

sample: .venv/run.stamp
	$(BIN)/python resources/make_sample.py

libraries:
	@$(PYTHON) -m lexiview.gui.libraries

# Debian and Ubuntu ship Python without the part of venv that installs pip.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "LexiView needs Python 3.11 to 3.14.")'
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
