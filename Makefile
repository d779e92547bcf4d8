PYTHON ?= python3
BIN = .venv/bin
PACKAGES = agent knowledge tools youju

# Neither server runs as root, and the user they then run as cannot read a private home.
YOUJU_SERVICES ?= $(if $(filter 0,$(shell id -u)),/var/cache/youju-services,$(CURDIR)/.services)
SERVICES = $(if $(YOUJU_TEST_POSTGRES_URL),,postgresql) $(if $(YOUJU_TEST_OPENSEARCH_URL),,opensearch)

.PHONY: demo serve test test-services test-semantic test-ocr test-models lint bench
.PRECIOUS: .venv/.with-%

demo: .venv/.installed
	@$(BIN)/python local.py

serve: .venv/.with-server
	$(BIN)/youju serve

test: .venv/.with-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

test-services: .venv/.with-dev $(SERVICES:%=$(YOUJU_SERVICES)/%/.installed)
	YOUJU_SERVICES="$(YOUJU_SERVICES)" $(BIN)/python -m pytest -m services

test-semantic: .venv/.with-dev .venv/.with-semantic
	$(BIN)/python -m pytest -m semantic

test-ocr: .venv/.with-dev .venv/.with-ocr
	$(BIN)/python -m pytest -m ocr

test-models: .venv/.with-test-models $(YOUJU_SERVICES)/llama.cpp/.installed
	YOUJU_SERVICES="$(YOUJU_SERVICES)" $(BIN)/python -m pytest -m models

lint: .venv/.with-dev .venv/.with-semantic
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# It writes its own corpus, unless EVAL names a folder of public text. See docs/speed.md.
bench: .venv/.with-bench .venv/peer
	$(BIN)/python -m benchmarks.speed $(if $(EVAL),"$(EVAL)") --peer "bm25s=$(CURDIR)/.venv/peer/bin/python" $(BENCH)

# On its own, since bm25s starts more slowly beside SciPy.
.venv/peer: | .venv/.installed
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet bm25s rjieba pystemmer

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "youju needs Python 3.11 or newer. Name one: make PYTHON=python3.13")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q $(PACKAGES)
	@touch $@

.venv/.with-%: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@

$(YOUJU_SERVICES)/llama.cpp/.installed:
	umask 022 && micromamba create -y -q -p "$(@D)" -c conda-forge "llama.cpp=9222=cpu*"
	@touch "$@"

$(YOUJU_SERVICES)/%/.installed:
	umask 022 && micromamba create -y -q -p "$(@D)" -c conda-forge $*
	@touch "$@"
