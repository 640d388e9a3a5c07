package hooks

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/claude"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/clock"
)

// These make the hook's program the background process: for the project in a folder, after an event.
const (
	projectVariable = "MULL_HOOK_UPDATE"
	eventVariable   = "MULL_HOOK_EVENT"
)

// updateInBackground starts a process of its own session, which neither delays Claude Code nor ends
// with it, as a hook marked async would. It waits for its work with no model, up to patience.
func updateInBackground(payload claude.HookPayload, patience time.Duration) error {
	self, err := os.Executable()
	if err != nil || projectDir(payload) == "" {
		return err
	}
	cmd := exec.CommandContext(context.Background(), self, "hook")
	cmd.Env = append(os.Environ(), projectVariable+"="+projectDir(payload), eventVariable+"="+payload.Event)
	if cmd.SysProcAttr = (&syscall.SysProcAttr{Setsid: true}); patience == 0 {
		return cmd.Start()
	}
	done, working, err := os.Pipe()
	if err != nil {
		return err
	}
	defer done.Close()
	cmd.Stdout = working
	err = cmd.Start()
	_, _ = working.Close(), done.SetReadDeadline(time.Now().Add(patience))
	_, _ = io.Copy(io.Discard, done)
	return err
}

// update brings the project's history, and what is made from it, up to date.
func update(dirs config.Dirs, dir string) error {
	const niceness, patience = 10, 30 * time.Minute
	yield := func() { _ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, niceness) }
	// Its stdout is a pipe for as long as a session's start waits for it.
	if info, err := os.Stdout.Stat(); err == nil && info.Mode()&os.ModeNamedPipe != 0 {
		time.AfterFunc(catchUp, yield)
	} else {
		yield()
	}
	history.BoundMemory()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	defer safefile.RemoveOlder(dirs.Paths().Sessions(), sessionMemory)
	found, err := project.Find(dir)
	if err != nil {
		return err
	}
	s := app.New(dirs, found, clock.System())
	defer s.History.Close()
	err = s.CatchUp(ctx)
	// Not after every turn, which would pay for the same task again and again.
	if _ = os.Stdout.Close(); os.Getenv(eventVariable) != claude.Stop {
		err = errors.Join(err, s.IngestUnattended(ctx))
	}
	return err
}
