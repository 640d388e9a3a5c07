package repeat

import (
	"cmp"
	"fmt"
	"slices"

	"mull/internal/history/cue"
	"mull/internal/system/parallel"
	"mull/internal/text/words"
)

// These bound the work on a long history.
const (
	mostLeads  = 6000
	mostGroups = 150
)

// phrase is all the clauses that have one wording.
type phrase struct {
	Wording
	// uses are newest first, and sessions has a number for each distinct session among them.
	uses     []use
	sessions []int
	isTaken  bool
}

// use is a clause, with the number of its message.
type use struct {
	message int
	clause  cue.Clause
}

// phrasebook has the phrases, newest first, and for each term the numbers of those that have it.
type phrasebook struct {
	phrases  []*phrase
	holders  map[string][]int32
	sessions int
}

func (t Typed) phrasebook() phrasebook {
	book := phrasebook{holders: map[string][]int32{}}
	byWording := map[string]*phrase{}
	sessionNumbers := map[string]int{}
	requests := parallel.Map(t.clauses, requestsAmong)
	for i, m := range t.messages {
		if _, isKnown := sessionNumbers[m.Session]; !isKnown {
			sessionNumbers[m.Session] = len(sessionNumbers)
		}
		for _, clause := range requests[i] {
			key := fmt.Sprint(clause.Polarity, clause.Terms, clause.Unwanted)
			if byWording[key] == nil {
				byWording[key] = book.add(wordingOf(clause))
			}
			p := byWording[key]
			p.uses = append(p.uses, use{message: i, clause: clause})
			p.sessions = append(p.sessions, sessionNumbers[m.Session])
		}
	}
	for _, p := range book.phrases {
		slices.Sort(p.sessions)
		p.sessions = slices.Compact(p.sessions)
	}
	book.sessions = len(sessionNumbers)
	return book
}

func requestsAmong(clauses []cue.Clause) []cue.Clause {
	return slices.DeleteFunc(slices.Clone(clauses), func(c cue.Clause) bool { return !fitsARule(c) || c.OnlyDescribes() })
}

func (b *phrasebook) add(wording Wording) *phrase {
	for _, term := range wording.Terms {
		b.holders[term] = append(b.holders[term], int32(len(b.phrases)))
	}
	p := &phrase{Wording: wording}
	b.phrases = append(b.phrases, p)
	return p
}

// group is the phrases that are like one of them, the lead.
type group struct {
	lead    *phrase
	members []*phrase
	// strength counts the sessions, each for less the less its best clause is like the lead.
	strength float64
	// closeSessions counts those that have it in nearly the lead's words.
	sessions, closeSessions int
}

// groupOf gathers the phrases that no other group has taken.
func (b phrasebook) groupOf(lead *phrase) group {
	g := group{lead: lead}
	best := make([]float64, b.sessions)
	for _, p := range b.sharingEnough(lead) {
		likeness := lead.likeness(p.Wording)
		if likeness == 0 || p.isTaken {
			continue
		}
		g.members = append(g.members, p)
		for _, session := range p.sessions {
			best[session] = max(best[session], likeness)
		}
	}
	for _, likeness := range best {
		g.strength += likeness * likeness
		if likeness > 0 {
			g.sessions++
		}
		if likeness >= closeLikeness {
			g.closeSessions++
		}
	}
	return g
}

// sharingEnough returns the phrases that may be like the lead, by the number of its terms that they have.
func (b phrasebook) sharingEnough(lead *phrase) (found []*phrase) {
	shared := make([]uint8, len(b.phrases))
	var several []int32
	for _, term := range lead.Terms {
		for _, holder := range b.holders[term] {
			shared[holder]++
			if shared[holder] == fewestShared {
				several = append(several, holder)
			}
		}
	}
	for _, holder := range several {
		p := b.phrases[holder]
		if words.Likeness(int(shared[holder]), len(lead.Terms), len(p.Terms)) >= leastLikeness {
			found = append(found, p)
		}
	}
	return found
}

// leads returns the groups that could be made, the strongest first and without their members.
// In a long history, only the phrases that recur word for word and the newest others are tried.
func (b phrasebook) leads() []group {
	leads := slices.Clone(b.phrases)
	slices.SortStableFunc(leads, func(a, b *phrase) int { return len(b.sessions) - len(a.sessions) })
	groups := parallel.Map(leads[:min(len(leads), mostLeads)], func(lead *phrase) group {
		g := b.groupOf(lead)
		g.members = nil
		return g
	})
	groups = slices.DeleteFunc(groups, group.isOneSession)
	slices.SortStableFunc(groups, strongestFirst)
	return groups
}

func (g group) isOneSession() bool { return g.sessions < 2 }

func strongestFirst(a, b group) int { return cmp.Compare(b.strength, a.strength) }

// recurring takes the strongest group, then the strongest of what is left, and so on.
// Every member is like its lead, so that a chain of loose likenesses makes no repeat.
func (t Typed) recurring() (repeats []Repeat) {
	book := t.phrasebook()
	for queue := book.leads(); len(queue) > 0 && len(repeats) < mostGroups; {
		lead := queue[0].lead
		queue = queue[1:]
		if lead.isTaken {
			continue
		}
		g := book.groupOf(lead)
		if g.isOneSession() {
			continue
		}
		// A group only gets weaker as others take its members, so only the first need be measured again.
		if at, _ := slices.BinarySearchFunc(queue, g, strongestFirst); at > 0 {
			g.members = nil
			queue = slices.Insert(queue, at, g)
			continue
		}
		repeats = append(repeats, t.take(g))
	}
	return repeats
}

func (t Typed) take(g group) Repeat {
	var messages []Message
	for _, p := range g.members {
		p.isTaken = true
		for _, u := range p.uses {
			messages = append(messages, Quote(t.messages[u.message], u.clause))
		}
	}
	r := Repeat{Text: titleOf(g.lead.uses[0].clause.Text), Kind: Rule, Wordings: Wordings{g.lead.Wording}}
	r.Loose = g.closeSessions < 2
	r.Add(messages...)
	return r
}
