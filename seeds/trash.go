package seeds

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

// The trash has the layout of the seeds folder. A file's time is when it was deleted.
const trashDays = 30

// Delete moves a seed to the trash, where it waits 30 days. Its plans stay in the store.
func (s *Store) Delete(id string) (deleted Seed, err error) {
	err = s.change(func(tx *transaction) error {
		if deleted, err = tx.get(id); err != nil {
			return err
		}
		tx.expireTrash()
		return tx.discard(deleted)
	})
	return deleted, err
}

// discard copies before it removes, so a crash leaves the seed twice rather than not at all.
func (tx *transaction) discard(seed Seed) error {
	inTrash := samePlaceIn(tx.trashDir, seed.Entry)
	if err := safefile.Write(inTrash, jsondoc.Indent(seed.doc)); err != nil {
		return hint.Add(err, "the seed was not deleted, since it could not be kept in the trash")
	}
	if err := os.Remove(seed.Path); err != nil {
		_ = os.Remove(inTrash)
		return fmt.Errorf("cannot delete %s: %w", seed.Path, safefile.Cause(err))
	}
	tx.changed[seed.Path] = nil
	return nil
}

func samePlaceIn(dir string, e Entry) string {
	return filepath.Join(dir, filepath.Base(filepath.Dir(e.Path)), e.ID+".json")
}

// Trash lists the deleted seeds that can still be restored.
func (s *Store) Trash() (Listing, error) { return scanFolder(s.trashDir, nil) }

// Restore brings a seed back from the trash.
func (s *Store) Restore(id string) (restored Seed, err error) {
	err = s.change(func(tx *transaction) error {
		restored, err = tx.restore(id)
		return err
	})
	return restored, err
}

// restore returns the last seed that it restored.
func (tx *transaction) restore(ids ...string) (seed Seed, err error) {
	live, liveErr := tx.scan()
	trash, trashErr := tx.Trash()
	if err := errors.Join(liveErr, trashErr); err != nil {
		return Seed{}, err
	}
	for _, id := range ids {
		entry, err := trash.find(id)
		if errors.Is(err, errNoMatch) {
			return Seed{}, hint.Add(fmt.Errorf("%w in the trash", err), `"mull seed restore" lists what it holds`)
		} else if err != nil {
			return Seed{}, err
		}
		place := samePlaceIn(tx.seedsDir(), *entry)
		_, statErr := os.Lstat(place)
		if _, findErr := live.find(entry.ID); findErr == nil || statErr == nil {
			return Seed{}, fmt.Errorf("the store already has a file for %s", entry.ID)
		}
		if seed, err = entry.Load(); err == nil {
			seed, err = tx.put(place, seed.doc)
		}
		if err == nil {
			err = os.Remove(entry.Path)
		}
		if err != nil {
			return Seed{}, err
		}
	}
	return seed, nil
}

func (tx *transaction) expireTrash() {
	cutoff := tx.now().Add(-trashDays * 24 * time.Hour)
	sessions, _ := os.ReadDir(tx.trashDir)
	for _, session := range sessions {
		dir := filepath.Join(tx.trashDir, session.Name())
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.ModTime().Before(cutoff) {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
		_ = os.Remove(dir) // succeeds only when it is empty
	}
}
