package repeats

import (
	"slices"

	"mull/internal/history/cue"
	"mull/internal/history/repeat"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/project/decisions"
)

// reading is what a model has made of the user's messages. It has been paid for, and so is no cache.
type reading struct {
	// Read has, by the hash of each session, the time in milliseconds of the last message that was sent.
	Read     map[string]int64 `json:"read,omitempty"`
	Findings []finding        `json:"findings,omitempty"`
	// Declined is set if the user does not want a reading offered.
	Declined bool `json:"declined,omitempty"`
}

// finding is a rule or a routine in the model's words. It only points at messages, so that those which are hidden stay so.
type finding struct {
	Text       string           `json:"text"`
	Kind       repeat.Kind      `json:"kind"`
	Lasting    bool             `json:"lasting,omitempty"`
	Messages   []repeat.Place   `json:"messages"`
	WrittenIn  string           `json:"written_in,omitempty"`
	ReversedBy *repeat.Place    `json:"reversed_by,omitempty"`
	Trigger    *trigger.Trigger `json:"trigger,omitempty"`
	Tried      string           `json:"tried,omitempty"`
}

func (f Finder) reading() (r reading, err error) {
	err = f.Lessons.Decisions().Read(decisions.RepeatsRead, &r)
	return r, err
}

func (f Finder) changeReading(change func(*reading)) error {
	var r reading
	return f.Lessons.Decisions().Change(decisions.RepeatsRead, &r, func() error {
		change(&r)
		return nil
	})
}

// unread returns the messages that no model has been sent. A go-ahead never is.
func (r reading) unread(messages []repeat.Message) []repeat.Message {
	return slices.DeleteFunc(slices.Clone(messages), func(m repeat.Message) bool {
		return m.Time.UnixMilli() <= r.Read[project.Hash(m.Session)] || cue.IsAcknowledgement(m.Quote)
	})
}

// items returns the findings that still have messages.
func (r reading) items(typed repeat.Typed) (items []Item) {
	for _, found := range r.Findings {
		item := Item{FoundBy: ByModel, WrittenIn: found.WrittenIn, Trigger: found.Trigger, Tried: found.Tried}
		item.Repeat = repeat.Repeat{
			Text: found.Text, Kind: found.Kind, Lasting: found.Lasting, Wordings: repeat.WordingsOf(found.Text),
		}
		var messages []repeat.Message
		for _, place := range found.Messages {
			if m, isThere := typed.Quoting(place, found.Text); isThere {
				messages = append(messages, m)
			}
		}
		if len(messages) == 0 {
			continue
		}
		item.Add(messages...)
		// A reader needs no third session to tell a rule from chance.
		item.Confirmed = item.Sessions > 1
		if found.ReversedBy != nil {
			reversal, isThere := typed.Quoting(*found.ReversedBy, found.Text)
			if isThere && reversal.Time.After(item.Messages[0].Time) {
				item.ReversedBy = &reversal
			}
		}
		items = append(items, item)
	}
	return items
}

// IsUndecided reports whether the user has neither had a model read the messages, nor declined that.
func (f Finder) IsUndecided() bool {
	r, err := f.reading()
	return err == nil && !r.Declined && len(r.Read) == 0
}

// HasBeenRead reports whether the user has had a model read the messages.
func (f Finder) HasBeenRead() bool {
	r, _ := f.reading()
	return len(r.Read) > 0
}

// Decline records that the user does not want a reading offered again.
func (f Finder) Decline() error { return f.changeReading(func(r *reading) { r.Declined = true }) }

// Forget removes the findings that may hold a session's words or, with none named, all.
func (f Finder) Forget(session string) error {
	if !f.HasBeenRead() {
		return nil
	}
	inSession := func(p repeat.Place) bool { return p.Session == session }
	return f.changeReading(func(r *reading) {
		r.Findings = slices.DeleteFunc(r.Findings, func(found finding) bool {
			isReversedThere := found.ReversedBy != nil && inSession(*found.ReversedBy)
			if session != "" && !isReversedThere && !slices.ContainsFunc(found.Messages, inSession) {
				return false
			}
			// The next reading can find it again in what is left.
			for _, place := range found.Messages {
				r.Read[project.Hash(place.Session)] = 0
			}
			return true
		})
	})
}
