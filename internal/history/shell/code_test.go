package shell

import "testing"

func TestCodeIsNoDiagnostic(t *testing.T) {
	t.Parallel()
	for _, source := range []string{
		`unknownColour = colour{accent: "2"}`, "lastErr error", "cause   error", "error string", "errorCount int",
		"var err error", "run func() error", "Open(name string) (File, error)", "passed, failed []Check", "failures++", "error: {",
		"type loader func(path string) (File, error)", "func open() error", "def fail(reason):", "except Error as invalid:",
		`return fmt.Errorf("%s: command not found", name)`, `raise ValueError("missing key")`, `log.Print("cannot start")`,
		"_ = decode(data) // errors are ignored", "// The name must be unique.", "const missing = keys.filter(isAbsent)",
		"error: string;", "error: Error | null;", `Error: errors.New("gone"),`, `"import cycle not allowed",`,
		`echo "jq: command not found"`, "+\tinvalid := !valid", "-\tfailed += 1",
		"cart.go:12:\tthe error is dropped", "  12\tthe error is dropped", "> 12 | cannot be empty", "go unknown\n   ^",
	} {
		for _, line := range []string{"./check.sh", "make lint | tail"} {
			if got := Parse(line).Judge("starting\n"+source, true, false); got.Diagnostic != "" {
				t.Errorf("%s: %q became the diagnostic %q", line, source, got.Diagnostic)
			}
		}
		if got := Parse("go vet ./... | tail").Judge(source, false, false); got.Failure {
			t.Errorf("%q failed a check", source)
		}
	}
}

func TestErrorsThatResembleCode(t *testing.T) {
	t.Parallel()
	for _, message := range []string{
		"a.go:3:2: no new variables on left side of :=", "SyntaxError: Unexpected token ;", "Bus error", "INVALID TOKEN",
		"error: expected `;`, found `}`", "import cycle not allowed", "package a/b is not in std (/usr/lib/go/a/b)",
		`open("/etc/app") failed: permission denied`, "TypeError: f() missing 1 required argument", "type mismatch: expected int",
		`level=error msg="no config"`, `Error: "a" does not contain "b"`, "app.rb:3:in 'load': cannot load such file",
		"connect() failed", "'tsc' is not recognized as an internal or external command,",
		"rpc error: code = Unavailable desc = connection refused", "export: 'a-b': not a valid identifier",
	} {
		if got := Parse("./check.sh").Judge("starting\n"+message, true, false); got.Diagnostic != message {
			t.Errorf("got %q, want %q", got.Diagnostic, message)
		}
	}
}

func TestErrorBesideAListing(t *testing.T) {
	t.Parallel()
	const listing, reason = "Setup\nA token is required to deploy.\nThat is all.", "the token is invalid"
	for _, output := range []string{listing + "\n" + reason, reason + "\n" + listing} {
		if got := Parse("cat NOTES && ./deploy.sh").Judge(output, true, false); got.Diagnostic != reason {
			t.Errorf("got %q from %q", got.Diagnostic, output)
		}
	}
}

func TestLogsAreNoAssertion(t *testing.T) {
	t.Parallel()
	const name = "--- FAIL: TestCart (0s)"
	if got := Parse("go test").Judge(name+"\n  a_test.go:3: step one\n  a_test.go:9: step two", true, false); got.Diagnostic != name {
		t.Errorf("got %q", got.Diagnostic)
	}
}
