package recall

import (
	"cmp"
	"context"
	"os"

	"mull/internal/files/safefile"
)

// Refresh updates the memory and returns it. With an error, it still returns the best that it has.
func (s Recaller) Refresh(ctx context.Context) (*Memory, error) {
	updateErr := s.Update(ctx)
	if updateErr == nil {
		if m, ok := s.loadMemory(ctx); ok {
			return m, nil
		}
	}
	// The files cannot be written or read just now, but the index may still answer.
	whole, buildErr := s.build(ctx)
	if buildErr != nil {
		return &Memory{}, cmp.Or(updateErr, buildErr)
	}
	return whole.memory(), updateErr
}

// loadMemory returns the tasks as the last update left them. If ok is false, the memory is empty.
func (s Recaller) loadMemory(ctx context.Context) (m *Memory, ok bool) {
	var tasks *taskTable
	recent, ok := s.loadParts(ctx, func(recentPart) (ok bool) {
		tasks, ok = s.tasksFile().Load()
		return ok
	})
	if !ok {
		return &Memory{}, false
	}
	detailsOf := func(session string) []taskRecord {
		return s.loadDetails(ctx, recent, session)
	}
	return newMemory(tasks, recent, detailsOf), true
}

// loadDetails returns those of a settled session's tasks, or none if they cannot be read.
func (s Recaller) loadDetails(ctx context.Context, recent recentPart, session string) []taskRecord {
	details, ok := s.detailShards(recent).get(session)
	if ok {
		return details
	}
	// The file is damaged, or a rebuild has moved the session to another.
	s.loadParts(ctx, func(latest recentPart) bool {
		details, ok = s.detailShards(latest).get(session)
		return ok
	})
	return details
}

// loadFixes returns the fixes of one error as the last update left them, newest first.
func (s Recaller) loadFixes(ctx context.Context, signature string) []Fix {
	var settled []Fix
	recent, ok := s.loadParts(ctx, func(recent recentPart) (ok bool) {
		settled, ok = s.fixShards(recent).get(signature)
		return ok
	})
	if !ok {
		return nil
	}
	return joinFixes(settled, recent, signature)
}

// loadParts returns the recent part, and has loadSettled read what is needed of the settled one.
// It never waits, and builds a missing or damaged memory again only if that is quick.
func (s Recaller) loadParts(ctx context.Context, loadSettled func(recentPart) bool) (recentPart, bool) {
	recent, hasRecent := s.recentFile().Load()
	ok := hasRecent && loadSettled(recent)
	if !ok && !safefile.Held(s.History.DerivedLock()) {
		if hasRecent {
			// Update does not look at the settled part. Without the recent one, it rebuilds both.
			_ = os.Remove(s.recentFile().Path)
		}
		if s.hasSmallIndex() && s.Update(ctx) == nil {
			recent, hasRecent = s.recentFile().Load()
			ok = hasRecent && loadSettled(recent)
		}
	}
	// What exclude or retention_days has just ruled out stays in the files until the next update.
	return recent, ok && s.History.HasBounds(recent.Bounds)
}

func (s Recaller) hasSmallIndex() bool {
	const small = 16 * safefile.MB
	info, err := os.Stat(s.History.Path())
	return err == nil && info.Size() < small
}
