PYTHON ?= python3
BIN := .venv/bin
FOLDERS := actors cli clients engine net store

.PHONY: setup demo test lint format

setup: .venv/ready

# mypy and editors cannot follow the package map in pyproject.toml, so they get a tree of links.
.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	mkdir -p .venv/types/fracas
	for folder in $(FOLDERS); do ln -sfn ../../../$$folder .venv/types/fracas/$$folder; done
	touch $@

test: setup
	$(BIN)/pytest --numprocesses 2

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	MYPYPATH=.venv/types $(BIN)/mypy --strict --namespace-packages -p fracas
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff format --quiet
	$(BIN)/ruff check --fix --quiet
