package history

import (
	"cmp"
	"slices"

	"mull/internal/history/cue"
	"mull/internal/text"
	"mull/internal/text/words"
)

// Pattern is one correction or error as it came up in several sessions.
type Pattern struct {
	// Lead is the most typical of the Signals, which are newest first.
	Lead     Signal
	Signals  []Signal
	Sessions int
}

func newPattern(lead Signal, signals []Signal) Pattern {
	sessions := map[string]bool{}
	for _, s := range signals {
		sessions[s.Session] = true
	}
	return Pattern{Lead: lead, Signals: signals, Sessions: len(sessions)}
}

func commonestFirst(patterns []Pattern, fewestSessions int) []Pattern {
	patterns = slices.DeleteFunc(patterns, func(p Pattern) bool { return p.Sessions < fewestSessions })
	slices.SortFunc(patterns, func(a, b Pattern) int {
		return cmp.Or(b.Sessions-a.Sessions, b.Lead.Time.Compare(a.Lead.Time), cmp.Compare(a.Lead.Key, b.Lead.Key))
	})
	return patterns
}

// RecurringErrors groups errors by their signatures.
func RecurringErrors(errors []Signal, fewestSessions int) (patterns []Pattern) {
	bySignature := map[string][]Signal{}
	for _, s := range errors {
		if s.Signature != "" {
			bySignature[s.Signature] = append(bySignature[s.Signature], s)
		}
	}
	for _, signals := range bySignature {
		patterns = append(patterns, newPattern(commonestWording(signals), signals))
	}
	return commonestFirst(patterns, fewestSessions)
}

func commonestWording(errors []Signal) Signal {
	counts := map[string]int{}
	messages := make([]string, len(errors))
	for i, s := range errors {
		messages[i] = s.Message()
		counts[messages[i]]++
	}
	commonest := slices.MaxFunc(messages, func(a, b string) int { return counts[a] - counts[b] })
	return errors[slices.Index(messages, commonest)]
}

var sourcePosition = text.Pattern(`^\S+?(?::\d+){1,2}:? +|^\S+\(\d+,\d+\): +`)

// Message is an error's text without the file and line that it starts with.
func (s Signal) Message() string { return sourcePosition().ReplaceAllString(s.Text, "") }

// RecurringCorrections groups corrections that are about the same thing. Each is like its
// pattern's lead, so that a chain of loose likenesses makes no pattern.
func RecurringCorrections(corrections []Signal, fewestSessions int) []Pattern {
	return RecurringByTerms(corrections, TermsOf(corrections), fewestSessions)
}

// TermsOf returns the terms of each of the first corrections, as many as are ever compared.
func TermsOf(corrections []Signal) (terms [][]string) {
	const mostCompared = 2000
	for _, c := range firstOf(corrections, mostCompared) {
		terms = append(terms, cue.Terms(c.Text))
	}
	return terms
}

// RecurringByTerms is RecurringCorrections for a caller that has their TermsOf, which are slow to work out.
func RecurringByTerms(corrections []Signal, terms [][]string, fewestSessions int) (patterns []Pattern) {
	corrections = corrections[:len(terms)]
	// groups has, for each correction that is in no pattern yet, those like it that are in none either.
	groups := alikeCorrections(terms)
	for {
		best, members := widestPattern(corrections, groups, fewestSessions)
		if best.Sessions < max(1, fewestSessions) {
			return commonestFirst(patterns, fewestSessions)
		}
		patterns = append(patterns, best)

		taken := make([]bool, len(corrections))
		for _, member := range members {
			taken[member] = true
		}
		for i := range groups {
			if taken[i] {
				groups[i] = nil
			}
			groups[i] = slices.DeleteFunc(groups[i], func(member int) bool { return taken[member] })
		}
	}
}

// widestPattern returns the group that spans the most sessions. Of equals, it is the one with the shortest lead.
func widestPattern(corrections []Signal, groups [][]int, fewestSessions int) (best Pattern, members []int) {
	for i, group := range groups {
		if len(group) < max(1, fewestSessions, best.Sessions) {
			continue
		}
		signals := make([]Signal, len(group))
		for n, member := range group {
			signals[n] = corrections[member]
		}
		p := newPattern(corrections[i], signals)
		isShorter := len(p.Lead.Text) < len(best.Lead.Text)
		if p.Sessions > best.Sessions || (p.Sessions == best.Sessions && isShorter) {
			best = p
			members = group
		}
	}
	return best, members
}

// alikeCorrections returns, for each, those that are like it, itself included.
func alikeCorrections(terms [][]string) [][]int {
	counts := make([]termCount, len(terms))
	holders := map[string][]int{}
	for i := range terms {
		counts[i] = countTerms(terms[i])
		for _, term := range terms[i] {
			holders[term] = append(holders[term], i)
		}
	}
	groups := make([][]int, len(terms))
	for i := range terms {
		shared := map[int]termCount{}
		for _, term := range terms[i] {
			for _, other := range holders[term] {
				shared[other] = shared[other].with(term)
			}
		}
		for other, count := range shared {
			if areAlike(count, counts[i], counts[other]) {
				groups[i] = append(groups[i], other)
			}
		}
		slices.Sort(groups[i])
	}
	return groups
}

// termCount tells the terms that name a subject from those that fit any task.
type termCount struct{ specific, generic int }

func countTerms(terms []string) (count termCount) {
	for _, term := range terms {
		count = count.with(term)
	}
	return count
}

func (c termCount) with(term string) termCount {
	if cue.IsGeneric(term) {
		c.generic++
	} else {
		c.specific++
	}
	return c
}

func (c termCount) weight() float64 { return float64(c.specific) + float64(c.generic)/2 }

// areAlike compares two texts by their terms. One shared subject is chance, unless it is nearly all that both say.
func areAlike(shared, a, b termCount) bool {
	const least, nearlyAll = 0.5, 0.75
	likeness := words.Likeness(shared.weight(), a.weight(), b.weight())
	switch shared.specific {
	case 0:
		return false
	case 1:
		return likeness >= nearlyAll
	}
	return likeness >= least
}

// OnePerSession keeps the first signal of each session.
func OnePerSession(signals []Signal) []Signal {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(signals), func(s Signal) bool {
		again := seen[s.Session]
		seen[s.Session] = true
		return again
	})
}
