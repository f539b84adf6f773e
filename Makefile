PYTHON ?= python$(shell cat .python-version)
CORES ?= all
export PATH := $(CURDIR)/.venv/bin:$(PATH)
# Each job of the workflow is a new process, which would compile the package again.
unexport PYTHONDONTWRITEBYTECODE
BIN = .venv/bin

.PHONY: figures offline test lint docs benchmarks calibration

figures: .venv/ready
	$(BIN)/snakemake --cores $(CORES)

offline: .venv/ready
	$(BIN)/snakemake --cores $(CORES) --config offline=true

# Two workers with idle BLAS threads of their own would slow each other down.
test: .venv/ready
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 $(ARGS)

lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

docs: .venv/ready
	$(BIN)/python workflow/reference.py > docs/config.md
	$(BIN)/python docs/api.py > docs/api.md

benchmarks: .venv/ready
	$(BIN)/python benchmarks/run.py $(ARGS)

calibration: .venv/ready
	$(BIN)/snakemake --cores $(CORES) calibration --config calibration_clouds=32000
	cp results/calibration/calibration.json src/dimscope/estimate/

.venv/ready: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[cluster,dev]'
	touch $@
