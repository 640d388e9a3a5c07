package repeats

import (
	"context"
	"slices"

	"mull/internal/history"
	"mull/internal/history/repeat"
)

// Record is all that the user has typed in a project, with the repeats in it.
type Record struct {
	Typed repeat.Typed
	// Items include those that are not established yet.
	Items []Item
	read  reading
}

// Record reads the index. It takes the repeats from the last survey, if that is up to date, and saves nothing.
func (f Finder) Record(ctx context.Context) (Record, error) {
	read, err := f.reading()
	if err != nil {
		return Record{}, err
	}
	var now basis
	var messages []repeat.Message
	err = f.History.Read(ctx, func(ix *history.Index) error {
		now = f.basis(ix)
		messages = ix.Typed(f.scope())
		return nil
	})
	if err != nil {
		return Record{}, err
	}
	r := Record{Typed: repeat.Read(messages), read: read}
	if saved, found := f.surveyFile().Load(); found && saved.Watch.Basis == now {
		r.Items = saved.Items
	} else {
		r.Items = read.joinedWith(r.Typed)
	}
	return r, nil
}

// Established returns the repeats, without those in which a model saw no rule.
func (r Record) Established() []Item {
	return slices.DeleteFunc(slices.Clone(r.Items), func(i Item) bool { return !i.IsEstablished() || i.PassedOver })
}

// Unread returns the messages that a model has yet to read, or nothing if it has read none.
func (r Record) Unread() []repeat.Message {
	if len(r.read.Read) == 0 {
		return nil
	}
	return r.read.unread(r.Typed.Messages())
}

// KeptRule is a rule as it is written down.
type KeptRule struct {
	Text string
	// Lesson is its id, if it is one, and Cited are the user's messages that it was made of.
	Lesson string
	Cited  []repeat.Place
}

// Saying returns a rule as a repeat: the messages that say it, and the wordings by which they are known.
//
// Those are the messages that it cites, those of the repeat that it was made of, and any with a clause like it.
// If a model has found the rule, its word stands for all that it has read.
func (r Record) Saying(rule KeptRule) repeat.Repeat {
	said := repeat.Repeat{Text: rule.Text, Wordings: repeat.WordingsOfParts(rule.Text)}
	var cited repeat.Repeat
	for _, place := range rule.Cited {
		if m, isThere := r.Typed.Quoting(place, rule.Text); isThere {
			cited.Messages = append(cited.Messages, m)
		}
	}

	source, isFound := r.repeatKeptBy(rule, cited)
	if !isFound {
		said.Wordings = append(said.Wordings, r.Typed.WordingsCited(rule.Text, rule.Cited)...)
	}
	alike := r.Typed.Saying(said.Wordings)
	said.Wordings = append(said.Wordings, source.Wordings...)
	if source.FoundBy == ByModel {
		alike = r.read.unread(r.Typed.Saying(said.Wordings))
	}
	said.Add(slices.Concat(source.Messages, alike, cited.Messages)...)
	return said
}

// repeatKeptBy tries the surest test first, since one message may say several repeats.
// Likeness is not enough for a routine that was found by its words, whose messages may have only its other steps.
func (r Record) repeatKeptBy(rule KeptRule, cited repeat.Repeat) (Item, bool) {
	own := repeat.WordingsOf(rule.Text)
	isLike := func(i Item) bool { return own.Meets(repeat.WordingsOf(i.Text)) }
	isNamed := func(i Item) bool { return i.Text == rule.Text || rule.Lesson != "" && i.WrittenIn == rule.Lesson }
	for _, isIt := range []func(Item) bool{
		func(i Item) bool { return i.FoundBy == ByModel && isNamed(i) },
		func(i Item) bool { return i.hasMostOf(cited) && isLike(i) },
		func(i Item) bool { return i.hasMostOf(cited) },
		func(i Item) bool { return (i.FoundBy == ByModel || i.Kind == repeat.Rule) && isLike(i) },
	} {
		if at := slices.IndexFunc(r.Items, isIt); at >= 0 {
			return r.Items[at], true
		}
	}
	return Item{}, false
}
