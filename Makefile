PYTHON ?= python3
BIN := .venv/bin
SOURCE := api apps beliefs graphs language nodes simulators stores
# The editable install links files one by one, so it is redone when the list of files changes.
FILES := $(shell find $(SOURCE) -type f ! -name '*.pyc' | sort | cksum | cut -d ' ' -f 1)
INSTALLED := .venv/installed-$(FILES)

.PHONY: install demo test lint test-package

install: $(INSTALLED)

demo: install
	$(BIN)/penchant demo

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(SOURCE)
	$(BIN)/lint-imports

test-package: install
	$(BIN)/pytest tests/package/installs.py

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt \
		--config-settings editable_mode=strict --editable '.[dev,studio]'
	rm -f .venv/installed-*
	touch $@
