package ingest

import (
	"context"
	"errors"
	"slices"
	"strings"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/history/repeat"
	"mull/internal/lessons"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// ErrNotSaid means that a quote is no whole sentence of the user's own.
var ErrNotSaid = errors.New("the quote is not a whole sentence that the user typed in this project")

// longestQuote is in characters. More is a task, and no rule.
const longestQuote = 400

// FindSaid returns the newest message that has the quote as whole sentences, with the user's own spelling of them.
// The index should be up to date.
func (in Ingester) FindSaid(ctx context.Context, quote string) (said repeat.Message, err error) {
	var messages []repeat.Message
	err = in.History.Read(ctx, func(ix *history.Index) error {
		messages = ix.Typed(in.scope())
		return nil
	})
	if err != nil {
		return said, err
	}
	wanted := plainForm(quote)
	for _, m := range messages {
		if !strings.Contains(plainForm(m.Quote), wanted) {
			continue
		}
		sentences := cue.Sentences(m.Quote)
		if first, end := runOf(sentences, wanted); end > 0 {
			m.Quote = strings.TrimSpace(sentences[first].Lead + " " + joined(sentences[first:end]))
			around := sentences[max(0, first-1):min(len(sentences), end+1)]
			return m, checkRule(m.Quote, joined(around))
		}
	}
	return said, hint.Add(ErrNotSaid, "copy one of their sentences exactly, from its first word to its last, and with no secret in it")
}

// plainForm takes away what a copy may differ in. A question mark stays, since it changes the meaning.
func plainForm(s string) string {
	plain := strings.NewReplacer("’", "'", "“", `"`, "”", `"`, "**", "").Replace(strings.ToLower(s))
	return strings.TrimRight(strings.Join(strings.Fields(plain), ""), ".!。！")
}

// runOf returns the bounds of the sentence, or the run of sentences, that is all of what is wanted. end is 0 if there is none.
func runOf(sentences []cue.Sentence, wanted string) (first, end int) {
	for first := range sentences {
		for end := first + 1; end <= len(sentences); end++ {
			run := plainForm(joined(sentences[first:end]))
			if run == wanted {
				return first, end
			}
			if !strings.HasPrefix(wanted, run) {
				break
			}
		}
	}
	return 0, 0
}

func joined(sentences []cue.Sentence) string {
	var texts []string
	for _, sentence := range sentences {
		texts = append(texts, sentence.Text)
	}
	return strings.Join(texts, " ")
}

// checkRule refuses what is plainly no rule. around is the quote with the sentences on both sides of it.
func checkRule(quote, around string) error {
	clause := cue.Whole(quote)
	var complaint string
	switch {
	case text.Clip(quote, longestQuote) != quote:
		complaint = "too long for a rule"
	case cue.StatesRule(quote):
		return nil
	case cue.IsAcknowledgement(quote) || !slices.ContainsFunc(clause.Terms, cue.NamesSubject):
		complaint = "only a go-ahead"
	case clause.IsQuestion():
		complaint = "a question"
	case cue.IsForOnce(around):
		complaint = "meant for one task"
	default:
		return nil
	}
	return hint.Add(errors.New("the quote is "+complaint), "quote only the sentence in which the user states a lasting rule")
}

// KeepSaid makes a convention of the user's own words, with no gate. An agent's wording of them,
// if it has a title, is saved beside it and waits for review.
func (in Ingester) KeepSaid(said repeat.Message, everywhere bool, wording lessons.Page) (Capture, error) {
	cited := []lessons.Source{{Kind: lessons.Session, Ref: said.Session, Line: said.Line}}
	quote := lessons.Page{Lesson: lessons.Lesson{
		Status: lessons.Active, Origin: lessons.ByQuote, Section: lessons.ConventionsFolder,
		Sources: cited, Everywhere: everywhere,
	}}
	quote.SetText(said.Quote, "")

	capture := Capture{Result: "done"}
	var err error
	capture.Undo, err = in.Lessons.Unreviewed(func(c *lessons.Change) error {
		kept, err := keepOnce(c, quote)
		capture.Lesson = &kept.Lesson
		capture.Merged = kept.Merged
		if err != nil || wording.Title == "" || kept.Merged {
			return err
		}
		markAsAgents(&wording)
		wording.Status = lessons.Temporary
		wording.Section = lessons.ConventionsFolder
		wording.Sources = cited
		wording.Related = []string{kept.Lesson.ID}
		waiting, err := c.Create(wording)
		capture.Wording = &waiting
		return err
	})
	return capture, err
}

// keepOnce saves a quote unless those very words are a rule already. A near-duplicate will not do, since it may say the opposite.
// One that the user has closed stays closed, until they say it anew.
func keepOnce(c *lessons.Change, quote lessons.Page) (lessons.Added, error) {
	for _, l := range c.Lessons {
		isSame := l.IsRule() && l.Vouched() && plainForm(l.Title) == plainForm(quote.Title)
		switch {
		case isSame && l.Status == lessons.Active && (l.Everywhere || !quote.Everywhere):
			return c.Reinforce(l, quote)
		case isSame && !l.Open() && slices.Contains(l.Sources, quote.Sources[0]):
			return lessons.Added{}, errors.New("that rule was kept before, and has been closed since")
		}
	}
	created, err := c.Create(quote)
	return lessons.Added{Lesson: created}, err
}
