package history

import (
	"os"
	"testing"
)

func (s *Store) addSession(t *testing.T, id, script string) {
	t.Helper()
	s.writeTranscript(t, id, scriptedAs(t, id, script))
	s.update(t, Request{Scope: everywhere})
}

func (s *Store) typedIn(t *testing.T, id string) (typed []string) {
	t.Helper()
	for _, m := range ask(t, s, func(ix *Index) []Message { return ix.Messages(id) }) {
		typed = append(typed, m.Typed)
	}
	return typed
}

func TestAUsualFooterIsThePersonsOnceTheyAreSeenToBeThere(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	const footer = "\nNever use floats for money.\nRun the tests before a commit.\nKeep off the main branch."
	opening := func(topic string) string {
		return "> Please repair the " + topic + ` page\nNever use floats for money.\nRun the tests before a commit.\nKeep off the main branch.` + "\n< Done.\n"
	}
	for _, topic := range []string{"cart", "login", "stock"} {
		s.addSession(t, topic, opening(topic))
	}
	equal(t, "with nobody there", s.typedIn(t, "cart"), []string{""})
	s.addSession(t, "cart", opening("cart")+"> thanks")
	equal(t, "once somebody is", s.typedIn(t, "cart"), []string{"Please repair the cart page" + footer, "thanks"})
}

func TestStoredMessagesAreAttributedWithoutTheirTranscript(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	s.addSession(t, "a", "> Add rounding\n< Done.\n> No, that is wrong, use cents\n< Ok.\n> No, that is wrong, use euros")
	must(t, os.Remove(s.transcriptPath("a")))
	// This is how format 1 stored a peer's message and a paste.
	s.plant(t, `
		UPDATE messages SET text = 'Another Claude session sent a message:' || char(10) || text WHERE line = 3;
		UPDATE messages SET text = 'see' || char(10) || '<pasted_content id="1">' || text || '</pasted_content id="1">' WHERE line = 5`)
	equal(t, "corrections before", len(s.allSignals(t, Correction)), 2)
	s.improveRules(t)
	equal(t, "corrections", len(s.allSignals(t, Correction)), 0)
	equal(t, "typed", s.typedIn(t, "a"), []string{"Add rounding", "", "see"})
	equal(t, "tasks", len(ask(t, s, func(ix *Index) []Task { return ix.TasksOf("a") })), 2)
}
