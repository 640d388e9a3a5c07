package seeds

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/text"
	"mull/internal/text/hint"
)

// Listing is the store at one moment.
type Listing struct {
	// entries are sorted newest first.
	entries []*Entry
	// Damaged has an error for each file that could not be read as a seed.
	Damaged []error
}

// Select returns the seeds in scope that pass the filter, by stage and then newest
// first. The entries are shared and must not be changed.
func (l Listing) Select(scope Scope, filter Filter, now time.Time) []*Entry {
	var byStage [Archived + 1][]*Entry
	stages := stagesOf[filter]
	for _, entry := range l.entries {
		if !scope.Contains(entry) {
			continue
		}
		if stage := entry.Freshness(now); slices.Contains(stages, stage) {
			byStage[stage] = append(byStage[stage], entry)
		}
	}
	return slices.Concat(byStage[:]...)
}

var errNoMatch = errors.New("no seed matches")

// find returns the seed with this id, or the only one whose id contains it.
func (l Listing) find(part string) (*Entry, error) {
	if strings.TrimSpace(part) == "" {
		return nil, hint.Add(errors.New("no seed id was given"), `"mull seed list" shows the ids`)
	}
	var matches []*Entry
	for _, entry := range l.entries {
		if entry.ID == part {
			return entry, nil
		}
		if strings.Contains(entry.ID, part) {
			matches = append(matches, entry)
		}
	}
	if len(matches) > 1 {
		return nil, hint.Add(fmt.Errorf("%q matches %d seeds", part, len(matches)),
			"give more of the id, such as %s (%s)", matches[0].ID, text.Clip(matches[0].Title, 40))
	}
	// A damaged file that matches may be the one meant, so it is not passed over.
	for _, problem := range l.Damaged {
		damage, ok := errors.AsType[*damageError](problem)
		if ok && !errors.Is(problem, errCopy) && strings.Contains(filepath.Base(damage.path), part) {
			return nil, hint.Add(problem, "fix or remove that file; mull leaves it as it is")
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("%w %q", errNoMatch, part)
	}
	return matches[0], nil
}

var errCopy = errors.New("it has the same id as")

// dropCopies keeps one file per id, preferring the one named after it, and reports the others.
func (l *Listing) dropCopies() {
	originals := make(map[string]*Entry, len(l.entries))
	for _, entry := range l.entries {
		if originals[entry.ID] == nil || entry.inItsOwnFile() {
			originals[entry.ID] = entry
		}
	}
	var kept []*Entry
	for _, entry := range l.entries {
		original := originals[entry.ID]
		if entry == original {
			kept = append(kept, entry)
		} else {
			l.Damaged = append(l.Damaged, &damageError{entry.Path, fmt.Errorf("%w %s", errCopy, original.Path)})
		}
	}
	l.entries = kept
}

func (e *Entry) inItsOwnFile() bool {
	return strings.HasSuffix(e.Path, filepath.Join(e.SessionID, e.ID+".json"))
}

func sortNewestFirst(entries []*Entry) {
	slices.SortFunc(entries, func(a, b *Entry) int {
		if a.Since != b.Since {
			return cmp.Compare(b.Since, a.Since)
		}
		return strings.Compare(b.ID, a.ID)
	})
}
