# More environments for `make test-all`. To use ones that you already have, set these variables
# to their interpreters. FHElium needs Python 3.12 and a C++ compiler.
PYTHON_312 ?= python3.12
FHELIUM_PYTHON := $(abspath .venv-fhelium)/bin/python
ML_PYTHON := $(abspath .venv-ml)/bin/python
export IR_TRACE_FHELIUM_PYTHON ?= $(FHELIUM_PYTHON)
export IR_TRACE_ML_PYTHON ?= $(ML_PYTHON)

test-extended: \
	$(if $(filter $(FHELIUM_PYTHON),$(IR_TRACE_FHELIUM_PYTHON)),.venv-fhelium/.installed) \
	$(if $(filter $(ML_PYTHON),$(IR_TRACE_ML_PYTHON)),.venv-ml/.installed)

# FHElium is compiled against the torch that is installed, by the ninja beside it.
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
