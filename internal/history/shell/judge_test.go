package shell

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	goPass = "ok  \tshop/cart\t0.01s\n"
	goFail = "Error: provoked\n--- FAIL: TestTotal (0.00s)\n    cart_test.go:8: starting\n    cart_test.go:9: got 1, want 2\nFAIL\nFAIL\tshop/cart\t0.01s\n"
	goSaid = "cart_test.go:9: got 1, want 2"
	// fine is the diagnostic expected of a run that is no failure.
	fine = "-"
)

var runs = []struct {
	line, output               string
	exitFailed                 bool
	passed, failed, diagnostic string
}{
	// Hidden failures.
	{"go test ./...", "", false, "go test", "", fine},
	{"go test ./... | tail", goFail, false, "", "go test", goSaid},
	{"go test ./... | tail", "Error: provoked\n" + goPass, false, "go test", "", fine},
	{"go test ./... | tail -1", "FAIL\n", false, "", "go test", ""},
	{"go test ./... | head -1", goPass, false, "", "", fine},
	{"go test ./... | grep ok", goPass, false, "", "", fine},
	{"go test ./... | grep FAIL", "Exit code 1", true, "", "", fine},
	{"pytest | tail", "collecting\n", false, "", "", fine},
	{"go build ./... 2>&1 | head", "", false, "go build", "", fine},
	{"go build ./... 2>/dev/null || true", "", false, "", "", fine},
	{"go build ./... && echo built || echo broken", "built\n", false, "go build", "", fine},
	{`pytest >log; echo "exit: $?"`, "exit: 1\n", false, "", "pytest", ""},
	{"npm run lint | tail", "\n> a@1.0.0 lint\n> eslint .\n", false, "npm run lint", "", fine},
	{"tsc | head; pytest | tail", "a.ts(1,2): error TS2304: No.\n3 passed in 0.1s", false, "pytest", "tsc", "a.ts(1,2): error TS2304: No."},
	{"pytest 2>&1 | tail", "bash: pytest: command not found", false, "", "pytest", "bash: pytest: command not found"},
	{"go vet ./...; cat app.log", "Error: old news", false, "", "", fine},
	{"go test ./...; make lint", goFail, false, "make lint", "go test", goSaid},

	// Chains.
	{"make fmt && make lint && make test", "a.go:1:2: bad name (revive)\nmake: *** [Makefile:4: lint] Error 1", true, "", "make lint", "a.go:1:2: bad name (revive)"},
	{"make lint test", goFail + "make: *** [Makefile:9: test] Error 1", true, "make lint", "make test", goSaid},
	{"mise run fmt && mise run lint", "[fmt] $ gofmt -w .\na.go:1:2: expected ';'\n[fmt] ERROR task failed", true, "", "", "a.go:1:2: expected ';'"},
	{"go build ./... && go test ./...", "# shop\n./a.go:3:2: undefined: x", true, "", "go build", "./a.go:3:2: undefined: x"},
	{"go build ./... && go test ./...", "./a_test.go:3:2: undefined: x\nFAIL\tshop [build failed]", true, "go build", "go test", "./a_test.go:3:2: undefined: x"},
	{"go test ./... && git push", goPass + " ! [rejected] a -> a (fetch first)\nerror: failed to push some refs", true, "go test", "", "! [rejected] a -> a (fetch first)"},
	{"npm run lint && npm run build", "> a@1 lint\n> eslint\n> a@1 build\n> vite build\nError: no entry", true, "npm run lint", "npm run build", "Error: no entry"},
	{"cd nope && pytest", "bash: cd: nope: No such file or directory", true, "", "", "bash: cd: nope: No such file or directory"},

	// No failures.
	{"grep x a", "Exit code 1", true, "", "", fine},
	{"diff a b", "Exit code 1\n< error: x", true, "", "", fine},
	{"cd a && which jq", "Exit code 1\njq not found", true, "", "", fine},
	{"pytest", "<tool_use_error>Sibling tool call errored</tool_use_error>", true, "", "", fine},
	{"pytest", "Exit code 137\n[Request interrupted by user for tool use]", true, "", "", fine},
	{"pytest", "Command running in background with ID: a1", false, "", "", fine},
	{"grep x a", "Exit code 2\ngrep: a: No such file or directory", true, "", "", "grep: a: No such file or directory"},

	// Framing.
	{"./up.sh", "Exit code: 1\nWall time: 1 seconds\nOutput:\nlog in first", true, "", "", "log in first"},
	{"./up.sh", "log in first\n\nCommand exited with code 1", true, "", "", "log in first"},
	{"turbo run build", "web:build: \x1b[31mError: no entry\x1b[0m\nweb:build:  ELIFECYCLE  Command failed", true, "", "turbo run build", "Error: no entry"},

	// Formats.
	{"go test -v", "=== RUN   TestA\n    a_test.go:3: failed on purpose\n--- PASS: TestA (0s)\n=== RUN   TestB\n    b_test.go:4: 3 items\n--- FAIL: TestB (0s)", true, "", "go test", "b_test.go:4: 3 items"},
	{"go test", "--- FAIL: TestB (0s)\n  b_test.go:4:\n  Error Trace:\t/a/b_test.go:4\n  Error:   \tReceived unexpected error:\n  disk full", true, "", "go test", "Error: Received unexpected error: disk full"},
	{"python a.py", "Traceback (most recent call last):\n  File \"a.py\", line 1\n    import yaml\nModuleNotFoundError: No module named 'yaml'", true, "", "", "ModuleNotFoundError: No module named 'yaml'"},
	{"pytest | tail -20", ">  assert f() == 2\nE       assert 1 == 2\nFAILED t.py::test_f - assert 1 == 2\n=== 1 failed, 3 passed in 0.1s ===", false, "", "pytest", "assert 1 == 2"},
	{"pytest | tail -2", "FAILED t.py::test_f - KeyError\n1 failed in 0.1s", false, "", "pytest", "FAILED t.py::test_f - KeyError"},
	{"python -m unittest", "FAIL: test_a (t.T.test_a)\nTraceback (most recent call last):\nAssertionError: 1 != 2\nFAILED (failures=1)", true, "", "unittest", "AssertionError: 1 != 2"},
	{"ruff check | tail", "E501 Line too long (99 > 88)\n --> a.py:1:89\nFound 1 error.", false, "", "ruff check", "E501 Line too long (99 > 88)"},
	{"mypy . | tail", "a.py:3: error: Missing return  [return]\nFound 1 error in 1 file", false, "", "mypy", "a.py:3: error: Missing return [return]"},
	{"jest | tail -40", "● Console\nError: provoked\n● cart › adds\n\nexpect(received).toBe(expected)\nTests:       1 failed, 2 passed, 3 total", false, "", "jest", "● cart › adds: expect(received).toBe(expected)"},
	{"jest | tail", "Tests:       3 passed, 3 total", false, "jest", "", fine},
	{"vitest | tail", " FAIL  a.test.ts > adds\nAssertionError: expected 1 to be 2\n Tests  1 failed | 2 passed (3)", false, "", "vitest", "AssertionError: expected 1 to be 2"},
	{"mocha | tail", "2 passing (4ms)\n1 failing\n1) adds:\nTypeError: f is not a function", false, "", "mocha", "TypeError: f is not a function"},
	{"node --test | tail -30", "not ok 1 - adds\n  error: '1 == 2'\n# pass 0\n# fail 1", false, "", "node --test", "1 == 2"},
	{"bun test | tail", "error: expect(received).toBe(expected)\n(fail) adds\n 2 pass\n 1 fail", false, "", "bun test", "error: expect(received).toBe(expected)"},
	{"eslint . | tail", "/a.js\n 1:2  warning  Hm  x\n 3:4  error  No console  no-console\n✖ 2 problems (1 error, 1 warning)", false, "", "eslint", "3:4 error No console no-console"},
	{"npm run lnt", "npm error code 1\nnpm error Missing script: \"lnt\"\nnpm error A complete log is at x", true, "", "", `Missing script: "lnt"`},
	{"node a.js", "throw err;\n^\nError: Cannot find module 'x'\n  at load (node:1:2)", true, "", "", "Error: Cannot find module 'x'"},
	{"cargo test | tail", "warning: unused\nerror[E0308]: mismatched types\nerror: could not compile `a`", false, "", "cargo test", "error[E0308]: mismatched types"},
	{"cargo test", "---- adds stdout ----\nthread 'adds' panicked at a.rs:1:2:\nassertion failed: ok\ntest result: FAILED. 0 passed", true, "", "cargo test", "assertion failed: ok"},
	{"cargo run", "thread 'main' panicked at a.rs:1:2:\nno port", true, "", "", "no port"},
	{"cargo build 2>&1 | tail", "Finished `dev` profile target(s) in 1.2s", false, "cargo build", "", fine},
	{"mvn test | tail", "[ERROR] COMPILATION ERROR :\n[ERROR] /A.java:[3,4] cannot find symbol\n[INFO] BUILD FAILURE", false, "", "mvn test", "/A.java:[3,4] cannot find symbol"},
	{"./gradlew test", "CartTest > adds() FAILED\n  java.lang.AssertionError at A.kt:3\nBUILD FAILED in 2s", true, "", "gradle test", "java.lang.AssertionError at A.kt:3, in CartTest > adds()"},
	{"dotnet test | tail", "Error Message:\n Assert.Equal() Failure\nFailed!  - Failed: 1", false, "", "dotnet test", "Assert.Equal() Failure"},
	{"cargo test", "---- a::adds stdout ----\nthread 'a::adds' panicked at a.rs:1:2:\nassertion `left == right` failed\ntest result: FAILED. 0 passed", true, "", "cargo test", "assertion `left == right` failed, in a::adds"},
	{"rspec", "1) Cart sums\nFailure/Error: expect(a).to eq 2\nexpected: 2\n3 examples, 1 failure", true, "", "rspec", "expected: 2, in Cart sums"},
	{"phpunit", "1) CartTest::testSum\nFailed asserting that false is true.\nFAILURES!", true, "", "phpunit", "Failed asserting that false is true, in CartTest::testSum"},
	{"rspec | tail", "Failure/Error: expect(a).to eq 2\nexpected: 2\n3 examples, 1 failure", false, "", "rspec", "expected: 2"},
	{"node test/cart.test.js | tail", "Passed: 3\nFailed: 0", false, "test/cart.test.js", "", fine},
	{"make test | tail", "[ FAIL 1 | PASS 3 ]", false, "", "make test", ""},
	{"mix test | tail", "3 tests, 0 failures", false, "mix test", "", fine},
	{"make", "a.c:1:2: warning: odd\na.c:3:4: error: unknown type\nmake: *** [Makefile:2: a.o] Error 1", true, "", "make", "a.c:3:4: error: unknown type"},
}

