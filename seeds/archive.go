package seeds

import "mull/internal/files/jsondoc"

// Archive puts a seed away.
func (s *Store) Archive(id string) (Seed, error) { return s.set(id, "status", "archived") }

// Unarchive brings a seed back at the age that it has.
func (s *Store) Unarchive(id string) (Seed, error) { return s.set(id, "status", "active") }

func (s *Store) set(id, field string, value any) (Seed, error) {
	return s.update(id, func(_ *transaction, seed Seed) (jsondoc.Doc, error) {
		return seed.doc.Set(field, value), nil
	})
}

// Wake makes a seed fresh again, and unarchives it. Its id stays.
func (s *Store) Wake(id string) (Seed, error) {
	return s.update(id, func(_ *transaction, seed Seed) (jsondoc.Doc, error) {
		return seed.doc.Set("status", "active").Set("woken_at", timestamp(s.now())), nil
	})
}
