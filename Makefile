PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
EFBENCH := $(BIN)/efbench
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# Several runs at once need several times the memory: LAUNCHER=hydra/launcher=joblib if you have it.
LAUNCHER ?=

ifneq ($(wildcard ../shared/data),)
export EFBENCH_DATA ?= $(abspath ../shared/data)
endif

.PHONY: run test lint test-ray test-neural test-install test-faults thesis sogaard best best-neural small-corpora bench bench-quick verify archive docs

run: $(VENV)/core
	@if $(EFBENCH) fetch brown_learned; then \
		echo "efbench run +experiment=brown_learned"; $(EFBENCH) run +experiment=brown_learned; \
	else \
		echo "The Brown corpus cannot be had here. Running on the small model-labelled sample instead."; \
		$(EFBENCH) run +experiment=sample; \
	fi

test: lint
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

docs: $(VENV)/dev
	$(BIN)/mkdocs build --strict

lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Ray probes cloud metadata addresses as it starts, so it gets a network with nothing but loopback.
test-ray: $(VENV)-ray/ready
	unshare --net --map-root-user sh -c 'ip link set lo up && $(VENV)-ray/bin/pytest -m ray tests/cli/test_run_command.py tests/output/test_shards.py'

test-neural: $(VENV)/dev $(VENV)/neural
	$(BIN)/pytest -m neural

test-install: $(VENV)/dev
	$(BIN)/pytest -m install

test-faults: $(VENV)/dev
	$(BIN)/python tests/kill_at_random.py

DTA := $(if $(EFBENCH_DTA),dta_18th dta_19th,dta_18th_sample dta_19th_sample)

thesis: $(VENV)/core
	$(EFBENCH) run -m +experiment=brown_learned 'seed=range(3)' $(LAUNCHER)
	$(EFBENCH) run -m +experiment=brown 'seed=range(7)' $(LAUNCHER)
	for name in $(DTA); do $(EFBENCH) run -m +experiment=$$name 'seed=range(4)' $(LAUNCHER) || exit; done
	$(EFBENCH) run -m +experiment=validator_settings 'seed=range(3)' $(LAUNCHER)
	for name in tagger_selection best_fold random_forest ensemble_forest_variants brown_learning_curve; do \
		$(EFBENCH) run +experiment=$$name $(LAUNCHER) || exit; done

sogaard: $(VENV)/core $(if $(wildcard $(EFBENCH_DATA)/italian/semfields.tsv*),,$(VENV)/italian)
	for name in sogaard sogaard_features sogaard_svm sogaard_cotraining sogaard_future; do \
		$(EFBENCH) run +experiment=$$name $(LAUNCHER) || exit; done

best: $(VENV)/core
	$(EFBENCH) run -m +experiment=best dataset=brown_learned,vietnamese $(LAUNCHER)
	$(EFBENCH) run +experiment=best_treebanks $(LAUNCHER)
	$(EFBENCH) run +experiment=best_masakhapos $(LAUNCHER)
	$(EFBENCH) run +experiment=all_combiners $(LAUNCHER)
	$(EFBENCH) run +experiment=boosted_forest_ablation
	$(EFBENCH) run +experiment=robustness

best-neural: $(VENV)/neural
	$(EFBENCH) run -m +experiment=neural \
		dataset.treebank=English-EWT,Italian-ParTUT,Thai-TUD,Tamil-TTB,Welsh-CCG,Uyghur-UDT,Vietnamese-VTB
	$(EFBENCH) run +experiment=best_masakhapos taggers=neural

small-corpora: $(VENV)/core
	for name in lexicon_curve raw_text_curve related_corpus_curve distilled; do \
		$(EFBENCH) run +experiment=$$name || exit; done
	$(EFBENCH) run +experiment=related_corpus_curve taggers=best 'study.tokens=[5000]' +study.rivals=false
	$(EFBENCH) run +experiment=related_corpus_curve taggers=best 'study.tokens=[5000]' dataset=masakhapos \
		dataset.language=xho dataset@knowledge.also=masakhapos knowledge.also.language=zul
	$(EFBENCH) run +experiment=from_related_italian
	$(EFBENCH) run +experiment=from_related_xhosa

# Both take one experiment as EXPERIMENT=name, and else all that are committed.
verify: $(VENV)/core
	$(EFBENCH) verify results/$(EXPERIMENT)

archive: $(VENV)/core
	for folder in $(if $(EXPERIMENT),results/$(EXPERIMENT),$(dir $(wildcard results/*/archive.json.gz))); do \
		$(EFBENCH) report --archive $$folder || exit; done

bench: bench-quick
	for name in against_release peers against_udpipe runs against_nltk robustness unlike_text scaling audit other_domains; do \
		$(BIN)/python benchmarks/$$name.py || exit; done

bench-quick: $(VENV)/bench
	$(BIN)/python benchmarks/commands.py

$(VENV)/core: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@echo "Installing efbench into $(VENV)"
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q src  # As pip does for an ordinary install.
	touch $@

$(addprefix $(VENV)/,dev neural italian bench): $(VENV)/core
	$(INSTALL) --editable '.[$(@F)]'
	touch $@

# Apart and unpinned: Ray's launcher needs an older cloudpickle than the pinned joblib allows.
$(VENV)-ray/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --editable '.[ray]' pytest hypothesis
	touch $@
