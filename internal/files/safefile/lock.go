package safefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"mull/internal/text/hint"
)

const (
	lockPatience = 30 * time.Second
	lockRetry    = 4 * time.Millisecond
)

// Locked runs change while holding the lock file at path. The kernel frees the
// lock when its holder dies, so none goes stale.
func Locked(path string, change func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	return LockedUntil(ctx, path, change)
}

// LockedUntil is Locked for a lock that may rightly be held for long: it waits until ctx ends.
func LockedUntil(ctx context.Context, path string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return fmt.Errorf("cannot create %s: %w", filepath.Dir(path), Cause(err))
	}
	start := time.Now()
	lock := flock.New(path, flock.SetPermissions(FileMode))
	_, err := lock.TryLockContext(ctx, lockRetry)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		stuck := fmt.Errorf("%s stayed locked for %s", path, time.Since(start).Round(time.Second))
		return hint.Add(stuck, "another mull may be suspended; resume or end it, then try again")
	case errors.Is(err, context.Canceled):
		return err
	case err != nil:
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), Cause(err))
	}
	defer lock.Close()
	return change()
}

// Hold takes a lock that lasts as long as the returned file is open in any process,
// so it can be handed to a child as proof that the child is alive.
func Hold(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return nil, fmt.Errorf("cannot create %s: %w", filepath.Dir(path), Cause(err))
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, FileMode)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return file, nil
}

// Held reports whether some process has the lock from Hold.
func Held(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	return errors.Is(err, syscall.EWOULDBLOCK)
}
