PYTHON ?= python3
PORT ?= 2024
REDIS_PORT ?= 6380
CHROMA_PORT ?= 8001
BIN := .venv/bin
SOURCE := src/penchant graphs nodes simulators stores
# The editable install links files one by one, so it is redone when the list of files changes.
FILES := $(shell find $(SOURCE) -type f ! -name '*.pyc' | sort | cksum | cut -d ' ' -f 1)
EXTRAS := dask,dev,report,serve,studio
PINS := --constraint constraints.txt
# Studio and several of the pinned versions have no wheel for Intel Macs.
ifeq ($(shell uname -sm),Darwin x86_64)
EXTRAS := dask,dev,report,serve
PINS := --prefer-binary
endif
INSTALLED := .venv/installed-$(FILES)

.PHONY: install demo services studio lint test test-models test-package test-llama test-notebooks test-train
.PHONY: eval bench bench-scale bench-growth bench-fairness bench-interfaces bench-batch trial-workers

install: $(INSTALLED)

demo: install
	$(BIN)/penchant demo

services: install
	mkdir -p .services/redis
	@echo "export PENCHANT_REDIS_URL=redis://127.0.0.1:$(REDIS_PORT)"
	@echo "export PENCHANT_CHROMA_URL=http://127.0.0.1:$(CHROMA_PORT)"
	@$(BIN)/chroma run --host 127.0.0.1 --port $(CHROMA_PORT) --path .services/chroma > /dev/null & \
		trap "kill $$!" EXIT; trap exit INT TERM; \
		redis-server redis.conf --port $(REDIS_PORT) --dir .services/redis --loglevel warning

studio: install
	LANGGRAPH_NO_VERSION_CHECK=true LANGGRAPH_CLI_NO_ANALYTICS=1 \
		$(BIN)/langgraph dev --host 127.0.0.1 --port $(PORT) --no-reload --no-browser

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests/unit tests/integration

test-models: install
	$(BIN)/pytest --numprocesses 2 tests/models

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --package penchant
	$(BIN)/mypy examples
	$(BIN)/lint-imports

eval: install
	$(BIN)/python -m benchmarks.scoreboard $(ARGS)

test-package: install
	$(BIN)/pytest tests/package/installs.py

trial-workers: install
	PYTHONPATH=tests $(BIN)/python -m benchmarks.workers $(ARGS)

bench: install .venv-peers
	PYTHONPATH=tests $(BIN)/python -m benchmarks.peers $(ARGS)

bench-scale: install
	PYTHONPATH=tests $(BIN)/python -m benchmarks.scale $(ARGS)

bench-growth: install
	PYTHONPATH=tests $(BIN)/python -m benchmarks.growth $(ARGS)

bench-fairness: install
	PYTHONPATH=tests $(BIN)/python -m benchmarks.fairness

bench-interfaces: install
	PYTHONPATH=tests $(BIN)/python -m benchmarks.interfaces

bench-batch: install
	PYTHONPATH=tests $(BIN)/python -m benchmarks.batch $(ARGS)

.venv-peers: benchmarks/peers-requirements.txt
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet --requirement $<
	touch $@

test-llama: install
	$(BIN)/pytest tests/llama/real_server.py

test-notebooks: install
	$(BIN)/pytest --numprocesses 2 tests/notebooks/run_all.py

test-train: install
	$(BIN)/python -m pip install --quiet $(PINS) \
		--config-settings editable_mode=strict --editable '.[train]'
	$(BIN)/pytest tests/weights/training.py

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(PINS) \
		--config-settings editable_mode=strict --editable '.[$(EXTRAS)]'
	rm -f .venv/installed-*
	touch $@
