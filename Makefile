PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
DEV := .venv/installed-dev

.PHONY: run chat test lint pins

run: $(INSTALLED)  ## make run ARGS="--task nli"
	$(BIN)/askwhy serve $(ARGS)

chat: $(INSTALLED)
	$(BIN)/askwhy chat $(ARGS)

test: $(DEV)
	$(BIN)/pytest $(ARGS)

lint: $(DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	$(BIN)/mypy

# Rasa's environment is Python 3.10 only, so pins for later Pythons are dropped.
pins: $(INSTALLED)
	$(BIN)/uv pip compile bot/inside_rasa/requirements.in --quiet --universal --python-version 3.10 --no-header \
		--no-annotate --output-file .venv/pins.txt
	grep -v "python_full_version >=" .venv/pins.txt > bot/inside_rasa/requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "askwhy needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# The tested torch, unless .venv has one already: install another build first to use that instead.
$(INSTALLED): pyproject.toml | $(BIN)/pip
	$(BIN)/pip show --quiet torch 2>/dev/null || $(BIN)/pip install torch==2.13.0
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --python $(BIN)/python --editable .
	touch $@

$(DEV): $(INSTALLED)
	$(BIN)/uv pip install --python $(BIN)/python --editable ".[dev]"
	touch $@
