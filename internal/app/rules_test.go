package app_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mull/internal/app"
	"mull/internal/app/relapse"
	"mull/internal/app/stats"
	. "mull/internal/dev/testkit"
	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/host/claude/scripted"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/internal/recall"
	"mull/seeds"
)

const cured = "> Reports, please\n$ go test ./...\n! Error: relation \"orders\" does not exist\n" +
	"$ make migrate\n$ go test ./...\n"

// plant changes the index behind mull's back, to make it what other rules would have written.
func (s shop) plant(statements string) {
	s.T.Helper()
	index, err := sql.Open("sqlite", s.History.Path())
	s.Must(err)
	_, err = index.ExecContext(s.T.Context(), statements)
	s.Must(errors.Join(err, index.Close()))
}

// upgrade makes all that is in the index the work of older rules.
func (s shop) upgrade() { s.plant("UPDATE sessions SET rules = 0") }

func (s shop) applyNewRules() {
	s.T.Helper()
	_, err := s.ApplyNewRules(s.T.Context())
	s.Must(err)
}

// indexOnly reads the script as each of the sessions, and learns nothing from them.
func (s shop) indexOnly(script string, sessions ...string) {
	for _, session := range sessions {
		s.say(session, script)
	}
	_, err := s.Refresh(s.T.Context(), false)
	s.Must(err)
}

func (s shop) tasks() (tasks []history.Task) {
	s.Must(s.History.Read(s.T.Context(), func(ix *history.Index) error {
		tasks = ix.Tasks(s.Scope(), time.Time{})
		return nil
	}))
	return tasks
}

func (s shop) titles() string { return strings.Join(slices.Sorted(maps.Keys(s.suggested())), "; ") }

func TestAMutedFixStaysMutedUnderAnotherSignature(t *testing.T) {
	s := newShop(t)
	idUnder := func(signature string) string { return project.Hash(signature + "[] [make migrate]")[:8] }
	s.indexOnly(cured, "a")
	var signature string
	s.Must(s.History.Read(t.Context(), func(ix *history.Index) error {
		signature = ix.Signatures(s.Scope(), history.Fix)[0]
		return nil
	}))
	s.plant("UPDATE signals SET signature = 'worse'")
	_, err := s.Recall().Refresh(t.Context())
	s.Must(err)
	_, err = s.Recall().Mute(t.Context(), idUnder("worse"), true)
	s.Must(err)

	s.upgrade()
	s.applyNewRules() // This fails for a kind of decision that new rules do not know how to keep.
	Contains(t, s.decided(decisions.Muted), idUnder(signature))
}

func TestDecisionsFollowTasksThatMergeOrSplit(t *testing.T) {
	const first, last = "> Round the total of the cart\nedit cart.ts\n", "> Add a footer to the page\nedit footer.ts\n"
	for name, c := range map[string]struct {
		script, oldRules string
		// decided is the place of the task that the user decides on, among those of the old rules.
		decided int
		want    string
	}{
		"a merge": {
			first + "> Go on\nedit tax.ts\n" + last, "UPDATE messages SET class = 'feature'",
			1, "[fail true unknown false]",
		},
		"a split": {
			first + "> Rename the tax table\nedit tax.ts\n" + last, "UPDATE messages SET class = '' WHERE text LIKE 'Rename%'",
			0, "[fail true fail true unknown false]",
		},
		"a task that starts earlier": {
			first + "> Go on\nedit tax.ts\n" + last, "UPDATE messages SET class = iif(text LIKE 'Round%', '', 'feature')",
			0, "[fail true unknown false]",
		},
	} {
		for _, killed := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, killed %t", name, killed), func(t *testing.T) {
				s := newShop(t)
				s.indexOnly(c.script, "a")
				session := scripted.IDFor("a")
				judgeByOldRules := func() {
					s.plant(c.oldRules)
					// Any declaration has the session's tasks worked out again.
					s.Must(s.History.Declare(t.Context(), history.Task{ID: "other", Session: session}, history.Declaration{}))
					s.upgrade()
				}
				judgeByOldRules()
				id := s.tasks()[c.decided].ID
				_, err := s.DeclareOutcome(t.Context(), recall.Which{Task: id}, history.Declaration{Outcome: history.Failed})
				s.Must(err)
				s.Must(s.Lessons.Decisions().Write(decisions.Muted, []string{id}))
				if killed {
					// The decisions have been saved, and the index's transaction is lost.
					s.applyNewRules()
					judgeByOldRules()
				}
				s.applyNewRules()

				var got []any
				for _, task := range s.tasks() {
					got = append(got, task.Outcome, strings.Contains(s.decided(decisions.Muted), task.ID))
				}
				Equal(t, "each task's outcome, and whether it is muted", fmt.Sprint(got), c.want)

				_, err = s.Forget(t.Context(), app.ForgetTarget{Session: session})
				s.Must(err)
				Lacks(t, s.decided(decisions.Declared), "fail")
				Lacks(t, s.decided(decisions.Muted), `"`)
			})
		}
	}
}

// turnDownAllUnderOldRules has the user remove a lesson and a suggestion whose error had another signature.
// The same error then comes in new sessions, which today's rules read.
func (s shop) turnDownAllUnderOldRules() {
	s.indexOnly(cured, "a", "b", "c")
	s.plant("UPDATE signals SET signature = 'worse'")
	s.Must(s.CatchUp(s.T.Context()))
	dismissed, err := s.Seeds.Purge(func(seeds.Seed) bool { return true })
	s.Must(err)
	Equal(s.T, "dismissed suggestions", len(dismissed), 1)
	_, err = s.Lessons.ForPerson(func(c *lessons.Change) error { return c.Remove(c.Lessons[0].ID) })
	s.Must(err)
	s.upgrade()
	s.indexOnly(cured, "d", "e", "f")
}

