PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadgroup

.PHONY: start setup test lint proofs mutants example site

start: setup  ## Open the course in JupyterLab; ARGS="--lang zh" for the Chinese edition
	$(BIN)/nncourse start $(ARGS)

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "This course needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[site,gpt2,dev]'
	touch $@

test: setup
	$(PYTEST) -m 'not proof'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

proofs: setup  ## Mutants, other seeds, the whole site and the installed wheel
	$(PYTEST) -m proof

mutants: setup
	$(PYTEST) tests/content/chapters/test_mutants.py

example: setup  ## A class of four, from a handout to the final mark
	$(BIN)/python scripts/example_class.py build/example-class

site: setup
	$(BIN)/nncourse site build/site --solutions
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site 8000
