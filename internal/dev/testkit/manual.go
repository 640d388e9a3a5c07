package testkit

import (
	"os"
	"strings"
	"testing"
)

// Generated checks a part of the manual that is made from the code. "make docs" rewrites it instead.
func Generated(t *testing.T, path, name, want string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	opening, closing := "<!-- generated: "+name+" -->\n", "<!-- end -->\n"
	before, rest, opened := strings.Cut(string(data), opening)
	have, after, closed := strings.Cut(rest, closing)
	switch {
	case !opened || !closed:
		t.Errorf("%s has no part between %q and %q", path, opening, closing)
	case have == want:
	case os.Getenv("UPDATE_DOCS") == "":
		t.Errorf("the part %q of %s is stale; run: make docs", name, path)
	default:
		if err := os.WriteFile(path, []byte(before+opening+want+closing+after), 0o600); err != nil {
			t.Error(err)
		}
	}
}
