package relapse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/history/shell"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
)

// written is when every rule here was written.
var written = time.Date(2025, time.March, 12, 12, 0, 0, 0, time.UTC)

func hour(n int) time.Time { return written.Add(time.Duration(n) * time.Hour) }

func typed(words string) history.Signal { return history.Signal{Kind: Said, Text: words} }

func correction(words string) history.Signal {
	return history.Signal{Kind: history.Correction, Text: words}
}

func failed(message string) history.Signal {
	return history.Signal{Kind: history.Error, Text: message, Signature: shell.Signature(message)}
}

// recordOf takes what happened, oldest first.
func recordOf(events []history.Signal, sessions []history.Session) record {
	r := record{failures: failuresOf(events), sessions: sessions, isCorrection: map[repeat.Place]bool{}}
	var messages []repeat.Message
	for _, e := range slices.Backward(events) {
		m := repeat.Message{Session: e.Session, Line: e.Line, Time: e.Time, Quote: e.Text}
		if e.Kind == Said || e.Kind == history.Correction {
			messages = append(messages, m)
			r.isCorrection[m.Place()] = e.Kind == history.Correction
		}
	}
	r.said.Typed = repeat.Read(messages)
	return r
}

func revert(subject string) history.Signal {
	return history.Signal{Kind: history.Revert, Detail: history.Detail{Commit: "abc", Undone: subject}}
}

