package history

import (
	"os"
	"strings"
	"testing"
	"time"
)

const (
	failingTurn = "> Fix the total\nedit total.go\n$ go test ./...\n! total.go:4:1: undefined: round\n"
	fixingTurn  = "> Go on\nedit total.go\n$ go test ./...\n"
)

func (s *Store) revision(t *testing.T, scope Scope) Revision {
	t.Helper()
	return ask(t, s, func(ix *Index) Revision { return ix.Revision(scope) })
}

func (s *Store) changesSince(t *testing.T, since Revision) Changes {
	t.Helper()
	return ask(t, s, func(ix *Index) Changes { return ix.ChangesSince(shop, since) })
}

func (s *Store) tasksOf(t *testing.T, id string) []Task {
	t.Helper()
	return ask(t, s, func(ix *Index) []Task { return ix.TasksOf(id) })
}

func TestChangesNameWhatIsNewAndNoMore(t *testing.T) {
	t.Parallel()
	onlyA := []string{"a"}
	for name, c := range map[string]struct {
		change func(*testing.T, *Store)
		want   Changes
	}{
		"a line that holds no fact": {
			func(t *testing.T, s *Store) { s.index(t, scriptedSession(t, failingTurn)+"\n") },
			Changes{},
		},
		"another project": {
			func(t *testing.T, s *Store) {
				s.writeTranscript(t, "c", strings.ReplaceAll(scriptedAs(t, "c", failingTurn), shop.Project, "/home/dev/blog"))
				s.update(t, Request{Scope: everywhere})
			},
			Changes{},
		},
		"a session with no signal": {
			func(t *testing.T, s *Store) {
				s.writeTranscript(t, "b", scriptedAs(t, "b", "> Explain the cart"))
				s.update(t, Request{Scope: shop})
			},
			Changes{Sessions: []string{"b"}},
		},
		"a turn that leaves the error alone": {
			func(t *testing.T, s *Store) { s.index(t, scriptedSession(t, failingTurn+"> Explain the cart")) },
			Changes{Sessions: onlyA, Kinds: map[Kind]bool{Unfinished: true}},
		},
		"a fix": {
			func(t *testing.T, s *Store) { s.index(t, scriptedSession(t, failingTurn+fixingTurn)) },
			Changes{
				Sessions: onlyA, Kinds: map[Kind]bool{Error: true, Fix: true, Unfinished: true},
				Signatures: []string{"undefined: round"},
			},
		},
		"a declaration": {
			func(t *testing.T, s *Store) {
				must(t, s.Declare(t.Context(), s.tasksOf(t, "a")[0], Declaration{Strategy: "incremental"}))
			},
			Changes{Sessions: onlyA},
		},
		"a deleted transcript": {
			func(t *testing.T, s *Store) {
				must(t, os.Remove(s.transcriptPath("a")))
				s.update(t, Request{Scope: shop})
			},
			Changes{Sessions: onlyA},
		},
		"forgetting": {
			func(t *testing.T, s *Store) {
				_, err := s.Forget(t.Context(), ForgetTarget{Session: "a"})
				must(t, err)
			},
			Changes{Everything: true},
		},
		"a rebuilt index": {
			func(t *testing.T, s *Store) {
				removeDatabase(s.Path())
				s.update(t, Request{Scope: shop})
			},
			Changes{Everything: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStore(t)
			s.index(t, scriptedSession(t, failingTurn))
			before := s.revision(t, shop)
			c.change(t, s)
			after := s.revision(t, shop)
			equal(t, "the changes", s.changesSince(t, before), c.want)
			equal(t, "a new revision", after != before, c.want.Everything || len(c.want.Sessions) > 0)
			equal(t, "the changes since then", s.changesSince(t, after), Changes{})
			equal(t, "those since no revision", s.changesSince(t, Revision{}), Changes{Everything: true})
			equal(t, "those since another scope's", s.changesSince(t, s.revision(t, everywhere)), Changes{Everything: true})
		})
	}
}

func TestAnUpdateOfOneTranscriptLooksAtNoOtherUnlessItMust(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	only := func(id string) int {
		t.Helper()
		return s.update(t, Request{Scope: shop, Transcripts: []string{s.transcriptPath(id)}}).Transcripts
	}
	s.writeTranscript(t, "a", scriptedSession(t, failingTurn))
	s.writeTranscript(t, "b", scriptedAs(t, "b", "> Explain the cart"))
	equal(t, "files read for a project that is new", only("a"), 2)

	s.writeTranscript(t, "a", scriptedSession(t, failingTurn+fixingTurn))
	s.writeTranscript(t, "b", scriptedAs(t, "b", "> Explain the cart\n> Explain the tax"))
	equal(t, "files read for a turn", only("a"), 1)
	equal(t, "files read with nothing new", only("a"), 0)
	equal(t, "tasks of the other session", len(s.tasksOf(t, "b")), 1)

	s.writeTranscript(t, "fork", forkOf(t, "b", "> Explain the cart\n> Explain the tax\n> Explain the coupons"))
	equal(t, "files read for a new transcript", only("fork"), 2)
	equal(t, "tasks of the fork's parent", len(s.tasksOf(t, "b")), 2)
	equal(t, "tasks of the fork", len(s.tasksOf(t, "fork")), 1)

	outside := t.TempDir() + "/c.jsonl"
	must(t, os.WriteFile(outside, []byte(scriptedAs(t, "c", "> Explain the blog")), 0o600))
	equal(t, "files read from no known place", s.update(t, Request{Scope: shop, Transcripts: []string{outside}}).Transcripts, 0)
}

// forkOf returns a transcript of the session "fork" with the records that the script would give its parent.
func forkOf(t *testing.T, parent, script string) string {
	t.Helper()
	return strings.ReplaceAll(scriptedAs(t, parent, script), `"sessionId":"`+parent+`"`, `"sessionId":"fork"`)
}

func TestSignalsAreFoundBySignatureAndTime(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	s.index(t, scriptedSession(t, failingTurn+fixingTurn+"wait 2h\n$ go vet ./...\n! tax.go:1:1: unreachable code"))
	must(t, s.Read(t.Context(), func(ix *Index) error {
		all := ix.Signals(shop, Error)
		equal(t, "the signatures", ix.Signatures(shop, Error), []string{"undefined: round", "unreachable code"})
		equal(t, "by signature", ix.SignalsWithSignature(shop, Error, "undefined: round", "other"), all[1:])
		equal(t, "by no signature", ix.SignalsWithSignature(shop, Error), []Signal{})
		equal(t, "by time", ix.SignalsSince(shop, time.Unix(1e9, 0).Add(time.Hour), Error, Fix), all[:1])
		equal(t, "by session", ix.SignalsOf("a", Error), all)
		return nil
	}))
}
