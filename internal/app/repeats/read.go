package repeats

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/history"
	"mull/internal/history/repeat"
	"mull/internal/host"
	"mull/internal/host/budget"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// Request says who reads the messages, and with what beside them.
type Request struct {
	Asker *budget.Asker
	Price host.Price
	Files []InstructionFile
	// Fewest is how many new messages it takes for a reading to be worth its cost.
	Fewest int
	// Replay tries the triggers that the model proposes.
	Replay func(context.Context, ...trigger.Trigger) ([]trigger.Replay, error)
}

// Report says what a reading did.
type Report struct {
	// Read counts the messages that the model was given, and Unread those that the cap has left.
	Read   int `json:"read"`
	Unread int `json:"unread"`
	// Found are the repeats that are new or were said again, and Refused has the reason for each answer that was dropped.
	Found   []Item   `json:"found"`
	Refused []string `json:"refused"`
	CostUSD float64  `json:"cost_usd"`
	// Tokens is the measure where the host reports no cost.
	Tokens int64 `json:"tokens,omitempty"`
}

var errMalformed = errors.New(`the model's reply is malformed: it has no "repeats"`)

// Read has a model read the messages that are new, in one request. The caller keeps a second reading from running beside it.
func (f Finder) Read(ctx context.Context, request Request, report *Report) error {
	before, err := f.reading()
	if err != nil {
		return err
	}
	typed, err := f.typed(ctx)
	unread := before.unread(typed.Messages())
	if err != nil || len(unread) < max(1, request.Fewest) {
		return err
	}
	// What rests on hidden history is not sent, and so stays as it is.
	known, hidden := before.split(typed)
	listing := f.Lessons.Scan()
	background := strings.Join([]string{DescribeFiles(request.Files), describeLessons(listing), describeKnown(known)}, "\n")
	asker := request.Asker
	sent := fitting(unread, roomWithin(asker.LeftUSD(), request.Price, len(instructions)+len(background)))
	if len(sent) == 0 {
		return asker.OverBudget()
	}

	var answer struct{ Repeats []entry }
	question := host.Question{Instructions: instructions, Input: background + "\n" + describeMessages(sent), Schema: answerSchema()}
	spentBefore := asker.SpentUSD
	tokensBefore := asker.SpentTokens
	err = asker.Ask(ctx, question, &answer)
	report.CostUSD += asker.SpentUSD - spentBefore
	report.Tokens += asker.SpentTokens - tokensBefore
	if err != nil {
		return err
	}
	if answer.Repeats == nil {
		return errMalformed
	}

	check := checker{sent: sent, files: request.Files, listing: listing, findings: known}
	var touched []int
	for _, e := range answer.Repeats {
		at, err := check.admit(e)
		if err != nil {
			report.Refused = append(report.Refused, fmt.Sprintf("%q: %v", redact.Clip(text.Line(e.Text), longestText), err))
		}
		if at >= 0 && !slices.Contains(touched, at) {
			touched = append(touched, at)
		}
	}
	tryTriggers(ctx, check.findings, request)
	var news reading
	for _, at := range touched {
		news.Findings = append(news.Findings, check.findings[at])
	}
	if err := f.save(ctx, sent, append(check.findings, hidden...)); err != nil {
		return err
	}
	report.Read += len(sent)
	report.Unread += len(unread) - len(sent)
	for _, item := range f.Standing(news.items(typed)) {
		item.Project = f.Project.Identity
		report.Found = append(report.Found, item)
	}
	return nil
}

// tryTriggers replays those that are new. One that would never have fired is not worth the user's thought.
func tryTriggers(ctx context.Context, findings []finding, request Request) {
	var untried []*finding
	var wanted []trigger.Trigger
	for i, found := range findings {
		if found.Trigger != nil && found.Tried == "" {
			untried = append(untried, &findings[i])
			wanted = append(wanted, *found.Trigger)
		}
	}
	if len(wanted) == 0 {
		return
	}
	replays, _ := request.Replay(ctx, wanted...) // The answer has been paid for, and the lesson form replays too.
	for i, replay := range replays {
		untried[i].Tried = replay.Verdict()
		if replay.Fired == 0 {
			untried[i].Trigger = nil
			untried[i].Tried = ""
		}
	}
}

func (f Finder) typed(ctx context.Context) (repeat.Typed, error) {
	var messages []repeat.Message
	err := f.History.Read(ctx, func(ix *history.Index) error {
		messages = ix.Typed(f.scope())
		return nil
	})
	return repeat.Read(messages), err
}

