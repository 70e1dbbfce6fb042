PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock
QGIS_CONDA ?= $(HOME)/.cache/hydrorate-qgis

.PHONY: serve test lint generate lock bench mutate clients qgis test-qgis

serve: .venv/.service
	$(BIN)/hydrorate serve $(ARGS)

test: .venv/.tools
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.generate --check

clients: .venv-clients/.installed tests/clients/node_modules

mutate: .venv/.tools
	$(BIN)/python -m tools.mutate $(ARGS)

generate: .venv/.tools
	$(BIN)/python -m tools.generate

qgis:
	$(PYTHON) -m tools.qgis_zip dist/hydrorate-qgis.zip

test-qgis: .venv/.tools $(QGIS_CONDA)/bin/qgis_process
	QGIS_CONDA=$(QGIS_CONDA) $(BIN)/python -m pytest tests/qgis_plugin $(ARGS)

$(QGIS_CONDA)/bin/qgis_process:
	micromamba create --yes --prefix $(QGIS_CONDA) --override-channels --channel conda-forge qgis

lock: .venv/.tools
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

bench: .venv/.tools .venv-peers/.installed
	$(BIN)/python -m benchmarks $(ARGS)

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "hydrorate needs Python 3.11 or later; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.service: .venv/pyvenv.cfg pyproject.toml requirements.lock
	$(INSTALL) --editable .
	touch $@

.venv/.tools: .venv/pyvenv.cfg pyproject.toml requirements.lock
	$(INSTALL) --editable '.[test,lint]'
	touch .venv/.service $@

.venv-peers/.installed: benchmarks/peers/requirements.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --requirement $<
	touch $@

# The generator needs an older httpx than the tests do.
.venv-clients/.installed: tests/clients/requirements.txt
	$(PYTHON) -m venv .venv-clients
	.venv-clients/bin/python -m pip install --quiet --requirement $<
	touch $@

tests/clients/node_modules: tests/clients/package.json
	npm install --silent --no-package-lock --prefix tests/clients
	touch $@
