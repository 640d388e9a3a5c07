package tune

import (
	"context"
	"fmt"
	"slices"
	"time"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/host/transcript"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// messageLength is how many characters of a message or a reply the model is given.
const messageLength = 600

// historyReader gathers evidence from the index, as far as there is room for it.
type historyReader struct {
	evidence
	ix      *history.Index
	library transcript.Library
	scope   history.Scope
	since   time.Time
	// room is how many more bytes may be taken.
	room int
	// corrected has the places of the corrections, so that none is given again as a message.
	corrected map[Quote]bool
}

// fromHistory takes the repeats first, then the corrections, and then the other messages.
func (tuner Tuner) fromHistory(ctx context.Context, r Request, now time.Time) (evidence, error) {
	t := r.Target
	var reader historyReader
	err := tuner.History.Read(ctx, func(ix *history.Index) error {
		reader = historyReader{
			ix:        ix,
			library:   tuner.History.Transcripts(),
			scope:     r.Scope,
			since:     now.Add(-time.Duration(t.LookbackDays * 24 * float64(time.Hour))),
			room:      t.MaxHistoryBytes,
			corrected: map[Quote]bool{},
		}
		reader.takeRepeats(r.Repeats)
		reader.takeCorrections()
		reader.takeMessages(t.Goal != behaviour)
		return nil
	})
	return reader.evidence, err
}

// take adds an exhibit, and reports whether there was room for it.
func (r *historyReader) take(x exhibit) bool {
	if len(x.shown) > r.room {
		return false
	}
	r.room -= len(x.shown)
	r.exhibits = append(r.exhibits, x)
	return true
}

// takeCorrections starts with those that recur, and keeps the alike ones together so that one batch has them.
func (r *historyReader) takeCorrections() {
	const fewestSessions = 2
	corrections := r.ix.SignalsSince(r.scope, r.since, history.Correction)
	var recurring []history.Signal
	for _, p := range history.RecurringCorrections(corrections, fewestSessions) {
		recurring = append(recurring, p.Signals...)
	}
	for _, s := range slices.Concat(recurring, corrections) {
		x := correctionExhibit(s)
		if r.corrected[x.place] {
			continue
		}
		r.corrected[x.place] = true
		if r.take(x) {
			r.corrections++
		}
	}
}

func correctionExhibit(s history.Signal) exhibit {
	words := text.Line(redact.Clip(s.Text, 2*messageLength))
	shown := heading(s.Session, s.Time, ", correction")
	if s.Reply != "" {
		shown += "agent: " + text.Line(s.Reply) + "\n"
	}
	shown += "user: " + words + "\n"
	return exhibit{place: Quote{Session: s.Session, Line: s.Line}, words: words, shown: shown}
}

func heading(session string, at time.Time, remark string) string {
	return fmt.Sprintf("[session %s, %s%s]\n", text.ShortID(session), at.Local().Format(time.DateOnly), remark)
}

func (r *historyReader) takeMessages(withReplies bool) {
	for _, session := range r.ix.Sessions(r.scope, r.since) {
		if r.room < messageLength {
			return
		}
		var replies []transcript.Said
		if withReplies && session.Transcript != "" && !session.SourceLost {
			replies, _ = r.library.Replies(session.Transcript, messageLength) // The messages alone still tell much.
		}
		for _, x := range r.messageExhibits(session.ID, replies) {
			if !r.corrected[x.place] {
				r.take(x)
			}
		}
	}
}

// messageExhibits returns what the user typed in a session, each message with the last reply that it was given.
func (r *historyReader) messageExhibits(session string, replies []transcript.Said) (exhibits []exhibit) {
	messages := r.ix.Messages(session)
	for i, m := range messages {
		if m.Time.Before(r.since) {
			continue
		}
		words := text.Line(redact.Clip(m.Typed, messageLength))
		if words == "" || cue.IsAcknowledgement(words) {
			continue
		}
		x := exhibit{
			place: Quote{Session: session, Line: m.Line},
			words: words,
			shown: heading(session, m.Time, "") + "user: " + words + "\n",
		}
		if reply, ok := lastReply(replies, m, messages[i+1:]); ok {
			x.words += "\n" + reply
			x.shown += "agent: " + text.Line(reply) + "\n"
		}
		exhibits = append(exhibits, x)
	}
	return exhibits
}

// lastReply returns what the agent said last between a message and the first of the later ones.
func lastReply(replies []transcript.Said, m history.Message, later []history.Message) (string, bool) {
	for _, reply := range slices.Backward(replies) {
		beforeNext := len(later) == 0 || reply.Time.Before(later[0].Time)
		if beforeNext && reply.Time.After(m.Time) {
			return reply.Text, true
		}
	}
	return "", false
}
