package relapse

import (
	"slices"
	"strings"

	"mull/internal/app/repeats"
	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/repeat"
	"mull/internal/instructions/tunelog"
	"mull/internal/project"
)

// subject is what a rule is about.
type subject struct {
	mentions mentions
	sources  []tunelog.Source
	// isUsersWord is set for a rule that the user wrote or kept. Any other lesson may be a mere fact,
	// which a request can touch on without saying it, and it cites the task in which it was learned.
	isUsersWord bool
	// key is set for a lesson that mull made from an error or a revert. Such a lesson is not matched by its words.
	key string
	// lintRules are those of the lesson on lint.
	lintRules []string
}

// cites reports whether a place is among the rule's sources, which name a session by its id's start or its hash.
func (s subject) cites(place repeat.Place) bool {
	return slices.ContainsFunc(s.sources, func(source tunelog.Source) bool {
		if source.Line != place.Line {
			return false
		}
		return strings.HasPrefix(place.Session, source.Session) || project.Hash(place.Session) == source.Session
	})
}

// Signs are what history adds to a rule's own text: the user's words for it, and the keys of the failures that it cites.
type Signs struct {
	Wordings repeat.Wordings
	Failures []string
}

// record is the past that rules are judged against.
type record struct {
	said     repeats.Record
	failures []failure
	sessions []history.Session
	// isCorrection has the places of the messages that are.
	isCorrection map[repeat.Place]bool
}

// judged returns a rule with its two periods, and whether it sticks.
func (r record) judged(rule Rule) Rule {
	rule.Signs.Failures = rule.subject.citedAmong(r.failures)
	var quotes []Quote
	for _, f := range r.failures {
		if rule.isAbout(f) {
			quotes = append(quotes, f.Quote)
		}
	}
	isAboutFailure := len(quotes) > 0 || rule.subject.key != ""
	if rule.Standing || !isAboutFailure {
		said := r.saying(rule)
		rule.Signs.Wordings = said.Wordings
		for _, m := range said.Messages {
			quotes = append(quotes, Quote{Message: m, Kind: Said})
		}
	}
	slices.SortStableFunc(quotes, func(a, b Quote) int { return b.Time.Compare(a.Time) })

	rule.Before = Period{Sessions: []string{}, Quotes: []Quote{}}
	rule.Since = Period{Sessions: []string{}, Quotes: []Quote{}}
	for _, q := range quotes {
		if q.Time.After(rule.Written) {
			rule.Since.add(q)
		} else {
			rule.Before.add(q)
		}
	}
	r.countSessions(&rule)
	rule.NotSticking = rule.Since.Count > 0 || rule.Edits >= restlessEdits
	return rule
}

func (r record) saying(rule Rule) repeat.Repeat {
	kept := repeats.KeptRule{Text: rule.Text}
	if rule.Kind == LessonKind {
		kept.Lesson = rule.ID
	}
	if !rule.subject.isUsersWord {
		said := r.said.Saying(kept)
		said.Messages = slices.DeleteFunc(said.Messages, func(m repeat.Message) bool { return !r.isCorrection[m.Place()] })
		return said
	}
	for _, m := range r.said.Typed.Messages() {
		if rule.subject.cites(m.Place()) {
			kept.Cited = append(kept.Cited, m.Place())
		}
	}
	return r.said.Saying(kept)
}

func (p *Period) add(q Quote) {
	p.Count++
	p.Quotes = append(p.Quotes, q)
	if q.Session != "" && !slices.Contains(p.Sessions, q.Session) {
		p.Sessions = append(p.Sessions, q.Session)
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

// News is what a turn has brought, ready to be compared with rules.
type News struct {
	clauses  []cue.Clause
	failures []failure
}

// NewsOf takes a few new messages and signals.
func NewsOf(messages []history.Message, signals []history.Signal) News {
	news := News{failures: failuresOf(signals)}
	for _, m := range messages {
		news.clauses = append(news.clauses, cue.Clauses(m.Typed)...)
	}
	return news
}

// MayConcern reports whether a rule has come up. It must have the Signs of an earlier Find, so that history need not be read.
func (n News) MayConcern(rule Rule) bool {
	_, isSaid := rule.Signs.Wordings.Among(n.clauses)
	return isSaid || slices.ContainsFunc(n.failures, rule.isAbout)
}
