// Package relapse asks of each lesson, and each rule that tune wrote, whether the user has had to say it again,
// or its error has come back.
//
// Tracker.Find gathers the rules (rules.go) and judges each (judge.go) by the user's messages and the errors (failures.go).
package relapse

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"mull/internal/app/repeats"
	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/system/parallel"
)

// restlessEdits is the number of edits by tune at which a rule counts as not sticking.
const restlessEdits = 3

// The kinds of Rule.
const (
	LessonKind = "lesson"
	TunedKind  = "rule"
)

// Rule is a lesson or a tuned rule, with its record.
type Rule struct {
	Kind string `json:"kind"`
	// ID is the lesson's id, or the name of the file that has the tuned rule.
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Project string    `json:"project"`
	Written time.Time `json:"written"`
	Edits   int       `json:"edits,omitempty"`
	Before  Period    `json:"before"`
	Since   Period    `json:"since"`
	// NotSticking is set after a relapse, or a third edit.
	NotSticking bool `json:"not_sticking"`

	// Key names the rule through all its edits.
	Key string `json:"-"`
	// Standing is set for a convention or a tuned rule, which is worth showing even if it has never come up.
	Standing bool `json:"-"`
	// Signs are those by which it is known when it comes up again.
	Signs   Signs `json:"-"`
	subject subject
}

// IsAboutAnError reports whether the rule is a lesson that history made of an error or of lint rules.
func (r Rule) IsAboutAnError() bool { return strings.HasPrefix(r.subject.key, lessons.ErrorKey) }

// Period is the time before or since a rule was written.
type Period struct {
	// Count is how often the user said the rule or its error appeared, and Sessions are those that this was in.
	Count    int      `json:"count"`
	Sessions []string `json:"sessions"`
	// OutOf is how many sessions there were.
	OutOf int `json:"out_of"`
	// Quotes are all that was counted, newest first.
	Quotes []Quote `json:"quotes"`
}

// Quote is a message of the user's, an error or a revert. A revert is in no session.
type Quote struct {
	repeat.Message
	// Kind is Said, or that of a signal.
	Kind history.Kind `json:"kind"`
}

// Said is the kind of a quote that the user typed.
const Said history.Kind = "said"

// Tracker follows the rules of one project.
type Tracker struct {
	Project project.Project
	Paths   state.Folder
	History *history.Store
	Repeats repeats.Finder
}

// Rules returns the project's rules without their records. It does not read history.
func (t Tracker) Rules(listing lessons.Listing) ([]Rule, error) {
	tuned, err := t.tunedRules()
	return append(t.lessonRules(listing), tuned...), err
}

// Find returns the project's rules, in the order of Compare.
func (t Tracker) Find(ctx context.Context, listing lessons.Listing) ([]Rule, error) {
	rules, logErr := t.Rules(listing)
	if len(rules) == 0 {
		return nil, logErr
	}
	said, saidErr := t.Repeats.Record(ctx)
	return rules, errors.Join(logErr, saidErr, t.Judge(ctx, rules, said))
}

// Judge is the second half of Find, for a caller that has read what the user typed.
func (t Tracker) Judge(ctx context.Context, rules []Rule, said repeats.Record) error {
	past := record{said: said, isCorrection: map[repeat.Place]bool{}}
	err := t.History.Read(ctx, func(ix *history.Index) error {
		scope := history.Scope{Project: t.Project.Identity}
		past.failures = failuresOf(ix.Signals(scope, history.Error, history.Revert))
		past.sessions = ix.Sessions(scope, time.Time{})
		for _, s := range ix.Signals(scope, history.Correction) {
			past.isCorrection[repeat.Place{Session: s.Session, Line: s.Line}] = true
		}
		return nil
	})
	copy(rules, parallel.Map(rules, past.judged))
	slices.SortStableFunc(rules, Compare)
	return err
}

// Compare puts first the rules that do not stick, and then those with the most behind them.
func Compare(a, b Rule) int {
	return cmp.Or(
		cmp.Compare(len(b.Since.Sessions), len(a.Since.Sessions)),
		cmp.Compare(b.Edits/restlessEdits, a.Edits/restlessEdits),
		cmp.Compare(b.Since.Count, a.Since.Count),
		cmp.Compare(b.Before.Count, a.Before.Count),
	)
}

// Counts reports whether a session has a part in the rates.
// A fork that has added nothing, or a session with no date, would only blur them.
func Counts(s history.Session) bool { return s.Messages > 0 && s.Started.Unix() != 0 }
