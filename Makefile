PYTHON ?= python3
BIN := .venv/bin
JOBS ?= 3

.PHONY: demo test test-full lint benchmark setup

demo: setup  ## Start the demo shop, run the four steps, break it twice, and catch both.
	$(BIN)/python notebooks/demo.py

test: lint  ## Everything that CI runs.
	$(BIN)/pytest -n $(JOBS) --dist loadgroup --durations 10

test-full: test  ## Also the slowest tests, and those that install packages.
	$(BIN)/pytest -m full --durations 10

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: setup  ## What a baseline catches and what it leaves alone. It takes about 45 minutes.
	$(BIN)/python -m tests.benchmarks.detection

setup: .venv/installed
	@sh .ci/chromium $(BIN)

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "trout-nb needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
