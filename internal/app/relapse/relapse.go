// Package relapse asks of each lesson, and each rule that tune wrote, whether its correction or error has come back since.
package relapse

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/text"
)

// restlessEdits is the number of edits by tune at which a rule counts as not sticking.
const restlessEdits = 3

// Rule is a lesson or a tuned rule, with its record.
type Rule struct {
	// Kind is "lesson" or "rule", and ID the lesson's, or the file that has the rule.
	Kind    string    `json:"kind"`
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
	Key     string `json:"-"`
	subject subject
}

// Period is the time before or since a rule was written.
type Period struct {
	// Count is how often its correction or error appeared, in which Sessions, and OutOf how many sessions there were.
	Count    int              `json:"count"`
	Sessions []string         `json:"sessions"`
	OutOf    int              `json:"out_of"`
	Signals  []history.Signal `json:"-"`
}

// subject is what a rule is about.
type subject struct {
	wording lessons.Wording
	// words are all its text, in lower case.
	words   string
	sources []tunelog.Source
	key     string
	// lintRules are those of the lesson on lint.
	lintRules []string
}

// Tracker follows the rules of one project.
type Tracker struct {
	Project project.Project
	Paths   state.Folder
	History *history.Store
}

// Find returns the project's rules, in the order of Compare.
func (s Tracker) Find(ctx context.Context, listing lessons.Listing) ([]Rule, error) {
	tuned, logErr := s.tunedRules()
	rules := append(s.lessonRules(listing), tuned...)
	if len(rules) == 0 {
		return nil, logErr
	}
	var past record
	err := s.History.Read(ctx, func(ix *history.Index) error {
		past = newRecord(ix.Signals(history.Scope{Project: s.Project.Identity}, history.Correction, history.Error, history.Revert), ix.Sessions(history.Scope{Project: s.Project.Identity}, time.Time{}))
		return nil
	})
	for i := range rules {
		past.judge(&rules[i])
	}
	slices.SortStableFunc(rules, Compare)
	return rules, errors.Join(logErr, err)
}

// Compare puts first the rules that do not stick, and then those with the most behind them.
func Compare(a, b Rule) int {
	return cmp.Or(len(b.Since.Sessions)-len(a.Since.Sessions), b.Edits/restlessEdits-a.Edits/restlessEdits, b.Since.Count-a.Since.Count, b.Before.Count-a.Before.Count)
}

// Counts reports whether a session has a part in the rates. A fork that has added nothing, or one with no date, would only blur them.
func Counts(s history.Session) bool { return s.Messages > 0 && s.Started.Unix() != 0 }

func (s Tracker) lessonRules(listing lessons.Listing) (rules []Rule) {
	for _, l := range listing.Lessons {
		if section, _ := listing.Format.Of(l); l.Status != lessons.Active || section.Plays(lessons.OpenWork) {
			continue
		}
		r := Rule{Kind: "lesson", ID: l.ID, Key: l.ID, Text: l.Title, Project: s.Project.Identity, Written: l.InForceFrom(), subject: subject{wording: lessons.WordingOf(l), words: strings.ToLower(l.Title + " " + l.Gist()), key: l.Key}}
		for _, source := range l.Sources {
			if source.Kind == lessons.Session {
				r.subject.sources = append(r.subject.sources, tunelog.Source{Session: source.Ref, Line: source.Line})
			}
		}
		if l.Key == lessons.LintKey {
			r.subject.lintRules = l.Tags
		}
		rules = append(rules, r)
	}
	return rules
}

var bullet = text.Pattern(`^(?:[-*+]|\d+[.)]) +`)

