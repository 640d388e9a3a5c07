package shell

import (
	"fmt"
	"strings"
	"testing"
)

// spellChecks writes checks as "kind: runner [only]; ...".
func spellChecks(checks []Check) string {
	var parts []string
	for _, c := range checks {
		part := fmt.Sprintf("%s: %s", c.Kind, c.Runner)
		if len(c.Only) > 0 {
			part += " [" + strings.Join(c.Only, ", ") + "]"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func TestChecks(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{"go test ./...", "test: go test"},
		{"go test", "test: go test [.]"},
		{"CGO_ENABLED=0 timeout 60 go test -v -count 1 -run=TestA ./a/ 2>&1 | tail -5", "test: go test [./a, -run TestA]"},
		{"cd api && go test -tags slow ./...", "test: go test -tags=slow [./api/...]"},
		{"cd /src/app && go vet ./... && go build -o bin/x ./cmd/x", "lint: go vet; build: go build [./cmd/x]"},
		{"npm run lint && npm test -- cart.test.ts", "lint: npm run lint; test: npm test [cart.test.ts]"},
		{"pnpm --filter web test", "test: pnpm test [--filter web]"},
		{"yarn workspace web typecheck", "build: yarn typecheck [--filter web]"},
		{"npm --prefix web run build", "build: npm run build [web]"},
		{"pnpm vitest run src/a.test.ts -t 'adds up'", "test: vitest run [src/a.test.ts, -t adds up]"},
		{"npx -y tsc --noEmit", "build: tsc"},
		{"./node_modules/.bin/eslint . --max-warnings 0", "lint: eslint"},
		{"turbo run lint test --filter=web", "lint: turbo run lint [--filter web]; test: turbo run test [--filter web]"},
		{"nx run-many -t test", "test: nx run-many test"},
		{"bun test", "test: bun test"},
		{"node --test test/a.js", "test: node --test [test/a.js]"},
		{"uv run --with x python3.12 -m pytest -xq tests/test_a.py::test_b -k 'a or b'", "test: pytest [tests/test_a.py::test_b, -k a or b]"},
		{"python manage.py test shop", "test: manage.py test [shop]"},
		{"poetry run ruff check . && mypy src", "lint: ruff check; build: mypy [src]"},
		{"cargo +nightly clippy --all-targets -- -D warnings", "lint: cargo clippy"},
		{"cargo test -p core parse -- --nocapture", "test: cargo test [parse, -p core]"},
		{"./mvnw -q clean test -Dtest=CartTest", "test: mvn test [-Dtest CartTest]"},
		{"./gradlew :app:testDebugUnitTest --tests Cart", "test: gradle :app:testDebugUnitTest [--tests Cart]"},
		{"dotnet test --filter Cart", "test: dotnet test [--filter Cart]"},
		{"bundle exec rspec spec/a_spec.rb:12", "test: rspec [spec/a_spec.rb:12]"},
		{"php artisan test", "test: artisan test"},
		{"make -j 4", "build: make"},
		{"make lint check V=1", "lint: make lint; test: make check"},
		{"cmake --build out && ctest -R io", "build: cmake --build; test: ctest [-R io]"},
		{"bash scripts/run_tests.sh", "test: scripts/run_tests.sh"},
		{`bash -lc "cd web && npm test"`, "test: npm test [web]"},
		{"docker compose -f dev.yml exec -T api pytest", "test: pytest"},
		{"mise exec go@1.22 -- go test ./...", "test: go test"},
		{`go test ./... && git commit -m "cut off`, "test: go test"},
		{`cd C:\app; .\gradlew.bat test 2>&1 | Select-Object -Last (3)`, "test: gradle test"},

		{"pip install pytest", ""}, {"npm install jest", ""}, {"npm ci", ""}, {"grep test a.go", ""},
		{`echo "go test"`, ""}, {`git commit -m "fix test"`, ""}, {"pytest --version", ""}, {"go test --help", ""},
		{"test -f a", ""}, {"which pytest", ""}, {"command -v jest", ""}, {"make -n test", ""}, {"npm run test:setup", ""},
		{"prettier --write .", ""}, {"gofmt -l -w .", ""}, {"cat <<EOF\ngo test\nEOF", ""}, {"docker build .", ""},
		{"python /tmp/test_it.py", ""}, {"npx playwright install", ""}, {"mkdir build", ""}, {"make docker-build", ""},
	} {
		if got := spellChecks(Parse(c[0]).Checks); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestCovers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pass, failed string
		want         bool
	}{
		{"go test ./...", "go test ./a -run X", true},
		{"make test", "go test ./a -run X", true},
		{"go test ./a -run X", "go test ./...", false},
		{"go test ./a", "make test", false},
		{"go test ./a/...", "cd a/b && go test", true},
		{"go test ./a", "go test ./a/b", false},
		{"go test ./a -run 'TestA|TestB'", "go test ./a -run TestA_empty", true},
		{"go test ./a -run TestA", "go test ./a -run 'TestA|TestB'", false},
		{"go test ./...", "go test -tags slow ./...", false},
		{"go test -race -tags slow ./...", "go test -tags=slow ./a", true},
		{"make test-slow", "go test -tags slow ./a", true},
		{"make lint", "make test", false},
		{"npm test", "npm run test", true},
		{"npm test", "npx vitest run a.test.ts", true},
		{"npm test", "npm run test:e2e", false},
		{"npm run test:unit", "npm run test:e2e", false},
		{"npm run test:all", "npm run test:e2e", true},
		{"npm test", "npx playwright test", false},
		{"npm test", "pytest", false},
		{"cd web && npm test", "cd api && npm test", false},
		{"npm run typecheck", "npx tsc --noEmit", true},
		{"npm run build", "npx tsc --noEmit", false},
		{"pytest tests", "pytest tests/test_a.py::test_b", true},
		{"pytest tests/test_a.py", "pytest tests/test_ab.py", false},
		{"ruff check", "eslint .", false},
	} {
		if got := Parse(c.pass).Checks[0].Covers(Parse(c.failed).Checks[0]); got != c.want {
			t.Errorf("%q covers %q: got %v", c.pass, c.failed, got)
		}
	}
}

func TestFiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ line, writes, discards string }{
		{"sed -i 's/a/b/' a.go b.go", "a.go b.go", ""},
		{"cd web && sed -i '' -e 's/a/b/' -e 's/c/d/' a.ts", "web/a.ts", ""},
		{"perl -pi -e 's/a/b/' a.pl", "a.pl", ""},
		{"sed -n 1,5p a.go", "", ""},
		{"cat <<'EOF' > a.txt\nrm b\nEOF", "a.txt", ""},
		{"echo x >> .gitignore 2>/dev/null; echo y | tee -a b", ".gitignore b", ""},
		{"mv a b; cp c d/; git rm e; rm -f *.o $X", "a b d/c e", ""},
		{"apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.py\n*** End Patch\nEOF", "a.py", ""},
		{"go test ./... > log; make test | tee log2", "", ""},
		{"cat > a.txt <<EOF\ncut off", "a.txt", ""},
		{"git checkout -- a b", "", "a b"},
		{"git checkout src/a.go", "", "src/a.go"},
		{"git -C web restore .", "", "web"},
		{"git reset --hard", "", "."},
		{"git reset --hard origin/main; git checkout release/1.2; git checkout main -- a", "", ""},
		{"git restore --staged a; git checkout --theirs a.go", "", ""},
	} {
		got := Parse(c.line)
		if strings.Join(got.Writes, " ") != c.writes || strings.Join(got.Discards, " ") != c.discards {
			t.Errorf("%s: writes %q, discards %q", c.line, got.Writes, got.Discards)
		}
	}
}