func (s shop) expectNoTwins() {
	s.T.Helper()
	Equal(s.T, "lessons", len(s.Lessons.Scan().Lessons), 0)
	Equal(s.T, "suggestions", s.titles(), "")
}

func (s shop) suggestChecks() int {
	rule := relapse.Rule{Project: s.App.Project.Identity, NotSticking: true}
	return s.SuggestChecks(s.T.Context(), stats.Report{Relapses: []relapse.Rule{rule}})
}

func TestNoWriterBringsBackWhatWasTurnedDownUnderOldRules(t *testing.T) {
	for name, write := range map[string]func(shop){
		"catching up": func(s shop) { s.Must(s.CatchUp(s.T.Context())) },
		"a turn":      func(s shop) { s.turn("g", cured) },
		"a briefing":  func(s shop) { s.Briefing(s.T.Context(), lessons.Budget{}) },
		"stats":       func(s shop) { s.suggestChecks() },
		"an ingest": func(s shop) {
			_, err := s.IngestLessons(s.T.Context(), app.IngestRequest{})
			s.Must(err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.turnDownAllUnderOldRules()
			write(s)
			s.applyNewRules()
			s.expectNoTwins()
		})
	}
}

func TestStatsSuggestsWhileRulesArePending(t *testing.T) {
	s := newShop(t)
	s.indexOnly(corrected, "a", "b", "c")
	s.upgrade()
	Equal(t, "suggested", s.suggestChecks(), 1)
}

func TestInterruptedNewRulesStillFinish(t *testing.T) {
	s := newShop(t)
	s.turnDownAllUnderOldRules()
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for done := 1; done <= 3; done++ {
		_, err := s.ApplyNewRules(stopped)
		Equal(t, "it was cancelled", errors.Is(err, context.Canceled), true)
		s.Must(s.History.Read(t.Context(), func(ix *history.Index) error {
			left := ix.SignalsWithSignature(s.Scope(), history.Error, "worse")
			Equal(t, "sessions left", len(left), 3-done)
			return nil
		}))
		s.Must(s.CatchUp(t.Context()))
	}
	_, _ = s.ApplyNewRules(stopped) // This call has the lessons and suggestions follow.

	for _, session := range []string{"x", "y", "z"} {
		s.turn(session, corrected)
	}
	Equal(t, "lessons", len(s.Lessons.Scan().Lessons), 0)
	Equal(t, "suggestions", s.titles(), "Don't use floats for money")
}

func TestNewRulesWithdrawNoSuggestionThatTheyHaveNotRefuted(t *testing.T) {
	// Without its signals, no rules would make the suggestion.
	const refute = "DELETE FROM signals"
	for name, change := range map[string]func(shop, seeds.Seed){
		"its evidence has aged": func(s shop, _ seeds.Seed) {
			s.plant("UPDATE signals SET time = time - 40 * 86400000")
		},
		"its evidence has left the index": func(s shop, _ seeds.Seed) {
			s.plant(refute + "; DELETE FROM sessions")
		},
		"the tuned rules cannot be read": func(s shop, _ seeds.Seed) {
			s.plant(refute)
			s.Must(safefile.Write(s.App.Dirs.Paths().TuneRuns(), []byte("{")))
		},
		"it is being expanded": func(s shop, seed seeds.Seed) {
			s.plant(refute)
			jobs := s.App.Dirs.Paths().Jobs()
			lock, err := safefile.Hold(jobs.Lock(seed.ID))
			s.Must(err)
			s.T.Cleanup(func() { _ = lock.Close() })
			s.Must(safefile.Write(jobs.File(seed.ID), []byte(`{"running": true}`)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.indexOnly(corrected, "a", "b", "c")
			s.Must(s.CatchUp(t.Context()))
			title := s.titles()
			change(s, s.suggested()[title])
			s.pretendOldRules()
			s.applyNewRules()
			Equal(t, "suggestions", s.titles(), title)
		})
	}
}

func TestTurnsEndLikeAWholeLookEvenIfOneFails(t *testing.T) {
	const opening = "> Hello there\n< Hello.\n"
	for name, script := range map[string]string{"a correction": corrected, "an error": failing} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.turn("a", script)
			s.turn("b", opening)
			s.turn("c", script)
			// No seed can be written while a folder is in the place of the store's lock.
			lock := filepath.Join(s.App.Dirs.Store, ".seeds.lock")
			s.Must(os.RemoveAll(lock))
			s.Must(os.MkdirAll(lock, 0o700))
			err := s.CatchUpWithTurns(t.Context(), []string{s.say("b", opening+script)})
			Equal(t, "the turn failed", err != nil, true)
			s.Must(os.Remove(lock))

			s.turn("b", opening+script+"< Done.\n")
			byTurns := s.titles()
			s.Must(s.CatchUp(t.Context()))
			Equal(t, "suggestions", len(s.suggested()), 1)
			Equal(t, "suggestions by turns", byTurns, s.titles())
		})
	}
}

func TestAnIngestReportsTheLessonsThatWaitedForNewRules(t *testing.T) {
	s := newShop(t)
	s.indexOnly(cured, "a", "b")
	s.upgrade()
	report, err := s.IngestLessons(t.Context(), app.IngestRequest{})
	s.Must(err)
	Equal(t, "created", len(report.Created), 1)
}