func runners(checks []Check) string {
	var names []string
	for _, c := range checks {
		names = append(names, c.Runner)
	}
	return strings.Join(names, ", ")
}

func TestJudge(t *testing.T) {
	t.Parallel()
	for _, run := range runs {
		got := Parse(run.line).Judge(run.output, run.exitFailed, false)
		if !got.Failure {
			got.Diagnostic += fine
		}
		if runners(got.Passed) != run.passed || runners(got.Failed) != run.failed || got.Diagnostic != run.diagnostic {
			t.Errorf("%s\n%s\ngot %+v", run.line, run.output, got)
		}
	}
}

func TestHarnessSawFailure(t *testing.T) {
	t.Parallel()
	if got := Parse("pytest | tail -1").Judge("", false, true); !got.Failure || runners(got.Failed) != "pytest" {
		t.Errorf("got %+v", got)
	}
}

func TestLongOutputIsReadAtItsEnds(t *testing.T) {
	t.Parallel()
	output := strings.Repeat("a line of logs\n", 1<<18) + goFail
	if got := Parse("go test | cat").Judge(output, false, false); got.Diagnostic != goSaid {
		t.Errorf("got %+v", got)
	}
}

func FuzzJudge(f *testing.F) {
	for _, run := range runs {
		f.Add(run.line, run.output, run.exitFailed, false)
	}
	f.Fuzz(func(t *testing.T, line, output string, exitFailed, hidden bool) {
		got := Parse(line).Judge(output, exitFailed, hidden)
		for _, check := range got.Failed {
			if !got.Failure || slices.ContainsFunc(got.Passed, check.equal) {
				t.Errorf("contradictory verdict %+v", got)
			}
		}
		if len(got.Diagnostic) > maxDiagnostic || !utf8.ValidString(got.Diagnostic) || strings.ContainsAny(got.Diagnostic, "\x1b\n") {
			t.Errorf("bad diagnostic %q", got.Diagnostic)
		}
		if _, right, ok := Parse(line).PutsRight(Parse(line)); ok {
			t.Errorf("a line puts itself right, by %q", right)
		}
		Parse(line).PutsRight(Parse(output))
		Parse(line).Remedies()
		IsAdvised(line, "", Advice(output))
		Alarms(output)
		IsRoutine(output)
		if signature := Signature(output); utf8.RuneCountInString(signature) > maxSignature {
			t.Errorf("long signature %q", signature)
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	const passing = "=== RUN   TestCart\n    cart_test.go:12: opened the store at /tmp/store\n--- PASS: TestCart (0.00s)\n"
	command := Parse("go test -v ./... 2>&1 | tail -200")
	for name, output := range map[string]string{
		"passed": strings.Repeat(passing, 42) + goPass,
		"failed": strings.Repeat(passing, 42) + goFail,
		"huge":   strings.Repeat(passing, 50000) + goFail,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				command.Judge(output, false, false)
			}
		})
	}
}
