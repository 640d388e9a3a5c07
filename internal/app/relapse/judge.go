package relapse

import (
	"slices"
	"strings"

	"mull/internal/history"
	"mull/internal/history/shell"
	"mull/internal/instructions/tunelog"
	"mull/internal/lessons"
	"mull/internal/project"
)

// subject is what a rule is about.
type subject struct {
	wording lessons.Wording
	// text is all that the rule says, in lower case.
	text    string
	sources []tunelog.Source
	// key is set for a lesson that mull made from an error or a revert. Such a lesson is not matched by its words.
	key string
	// lintRules are those of the lesson on lint.
	lintRules []string
}

// occurrence is a signal, ready to be compared.
type occurrence struct {
	history.Signal
	// lessonKey is the key of the lesson that mull would make from this error or revert.
	lessonKey string
	lintRule  string
	// terms are those of a correction.
	terms []string
}

// record is the past that rules are judged against.
type record struct {
	occurrences []occurrence
	sessions    []history.Session
}

func newRecord(signals []history.Signal, sessions []history.Session) record {
	r := record{sessions: sessions}
	for _, signal := range signals {
		o := occurrence{Signal: signal}
		switch {
		case signal.Kind == history.Correction:
			o.terms = lessons.Terms(signal.Text)
		case signal.Kind == history.Error && signal.Signature != "":
			o.lessonKey = lessons.KeyOf(lessons.ErrorKey, signal.Signature)
			o.lintRule, _ = shell.LintRule(signal.Signature)
		case signal.Kind == history.Revert && signal.Commit != "":
			o.lessonKey = lessons.KeyOf(lessons.RevertKey, signal.Undone)
		default:
			continue
		}
		r.occurrences = append(r.occurrences, o)
	}
	return r
}

// Concerned returns, for each of a few new signals, the rules that are about it.
// cited has the Cited of all the rules, from an earlier Find, so that history need not be read.
func Concerned(rules []Rule, cited, signals []history.Signal) map[int64][]Rule {
	past := newRecord(cited, nil)
	fresh := newRecord(signals, nil)
	bySignal := map[int64][]Rule{}
	for _, rule := range rules {
		sources := past.citedBy(rule)
		for _, o := range fresh.occurrences {
			if rule.subject.isAbout(o, sources) {
				bySignal[o.Key] = append(bySignal[o.Key], rule)
			}
		}
	}
	return bySignal
}

func (r record) citedBy(rule Rule) []occurrence {
	var cited []occurrence
	for _, o := range r.occurrences {
		if rule.subject.cites(o) {
			cited = append(cited, o)
		}
	}
	return cited
}

// judge fills in a rule's two periods, and whether it sticks.
func (r record) judge(rule *Rule) {
	cited := r.citedBy(*rule)
	for _, o := range cited {
		rule.Cited = append(rule.Cited, o.Signal)
	}
	rule.Before = Period{Sessions: []string{}}
	rule.Since = Period{Sessions: []string{}}
	for _, o := range r.occurrences {
		if !rule.subject.isAbout(o, cited) {
			continue
		}
		if o.Time.After(rule.Written) {
			rule.Since.add(o.Signal)
		} else {
			rule.Before.add(o.Signal)
		}
	}
	r.countSessions(rule)
	rule.NotSticking = rule.Since.Count > 0 || rule.Edits >= restlessEdits
}

func (p *Period) add(signal history.Signal) {
	p.Count++
	p.Signals = append(p.Signals, signal)
	if signal.Session != "" && !slices.Contains(p.Sessions, signal.Session) {
		p.Sessions = append(p.Sessions, signal.Session)
	}
}

// countSessions counts in both periods a session that was under way when the rule was written.
func (r record) countSessions(rule *Rule) {
	for _, session := range r.sessions {
		if !Counts(session) && !rule.cameUpIn(session.ID) {
			continue
		}
		if !session.Started.After(rule.Written) {
			rule.Before.OutOf++
		}
		if session.Ended.After(rule.Written) {
			rule.Since.OutOf++
		}
	}
}

func (r *Rule) cameUpIn(session string) bool {
	return slices.Contains(r.Before.Sessions, session) || slices.Contains(r.Since.Sessions, session)
}

// cites reports whether the signal is among the rule's sources, which name a session by its id's start or its hash.
func (s subject) cites(o occurrence) bool {
	return slices.ContainsFunc(s.sources, func(source tunelog.Source) bool {
		if source.Line != o.Line {
			return false
		}
		return strings.HasPrefix(o.Session, source.Session) || project.Hash(o.Session) == source.Session
	})
}

// isAbout reports whether a signal is what the rule is about: the same as one that it cites, or said in its words.
func (s subject) isAbout(o occurrence, cited []occurrence) bool {
	if o.Kind == history.Correction {
		return s.isAboutCorrection(o, cited)
	}
	return s.isAboutFailure(o, cited)
}

func (s subject) isAboutCorrection(o occurrence, cited []occurrence) bool {
	if s.key == "" && s.wording.Covers(o.terms) {
		return true
	}
	return slices.ContainsFunc(cited, func(source occurrence) bool {
		return source.Key == o.Key || history.Alike(source.terms, o.terms)
	})
}

// isAboutFailure is for an error or a revert.
func (s subject) isAboutFailure(o occurrence, cited []occurrence) bool {
	if o.lessonKey == s.key {
		return true
	}
	if o.lintRule != "" && slices.Contains(s.lintRules, o.lintRule) {
		return true
	}
	if slices.ContainsFunc(cited, func(source occurrence) bool { return source.lessonKey == o.lessonKey }) {
		return true
	}
	return s.key == "" && o.Kind == history.Error && s.quotes(o)
}

// quotes reports whether the rule has the error's message in it. A short one could be there by chance.
func (s subject) quotes(failure occurrence) bool {
	const shortest = 20
	message := strings.TrimPrefix(strings.ToLower(failure.Message()), "error: ")
	return len(message) >= shortest && strings.Contains(s.text, message)
}
