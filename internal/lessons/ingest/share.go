package ingest

import "mull/internal/lessons"

// Share moves into the repository the active lessons that any ingest has written, and its changes to shared ones.
// That covers earlier runs too, since the ingest with no model has mostly run by itself before a person asks.
func Share(store *lessons.Store, report *Report) error {
	_, err := store.ForPerson(func(c *lessons.Change) error {
		for _, l := range c.Matching(awaitsSharing) {
			shared, err := c.Share(l.ID)
			if err != nil {
				return err
			}
			report.Shared = append(report.Shared, shared)
		}
		return nil
	})
	return err
}

func awaitsSharing(l lessons.Lesson) bool {
	if l.Revises != "" {
		return true
	}
	ingested := l.Origin == lessons.ByHistory || l.Origin == lessons.ByModel
	return ingested && !l.Shared && l.Status == lessons.Active
}
