package safefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"mull/internal/hint"
)

const (
	lockPatience = 30 * time.Second
	lockRetry    = 4 * time.Millisecond
)

// Locked runs change while holding the lock file at path. The kernel frees the
// lock when its holder dies, so none goes stale.
func Locked(path string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return fmt.Errorf("cannot create %s: %w", filepath.Dir(path), Cause(err))
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(path, flock.SetPermissions(FileMode))
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return hint.Add(fmt.Errorf("%s stayed locked for %s", path, lockPatience),
			"another mull may be suspended; resume or end it, then try again")
	} else if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), Cause(err))
	}
	defer lock.Close()
	return change()
}
