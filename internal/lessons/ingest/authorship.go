package ingest

import (
	"strings"

	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/decisions"
)

func hashOfBody(body string) string { return project.Hash(strings.TrimSpace(body)) }

// hashOfText is a hash of all of a lesson's text, by which a person's edit shows.
func hashOfText(store *lessons.Store, l lessons.Lesson) string {
	page, _ := store.Read(l) // A page that cannot be read counts as edited.
	return hashOfBody(page.Body)
}

// writtenTexts returns the hashes of the texts that agents and models wrote. They are filed under a hash
// of the lesson's id, since an id holds the words of a title that may have to be forgotten.
func writtenTexts(store *lessons.Store) map[string]string {
	texts := map[string]string{}
	_ = store.Decisions().Read(decisions.Written, &texts) // Without them, every text counts as a person's.
	return texts
}

// noteWritten remembers that a lesson's text is an agent's or a model's. If that fails, it counts as a person's.
func noteWritten(store *lessons.Store, l lessons.Lesson) {
	texts := writtenTexts(store)
	texts[project.Hash(l.ID)] = hashOfText(store, l)
	_ = store.Decisions().Write(decisions.Written, texts)
}

// hasMachinesText reports whether a lesson's text is still the one that history, an agent or a model wrote here.
func hasMachinesText(store *lessons.Store, l lessons.Lesson) bool {
	known, _ := readRecords(store)
	current := hashOfText(store, l)
	return current == writtenTexts(store)[project.Hash(l.ID)] || current == known[l.Key].Text
}
