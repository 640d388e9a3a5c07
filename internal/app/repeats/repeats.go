// Package repeats says what the user keeps repeating in a project, and where each repeat stands.
//
// It joins what recurs word for word (package repeat) with what a model has found (read.go), and knows which are kept
// as lessons. Start at Finder.Survey. The result is cached, so that a prompt can be compared with it (watch.go).
package repeats

import (
	"cmp"
	"context"
	"slices"

	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

// The ways in which a repeat is found.
const (
	ByWords = "words"
	ByModel = "model"
)

// Item is a repeat with where it stands.
type Item struct {
	repeat.Repeat
	Project string `json:"project"`
	FoundBy string `json:"found_by"`
	// KeptAs is the id of the user's active lesson that says it.
	KeptAs string `json:"kept_as,omitempty"`
	// WrittenIn is the instruction file or lesson that has it already, and ReversedBy a later message that takes it back.
	WrittenIn  string          `json:"written_in,omitempty"`
	ReversedBy *repeat.Message `json:"reversed_by,omitempty"`
	// OtherProjects counts those in which it is repeated too.
	OtherProjects int `json:"other_projects"`
	// Trigger is one that a model has proposed for it, and Tried says what that would have done.
	Trigger *trigger.Trigger `json:"trigger,omitempty"`
	Tried   string           `json:"tried,omitempty"`
	// PassedOver is set if a model has read most of its messages, and saw no rule in them.
	PassedOver bool `json:"passed_over,omitempty"`
}

// WantsKeeping reports whether the user should be asked to keep it.
func (i Item) WantsKeeping() bool {
	return i.IsEstablished() && !i.Loose && i.KeptAs == "" && i.ReversedBy == nil && !i.PassedOver
}

// Finder finds the repeats of one project.
type Finder struct {
	Project project.Project
	Paths   state.Folder
	History *history.Store
	Lessons *lessons.Store
	Clock   clock.Clock
}

func (f Finder) scope() history.Scope { return history.Scope{Project: f.Project.Identity} }

// Survey is one look through all that the user has typed.
type Survey struct {
	// Items are the best first. They include those that are not established yet.
	Items []Item
	Watch Watch
}

// Survey reads the index, which should be up to date.
func (f Finder) Survey(ctx context.Context) (Survey, error) {
	read, err := f.reading()
	if err != nil {
		return Survey{}, err
	}
	var s Survey
	var messages []repeat.Message
	err = f.History.Read(ctx, func(ix *history.Index) error {
		s.Watch.Basis = f.basis(ix)
		messages = ix.Typed(f.scope())
		return nil
	})
	if err != nil {
		return Survey{}, err
	}
	typed := repeat.Read(messages)
	s.Items = read.joinedWith(typed)
	for i := range s.Items {
		s.Items[i].Project = f.Project.Identity
		s.Watch.Wordings = append(s.Watch.Wordings, s.Items[i].Wordings)
	}
	s.Watch.Unread = sizeOf(read.unread(messages))
	return s, nil
}

// joinedWith returns the model's findings, and then what recurs in words that none of them covers.
func (r reading) joinedWith(typed repeat.Typed) []Item {
	items := r.items(typed)
	modelsCount := len(items)
	for _, found := range typed.Find() {
		unread := r.unread(found.Messages)
		read := len(found.Messages) - len(unread)
		at := slices.IndexFunc(items[:modelsCount], func(i Item) bool { return 2*i.Shared(found) > read })
		if at < 0 {
			if passedOver := read > len(unread); !passedOver || !found.Loose {
				items = append(items, Item{Repeat: found, FoundBy: ByWords, PassedOver: passedOver})
			}
			continue
		}
		// The user's own words are those by which it will be said again.
		items[at].Wordings = append(items[at].Wordings, found.Wordings...)
		items[at].Add(unread...)
	}
	slices.SortStableFunc(items[:modelsCount], func(a, b Item) int { return cmp.Compare(b.Sessions, a.Sessions) })
	return items
}

// Standing returns the items with what changes apart from history: the lessons, and the other projects.
func (f Finder) Standing(items []Item) []Item {
	items = slices.Clone(items)
	// A machine's lesson may age out, and so keeps nothing.
	active := f.Lessons.Scan().Matching(func(l lessons.Lesson) bool { return l.Status == lessons.Active && l.Vouched() })
	titles := make([]repeat.Wordings, len(active))
	for i, l := range active {
		titles[i] = repeat.WordingsOf(l.Title)
	}
	others := f.otherWatches()
	for i, item := range items {
		items[i].OtherProjects = countMeeting(others, item.Wordings)
		for n, l := range active {
			// A lesson that is no rule may only be about the same thing.
			saysIt := titles[n].MeetsClosely(item.Wordings) || l.IsRule() && titles[n].Meets(item.Wordings)
			if l.ID == item.WrittenIn || saysIt || item.isCitedBy(l) {
				items[i].KeptAs = l.ID
				break
			}
		}
	}
	return items
}

// isCitedBy knows a lesson that the user has reworded by the messages that it was made from.
func (i Item) isCitedBy(l lessons.Lesson) bool {
	var cited repeat.Repeat
	for _, source := range l.Sources {
		if source.Kind == lessons.Session && source.Line > 0 {
			cited.Messages = append(cited.Messages, repeat.Message{Session: source.Ref, Line: source.Line})
		}
	}
	return i.hasMostOf(cited)
}

// hasMostOf is false for one message, since that may hold several rules.
func (i Item) hasMostOf(cited repeat.Repeat) bool {
	return len(cited.Messages) > 1 && 2*i.Shared(cited) > len(cited.Messages)
}
