package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

// A hook leaves a request, and makes sure that an updater will come for it. At most two are alive:
// one at work, and one that waits and has not yet read the requests. A hook that finds one
// waiting starts no other, and so the requests that pile up meanwhile are served together.

const (
	// roleVariable makes the hook's program a background process, and says which.
	roleVariable = "MULL_HOOK_UPDATE"
	// projectVariable names the project of an unattended ingest.
	projectVariable = "MULL_HOOK_PROJECT"
)

// role is what a background process is for.
type role string

const (
	updater role = "update"
	// awaited is an updater that a session's start is waiting for.
	awaited role = "awaited"
	// ingester has a model read history. It is no updater, since it must ask with its own session's login.
	ingester role = "ingest"
)

const (
	backgroundPatience = 30 * time.Minute
	// sessionMemory is longer than a host keeps a session.
	sessionMemory = 45 * 24 * time.Hour
)

// IsUpdater reports whether a hook started this process, to work in the background.
func IsUpdater() bool { return os.Getenv(roleVariable) != "" }

// requestUpdate has what the event brought read in the background.
func (h *hook) requestUpdate(a *app.App, event host.HookEvent) {
	h.log.Warn(h.enqueue(a, event, updater))
}

func (h *hook) enqueue(a *app.App, event host.HookEvent, as role) error {
	if event.ProjectDir == "" {
		return nil
	}
	paths := h.dirs.Paths()
	r := request{Dirs: h.dirs, Project: a.Project.Root}
	if event.Moment == host.Stopped {
		r.Transcript = event.Transcript
	}
	if err := r.leave(paths); err != nil {
		return err
	}
	if err := startUnlessHeld(paths.WaitingUpdaterLock(), as, ""); err != nil {
		return err
	}
	// A model is not asked after every turn, which would pay for the same task again and again.
	if event.Moment == host.Stopped || !a.IngestsUnattended() {
		return nil
	}
	return startUnlessHeld(paths.UnattendedIngestLock(), ingester, a.Project.Root)
}

// startUnlessHeld starts a background process that holds a lock, unless another process holds it.
// The process has a session of its own, so that it neither delays the host nor ends with it.
func startUnlessHeld(lockPath string, as role, projectDir string) error {
	lock, err := os.OpenFile(lockPath, os.O_CREATE|os.O_RDWR, safefile.FileMode)
	if err != nil {
		return err
	}
	defer lock.Close()
	err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", lockPath, err)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(context.Background(), self, "hook")
	cmd.Env = append(os.Environ(), roleVariable+"="+string(as), projectVariable+"="+projectDir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// The lock passes to the process as its stdin, so that there is no moment when nobody holds it.
	cmd.Stdin = lock
	return cmd.Start()
}

func (h *hook) workInBackground() error {
	ctx, cancel := context.WithTimeout(context.Background(), backgroundPatience)
	defer cancel()
	as := role(os.Getenv(roleVariable))
	if as == awaited {
		time.AfterFunc(catchUpTime, lowerPriority)
	} else {
		lowerPriority()
	}
	if as == ingester {
		return h.ingestUnattended(ctx, os.Getenv(projectVariable))
	}
	return h.serveRequests(ctx)
}

func lowerPriority() {
	const niceness = 10
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, niceness)
}

// runningLock is never closed, so that the next updater starts only when this process has gone.
var runningLock *flock.Flock

func (h *hook) serveRequests(ctx context.Context) error {
	const retry = 5 * time.Millisecond
	paths := h.dirs.Paths()
	runningLock = flock.New(paths.RunningUpdaterLock(), flock.SetPermissions(safefile.FileMode))
	if _, err := runningLock.TryLockContext(ctx, retry); err != nil {
		return fmt.Errorf("cannot lock %s: %w", paths.RunningUpdaterLock(), err)
	}
	// The waiting lock goes before the requests are read, so that none can fall between two updaters.
	_ = syscall.Flock(int(os.Stdin.Fd()), syscall.LOCK_UN)

	var apps []*app.App
	for _, u := range merge(takeRequests(paths)) {
		a, err := app.Open(u.dirs, u.project, h.clock)
		if err != nil {
			h.log.Warn(err)
			continue
		}
		defer a.Close()
		apps = append(apps, a)
		if u.everything {
			h.log.Warn(a.CatchUp(ctx))
			safefile.RemoveOlder(paths.Sessions(), sessionMemory)
			safefile.RemoveOlder(paths.UpdateRequests(), sessionMemory)
		} else {
			h.log.Warn(a.CatchUpWithTurns(ctx, u.transcripts))
		}
	}
	// This is rare and slow, so it comes after all that a session may be waiting for.
	for _, a := range apps {
		_, err := a.ApplyNewRules(ctx)
		h.log.Warn(err)
	}
	return nil
}

func (h *hook) ingestUnattended(ctx context.Context, projectDir string) error {
	a, err := app.Open(h.dirs, projectDir, h.clock)
	if err != nil {
		return err
	}
	defer a.Close()
	// The updater reports a failure of this. It is repeated here only so that the model sees all that is new.
	_ = a.CatchUp(ctx)
	return a.IngestUnattended(ctx)
}
