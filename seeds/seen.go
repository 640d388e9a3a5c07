package seeds

import (
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/safefile"
)

// MarkSeen records that the user has just looked at the project's seeds.
func (s *Store) MarkSeen(scope Scope) error {
	return safefile.Write(s.seenFile(scope), []byte(s.now().Format(time.RFC3339Nano)))
}

func (s *Store) seenFile(scope Scope) string { return filepath.Join(s.seenDir, scope.hashes[0]) }

// LastSeen is when the user last looked, or the zero time.
func (s *Store) LastSeen(scope Scope) time.Time {
	data, _ := safefile.Read(s.seenFile(scope), safefile.MB)
	looked, _ := time.Parse(time.RFC3339Nano, string(data))
	return looked
}

// Unseen counts the project's active seeds, and its waiting plans, that arrived after the user last looked.
func (s *Store) Unseen(scope Scope) (seeds, plans int, err error) {
	listing, _, err := s.Glance()
	looked := s.LastSeen(scope)
	for _, entry := range listing.Select(scope, FilterActive, s.now()) {
		switch {
		case entry.PlanWaiting && s.planSavedAfter(entry.ID, looked):
			plans++
		case !entry.Parked && entry.Since > looked.UnixMilli():
			seeds++
		}
	}
	return seeds, plans, err
}

func (s *Store) planSavedAfter(id string, moment time.Time) bool {
	info, err := os.Stat(s.PlanPath(id))
	return err == nil && info.ModTime().After(moment)
}
