# `make test-all` adds the tests that need a large compiler, Notebook 7, marimo or Firefox,
# and runs those of notebooks on the lowest versions that pyproject.toml admits.
# The compilers cannot share an environment. To use ones that you already have, set the IR_TRACE
# variables to their interpreters. PyPTO is tested only where IR_TRACE_PYPTO_PYTHON is set.
PYTHON_312 ?= python3.12
TVM_PYTHON := $(abspath .venv-tvm)/bin/python
TILELANG_PYTHON := $(abspath .venv-tilelang)/bin/python
FHELIUM_PYTHON := $(abspath .venv-fhelium)/bin/python
ML_PYTHON := $(abspath .venv-ml)/bin/python
export IR_TRACE_TVM_PYTHON ?= $(TVM_PYTHON)
export IR_TRACE_TILELANG_PYTHON ?= $(TILELANG_PYTHON)
export IR_TRACE_FHELIUM_PYTHON ?= $(FHELIUM_PYTHON)
export IR_TRACE_ML_PYTHON ?= $(ML_PYTHON)
EXTENDED_ENVIRONMENTS := \
	$(if $(filter $(TVM_PYTHON),$(IR_TRACE_TVM_PYTHON)),.venv-tvm/.installed) \
	$(if $(filter $(TILELANG_PYTHON),$(IR_TRACE_TILELANG_PYTHON)),.venv-tilelang/.installed) \
	$(if $(filter $(FHELIUM_PYTHON),$(IR_TRACE_FHELIUM_PYTHON)),.venv-fhelium/.installed) \
	$(if $(filter $(ML_PYTHON),$(IR_TRACE_ML_PYTHON)),.venv-ml/.installed)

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

# FHElium needs Python 3.12, CMake and a C++ compiler. It is built against the torch that is installed.
.venv-fhelium/.installed: pyproject.toml $(VENV)/.created
	$(BIN)/uv venv --allow-existing --python $(PYTHON_312) $(@D)
	$(BIN)/uv pip install --python $(FHELIUM_PYTHON) torch==2.13.0 scikit-build-core==1.0.3 ninja
	CMAKE_ARGS=-DFHELIUM_NATIVE_BACKENDS=CPU \
		$(BIN)/uv pip install --python $(FHELIUM_PYTHON) --no-build-isolation fhelium==0.30.0
	$(BIN)/uv pip install --python $(FHELIUM_PYTHON) -r pyproject.toml --extra svg pytest
	touch $@

.venv-ml/.installed: pyproject.toml $(VENV)/.created
	$(PYTHON) -m venv $(@D)
	$(ML_PYTHON) -m pip install --quiet torch==2.13.0
	$(BIN)/uv pip install --python $(ML_PYTHON) -r pyproject.toml \
		jax==0.10.2 triton==3.9.0 numba==0.68.1 iree-base-compiler==3.14.0 \
		hypothesis ipykernel pytest pytest-notebook
	touch $@
