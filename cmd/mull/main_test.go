package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"mull/internal/dev/testkit"
	"mull/internal/host/claude/scripted"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mull-test-")
	if err == nil {
		binary, err = testkit.Build(dir, testkit.Patient)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, "script"),
		Setup: func(env *testscript.Env) error {
			work := env.WorkDir
			env.Vars = []string{
				"WORK=" + work, "HOME=" + work + "/home", "TMPDIR=" + work + "/.tmp", "PATH=" + work + "/bin:" + filepath.Dir(binary),
				"STORE=" + work + "/home/.claude/reflections", "STATE=" + work + "/home/.local/state/mull", "TESTDATA=" + testdata,
				"GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1",
			}
			return testkit.Tools(work + "/bin")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json": checkJSON, "setenv": setFromJSON, "old-store": copyOldStore, "exits": checkExitCode, "session": writeSession,
		},
	})
}

// json PATH WANT checks one value of the last stdout.
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	stdout := ts.ReadFile("stdout")
	if !gjson.Valid(stdout) {
		ts.Fatalf("stdout is not JSON")
	}
	if got := gjson.Get(stdout, args[0]).String(); (got == args[1]) == negated {
		ts.Fatalf("%s is %q, expected %q", args[0], got, args[1])
	}
}

// setenv NAME PATH keeps one value of the last stdout.
func setFromJSON(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], gjson.Get(ts.ReadFile("stdout"), args[1]).String())
}

// exits CODE PROGRAM ARGS... is exec with an exact exit code.
func checkExitCode(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, expected exit status %s", err, args[0])
	}
}

// session NAME AGE SCRIPT writes a transcript for the current folder. Its id is then in $NAME, and its path in $NAME_file.
func writeSession(ts *testscript.TestScript, _ bool, args []string) {
	age, err := time.ParseDuration(args[1])
	ts.Check(err)
	session, claudeDir := scripted.Session{ID: scripted.IDFor(args[0]), Dir: ts.MkAbs("."), Start: time.Now().Add(-age)}, ts.Getenv("HOME")+"/.claude"
	ts.Check(session.Write(claudeDir, os.Expand(ts.ReadFile(args[2]), func(name string) string { return cmp.Or(ts.Getenv(name), "$"+name) })))
	ts.Setenv(args[0], session.ID)
	ts.Setenv(args[0]+"_file", session.Path(claudeDir))
}

// old-store copies the store that cc-reflection wrote, with its ids moved so that its
// "now" is ours. Each seed's file is then in $file_SUFFIX.
func copyOldStore(ts *testscript.TestScript, _ bool, _ []string) {
	shift := time.Now().UnixMilli() - 1797768000000
	shifted := func(s string) string {
		return regexp.MustCompile(`seed-\d{13}`).ReplaceAllStringFunc(s, func(id string) string {
			millis, _ := strconv.ParseInt(strings.TrimPrefix(id, "seed-"), 10, 64)
			return fmt.Sprint("seed-", millis+shift)
		})
	}
	source := ts.Getenv("TESTDATA") + "/cc-reflection-store"
	ts.Check(filepath.WalkDir(source, func(path string, entry os.DirEntry, err error) error {
		target := ts.Getenv("STORE") + shifted(strings.TrimPrefix(path, source))
		if err != nil || entry.IsDir() {
			return os.MkdirAll(target, 0o700)
		}
		ts.Setenv("file_"+strings.TrimSuffix(target[strings.LastIndexByte(target, '-')+1:], ".json"), target)
		return os.WriteFile(target, []byte(shifted(ts.ReadFile(path))), 0o600)
	}))
}
