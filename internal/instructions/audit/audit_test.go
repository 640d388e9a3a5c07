package audit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "mull/internal/dev/testkit"
)

func TestAnErrorBlamesACommandOnlyForItsOwnWords(t *testing.T) {
	for _, test := range []struct {
		written, message string
		want             bool
	}{
		{"npm run lint", `npm error Missing script: "lint"`, true},
		{"python scripts/check.py", "bash: python: command not found", true},
		{"make check", "make: *** No rule to make target 'check'.  Stop.", true},
		{"make check", "sh: golangci-lint: command not found", false},
		{"ls -la <dir>", "ls: cannot access 'tests/': No such file or directory", false},
	} {
		Equal(t, test.message, blames(test.message, fixedWords(test.written)), test.want)
	}
}

func TestAKeyOfManyLinesIsMaskedOnEach(t *testing.T) {
	const secret = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
	lines := maskLines("Before.\n-----BEGIN PRIVATE KEY-----\n" + secret + "\n-----END PRIVATE KEY-----\nAfter.")
	Lacks(t, strings.Join(lines, "\n"), secret)
	Equal(t, "the last line", lines[4], "After.")
}

func TestRestoringAMemoryKeepsWhatWasWrittenMeanwhile(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	memory := Memory{Path: filepath.Join(dir, "cents.md"), index: filepath.Join(dir, "MEMORY.md")}
	must(os.WriteFile(memory.Path, []byte("Use cents.\n"), 0o600))
	must(os.WriteFile(memory.index, []byte("- [Cents](cents.md)\n"), 0o600))
	restore, err := memory.Remove(t.TempDir())
	must(err)
	must(os.WriteFile(memory.index, []byte("- [Tax](tax.md)"), 0o600))
	must(restore())
	index, err := os.ReadFile(memory.index)
	must(err)
	Equal(t, "the index", string(index), "- [Tax](tax.md)\n- [Cents](cents.md)\n")
}
