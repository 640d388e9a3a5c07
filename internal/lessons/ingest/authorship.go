package ingest

import (
	"strings"

	"mull/internal/lessons"
	"mull/internal/project"
)

func hashOfBody(body string) string { return project.Hash(strings.TrimSpace(body)) }

// textOf is a hash of all of a lesson's text, by which a person's edit shows.
func textOf(store *lessons.Store, l lessons.Lesson) string {
	page, _ := store.Read(l) // one that cannot be read counts as edited
	return hashOfBody(page.Body)
}

// noteWritten remembers that a lesson's text is an agent's or a model's. If that fails, the text counts as a person's.
func noteWritten(store *lessons.Store, l lessons.Lesson) {
	book, texts := ledgerOf(store, writtenLedger), map[string]string{}
	_ = book.read(&texts)
	// By a hash, since an id holds the words of a title that may be forgotten.
	texts[project.Hash(l.ID)] = textOf(store, l)
	_ = book.write(texts)
}

// replaceable reports whether a lesson's text is still the one that history, an agent or a model wrote on this machine.
func replaceable(store *lessons.Store, l lessons.Lesson) bool {
	texts, known := map[string]string{}, map[string]made{}
	_, _ = ledgerOf(store, writtenLedger).read(&texts), ledgerOf(store, freeLedger).read(&known)
	text := textOf(store, l)
	return !l.Vouched() && (text == texts[project.Hash(l.ID)] || text == known[l.Key].Text)
}
