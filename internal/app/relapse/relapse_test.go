package relapse

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "mull/internal/dev/testkit"
	"mull/internal/history"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
)

// written is when every rule here was written.
var written = time.Date(2025, time.March, 12, 12, 0, 0, 0, time.UTC)

func hour(n int) time.Time { return written.Add(time.Duration(n) * time.Hour) }

func correction(words string) history.Signal {
	return history.Signal{Kind: history.Correction, Text: words}
}

func failure(message string) history.Signal {
	return history.Signal{Kind: history.Error, Text: message, Signature: message}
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
		"a correction in its words":      {lesson: lessons.Lesson{Title: floats}, later: correction("No, I said don't use floats for money"), want: true},
		"another correction":             {lesson: lessons.Lesson{Title: floats}, later: correction("No, use pnpm instead of npm")},
		"a correction like a cited one":  {citing, correction("No, never use floats for money"), correction("never use floats for money, please"), true},
		"one unlike the cited one":       {citing, correction("No, never use floats for money"), correction("No, use pnpm instead of npm"), false},
		"a cited error":                  {citing, failure(tidy), failure(tidy), true},
		"another error than the cited":   {citing, failure(tidy), failure("undefined: total"), false},
		"an error that it quotes":        {lesson: lessons.Lesson{Title: "On " + tidy + ", do so"}, later: failure("Error: " + tidy), want: true},
		"a short error in its words":     {lesson: lessons.Lesson{Title: "A file not found is fine"}, later: failure("not found")},
		"the error that it was made of":  {lesson: keyed("Tidy", lessons.KeyOf(lessons.ErrorKey, tidy)), later: failure(tidy), want: true},
		"the revert that it was made of": {lesson: keyed("No", lessons.KeyOf(lessons.RevertKey, "Cache totals")), later: revert("Cache totals"), want: true},
		"another revert":                 {lesson: keyed("No", lessons.KeyOf(lessons.RevertKey, "Cache totals")), later: revert("Add tax")},
		"the words of mull's own lesson": {lesson: keyed(floats, lessons.KeyOf(lessons.ErrorKey, tidy)), later: correction(floats)},
		"a lint rule that it lists":      {lesson: keyed("Lint", lessons.LintKey, "errcheck"), later: failure(lint), want: true},
		"another lint rule":              {lesson: keyed("Lint", lessons.LintKey, "unused"), later: failure(lint)},
		"an error with no signature":     {lesson: lessons.Lesson{Title: floats}, later: history.Signal{Kind: history.Error, Text: floats}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.source.Key, c.source.Session, c.source.Line, c.source.Time = 1, "earlier-one", 7, hour(-1)
			c.later.Key, c.later.Session, c.later.Time = 2, "later-one", hour(1)
			rule := Rule{Written: written, subject: subjectOfLesson(c.lesson)}
			newRecord([]history.Signal{c.source, c.later}, nil).judge(&rule)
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
					signals = append(signals, history.Signal{Kind: history.Correction, Text: words, Session: id, Time: hour(at)})
				}
			}
			rule := Rule{Written: written, Edits: c.edits, subject: subjectOfTuned(words, nil)}
			newRecord(signals, sessions).judge(&rule)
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