func TestWhatCountsAsARelapse(t *testing.T) {
	t.Parallel()
	const (
		floats = "Don't use floats for money"
		tidy   = "updates to go.mod needed; to update it: go mod tidy"
		lint   = "lint errcheck"
	)
	citing := lessons.Lesson{Title: "Be careful"}
	citing.Sources = []lessons.Source{{Kind: lessons.Session, Ref: "earlier", Line: 7}}
	wordy := lessons.Lesson{Title: "Never squash a merge", Summary: "Keep each commit of the feature branch, so that the review can be found."}
	agents := lessons.Lesson{Title: "The cart total is in cents", Origin: lessons.ByAgent, Sources: citing.Sources}
	pathspec := lessons.Lesson{Title: "Look first", Summary: "Else: pathspec 'a.md' did not match any files"}
	keyed := func(title, key string, tags ...string) lessons.Lesson {
		lesson := lessons.Lesson{Title: title}
		lesson.Key = key
		lesson.Tags = tags
		return lesson
	}
	for name, c := range map[string]struct {
		lesson lessons.Lesson
		// source is on line 7 of the session "earlier-one", and later comes after the lesson.
		source, later history.Signal
		want          bool
	}{
		"a correction in its words":        {lesson: lessons.Lesson{Title: floats}, later: correction("No, I said don't use floats for money"), want: true},
		"said calmly, in passing":          {lesson: lessons.Lesson{Title: "Work in a feature branch"}, later: typed("Yes, in a feature branch. Thanks!"), want: true},
		"one statement of two":             {lesson: lessons.Lesson{Title: "Never commit straight to the trunk of this repository: open a draft pull request"}, later: typed("Open a draft, please"), want: true},
		"the opposite":                     {lesson: lessons.Lesson{Title: floats}, later: typed("Use floats for money")},
		"only the words of its reason":     {lesson: wordy, later: correction("No, review the feature branch")},
		"a request on an agent's topic":    {lesson: agents, later: typed("Show the cart total")},
		"a correction on that topic":       {lesson: agents, later: correction("No, the cart total is in cents"), want: true},
		"another clause of a cited one":    {citing, typed("Be careful with it. Then add a banner to the shop."), typed("Add a banner to the shop"), false},
		"its error, with another name":     {lesson: pathspec, later: failed("fatal: pathspec 'docs/b.md' did not match any files"), want: true},
		"an error of the same tool":        {lesson: pathspec, later: failed("fatal: pathspec 'docs/b.md' is in submodule 'docs'")},
		"a part of an error, quoted":       {lesson: lessons.Lesson{Title: `On "lockfile is out of date", install`}, later: failed("× The lockfile is out of date with package.json"), want: true},
		"an error about another module":    {lesson: lessons.Lesson{Title: "On No module named yaml, use uv"}, later: failed("ModuleNotFoundError: No module named 'toml'")},
		"an error about that module":       {lesson: lessons.Lesson{Title: "On No module named yaml, use uv"}, later: failed("ModuleNotFoundError: No module named 'yaml'"), want: true},
		"an error in a file that it names": {lesson: lessons.Lesson{Title: "Keep `internal/cart/total.go` short"}, later: failed("internal/cart/total.go:3: undefined: tax")},
		"another correction":               {lesson: lessons.Lesson{Title: floats}, later: correction("No, use pnpm instead of npm")},
		"a correction like a cited one":    {citing, correction("No, never use floats for money"), correction("never use floats for money, please"), true},
		"one unlike the cited one":         {citing, correction("No, never use floats for money"), correction("No, use pnpm instead of npm"), false},
		"a cited error":                    {citing, failed(tidy), failed(tidy), true},
		"another error than the cited":     {citing, failed(tidy), failed("undefined: total"), false},
		"an error that it quotes":          {lesson: lessons.Lesson{Title: "On " + tidy + ", do so"}, later: failed("Error: " + tidy), want: true},
		"a short error in its words":       {lesson: lessons.Lesson{Title: "A file not found is fine"}, later: failed("not found")},
		"the error that it was made of":    {lesson: keyed("Tidy", lessons.KeyOf(lessons.ErrorKey, shell.Signature(tidy))), later: failed(tidy), want: true},
		"the revert that it was made of":   {lesson: keyed("No", lessons.KeyOf(lessons.RevertKey, "Cache totals")), later: revert("Cache totals"), want: true},
		"another revert":                   {lesson: keyed("No", lessons.KeyOf(lessons.RevertKey, "Cache totals")), later: revert("Add tax")},
		"the words of mull's own lesson":   {lesson: keyed(floats, lessons.KeyOf(lessons.ErrorKey, tidy)), later: correction(floats)},
		"a lint rule that it lists":        {lesson: keyed("Lint", lessons.LintKey, "errcheck"), later: failed(lint), want: true},
		"another lint rule":                {lesson: keyed("Lint", lessons.LintKey, "unused"), later: failed(lint)},
		"an error with no signature":       {lesson: lessons.Lesson{Title: floats}, later: history.Signal{Kind: history.Error, Text: floats}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.source.Key, c.source.Session, c.source.Line, c.source.Time = 1, "earlier-one", 7, hour(-1)
			c.later.Key, c.later.Session, c.later.Time = 2, "later-one", hour(1)
			rule := Rule{Text: c.lesson.Title, Written: written, subject: subjectOfLesson(c.lesson)}
			rule = recordOf([]history.Signal{c.source, c.later}, nil).judged(rule)
			Equal(t, "not sticking", rule.NotSticking, c.want)
			Equal(t, "its source counts before", rule.Before.Count == 1, c.source.Kind != "")
		})
	}
}

