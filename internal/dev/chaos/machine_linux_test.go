package chaos

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	. "mull/internal/dev/testkit"
	"mull/internal/files/jsondoc"
)

const programsVariable, clockVariable = "MULL_CHAOS_PROGRAMS", "MULL_CHAOS_CLOCK"

// TestMain builds mull, and runs the tests again in namespaces where they may mount a disk of their own.
func TestMain(m *testing.M) {
	if os.Getenv(programsVariable) != "" {
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "mull-chaos-")
	if err == nil {
		err = buildWithAClock(dir)
	}
	if err == nil {
		err = runAgain(dir)
	}
	_ = os.RemoveAll(dir)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runAgain(programs string) error {
	again := func(attributes *syscall.SysProcAttr) error {
		cmd := exec.CommandContext(context.Background(), os.Args[0], os.Args[1:]...)
		cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = append(os.Environ(), programsVariable+"="+programs), os.Stdout, os.Stderr, attributes
		return cmd.Run()
	}
	err := again(&syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	})
	if _, ran := errors.AsType[*exec.ExitError](err); err == nil || ran {
		return err
	}
	return again(nil)
}

// buildWithAClock builds mull from sources whose readings of the clock are moved by a variable. Go programs
// ask the kernel directly, so nothing can be preloaded to fool them. Files still get the real time.
func buildWithAClock(dir string) error {
	root, err := filepath.Abs("../../..")
	if err != nil {
		return err
	}
	replaced := map[string]string{}
	replace := func(path, source string) error {
		replaced[path] = filepath.Join(dir, fmt.Sprint(len(replaced), "-", strings.ReplaceAll(path, "/", "_")))
		return os.WriteFile(replaced[path], []byte(source), 0o600)
	}
	// A deadline is handed to the runtime, which keeps the real time.
	moved := strings.NewReplacer("Deadline(time.Now", "Deadline(time.Now", "time.Now", "movedNow", "time.Since(", "movedNow().Sub(")
	packageClause := regexp.MustCompile(`(?m)^package \w+`)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && entry.Name()[0] == '.' {
			return fs.SkipDir
		} else if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		data, err := os.ReadFile(path)
		if source := moved.Replace(string(data)); err == nil && source != string(data) {
			clock := packageClause.FindString(source) + `
				import ("os"; "time")
				func movedNow() time.Time { by, _ := time.ParseDuration(os.Getenv("` + clockVariable + `")); return time.Now().Add(by) }`
			err = errors.Join(replace(path, source+"\nvar _ time.Time\n"), replace(filepath.Join(filepath.Dir(path), "moved_clock.go"), clock))
		}
		return err
	})
	overlay := filepath.Join(dir, "overlay.json")
	if err = errors.Join(err, os.WriteFile(overlay, jsondoc.Marshal(map[string]any{"Replace": replaced}), 0o600)); err != nil {
		return err
	}
	build := exec.CommandContext(context.Background(), "go", "build", "-overlay", overlay, "-o", dir+"/", "mull/cmd/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build mull: %w\n%s", err, out)
	}
	return nil
}

// disk is a small file system that holds all that mull writes.
type disk struct {
	*Home
	dir string
}

// mountDisk returns nil where the kernel does not allow it.
func mountDisk(h *Home, dir string) *disk {
	h.Must(os.MkdirAll(dir, 0o700))
	if unix.Mount("chaos", dir, "tmpfs", 0, "size=48m") != nil {
		return nil
	}
	h.T.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	return &disk{h, dir}
}

// fill leaves so many pages free, until the returned function is called.
func (d *disk) fill(free int) (undo func()) {
	var usage unix.Statfs_t
	d.Must(unix.Statfs(d.dir, &usage))
	filler := filepath.Join(d.dir, "filler")
	d.Must(os.WriteFile(filler, make([]byte, (int(usage.Bavail)-free)*int(usage.Bsize)), 0o600))
	return func() { d.Must(os.Remove(filler)) }
}

func (d *disk) makeReadOnly() (undo func()) {
	d.Must(unix.Mount("", d.dir, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	return func() { d.Must(unix.Mount("", d.dir, "", unix.MS_REMOUNT, "")) }
}

// killMull ends every mull that has the variable, the hooks' detached updaters too, and reports whether there was one.
func killMull(variable string) (killed bool) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if program, _ := os.Readlink(process + "/exe"); filepath.Dir(program) == os.Getenv(programsVariable) {
			environment, _ := os.ReadFile(process + "/environ")
			pid, _ := strconv.Atoi(filepath.Base(process))
			killed = bytes.Contains(environment, []byte(variable+"\x00")) && syscall.Kill(pid, syscall.SIGKILL) == nil || killed
		}
	}
	return killed
}
