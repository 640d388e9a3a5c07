package history

import (
	"fmt"
	"testing"
)

func TestOnlyAFailureOfTheWorkCountsAgainstIt(t *testing.T) {
	t.Parallel()
	const (
		edit        = " / edit a.go"
		failingLint = " / $ golangci-lint run / ! a.go:1:2: bad name (revive)"
		othersLint  = " / $ golangci-lint run / ! old.go:1:2: bad name (revive)"
		commit      = " / $ git -C . commit -am Tax"
		stashedTest = " / $ git stash && go test ./...; git stash pop / | a.go:1:1: undefined: x"
	)
	for name, c := range map[string]struct{ script, want string }{
		"a failure":                   {edit + failingTest, "fail fail true"},
		"committed all the same":      {edit + failingTest + commit, "unknown unknown false"},
		"a commit that failed":        {edit + failingTest + commit + " / ! fatal: no", "fail fail true"},
		"a failure after the commit":  {edit + commit + failingTest, "fail fail true"},
		"an auto-fixer":               {edit + failingLint + " / $ gofmt -w .", "unknown unknown false"},
		"an auto-fixer after a test":  {edit + failingTest + " / $ gofmt -w .", "fail fail true"},
		"failing before the edit":     {failingTest + edit + failingTest, "unknown unknown false"},
		"mended, and broken again":    {failingTest + edit + passingTest + edit + failingTest, "fail fail true"},
		"failing with edits stashed":  {edit + failingTest + stashedTest, "unknown unknown false"},
		"a linter":                    {edit + failingLint, "fail fail true"},
		"a linter, on other files":    {edit + othersLint, "unknown unknown false"},
		"a linter, beside a pass":     {edit + failingLint + passingTest, "fail fail false"},
		"a list of things to do":      {edit + " / todo Round it", "unknown unknown true"},
		"a list, and then a commit":   {edit + " / todo Round it" + commit, "unknown unknown false"},
		"a list, and then a pass":     {" / todo Round it" + edit + passingTest, "pass pass false"},
		"a list that was left behind": {" / todo Round it / > Explain the cart / read a.go", "unknown unknown false"},
		"an interrupt after a pass":   {edit + passingTest + " / < Done. / interrupt", "pass pass false"},
		"an interrupt after notes":    {" / edit plan.md / < Done. / interrupt", "unknown unknown false"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := indexed(t, "> Add tax"+c.script)
			var session Session
			err := s.Read(t.Context(), func(ix *Index) (err error) {
				session, err = ix.Session("a")
				return err
			})
			equal(t, "error", err, nil)
			got := fmt.Sprint(s.tasksOf(t, "a")[0].Outcome, " ", session.Outcome, " ", session.Unfinished)
			equal(t, "the outcomes of the task and the session, and whether it is unfinished", got, c.want)
		})
	}
}
