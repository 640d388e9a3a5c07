CLAUDE_CODE_VERSION := 2.1.358
CLAUDE_CODE_DIR := .cache/claude-code-$(CLAUDE_CODE_VERSION)

.PHONY: build demo test e2e lint bench clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/...

demo: build
	@bin/mull demo

# The race detector needs a C compiler; without one the same tests run plain.
RACE = $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

test:
	go test $(RACE) ./...

$(CLAUDE_CODE_DIR)/installed:
	npm install --prefix $(@D) --no-audit --no-fund --ignore-scripts @anthropic-ai/claude-code@$(CLAUDE_CODE_VERSION)
	touch $@

e2e: $(CLAUDE_CODE_DIR)/installed
	CLAUDE_BIN="$$(ls "$(CURDIR)/$(CLAUDE_CODE_DIR)"/node_modules/@anthropic-ai/claude-code-*/claude | head -n 1)" \
		go test -tags e2e -count=1 -v ./internal/e2e

lint:
	go vet -tags e2e ./...
	golangci-lint run

bench: build
	go run ./internal/bench bin/mull

clean:
	rm -rf bin .cache
