PYTHON ?= python3
CORES ?= all
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda || true)
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: report test test-slow test-slurm test-install lint gpu cfd install

report: install
	$(BIN)/lgi run --cores $(CORES)

test: install
	$(PYTEST) -m "not slow"

# Whole workflows, other processes, and the long statistical tests.
test-slow: install
	$(PYTEST) -m slow

# As root, with Debian's slurmctld, slurmd, slurm-client, slurmdbd, munge, mariadb-server and iproute2.
test-slurm: install
	unshare --net $(BIN)/python tests/slurm_cluster.py $(BIN)/python -m pytest tests/test_slurm.py

test-install: install
	LGI_TEST_INSTALL=1 $(BIN)/python -m pytest tests/test_packaging.py -k fresh_environment

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

# Uses the Python at hand, which needs only a CUDA build of torch, PyG, numba, triton, SciPy and pytest.
gpu:
	@$(PYTHON) -c 'import sys, torch; torch.cuda.is_available() or sys.exit("torch finds no CUDA device")'
	$(PYTHON) -m pytest -m gpu $(addprefix tests/test_,$(addsuffix .py,sampling sampling_law layers training checkpoints cuda))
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
