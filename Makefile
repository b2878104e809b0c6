PYTHON ?= python3
PORT ?= 8765
BIN := .venv/bin
FOLDERS := actors cli clients engine net server store

.PHONY: setup demo cluster test test-slow test-all lint format

setup: .venv/ready

$(BIN)/python:
	$(PYTHON) -m venv .venv

# The demo needs none of the tools that take most of the time to install.
$(BIN)/fracas: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -qq --editable .

# mypy and editors cannot follow the package map in pyproject.toml, so they get a tree of links.
.venv/ready: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -qq --editable '.[cluster,test,lint]'
	mkdir -p .venv/types/fracas
	for folder in $(FOLDERS); do ln -sfn ../../../$$folder .venv/types/fracas/$$folder; done
	touch $@

# The server's log goes to a file, since the terminal shows the fights.
demo: $(BIN)/fracas
	@mkdir -p build && rm -f build/demo.log
	@$(BIN)/fracas serve --demo --port $(PORT) --db build/demo.db 2>build/demo.log & server=$$!; \
	trap 'kill $$server 2>/dev/null; wait $$server' EXIT; trap 'exit 0' INT TERM; \
	until grep -qs listening build/demo.log; do \
		kill -0 $$server 2>/dev/null || { cat build/demo.log >&2; exit 1; }; sleep 0.1; \
	done; \
	page=http://127.0.0.1:$(PORT)/; echo "Watch and play at $$page"; \
	if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		$(BIN)/python -m webbrowser $$page >/dev/null 2>&1 & \
	fi; \
	$(BIN)/fracas watch --url ws://127.0.0.1:$(PORT)/ws

# PostgreSQL, NATS, three nodes and nginx on loopback; see docs/operations.md.
cluster: setup
	@exec $(BIN)/python deploy/local_cluster.py --port $(PORT) $(ARGS)

# Many tests wait for a server or a clock, so workers may outnumber cores.
PYTEST := $(BIN)/pytest --numprocesses 4 --dist worksteal

test: setup
	$(PYTEST) -m 'not slow' $(ARGS)

test-slow: setup
	$(PYTEST) -m slow $(ARGS)

test-all: setup
	$(PYTEST) $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	MYPYPATH=.venv/types $(BIN)/mypy --strict --namespace-packages -p fracas -p bench
	$(BIN)/mypy --strict deploy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff format --quiet
	$(BIN)/ruff check --fix --quiet

# Measurements; see docs/performance.md. Pass options as in `make bench ARGS='turns --rounds 1'`.
.PHONY: bench bench-scale lint-peer

bench: setup
	@$(BIN)/python -m bench.versus $(ARGS)

bench-scale: setup
	@$(BIN)/python -m bench.scale $(ARGS)

lint-peer: node_modules/.ready
	npm ci --silent --prefix bench/colyseus
	npx tsc --project bench/colyseus

# The TypeScript side, which needs Node 20 or later. Nothing above does.
.PHONY: setup-ts lint-ts format-ts page protocol

setup-ts: node_modules/.ready

node_modules/.ready: package-lock.json
	npm ci --silent --ignore-scripts
	touch $@

lint-ts: setup-ts
	npm run --silent lint

format-ts: setup-ts
	npm run --silent format

# Run it after a change to clients/web or clients/typescript.
page: setup-ts
	npm run --silent --workspace clients/web build

# Run it after a change to net/wire.
protocol: setup setup-ts
	$(BIN)/python -m fracas.net.wire.schema >docs/protocol.schema.json
	npm run --silent --workspace clients/typescript types >clients/typescript/src/protocol.generated.ts
	$(BIN)/python -m fracas.net.wire.csharp >clients/csharp/Runtime/Protocol.generated.cs
