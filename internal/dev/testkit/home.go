// Package testkit runs the real mull binary for tests: in a scratch home, with an
// environment built from nothing, and on a terminal when asked.
package testkit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/host/claude/scripted"
	"mull/internal/project"
)

// Home is a user's machine: a home folder with one project in it.
type Home struct {
	T       *testing.T
	Mull    string
	Dir     string
	Project string
	Env     []string
}

const cartSource = `// prices
export function total(items: number[]): number {
  return round(sum(items.map(round)));
}
`

// NewHome makes a home whose PATH holds mull, the Tools, and whatever Script adds.
func NewHome(t *testing.T, mull string) *Home {
	t.Helper()
	// Not t.TempDir, whose long names do not fit Claude Code's socket paths.
	dir, err := os.MkdirTemp("", "mt")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// A report on a terminal would be painted over, and one from a worker never seen.
		races, _ := filepath.Glob(dir + "/race.*")
		for _, path := range races {
			report, _ := os.ReadFile(path)
			t.Errorf("%s", report)
		}
		_ = os.RemoveAll(dir)
	})
	dir = project.RealPath(dir)
	h := &Home{T: t, Mull: mull, Dir: dir, Project: filepath.Join(dir, "shop")}
	h.Env = []string{
		"HOME=" + dir,
		"TMPDIR=" + h.Path("tmp"),
		"PATH=" + h.Path("bin") + ":" + filepath.Dir(mull),
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 log_path=" + h.Path("race"),
		"GIT_CONFIG_NOSYSTEM=1",
	}
	h.Must(Tools(h.Path("bin")))
	h.Write("tmp/.keep", "")
	h.Write("shop/src/cart.ts", cartSource)
	return h
}

// Must fails the test on an error.
func (h *Home) Must(err error) {
	h.T.Helper()
	if err != nil {
		h.T.Fatal(err)
	}
}

// Path resolves a name against the home folder.
func (h *Home) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.Dir, name)
}

// Write makes a file and returns its path.
func (h *Home) Write(name, content string) string {
	h.T.Helper()
	h.Must(os.MkdirAll(filepath.Dir(h.Path(name)), 0o700))
	h.Must(os.WriteFile(h.Path(name), []byte(content), 0o600))
	return h.Path(name)
}

// Read returns a file's content, or "" if there is none.
func (h *Home) Read(name string) string {
	data, _ := os.ReadFile(h.Path(name))
	return string(data)
}

// Script makes an executable shell script and returns its path.
func (h *Home) Script(name, body string) string {
	h.T.Helper()
	// Copied by another process: a file that this one held open for writing while a
	// parallel test forked could not be executed ("text file busy").
	source := h.Write(name+".source", "#!/bin/sh\n"+body+"\n")
	h.Must(h.Command("cp", source, h.Path(name)).Run())
	h.Must(os.Chmod(h.Path(name), 0o700))
	return h.Path(name)
}

// Command prepares a program to run in the project.
func (h *Home) Command(name string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(name) {
		name = h.Path("bin/" + name)
	}
	cmd := exec.CommandContext(context.WithoutCancel(h.T.Context()), name, args...)
	cmd.Dir = h.Project
	cmd.Env = h.Env
	return cmd
}

// Run runs mull with no terminal, and returns its output as JSON. It must succeed.
func (h *Home) Run(args ...string) gjson.Result {
	h.T.Helper()
	var stderr bytes.Buffer
	cmd := h.Command(h.Mull, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		h.T.Fatalf("mull %q: %v\n%s", args, err, &stderr)
	}
	return gjson.ParseBytes(out)
}

// Hook runs the hook program on a payload, and returns what it printed once the updater
// that it may have started has ended too. Where hooks overlap, another's updater may still have its work.
func (h *Home) Hook(payload string, command ...string) (string, error) {
	// The updater inherits the pipe, which so stays open for as long as it lives.
	alive, held, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer alive.Close()
	if len(command) == 0 {
		command = []string{filepath.Join(filepath.Dir(h.Mull), "mull-hook")}
	}
	cmd := h.Command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(payload)
	cmd.ExtraFiles = []*os.File{held}
	out, runErr := cmd.CombinedOutput()
	_ = held.Close()
	_ = alive.SetReadDeadline(time.Now().Add(Patience))
	_, waitErr := io.Copy(io.Discard, alive)
	return string(out), errors.Join(runErr, waitErr)
}

// Everything returns the content of every file below the folders.
func (h *Home) Everything(dirs ...string) string {
	h.T.Helper()
	var all strings.Builder
	for _, dir := range dirs {
		h.Must(filepath.WalkDir(h.Path(dir), func(path string, _ fs.DirEntry, err error) error {
			all.WriteString(path + "\n" + h.Read(path))
			return err
		}))
	}
	return all.String()
}

// WithEnv returns the same home with more variables.
func (h *Home) WithEnv(pairs ...string) *Home {
	other := *h
	other.Env = slices.Concat(h.Env, pairs)
	return &other
}

// Seed writes a seed and returns its id.
func (h *Home) Seed(args ...string) string {
	h.T.Helper()
	return h.Run(append([]string{"seed", "write"}, args...)...).Get("seed.id").Str
}

// PlantSeed writes a seed's file by hand, as another program would, and returns its id.
// titleJSON is the title as a JSON string.
func (h *Home) PlantSeed(suffix, titleJSON string, age time.Duration) string {
	h.T.Helper()
	id := fmt.Sprintf("seed-%d-%s", time.Now().Add(-age).UnixMilli(), suffix)
	const seed = `{"id": %q, "title": %s, "anchors": [{}], "ttl_hours": 72, ` +
		`"session_id": "by-hand", "project_hash": %q}`
	h.Write(".claude/reflections/seeds/by-hand/"+id+".json", fmt.Sprintf(seed, id, titleJSON, project.Hash(h.Project)))
	return id
}

// Session writes a transcript of the project, begun so long ago, from a script of package scripted.
func (h *Home) Session(name string, age time.Duration, script string) scripted.Session {
	h.T.Helper()
	session := scripted.Session{ID: scripted.IDFor(name), Dir: h.Project, Start: time.Now().Add(-age)}
	h.Must(session.Write(h.Path(".claude"), script))
	return session
}

// Git runs git in the project, and returns its output.
func (h *Home) Git(args ...string) string {
	h.T.Helper()
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}
	out, err := h.Command("git", slices.Concat(settings, args)...).CombinedOutput()
	if err != nil {
		h.T.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}
