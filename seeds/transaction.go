package seeds

import (
	"os"
	"path/filepath"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
)

// transaction is a set of changes made under the store's lock.
type transaction struct {
	*Store
	// changed has the new entry for each path that was written, and nil for each that was removed.
	changed map[string]*Entry
}

// change runs do with the store locked against other goroutines and processes.
func (s *Store) change(do func(*transaction) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return safefile.Locked(filepath.Join(s.dir, ".seeds.lock"), func() error {
		// With the lock held, whatever is staged was left by a killed process.
		safefile.KeepNewest(s.stagingDir(), 0)
		tx := &transaction{Store: s, changed: map[string]*Entry{}}
		defer tx.publish()
		return do(tx)
	})
}

// publish brings the known listing and the cache in step with what was written,
// so that the next first frame is already right.
func (tx *transaction) publish() {
	known, ok := tx.Known()
	if !ok || len(tx.changed) == 0 {
		return
	}
	known.entries = slices.DeleteFunc(slices.Clone(known.entries), func(e *Entry) bool {
		_, changed := tx.changed[e.Path]
		return changed
	})
	for _, entry := range tx.changed {
		if entry != nil {
			known.entries = append(known.entries, entry)
		}
	}
	sortNewestFirst(known.entries)
	tx.known.Store(&known)
	tx.saveCache(known)
}

// put writes a seed's file.
func (tx *transaction) put(path string, doc jsondoc.Doc) (Seed, error) {
	seed, err := parseSeed(doc)
	if err != nil {
		return Seed{}, err
	}
	if err := maxSeedSize.WriteStaged(tx.stagingDir(), path, jsondoc.Indent(doc)); err != nil {
		return Seed{}, err
	}
	seed.Path = path
	if info, err := os.Stat(path); err == nil {
		seed.Version = versionOf(info)
	}
	tx.changed[path] = new(seed.Entry)
	return seed, nil
}

// update applies edit to one seed as it is on disk under the lock.
func (s *Store) update(id string, edit func(*transaction, Seed) (jsondoc.Doc, error)) (updated Seed, err error) {
	err = s.change(func(tx *transaction) error {
		seed, err := tx.get(id)
		if err != nil {
			return err
		}
		doc, err := edit(tx, seed)
		if err != nil || doc == seed.doc {
			updated = seed
			return err
		}
		updated, err = tx.put(seed.Path, doc)
		return err
	})
	return updated, err
}
