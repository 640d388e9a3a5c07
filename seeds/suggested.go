package seeds

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

const originSuggested = "suggested"

// Source is a place in history that a seed rests on: a record of a session, or a commit.
type Source struct {
	Session string `json:"session,omitempty"`
	UUID    string `json:"uuid,omitempty"`
	Line    int    `json:"line,omitempty"`
	Commit  string `json:"commit,omitempty"`
}

// Citing returns the content with its sources in history. A suggested seed is one that nobody asked for.
func (c Content) Citing(sources []Source, suggested bool) Content {
	c.source = jsondoc.Empty.Set("sources", sources)
	c.suggested = suggested
	return c
}

// Sources returns the places in history that the seed was made from.
func (s Seed) Sources() (sources []Source) {
	for _, item := range s.doc.Get("sources").Array() {
		sources = append(sources, Source{
			Session: item.Get("session").Str,
			UUID:    item.Get("uuid").Str,
			Line:    int(item.Get("line").Int()),
			Commit:  item.Get("commit").Str,
		})
	}
	return sources
}

// Undecided reports whether the seed is a suggestion that the user has neither taken up nor put away.
func (e *Entry) Undecided() bool {
	takenUp := e.Expanded && !e.PlanWaiting
	return e.Suggested && !e.Archived && !takenUp
}

// Purge removes for good the seeds from history that pass the test, from the trash too, with their plans.
func (s *Store) Purge(doomed func(Seed) bool) (ids []string, err error) {
	err = s.change(func(tx *transaction) error {
		live, liveErr := tx.scan()
		trash, trashErr := tx.Trash()
		if err := errors.Join(liveErr, trashErr); err != nil {
			return err
		}
		for _, entry := range slices.Concat(live.entries, trash.entries) {
			seed, err := entry.Load()
			if err != nil || !seed.doc.Get("sources").Exists() || !doomed(seed) {
				continue
			}
			if err := tx.removeForGood(seed); err != nil {
				return err
			}
			ids = append(ids, seed.ID)
		}
		return nil
	})
	return ids, err
}

func (tx *transaction) removeForGood(seed Seed) error {
	for _, path := range append(tx.planFiles(seed.ID), seed.Path) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot delete %s: %w", path, safefile.Cause(err))
		}
	}
	_ = os.Remove(filepath.Dir(seed.Path)) // This succeeds only if the folder is empty.
	tx.changed[seed.Path] = nil
	return nil
}

// planFiles returns a seed's latest plan and the earlier ones that were kept.
func (s *Store) planFiles(id string) (paths []string) {
	dir := filepath.Dir(s.PlanPath(id))
	names, _ := fs.Glob(os.DirFS(dir), id+"-result*.md")
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}
