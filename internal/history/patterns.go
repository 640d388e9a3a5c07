package history

import (
	"cmp"
	"math"
	"slices"

	"mull/internal/history/cue"
	"mull/internal/text"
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
	return Pattern{lead, signals, len(sessions)}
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
	counts, messages := map[string]int{}, make([]string, len(errors))
	for i, s := range errors {
		messages[i] = s.Message()
		counts[messages[i]]++
	}
	return errors[slices.Index(messages, slices.MaxFunc(messages, func(a, b string) int { return counts[a] - counts[b] }))]
}

var sourcePosition = text.Pattern(`^\S+?(?::\d+){1,2}:? +|^\S+\(\d+,\d+\): +`)

// Message is an error's text without the file and line that it starts with.
func (s Signal) Message() string { return sourcePosition().ReplaceAllString(s.Text, "") }

// RecurringCorrections groups corrections that are about the same thing. Each is like its
// pattern's lead, so that a chain of loose likenesses makes no pattern.
func RecurringCorrections(corrections []Signal, fewestSessions int) (patterns []Pattern) {
	const mostCompared = 2000
	corrections = corrections[:min(len(corrections), mostCompared)]
	neighbours := alikeCorrections(corrections)
	taken := make([]bool, len(corrections))
	for {
		var best Pattern
		var members []int
		for i, others := range neighbours {
			if others = slices.DeleteFunc(others, func(j int) bool { return taken[j] }); taken[i] || len(others) < max(fewestSessions, best.Sessions) {
				neighbours[i] = others
				continue
			}
			neighbours[i] = others
			signals := make([]Signal, len(others))
			for n, j := range others {
				signals[n] = corrections[j]
			}
			if p := newPattern(corrections[i], signals); p.Sessions > best.Sessions || p.Sessions == best.Sessions && len(p.Lead.Text) < len(best.Lead.Text) {
				best, members = p, others
			}
		}
		if best.Sessions < max(1, fewestSessions) {
			return commonestFirst(patterns, fewestSessions)
		}
		for _, j := range members {
			taken[j] = true
		}
		patterns = append(patterns, best)
	}
}

// alikeCorrections returns, for each, those that are like it, itself included.
func alikeCorrections(corrections []Signal) [][]int {
	terms, holders := make([][]string, len(corrections)), map[string][]int{}
	own := make([]termCount, len(corrections))
	for i, c := range corrections {
		terms[i] = cue.Terms(c.Text)
		for _, term := range terms[i] {
			holders[term], own[i] = append(holders[term], i), own[i].with(term)
		}
	}
	neighbours := make([][]int, len(corrections))
	for i := range corrections {
		shared := map[int]termCount{}
		for _, term := range terms[i] {
			for _, j := range holders[term] {
				shared[j] = shared[j].with(term)
			}
		}
		for j, count := range shared {
			if alike(count, own[i], own[j]) {
				neighbours[i] = append(neighbours[i], j)
			}
		}
		slices.Sort(neighbours[i])
	}
	return neighbours
}

// Alike reports whether two corrections, given by their terms, are about the same thing.
func Alike(a, b []string) bool {
	var shared, first, second termCount
	for _, term := range a {
		if first = first.with(term); slices.Contains(b, term) {
			shared = shared.with(term)
		}
	}
	for _, term := range b {
		second = second.with(term)
	}
	return alike(shared, first, second)
}

type termCount struct{ specific, generic int }

func (c termCount) with(term string) termCount {
	if cue.IsGeneric(term) {
		c.generic++
	} else {
		c.specific++
	}
	return c
}

func (c termCount) weight() float64 { return float64(c.specific) + float64(c.generic)/2 }

// alike compares two texts by their terms. One shared subject is chance, unless it is nearly all that both say.
func alike(shared, a, b termCount) bool {
	const least, nearlyAll = 0.5, 0.75
	likeness := shared.weight() / math.Sqrt(a.weight()*b.weight())
	return shared.specific >= 2 && likeness >= least || shared.specific == 1 && likeness >= nearlyAll
}

// OnePerSession keeps the first of each.
func OnePerSession(signals []Signal) []Signal {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(signals), func(s Signal) bool {
		again := seen[s.Session]
		seen[s.Session] = true
		return again
	})
}
