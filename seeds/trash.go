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
		deleted, err = tx.get(id)
		if err != nil {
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
	if err := maxSeedSize.Write(inTrash, jsondoc.Indent(seed.doc)); err != nil {
		return hint.Add(err, "the seed was not deleted, since it could not be kept in the trash")
	}
	if err := os.Remove(seed.Path); err != nil {
		_ = os.Remove(inTrash)
		return fmt.Errorf("cannot delete %s: %w", seed.Path, safefile.Cause(err))
	}
	tx.changed[seed.Path] = nil
	return nil
}

// samePlaceIn returns where a seed's file goes in the trash or the seeds folder.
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
func (tx *transaction) restore(ids ...string) (last Seed, err error) {
	live, liveErr := tx.scan()
	trash, trashErr := tx.Trash()
	if err := errors.Join(liveErr, trashErr); err != nil {
		return Seed{}, err
	}
	for _, id := range ids {
		entry, err := trash.find(id)
		if errors.Is(err, errNoMatch) {
			return Seed{}, hint.Add(fmt.Errorf("%w in the trash", err), `"mull seed restore" lists what it holds`)
		}
		if err != nil {
			return Seed{}, err
		}
		last, err = tx.moveBack(entry, live)
		if err != nil {
			return Seed{}, err
		}
	}
	return last, nil
}

// moveBack moves one seed out of the trash. It overwrites nothing.
func (tx *transaction) moveBack(deleted *Entry, live Listing) (Seed, error) {
	place := samePlaceIn(tx.seedsDir(), *deleted)
	_, findErr := live.find(deleted.ID)
	_, statErr := os.Lstat(place)
	if findErr == nil || statErr == nil {
		return Seed{}, fmt.Errorf("the store already has a file for %s", deleted.ID)
	}
	seed, err := deleted.Load()
	if err != nil {
		return Seed{}, err
	}
	seed, err = tx.put(place, seed.doc)
	if err != nil {
		return Seed{}, err
	}
	return seed, os.Remove(deleted.Path)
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
		_ = os.Remove(dir) // This succeeds only if the folder is empty.
	}
}
