package seeds

import "time"

// Sweep is a change to many seeds at once.
type Sweep struct {
	deletes bool
	applies func(*Entry, time.Time) bool
}

// ArchiveActive archives the fresh and growing seeds.
func ArchiveActive() Sweep {
	return Sweep{applies: func(e *Entry, now time.Time) bool { return e.Freshness(now) < Asleep }}
}

// ArchiveAsleep archives the sleeping seeds.
func ArchiveAsleep() Sweep {
	return Sweep{applies: func(e *Entry, now time.Time) bool { return e.Freshness(now) == Asleep }}
}

// DeleteArchived moves the archived seeds to the trash.
func DeleteArchived() Sweep {
	return Sweep{deletes: true, applies: func(e *Entry, _ time.Time) bool { return e.Archived }}
}

// DeleteOutdated moves every seed past its time to live to the trash, archived or not.
func DeleteOutdated() Sweep {
	return Sweep{deletes: true, applies: (*Entry).Outdated}
}

// Targets returns the seeds that the sweep would change.
func (w Sweep) Targets(listing Listing, scope Scope, now time.Time) []*Entry {
	var targets []*Entry
	for _, entry := range listing.entries {
		if scope.Contains(entry) && w.applies(entry, now) {
			targets = append(targets, entry)
		}
	}
	return targets
}

// Sweep carries out a sweep and returns the ids that it changed, even if it stopped at an error.
func (s *Store) Sweep(scope Scope, sweep Sweep) (ids []string, err error) {
	err = s.change(func(tx *transaction) error {
		listing, err := tx.scan()
		if err != nil {
			return err
		}
		if sweep.deletes {
			tx.expireTrash()
		}
		for _, entry := range sweep.Targets(listing, scope, s.now()) {
			seed, err := entry.Load()
			if err != nil {
				return err
			}
			if sweep.deletes {
				err = tx.discard(seed)
			} else {
				_, err = tx.put(seed.Path, seed.doc.Set("status", "archived"))
			}
			if err != nil {
				return err
			}
			ids = append(ids, seed.ID)
		}
		return nil
	})
	return ids, err
}

// Unsweep takes back a sweep, given the ids that it changed.
func (s *Store) Unsweep(sweep Sweep, ids []string) error {
	return s.change(func(tx *transaction) error {
		if sweep.deletes {
			_, err := tx.restore(ids...)
			return err
		}
		for _, id := range ids {
			seed, err := tx.get(id)
			if err != nil {
				return err
			}
			if _, err := tx.put(seed.Path, seed.doc.Set("status", "active")); err != nil {
				return err
			}
		}
		return nil
	})
}
