package history

import (
	"os"
	"strings"
	"testing"
	"time"
)

func (a aging) lose(id string) {
	must(a.t, os.Remove(a.transcriptPath(id)))
	a.wait(0)
}

func (a aging) save(path string) (restore func()) {
	a.Close()
	data, err := os.ReadFile(path)
	must(a.t, err)
	return func() {
		a.Close()
		must(a.t, os.WriteFile(path, data, 0o600))
	}
}

func TestTheCopyOutlivesAnyPoorerIndex(t *testing.T) {
	t.Parallel()
	for name, harm := range map[string]func(a aging, putBackOlder func()){
		"missing":      func(a aging, _ func()) { must(t, os.Remove(a.Path())) },
		"empty":        func(a aging, _ func()) { must(t, os.Truncate(a.Path(), 0)) },
		"made afresh":  func(a aging, _ func()) { must(t, a.create(t.Context())) },
		"an older one": func(_ aging, putBackOlder func()) { putBackOlder() },
		"no copy":      func(a aging, _ func()) { must(t, os.Remove(a.paths.IndexCopy())) },
		"a ruined copy": func(a aging, _ func()) {
			must(t, os.WriteFile(a.paths.IndexCopy(), []byte("ruined"), 0o600))
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAging(t)
			a.index(t, scriptedSession(t, "> Add a total"))
			putBackOlder := a.save(a.Path())
			a.index(t, scriptedSession(t, "> Add a total\n> No, don't use floats"))
			a.add("b", 2)
			a.add("c", 3)
			a.commit(`Revert "Call the bank"`, 1)
			a.wait(0)
			a.lose("a")
			a.lose("b")
			whole := a.stories(t)
			a.Close()

			harm(a, putBackOlder)
			a.wait(0)
			equal(t, "the stories", a.stories(t), whole)

			// The copy is then made again, and has to be as good.
			a.lose("c")
			whole = a.stories(t)
			must(t, os.Remove(a.Path()))
			equal(t, "the stories in the next copy", a.stories(t), whole)
			hits := ask(t, a.Store, func(ix *Index) []Hit { return ix.Search(Query{Scope: shop, Text: "floats bank"}) })
			equal(t, "hits", len(hits), 4)
			equal(t, "reverts", len(ask(t, a.Store, func(ix *Index) []Signal { return ix.Signals(shop, Revert) })), 1)
		})
	}
}

func TestHiddenSessionsSurviveTheLossOfTheIndex(t *testing.T) {
	a := newAging(t, 1, 2)
	a.lose("a")
	whole := a.stories(t)
	a.edit(`{"include": ["shpo"]}`)
	must(t, os.Remove(a.Path()))
	equal(t, "sessions", a.sessions(), "AB")
	equal(t, "the notice", strings.Contains(a.TakeNotice().Error(), "the index was missing, so it was restored"), true)
	a.edit("{}")
	a.wait(0)
	equal(t, "the stories", a.stories(t), whole)
}

func TestAnOldIndexOrCopyBringsNothingForgottenBack(t *testing.T) {
	t.Parallel()
	for left, target := range map[string]ForgetTarget{"b": {Session: "a"}, "": {Scope: shop}} {
		t.Run(left, func(t *testing.T) {
			a := newAging(t, 1, 2)
			a.commit("Call the bank", 1)
			a.lose("a")
			putBackIndex, putBackCopy := a.save(a.Path()), a.save(a.paths.IndexCopy())
			_, err := a.Forget(t.Context(), target)
			must(t, err)
			check := func(when string) {
				a.wait(0)
				equal(t, "sessions "+when, a.sessions(), left)
				commits := ask(t, a.Store, func(ix *Index) []Commit { return ix.Commits(shop, time.Time{}) })
				equal(t, "commits "+when, len(commits), len(left))
			}
			check("at first")
			putBackIndex()
			check("with the old index")
			putBackCopy()
			must(t, os.Remove(a.Path()))
			check("with the old copy")
		})
	}
}

func TestACopyThatCannotBeReplacedKeepsNothingForgotten(t *testing.T) {
	a := newAging(t, 1, 2)
	a.lose("a")
	a.lose("b")
	must(t, os.MkdirAll(a.paths.NewIndexCopy()+"/in the way", 0o700))
	_, err := a.Forget(t.Context(), ForgetTarget{Session: "a"})
	must(t, err)
	must(t, a.Scrub(t.Context()))
	equal(t, "the old copy is gone", isGone(a.paths.IndexCopy()), true)

	must(t, os.RemoveAll(a.paths.NewIndexCopy()))
	a.wait(0)
	must(t, os.Remove(a.Path()))
	equal(t, "the sessions of the next copy", a.sessions(), "b")
}