func TestPurpose(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		line, category, program string
		changes                 bool
	}{
		{"", "shell", "", false},
		{"git add . && git commit -m x && git push -u origin x", "vcs", "git push", true},
		{"git -C a log | head", "vcs", "git log", false},
		{"git branch -a", "vcs", "git branch", false},
		{"gh api repos/a/b --jq .id", "vcs", "gh api", false},
		{"docker compose -f a.yml up -d", "shell", "docker compose up", true},
		{"chmod +x deploy.sh && ./deploy.sh prod | tail", "shell", "./deploy.sh", true},
		{"npm run migrate", "shell", "npm run migrate", true},
		{"make generate", "shell", "make generate", true},
		{"cd a && rg x | head", "search", "rg", false},
		{"cat a | grep x", "read", "cat", false},
		{"curl -s localhost:3000 | jq .", "web", "curl", false},
		{"sed -i s/a/b/ *.go", "edit", "sed", true},
		{"make lint test", "test", "make test", false},
		{"make fmt && make lint", "lint", "make lint", true},
		{"eslint --fix .", "lint", "eslint", true},
	} {
		if got := Parse(c.line); got.Category != c.category || got.Program != c.program || got.Changes != c.changes {
			t.Errorf("%s: got %s, %q, %v", c.line, got.Category, got.Program, got.Changes)
		}
	}
}

func TestNeedsOutput(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]bool{
		"pytest": false, "cd a && pytest && echo ok": false, "ls | head": false, "pytest || exit 1": false,
		"set -euo pipefail; pytest | tail": false, "set -e\npytest\necho done": false,
		"pytest | tail": true, "pytest || true": true, "pytest; echo done": true, "gofmt -l .": true,
	} {
		if Parse(line).NeedsOutput() != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, run := range runs {
		f.Add(run.line)
	}
	for _, line := range []string{"sed -i '' -e", "git -C", "bash -c 'sh -c \"x", "find -exec", "yarn workspace a pnpm jest", "cp a b > c <<E\nE"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		command := Parse(line)
		for _, check := range command.Checks {
			if check.Runner == "" || !check.Covers(check) {
				t.Errorf("bad check %+v", check)
			}
		}
		if len(command.Writes) > 0 && !command.Changes {
			t.Error("it writes and changes nothing")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		Parse("cd /src/app && make fmt && go test ./internal/cart -run TestTotal -v 2>&1 | tail -30")
	}
}
