package shell

import (
	"strings"

	"mull/internal/text"
)

// These phrases are in lower case.
var (
	// setupFaults are faults of the environment, whoever reports them.
	setupFaults = []string{
		"command not found", "executable file not found", "no module named", "cannot find package",
		"no required module", "missing go.sum", "permission denied", "operation not permitted", "already in use",
		"eaddrinuse", "connection refused", "econnrefused", "environment variable", "unknown flag", "unknown option",
		"import cycle", "jq: ",
	}
	// slips are the everyday mistakes of writing code.
	slips = []string{
		// syntax
		"syntax error", "syntaxerror", "indentationerror", "parse error", "parsing error", "unexpected token",
		"unterminated",
		// names
		"undefined:", "undeclared", "is not defined", "undefined name", "undefined variable", "undefined method",
		"undefined local", "cannot find name", "cannot find symbol", "cannot find value", "in this scope", "in scope",
		"unresolved reference", "has no attribute", "is not a function", "cannot import name", "cannot read propert",
		"redeclared",
		// leftovers
		"and not used", "never used", "never read", "unused import", "unused variable", "imported but unused",
		"no-unused-vars", "nounusedimports", "nounusedvariables", "(unused)", "(typecheck)",
		// types
		"mismatched types", "incompatible type", "not assignable", "typeerror", "type error:", "cannot convert",
		// tests
		"assert", "expect(", "--- fail", "not equal", "should be ", "failure/error", " == ", " != ",
		// merges and paths
		"conflict (", "merge conflict", "could not apply", "unmerged", "did not match any file", "does not exist in",
		"no matches found", "cannot access", "can't open file", "file or directory not found", "directory not found",
		"is a directory", "not a directory",
	}
	// compilerError is any error of a compiler or type checker, and any message of a Go test.
	compilerError = text.Pattern(`\.go:\d+(?::\d+)?: |\berror (?:TS|CS)\d+|^error\[E\d+\]|^e: |:\d+(?::| -) error: |:\[\d+,\d+\] `)
	failedTest    = text.Pattern(`^(?:FAIL|FAILED|not ok|●|✕|×|✗|✘|\(fail\)) |(?i:^(?:error: )?expected\b)|^Error: (?:Should|An error is expected|".*" does not contain)`)
)

// IsRoutine reports whether a diagnostic is an everyday slip of
// the edit-and-test cycle, which teaches nothing when it recurs.
func IsRoutine(diagnostic string) bool {
	diagnostic = tidy(diagnostic)
	lower := strings.ToLower(diagnostic)
	position := leadingPosition().FindString(diagnostic)
	_, isRule := lintRule(position, diagnostic[len(position):])
	switch {
	case isRule:
		return containsAny(lower, "(unused)", "(typecheck)", "no-unused-vars", "no-undef")
	case containsAny(lower, setupFaults...):
		return false
	case strings.Contains(lower, "cannot find module"):
		return containsAny(lower, "module './", "module '../")
	case strings.Contains(lower, "no such file or directory"):
		// A missing program or header is a matter of setup, and any other file a mistyped path.
		return !containsAny(lower, "env: ", "bad interpreter", "exec", "fatal error", "shared object", ".sock")
	}
	if containsAny(lower, slips...) {
		return true
	}
	return compilerError().MatchString(diagnostic) || failedTest().MatchString(diagnostic)
}
