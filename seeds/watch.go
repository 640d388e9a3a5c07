package seeds

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	pollInterval = time.Second
	// settleTime gathers the events of one write, or one sweep, into one signal.
	settleTime = 25 * time.Millisecond
	// kqueueBudget is the most seeds watched where each costs a file descriptor.
	kqueueBudget = 500
)

// Watch signals whenever the store may have changed, until ctx ends. The first
// signal comes once watching has begun, so a scan after it misses nothing.
// Where the system cannot watch the store, it signals every second.
func (s *Store) Watch(ctx context.Context) <-chan struct{} {
	changes := make(chan struct{}, 1)
	signal := func() {
		select {
		case changes <- struct{}{}:
		default:
		}
	}
	go func() {
		defer close(changes)
		if watcher, err := s.newWatcher(); err == nil {
			signal()
			s.relay(ctx, watcher, signal)
			_ = watcher.Close()
		}
		for ctx.Err() == nil {
			signal()
			select {
			case <-ctx.Done():
			case <-time.After(pollInterval):
			}
		}
	}()
	return changes
}

func (s *Store) newWatcher() (*fsnotify.Watcher, error) {
	known, _ := s.Known()
	if runtime.GOOS != "linux" && len(known.entries) > kqueueBudget {
		return nil, errors.New("too many seeds to watch")
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := s.watchFolders(watcher); err != nil {
		_ = watcher.Close()
		return nil, err
	}
	return watcher, nil
}

func (s *Store) watchFolders(watcher *fsnotify.Watcher) error {
	if err := watcher.Add(s.seedsDir()); err != nil {
		return err
	}
	sessions, _ := os.ReadDir(s.seedsDir())
	for _, session := range sessions {
		if err := watchSession(watcher, filepath.Join(s.seedsDir(), session.Name())); err != nil {
			return err
		}
	}
	return nil
}

func watchSession(watcher *fsnotify.Watcher, path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return watcher.Add(path)
	}
	return nil
}

// relay returns when ctx ends or the watcher can no longer be trusted.
func (s *Store) relay(ctx context.Context, watcher *fsnotify.Watcher, signal func()) {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-watcher.Errors:
			return
		case <-settled:
			settled = nil
			signal()
		case event := <-watcher.Events:
			if event.Name == s.seedsDir() && event.Has(fsnotify.Remove|fsnotify.Rename) {
				return
			}
			if event.Has(fsnotify.Create) && filepath.Dir(event.Name) == s.seedsDir() {
				if err := watchSession(watcher, event.Name); err != nil {
					return
				}
			}
			if settled == nil {
				settled = time.After(settleTime)
			}
		}
	}
}