func TestPeriods(t *testing.T) {
	t.Parallel()
	const words = "Don't use floats for money"
	// Each session lasts two hours, and has the correction at the given ones.
	type session struct {
		start, messages int
		corrections     []int
	}
	for name, c := range map[string]struct {
		sessions []session
		edits    int
		// want has, before and then since, the corrections, their sessions and all sessions.
		want        string
		notSticking bool
	}{
		"nothing":                     {want: "0 in 0 of 0, 0 in 0 of 0"},
		"it holds":                    {[]session{{-9, 3, []int{-8}}, {-5, 3, nil}, {1, 3, nil}}, 0, "1 in 1 of 2, 0 in 0 of 1", false},
		"twice in one session":        {[]session{{1, 3, []int{2, 3}}}, 0, "0 in 0 of 0, 2 in 1 of 1", true},
		"a session on both sides":     {[]session{{-1, 3, []int{-1, 1}}}, 0, "1 in 1 of 1, 1 in 1 of 1", true},
		"the very moment is before":   {[]session{{-2, 3, []int{0}}}, 0, "1 in 1 of 1, 0 in 0 of 0", false},
		"a fork that added nothing":   {[]session{{1, 0, nil}}, 0, "0 in 0 of 0, 0 in 0 of 0", false},
		"two edits":                   {nil, 2, "0 in 0 of 0, 0 in 0 of 0", false},
		"three edits, and no relapse": {nil, 3, "0 in 0 of 0, 0 in 0 of 0", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var signals []history.Signal
			var sessions []history.Session
			for i, s := range c.sessions {
				id := fmt.Sprint(i)
				sessions = append(sessions, history.Session{ID: id, Started: hour(s.start), Ended: hour(s.start + 2), Messages: s.messages})
				for _, at := range s.corrections {
					signals = append(signals, history.Signal{Kind: history.Correction, Text: words, Session: id, Line: len(signals), Time: hour(at)})
				}
			}
			rule := Rule{Text: words, Written: written, Edits: c.edits, subject: subjectOfTuned(words, nil)}
			rule = recordOf(signals, sessions).judged(rule)
			describe := func(p Period) string { return fmt.Sprintf("%d in %d of %d", p.Count, len(p.Sessions), p.OutOf) }
			Equal(t, "periods", describe(rule.Before)+", "+describe(rule.Since), c.want)
			Equal(t, "not sticking", rule.NotSticking, c.notSticking)
		})
	}
}

func TestWhichTunedRulesAreFollowed(t *testing.T) {
	t.Parallel()
	const rule = "Keep amounts in whole cents."
	for name, c := range map[string]struct {
		file   string
		change func(*tunelog.Run)
		want   []string
	}{
		"as it was written":   {file: "- " + rule + "\n", want: []string{rule}},
		"wrapped anew":        {file: "1. Keep amounts\r\n   in whole cents.\r\n", want: []string{rule}},
		"with a mark":         {file: "\ufeff" + rule, want: []string{rule}},
		"taken out by hand":   {file: "- Be brief.\n"},
		"undone":              {file: rule, change: func(r *tunelog.Run) { r.Undone = true }},
		"another project's":   {file: rule, change: func(r *tunelog.Run) { r.Project = "/blog" }},
		"its worktree merged": {file: rule, change: func(r *tunelog.Run) { r.Target = r.Project + "-gone/AGENTS.md" }, want: []string{rule}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := NewScratch(t)
			run := tunelog.Run{Time: written, Target: s.Write("AGENTS.md", c.file), Project: s.Project}
			run.Edits = []tunelog.Edit{{Type: "add", Text: "- " + rule}}
			if c.change != nil {
				c.change(&run)
			}
			s.Must(tunelog.Open(s.Dirs.Paths()).Save([]tunelog.Run{run}))
			tracker := Tracker{Project: project.Project{Root: s.Project, Identity: s.Project}, Paths: s.Dirs.Paths()}
			rules, err := tracker.tunedRules()
			s.Must(err)
			var texts []string
			for _, found := range rules {
				texts = append(texts, found.Text)
			}
			Equal(t, "rules", fmt.Sprint(texts), fmt.Sprint(c.want))
		})
	}
}

func TestTheWorstRulesComeFirst(t *testing.T) {
	t.Parallel()
	rules := []Rule{
		{ID: "quiet", Edits: 2},
		{ID: "once-common", Before: Period{Count: 9}},
		{ID: "reverted-again", Since: Period{Count: 1}},
		{ID: "restless", Edits: 3},
		{ID: "one-session", Since: Period{Count: 5, Sessions: []string{"a"}}},
		{ID: "two-sessions", Since: Period{Count: 2, Sessions: []string{"a", "b"}}},
	}
	slices.SortStableFunc(rules, Compare)
	var ids []string
	for _, rule := range rules {
		ids = append(ids, rule.ID)
	}
	Equal(t, "order", strings.Join(ids, " "), "two-sessions one-session restless reverted-again once-common quiet")
}