// split parts the findings into those that have a message in sight, and the others.
func (r reading) split(typed repeat.Typed) (known, hidden []finding) {
	for _, found := range r.Findings {
		if alone := (reading{Findings: []finding{found}}); len(alone.items(typed)) > 0 {
			known = append(known, found)
		} else {
			hidden = append(hidden, found)
		}
	}
	return known, hidden
}

// save leaves out what cites a session that was forgotten while the model was at work.
func (f Finder) save(ctx context.Context, sent []repeat.Message, findings []finding) error {
	return safefile.Locked(f.History.DerivedLock(), func() error {
		err := f.History.Read(history.WithHidden(ctx), func(ix *history.Index) error {
			isGone := func(place repeat.Place) bool {
				_, err := ix.Session(place.Session)
				return errors.Is(err, history.ErrNoSession)
			}
			isSent := func(place repeat.Place) bool {
				return slices.ContainsFunc(sent, func(m repeat.Message) bool { return m.Place() == place })
			}
			findings = slices.DeleteFunc(findings, func(found finding) bool {
				left := slices.DeleteFunc(slices.Clone(found.Messages), isGone)
				return len(left) == 0 || slices.ContainsFunc(found.Messages, func(p repeat.Place) bool { return isSent(p) && isGone(p) })
			})
			return nil
		})
		if err != nil {
			return err
		}
		return f.changeReading(func(r *reading) {
			if r.Read == nil {
				r.Read = map[string]int64{}
			}
			for _, m := range sent {
				r.Read[project.Hash(m.Session)] = m.Time.UnixMilli()
			}
			r.Findings = findings
		})
	})
}

// longestText bounds a rule, in characters.
const longestText = 300

// checker takes from a model's answer only what the request bears out.
type checker struct {
	sent    []repeat.Message
	files   []InstructionFile
	listing lessons.Listing
	// findings are those of earlier readings, to which the admitted are added.
	findings []finding
}

// admit returns the place of the finding that an entry makes or adds to, or -1. A faulty trigger costs only itself.
func (c *checker) admit(e entry) (at int, err error) {
	found := finding{Text: redact.Clip(text.Line(e.Text+"\n"), longestText), Kind: repeat.Rule}
	if e.Kind == repeat.Routine {
		found.Kind = repeat.Routine
	}
	at = slices.IndexFunc(c.findings, func(other finding) bool { return other.Text == found.Text })
	if e.Known > 0 && e.Known <= len(c.findings) {
		at = e.Known - 1
	}
	if at >= 0 {
		found = c.findings[at]
	}
	cited := c.places(e.Messages...)
	reversal := c.places(e.ReversedBy)
	if len(cited) == 0 && (at < 0 || len(reversal) == 0) {
		return -1, errors.New("it cites no message that was sent")
	}
	if found.Text == "" {
		return -1, errors.New("it has no text")
	}
	found.Messages = slices.Concat(found.Messages, cited)
	found.Lasting = found.Lasting || e.Lasting
	if len(reversal) > 0 {
		found.ReversedBy = &reversal[0]
	}
	if c.isWritten(e.WrittenIn, e.WrittenAs) {
		found.WrittenIn = e.WrittenIn
	}
	if e.Trigger != "" && found.Trigger == nil {
		found.Trigger, err = trigger.Proposed(e.Trigger)
	}
	if at < 0 {
		at = len(c.findings)
		c.findings = append(c.findings, found)
	}
	c.findings[at] = found
	return at, err
}

// places returns those of the numbers that are real.
func (c *checker) places(numbers ...int) (places []repeat.Place) {
	for _, number := range numbers {
		if number >= 1 && number <= len(c.sent) {
			places = append(places, c.sent[number-1].Place())
		}
	}
	return places
}

// isWritten reports whether a file has the words, or the name is that of an active lesson.
func (c *checker) isWritten(name, words string) bool {
	if lesson, isLesson := c.listing.Linked(name); isLesson && name != "" {
		return lesson.Status == lessons.Active
	}
	words = withoutMarkup(words)
	return words != "" && slices.ContainsFunc(c.files, func(file InstructionFile) bool {
		return file.Name == name && strings.Contains(withoutMarkup(file.Text), words)
	})
}

func withoutMarkup(s string) string {
	isMarkup := func(r rune) bool { return strings.ContainsRune(" \t\r\n*_`", r) }
	return strings.ToLower(strings.Join(strings.FieldsFunc(s, isMarkup), ""))
}
