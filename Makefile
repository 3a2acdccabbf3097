PYTHON ?= python3
PORT ?= 2024
BIN := .venv/bin
SOURCE := api apps beliefs graphs language nodes simulators stores
# The editable install links files one by one, so it is redone when the list of files changes.
FILES := $(shell find $(SOURCE) -type f ! -name '*.pyc' | sort | cksum | cut -d ' ' -f 1)
INSTALLED := .venv/installed-$(FILES)

.PHONY: install demo test lint studio test-package test-llama

install: $(INSTALLED)

demo: install
	$(BIN)/penchant demo

studio: install
	LANGGRAPH_NO_VERSION_CHECK=true LANGGRAPH_CLI_NO_ANALYTICS=1 \
		$(BIN)/langgraph dev --host 127.0.0.1 --port $(PORT) --no-reload --no-browser

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(SOURCE) examples
	$(BIN)/lint-imports

test-package: install
	$(BIN)/pytest tests/package/installs.py

test-llama: install
	$(BIN)/pytest tests/llama/real_server.py

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt \
		--config-settings editable_mode=strict --editable '.[dev,studio]'
	rm -f .venv/installed-*
	touch $@
