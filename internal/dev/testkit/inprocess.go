package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/host/claude/scripted"
	"mull/internal/project"
	"mull/internal/project/config"
)

// RunIsolated is for the TestMain of a package that calls mull's code in its own process.
// It runs the tests with an environment built from nothing, and returns their exit code.
func RunIsolated(m *testing.M) int {
	home, err := os.MkdirTemp("", "mt")
	if err == nil {
		defer os.RemoveAll(home)
		err = linkTools(filepath.Join(home, "bin"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	os.Clearenv()
	_ = os.Setenv("HOME", home)
	_ = os.Setenv("PATH", filepath.Join(home, "bin"))
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return m.Run()
}

// Scratch is mull's folders and one project, for a test that starts no program.
type Scratch struct {
	T       *testing.T
	Dirs    config.Dirs
	Project string
}

// NewScratch makes them in a temporary folder.
func NewScratch(t *testing.T) Scratch {
	t.Helper()
	home := project.RealPath(t.TempDir())
	s := Scratch{
		T: t,
		Dirs: config.Dirs{
			Home:   home,
			Claude: filepath.Join(home, "claude"),
			Store:  filepath.Join(home, "store"),
			Config: filepath.Join(home, "config"),
			State:  filepath.Join(home, "state"),
		},
		Project: filepath.Join(home, "shop"),
	}
	s.Write("src/cart.ts", cartSource)
	return s
}

// Must fails the test on an error.
func (s Scratch) Must(err error) {
	s.T.Helper()
	if err != nil {
		s.T.Fatal(err)
	}
}

// Write makes a file in the project, and returns its path.
func (s Scratch) Write(name, content string) string {
	s.T.Helper()
	path := filepath.Join(s.Project, name)
	s.Must(safefile.WriteUnsynced(path, []byte(content)))
	return path
}

// Session writes a transcript of the project from a script of package scripted, and returns the session's id.
func (s Scratch) Session(name string, start time.Time, script string) string {
	s.T.Helper()
	session := scripted.Session{ID: scripted.IDFor(name), Dir: s.Project, Start: start}
	s.Must(session.Write(s.Dirs.Claude, script))
	return session.ID
}
