# `make test-all` adds the tests that need TVM, TileLang, Notebook 7, marimo or Firefox,
# and runs those of notebooks on the lowest versions that pyproject.toml admits.
# TileLang carries its own TVM, so each has an environment of its own. To use ones that you
# already have, set these variables to their interpreters.
TVM_PYTHON := $(abspath .venv-tvm)/bin/python
TILELANG_PYTHON := $(abspath .venv-tilelang)/bin/python
export IR_TRACE_TVM_PYTHON ?= $(TVM_PYTHON)
export IR_TRACE_TILELANG_PYTHON ?= $(TILELANG_PYTHON)
EXTENDED_ENVIRONMENTS := \
	$(if $(filter $(TVM_PYTHON),$(IR_TRACE_TVM_PYTHON)),.venv-tvm/.installed) \
	$(if $(filter $(TILELANG_PYTHON),$(IR_TRACE_TILELANG_PYTHON)),.venv-tilelang/.installed)

.PHONY: test-all test-extended test-lowest

test-all: test test-extended test-lowest

test-lowest: .venv-lowest/.installed build compilers
	.venv-lowest/bin/python -m pytest tests/notebook

test-extended: $(VENV)/.hosts $(EXTENDED_ENVIRONMENTS) build browser compilers
	@.ci/install-tools firefox
	$(BIN)/pytest -m extended $(ARGS)

$(VENV)/.hosts: $(VENV)/.developing
	$(BIN)/uv pip install --python $(BIN)/python 'notebook>=7' marimo
	touch $@

# The kernel is Colab's. The second install adds only what the tests need, and upgrades nothing.
.venv-lowest/.installed: pyproject.toml $(VENV)/.created
	$(PYTHON) -m venv --clear $(@D)
	$(BIN)/uv pip install --python $(@D)/bin/python --resolution lowest-direct \
		-r pyproject.toml --extra export --extra run ipykernel==6.17.1
	$(BIN)/uv pip install --python $(@D)/bin/python hypothesis pytest 'xdsl>=0.73,<0.76'
	touch $@

.venv-tvm/.installed: pyproject.toml $(VENV)/.created
	$(PYTHON) -m venv $(@D)
	$(BIN)/uv pip install --python $(TVM_PYTHON) -r pyproject.toml \
		'apache-tvm==0.27.*' ipykernel pytest pytest-notebook
	touch $@

# torch comes first and through pip, which takes a CPU build where one is on offer.
.venv-tilelang/.installed: pyproject.toml $(VENV)/.created
	$(PYTHON) -m venv $(@D)
	$(TILELANG_PYTHON) -m pip install --quiet torch==2.13.0
	$(BIN)/uv pip install --python $(TILELANG_PYTHON) -r pyproject.toml tilelang==0.1.16 pytest
	touch $@
