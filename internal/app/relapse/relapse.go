// Package relapse asks of each lesson, and each rule that tune wrote, whether its correction or error has come back.
//
// Tracker.Find gathers the rules (rules.go) and judges each against the project's signals (judge.go).
package relapse

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/state"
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
	// Cited are the signals that it was written from.
	Cited   []history.Signal `json:"-"`
	subject subject
}

// Period is the time before or since a rule was written.
type Period struct {
	// Count is how often the rule's correction or error appeared, and Sessions are those that it appeared in.
	Count    int      `json:"count"`
	Sessions []string `json:"sessions"`
	// OutOf is how many sessions there were.
	OutOf   int              `json:"out_of"`
	Signals []history.Signal `json:"-"`
}

// Tracker follows the rules of one project.
type Tracker struct {
	Project project.Project
	Paths   state.Folder
	History *history.Store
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
	var past record
	readErr := t.History.Read(ctx, func(ix *history.Index) error {
		scope := history.Scope{Project: t.Project.Identity}
		signals := ix.Signals(scope, history.Correction, history.Error, history.Revert)
		past = newRecord(signals, ix.Sessions(scope, time.Time{}))
		return nil
	})
	for i := range rules {
		past.judge(&rules[i])
	}
	slices.SortStableFunc(rules, Compare)
	return rules, errors.Join(logErr, readErr)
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
