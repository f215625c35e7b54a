# Each target makes the environment it needs.
PYTHON ?= python3

.PHONY: demo serve test lint model

demo: .venv/installed
	.venv/bin/whowrote scan examples

serve: .venv/serve-installed
	.venv/bin/whowrote serve

test: .venv-dev/installed
	.venv-dev/bin/pytest -n 2

lint: .venv-dev/installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy

model: .venv-dev/installed
	.venv-dev/bin/python -m recipes.bundled "$(or $(CORPUS),$(error give the corpus folder: make model CORPUS=path))"

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable .
	touch $@

.venv/serve-installed: .venv/installed
	.venv/bin/pip install --quiet --editable ".[serve]"
	touch $@

.venv-dev/installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/pip install --quiet --no-compile --editable ".[all,dev]"
	# Ray gives its processes 30 seconds to start, and compiling would take much of that.
	.venv-dev/bin/python -m compileall -qq -j 0 .venv-dev/lib/*/site-packages/ray || true
	touch $@
