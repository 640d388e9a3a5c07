package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

const programs = "mull/cmd/..."

// Patient is the build tag that gives the hooks far longer deadlines, so that a busy machine fails no test.
const Patient = "patient"

// RealDeadlines is the variable that takes that back in one home, for a test of the deadlines themselves.
const RealDeadlines = "MULL_TEST_REAL_DEADLINES=1"

// Build compiles mull and mull-hook into dir, with the race detector if the caller has it. It returns mull's path.
func Build(dir string, tags ...string) (string, error) {
	args := []string{"build", "-o", dir + "/", "-tags", strings.Join(tags, ","), "-ldflags=-w"}
	if hasRaceDetector() {
		args = append(args, "-race")
	}
	out, err := exec.CommandContext(context.Background(), "go", append(args, programs)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("cannot build mull: %w\n%s", err, out)
	}
	return filepath.Join(dir, "mull"), nil
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// sources is a template for go list. It prints go.mod, the folder of each of mull's packages, and what they embed.
const sources = `{{if and .Module .Module.Main}}{{.Module.GoMod}}
{{.Dir}}
{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`

// dependOnSources makes go test drop this package's cached result when any source of the programs changes.
//
// A test does not link the programs that it runs, so by itself go test would repeat an old "ok" for broken code.
// But it does watch the files and folders that a test opens. It starts to only after TestMain, where Build is called.
var dependOnSources = sync.OnceValue(func() error {
	out, err := exec.CommandContext(context.Background(), "go", "list", "-deps", "-f", sources, programs).Output()
	if err != nil {
		return fmt.Errorf("cannot list mull's sources: %w", err)
	}
	for line := range strings.Lines(string(out)) {
		// Opening a folder stands for the name, size and time of each file in it.
		file, err := os.Open(strings.TrimSuffix(line, "\n"))
		if err != nil {
			return err
		}
		_ = file.Close()
	}
	return nil
})

const tools = "sh bash git cat cp mv rm mkdir ls ln touch chmod sleep stty sed grep head env " +
	"dirname basename uname mktemp tar gzip awk"

// Tools links the few system programs that tests use into dir. A PATH of only that
// folder keeps the machine's own claude and editors out of reach.
//
// Every test that runs mull needs such a PATH, so this is also where it comes to depend on mull's sources.
func Tools(dir string) error {
	if err := dependOnSources(); err != nil {
		return err
	}
	return linkTools(dir)
}

func linkTools(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for name := range strings.FieldsSeq(tools) {
		path, err := exec.LookPath(name)
		if err != nil {
			return err
		}
		if err := os.Symlink(path, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
