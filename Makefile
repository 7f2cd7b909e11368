PYTHON ?= python3
CORES ?= all
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda || true)
BIN := .venv/bin

.PHONY: report test lint gpu cfd install

report: install
	$(BIN)/snakemake --cores $(CORES)

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# Uses the Python at hand, which needs only a CUDA build of torch, PyG, numba, triton, SciPy and pytest.
gpu:
	@$(PYTHON) -c 'import sys, torch; torch.cuda.is_available() or sys.exit("torch finds no CUDA device")'
	$(PYTHON) -m pytest -m gpu $(addprefix tests/test_,$(addsuffix .py,sampling sampling_law layers training cuda))
	$(PYTHON) -m lgi.benchmark --device cuda

# Gmsh and SU2, for the aero dataset. The workflow looks for them here after PATH.
cfd: .cfd/bin/SU2_CFD

.cfd/bin/SU2_CFD:
	$(if $(CONDA),,$(error make cfd needs micromamba, mamba or conda))
	$(CONDA) env create -y -p $(CURDIR)/.cfd -f envs/cfd.yaml

install: .venv/.installed

.venv/.installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("lgi needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r envs/requirements.txt
	$(BIN)/python -m pip install --no-deps -e .
	touch $@
