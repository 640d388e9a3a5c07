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

	"mull/internal/files/safefile"
)

// Background work of each kind has at most two processes: one at work, and one that waits and has not yet
// looked at what there is to do. A hook that finds one waiting starts no other, and so whatever piles up
// meanwhile is done together.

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
	// ingester has a model read one project's history. It is no updater, since it must ask with its own session's login.
	ingester role = "ingest"
)

const backgroundPatience = 30 * time.Minute

// IsUpdater reports whether a hook started this process, to work in the background.
func IsUpdater() bool { return os.Getenv(roleVariable) != "" }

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

// runningLock is never closed, so that the next process starts only when this one has gone.
var runningLock *flock.Flock

// awaitTurn trades this process's waiting lock for the running one.
// The waiting lock goes before any work is looked at, so that none can fall between two processes.
func awaitTurn(ctx context.Context, runningLockPath string, retry time.Duration) error {
	runningLock = flock.New(runningLockPath, flock.SetPermissions(safefile.FileMode))
	if _, err := runningLock.TryLockContext(ctx, retry); err != nil {
		return fmt.Errorf("cannot lock %s: %w", runningLockPath, err)
	}
	return syscall.Flock(int(os.Stdin.Fd()), syscall.LOCK_UN)
}
