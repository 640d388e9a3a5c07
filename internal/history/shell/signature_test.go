package shell

import "testing"

func TestSignature(t *testing.T) {
	t.Parallel()
	// Diagnostics share a signature exactly if they share a row.
	rows := [][]string{
		{"a/b.go:1:2: Error return value of `f.Close` is not checked (errcheck)", "c.go:30:4: Error return value is not checked (errcheck)"},
		{"a.go:1:2: G304: file inclusion (gosec)"}, {"a.go:1:2: G306: wide permissions (gosec)"},
		{"3:4 error 'a' is banned no-restricted-globals", "9:1 error 'b' is banned no-restricted-globals"},
		{"a.ts(1,2): error TS2345: Type 'A' is wrong.", "src/b.ts:7:9 - error TS2345: Type 'B' is wrong."},
		{"a.ts(1,2): error TS2322: Type 'A' is wrong."},
		{"a.go:1:2: undefined: x", "b.go:3:4: undefined: x (typecheck)"},
		{"gh: Oops (HTTP 404)"}, {"gh: Oops (HTTP 422)"},
		{"bash: line 1: jq: command not found", "zsh: command not found: jq", "/bin/sh: 1: jq: not found"},
		{"bash: yq: command not found"},
		{"ModuleNotFoundError: No module named 'yaml'"}, {"ModuleNotFoundError: No module named 'toml'"},
		{"--- FAIL: TestA (0.01s)", "--- FAIL: TestA (12.50s)"}, {"--- FAIL: TestB (0.01s)"},
		{"FAILED t/a.py::test_a"}, {"FAILED t/a.py::test_b"},
		{"fatal: bad object 1a2b3c4d", "fatal: bad object 99ffee0011"},
		{"2024-01-02T03:04:05Z cannot open /a/b after 1m3s", "2025-11-12T13:14:15Z cannot open ./c after 20ms"},
		{"! [rejected] a -> a (fetch first)", "! [rejected] b/c -> b/c (fetch first)"},
		{`level=error msg="no config"`}, {`level=error msg="timeout"`},
	}
	seen := map[string]bool{}
	for _, row := range rows {
		want := Signature(row[0])
		if seen[want] {
			t.Errorf("%q: another error has the signature %q", row[0], want)
		}
		seen[want] = true
		for _, diagnostic := range row[1:] {
			if got := Signature(diagnostic); got != want {
				t.Errorf("%q: got %q, want %q", diagnostic, got, want)
			}
		}
	}
}

func TestIsRoutine(t *testing.T) {
	t.Parallel()
	for want, diagnostics := range map[bool][]string{
		true: {
			"a.go:1:2: undefined: x", `a.go:1:2: "os" imported and not used`, "a_test.go:9: got 1, want 2",
			"a.ts(1,2): error TS2345: Wrong.", "error[E0308]: mismatched types", "SyntaxError: invalid syntax",
			"assert 1 == 2", "CONFLICT (content): Merge conflict in a", "cat: a: No such file or directory",
			"Error: Cannot find module './a'", "a.go:1:2: func f is unused (unused)", "a.py:1:1: F401 `os` imported but unused",
		},
		false: {
			"a.go:1:2: Error return value is not checked (errcheck)", "3:4 error Unexpected any @typescript-eslint/no-explicit-any",
			"bash: jq: command not found", "Error: Cannot find module 'x'", `Missing script: "lnt"`, "unknown flag: --x",
			"a_test.go:9: listen: address already in use", "! [rejected] a -> a (fetch first)", "env: node: No such file or directory",
		},
	} {
		for _, diagnostic := range diagnostics {
			if IsRoutine(diagnostic) != want {
				t.Errorf("%q: want %v", diagnostic, want)
			}
		}
	}
}
