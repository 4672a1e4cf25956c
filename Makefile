PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: setup demo test test-slurm test-install lint format bench config constraints

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# The second step adds spaCy's model and ffmpeg. Only WhyAct and the tests need them, so the demo leaves it out.
setup: .venv/installed
	$(BIN)/python -m vidcause.prepare

demo: .venv/installed
	$(BIN)/vidcause run results/changeit/metrics.json

test: setup
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

test-slurm: setup
	$(BIN)/pytest -m slurm

test-install: setup
	$(BIN)/pytest -m install

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/rules

format: .venv/installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow/rules

BENCHMARKS ?= sampler features speech locate find training category startup copies frames scale whyact_corpus whyact_models review review_order accuracy endurance
QUIET := HF_HUB_DISABLE_PROGRESS_BARS=1 TRANSFORMERS_VERBOSITY=error
bench: setup
	for name in $(BENCHMARKS); do echo "== $$name"; $(QUIET) $(BIN)/python benchmarks/$$name.py || exit 1; done

config: .venv/installed
	$(BIN)/python -m vidcause.config.template > config/config.yaml

# yt-dlp and its helpers stay unpinned, since YouTube keeps changing. So do torch's CUDA libraries.
constraints:
	$(BIN)/pip list --format freeze | sed 's/+cpu$$//' \
		| grep -viE '^(vidcause|pip|setuptools|yt.dlp|deno|curl.cffi|en.core.web|nvidia|triton|cuda)' > constraints.txt
