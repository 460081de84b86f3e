PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: self-check test lint gate regenerate install integration

# `make self-check TABLE=1` also lists the codes.
self-check: $(READY)
	@for manifest in fixtures/*/manifest.json; do $(BIN)/instrument verify $$manifest --self-check $(if $(TABLE),--table) || exit; done

# Many tests start Python, which without cached bytecode compiles each import anew.
test: $(READY)
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest -q -n auto --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

gate: $(READY)
	$(BIN)/instrument record --check
	$(BIN)/instrument gate
	$(BIN)/instrument gate --config validation/results.toml

regenerate: $(READY)
	$(BIN)/python -m tools.regenerate

install: $(READY)

integration: $(READY)
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --requirement requirements-integration.txt

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
