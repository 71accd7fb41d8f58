PYTHON ?= python3
BIN := .venv/bin
OLDEST := .venv-oldest/bin
NEWEST := .venv-newest/bin
PARALLEL := -n auto --dist worksteal

# Compiling all the dependencies to bytecode takes a minute, so the tests leave Python to compile and keep
# only what they import.
BYTECODE := --compile-bytecode
test test-fast test-slow lint: BYTECODE :=
unexport PYTHONDONTWRITEBYTECODE

# The newest Python for which every dependency has a release.
NEWEST_VERSION ?= 3.14
NEWEST_PYTHON ?= python$(NEWEST_VERSION)
VERSION_SENSITIVE := tests/test_versions.py tests/symbolic tests/rooms/test_reader.py tests/rooms/test_rules.py \
	tests/stories/states $(addprefix tests/runtime/test_,files_and_source.py jit.py neighbours.py state.py)

.PHONY: demo test test-fast test-slow lint oldest newest newest-quick bench pins

demo: .venv/ready
	cat examples/sum_mod.py
	$(BIN)/hatlab check rainbow examples/sum_mod.py
	$(BIN)/hatlab compare bulb hybrid two-stage collector rebroadcast --trials 2000 --seed 1

# Side by side, because mypy uses only one core.
test: .venv/ready
	$(MAKE) -j2 lint test-fast

test-fast: .venv/ready
	$(BIN)/pytest $(PARALLEL) -m "not slow" --hypothesis-profile quick

# The random tests run again here, on three times as many examples.
test-slow: .venv/ready
	$(BIN)/pytest $(PARALLEL) -m "slow or hypothesis"

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests, with each dependency at its lower bound. ONLY=tests/cli runs a part of them.
oldest:
	$(PYTHON) -m venv --clear .venv-oldest
	$(OLDEST)/pip install --quiet --disable-pip-version-check uv
	$(OLDEST)/uv pip install --quiet --compile-bytecode --python $(OLDEST)/python --resolution lowest-direct -r pyproject.toml --extra cluster
	$(OLDEST)/pip freeze > .venv-oldest/lowest.txt
	$(OLDEST)/uv pip install --quiet --compile-bytecode --python $(OLDEST)/python -c .venv-oldest/lowest.txt -e '.[dev]'
	$(OLDEST)/pytest $(or $(ONLY),$(PARALLEL))

# The tests, on the newest Python.
newest: .venv-newest/ready-$(NEWEST_VERSION)
	$(NEWEST)/python -m pytest $(or $(ONLY),$(PARALLEL))

# Only those of the code that reads, follows or carries users' Python.
newest-quick: .venv-newest/ready-$(NEWEST_VERSION)
	$(NEWEST)/python -m pytest $(PARALLEL) $(VERSION_SENSITIVE)

# ONLY=hats runs benchmarks/hats.py alone.
bench: .venv/ready
	for family in $(or $(ONLY),hats everyday tables stories bulb protocols solve sure_wins solve_stories solve_teams one_player classics first_run peers deduce coast calls sizes); do $(BIN)/python -m benchmarks.$$family || exit; done

# Record the versions now in .venv.
pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt uv
	$(BIN)/uv pip install --quiet $(BYTECODE) --python $(BIN)/python -c constraints.txt -e '.[cluster,dev]'
	touch $@

.venv-newest/ready-%: pyproject.toml constraints.txt
	rm -rf .venv-newest
	$(NEWEST_PYTHON) -m venv .venv-newest \
		|| micromamba create --quiet --yes --prefix ./.venv-newest --channel conda-forge python=$* pip \
		|| { echo "This needs Python $* or micromamba on PATH, or NEWEST_PYTHON=path/to/python." >&2; exit 1; }
	$(NEWEST)/python -m pip install --quiet --disable-pip-version-check --root-user-action ignore uv
	$(NEWEST)/uv pip install --quiet --compile-bytecode --python $(NEWEST)/python -c constraints.txt -e '.[cluster,dev]'
	touch $@
