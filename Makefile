PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup setup-train demo test lint

setup: .venv/ready

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev,web]"
	touch $@

setup-train: setup
	$(BIN)/pip install --quiet --editable ".[train]"

demo: setup
	mkdir -p demo
	$(BIN)/reviewlens analyze examples/headphones.csv --study demo/headphones.study --report demo/headphones.html

test: setup lint
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