// tunedRules leaves out those that have since been taken out by hand.
func (s Tracker) tunedRules() (rules []Rule, err error) {
	runs, err := tunelog.Open(s.Paths).Runs()
	files := map[string]string{}
	for _, tuned := range tunelog.Rules(runs) {
		if tuned.Project != s.Project.Identity {
			continue
		}
		if _, read := files[tuned.Target]; !read {
			data, err := safefile.Read(tuned.Target, 2*safefile.MB)
			if err != nil { // its worktree may have been merged and removed
				data, _ = safefile.Read(filepath.Join(s.Project.Root, filepath.Base(tuned.Target)), 2*safefile.MB)
			}
			data, _ = text.Decode(data)
			files[tuned.Target] = text.Line(string(data) + "\n")
		}
		if words := bullet().ReplaceAllString(text.Line(tuned.Text+"\n"), ""); strings.Contains(files[tuned.Target], words) {
			rules = append(rules, Rule{
				Kind: "rule", ID: filepath.Base(tuned.Target), Text: words, Project: s.Project.Identity, Written: tuned.Written, Edits: tuned.Edits, Key: project.Hash(tuned.Target + tuned.First),
				subject: subject{wording: lessons.WordingOf(lessons.Lesson{Title: words}), words: strings.ToLower(words), sources: tuned.Sources},
			})
		}
	}
	return rules, err
}

// occurrence is a signal, ready to be compared.
type occurrence struct {
	history.Signal
	key, lintRule string
	terms         []string
}

type record struct {
	occurrences []occurrence
	sessions    []history.Session
}

func newRecord(signals []history.Signal, sessions []history.Session) record {
	r := record{sessions: sessions}
	for _, s := range signals {
		switch o := (occurrence{Signal: s}); {
		case s.Kind == history.Correction:
			o.terms = lessons.Terms(s.Text)
			r.occurrences = append(r.occurrences, o)
		case s.Kind == history.Error && s.Signature != "":
			o.key = lessons.KeyOf(lessons.ErrorKey, s.Signature)
			o.lintRule, _ = shell.LintRule(s.Signature)
			r.occurrences = append(r.occurrences, o)
		case s.Kind == history.Revert && s.Commit != "":
			o.key = lessons.KeyOf(lessons.RevertKey, s.Undone)
			r.occurrences = append(r.occurrences, o)
		}
	}
	return r
}

func (r record) judge(rule *Rule) {
	var cited []occurrence
	for _, o := range r.occurrences {
		if slices.ContainsFunc(rule.subject.sources, func(s tunelog.Source) bool {
			return s.Line == o.Line && (strings.HasPrefix(o.Session, s.Session) || project.Hash(o.Session) == s.Session)
		}) {
			cited = append(cited, o)
		}
	}
	rule.Before.Sessions, rule.Since.Sessions = []string{}, []string{}
	for _, o := range r.occurrences {
		if !rule.subject.has(o, cited) {
			continue
		}
		period := &rule.Before
		if o.Time.After(rule.Written) {
			period = &rule.Since
		}
		if period.Count, period.Signals = period.Count+1, append(period.Signals, o.Signal); o.Session != "" && !slices.Contains(period.Sessions, o.Session) {
			period.Sessions = append(period.Sessions, o.Session)
		}
	}
	for _, session := range r.sessions {
		if !Counts(session) && !slices.Contains(rule.Before.Sessions, session.ID) && !slices.Contains(rule.Since.Sessions, session.ID) {
			continue
		}
		if !session.Started.After(rule.Written) {
			rule.Before.OutOf++
		}
		if session.Ended.After(rule.Written) {
			rule.Since.OutOf++
		}
	}
	rule.NotSticking = rule.Since.Count > 0 || rule.Edits >= restlessEdits
}

// has reports whether a signal is what the rule is about: the same as one that it cites, or said in its words.
func (s subject) has(o occurrence, cited []occurrence) bool {
	const tellingError = 20
	if o.Kind == history.Correction {
		return s.key == "" && s.wording.Covers(o.terms) ||
			slices.ContainsFunc(cited, func(c occurrence) bool { return c.Key == o.Key || history.Alike(c.terms, o.terms) })
	}
	if o.key == s.key || o.lintRule != "" && slices.Contains(s.lintRules, o.lintRule) || slices.ContainsFunc(cited, func(c occurrence) bool { return c.key == o.key }) {
		return true
	}
	if s.key != "" || o.Kind != history.Error {
		return false
	}
	message := strings.TrimPrefix(strings.ToLower(o.Message()), "error: ")
	return len(message) >= tellingError && strings.Contains(s.words, message)
}
