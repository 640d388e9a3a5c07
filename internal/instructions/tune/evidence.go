package tune

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// exhibit is a piece of evidence, redacted.
type exhibit struct {
	// Quote has its place, and the words that may be quoted from it.
	Quote
	shown string
}

type evidence struct {
	exhibits, context []exhibit
	corrections       int
	problems          []error
}

func gather(ctx context.Context, s Tuner, scope history.Scope, t Target, now time.Time) (e evidence, err error) {
	sources := t.Transcripts
	if t.TranscriptSource.Type == "command" {
		t.TranscriptSource.MaxBytes = cmp.Or(t.TranscriptSource.MaxBytes, max(t.MaxSessionBytes, 4*t.MaxHistoryBytes))
		sources = append([]Source{t.TranscriptSource}, sources...)
	} else {
		since := now.Add(-time.Duration(t.LookbackDays * 24 * float64(time.Hour)))
		err = s.History.Read(ctx, func(ix *history.Index) error {
			e = evidence{}
			e.fromHistory(s.History.Transcripts(), ix, scope, since, t)
			return nil
		})
	}
	for i, source := range slices.Concat(sources, t.Context) {
		notes, problem := reading{source, t.Path, s.Dirs.Home, t.LookbackDays, now}.read(ctx)
		if problem != nil {
			e.problems = append(e.problems, problem)
		}
		for _, n := range notes {
			if i < len(sources) {
				e.exhibits = append(e.exhibits, n.exhibits()...)
			} else {
				e.context = append(e.context, n.exhibits()...)
			}
		}
	}
	return e, cmp.Or(err, ctx.Err())
}

// exhibits cuts a note between lines, into pieces that fit any batch.
func (n note) exhibits() (pieces []exhibit) {
	const size = 8000
	for rest := n.text; strings.TrimSpace(rest) != ""; {
		end := len(rest)
		if end > size {
			end = cmp.Or(strings.LastIndexByte(rest[:size], '\n')+1, strings.LastIndexByte(rest[:size], ' ')+1, len(strings.ToValidUTF8(rest[:size], "")))
		}
		pieces, rest = append(pieces, exhibit{Quote{Quote: rest[:end], Source: n.label}, "[" + n.label + "]\n" + strings.TrimSpace(rest[:end]) + "\n"}), rest[end:]
	}
	return pieces
}

func heading(session string, at time.Time, kind string) string {
	return fmt.Sprintf("[session %s, %s%s]\n", text.ShortID(session), at.Local().Format(time.DateOnly), kind)
}

// fromHistory takes the corrections first, those that are alike together so that one batch has them, and then the other messages.
func (e *evidence) fromHistory(library transcript.Library, ix *history.Index, scope history.Scope, since time.Time, t Target) {
	const messageLength = 600
	room := t.MaxHistoryBytes
	take := func(x exhibit) bool {
		fits := len(x.shown) <= room
		if fits {
			room, e.exhibits = room-len(x.shown), append(e.exhibits, x)
		}
		return fits
	}
	corrections := slices.DeleteFunc(ix.Signals(scope, history.Correction), func(s history.Signal) bool { return s.Time.Before(since) })
	var ordered []history.Signal
	for _, p := range history.RecurringCorrections(corrections, 2) {
		ordered = append(ordered, p.Signals...)
	}
	seen := map[Quote]bool{}
	for _, s := range append(ordered, corrections...) {
		place, words := Quote{Session: s.Session, Line: s.Line}, text.Line(redact.Clip(s.Text, 2*messageLength))
		shown := heading(s.Session, s.Time, ", correction")
		if s.Reply != "" {
			shown += "agent: " + text.Line(s.Reply) + "\n"
		}
		if !seen[place] && take(exhibit{Quote{Quote: words, Session: s.Session, Line: s.Line}, shown + "user: " + words + "\n"}) {
			e.corrections++
		}
		seen[place] = true
	}
	for _, session := range ix.Sessions(scope, since) {
		if room < messageLength {
			return
		}
		for _, x := range sessionExhibits(library, ix, session, since, t.Goal != behaviour, messageLength) {
			if !seen[Quote{Session: x.Session, Line: x.Line}] {
				take(x)
			}
		}
	}
}

// sessionExhibits are the user's messages and, if wanted, the reply that each was last given.
func sessionExhibits(library transcript.Library, ix *history.Index, session history.Session, since time.Time, withReplies bool, length int) (exhibits []exhibit) {
	var replies []transcript.Said
	if withReplies && session.Transcript != "" && !session.SourceLost {
		replies, _ = library.Replies(session.Transcript, length) // the messages alone still tell much
	}
	messages := ix.Messages(session.ID)
	for i, m := range messages {
		words := text.Line(redact.Clip(host.BeforeOwnText(m.Text), length))
		if m.Time.Before(since) || words == "" || !m.Typed || cue.IsAcknowledgement(words) {
			continue
		}
		x := exhibit{Quote{Quote: words, Session: session.ID, Line: m.Line}, heading(session.ID, m.Time, "") + "user: " + words + "\n"}
		for _, reply := range slices.Backward(replies) {
			if reply.Time.After(m.Time) && (i == len(messages)-1 || reply.Time.Before(messages[i+1].Time)) {
				x.Quote.Quote, x.shown = words+"\n"+reply.Text, x.shown+"agent: "+text.Line(reply.Text)+"\n"
				break
			}
		}
		exhibits = append(exhibits, x)
	}
	return exhibits
}

func sessionsIn(quotes []Quote) int {
	places := map[string]bool{}
	for _, q := range quotes {
		places[q.Session+q.Source] = true
	}
	return len(places)
}

// locate returns each place where one of the quotes stands, word for word. A few words would be found anywhere.
func locate(quotes []Quote, exhibits []exhibit) (found Quotes) {
	const shortest, most = 10, 8
	for _, q := range quotes {
		q.Quote = strings.TrimPrefix(strings.TrimPrefix(q.Quote, "user: "), "agent: ")
		words := strings.Trim(gist(q.Quote), `"'.…,! `)
		for _, x := range exhibits {
			whole := gist(x.Quote.Quote)
			telling := utf8.RuneCountInString(words) >= shortest || len(words) >= shortest+2 || words != "" && words == strings.Trim(whole, `"'.…,! `)
			again := slices.ContainsFunc(found, func(f Quote) bool {
				return f.Session == x.Session && f.Source == x.Source && (f.Line == x.Line || len(found) >= most)
			})
			if telling && !again && strings.Contains(whole, words) && len(found) < 2*most {
				found = append(found, Quote{text.Clip(text.Line(q.Quote), 400), x.Session, x.Line, x.Source})
			}
		}
	}
	return found
}

func join(exhibits []exhibit) string {
	var out strings.Builder
	for _, x := range exhibits {
		out.WriteString(x.shown + "\n")
	}
	return out.String()
}

// batches splits the exhibits into texts of about a size. There is always one.
func batches(exhibits []exhibit, size int) (texts []string) {
	from, used := 0, 0
	for i, x := range exhibits {
		if used += len(x.shown); used > size && i > from {
			texts, from, used = append(texts, join(exhibits[from:i])), i, len(x.shown)
		}
	}
	return append(texts, join(exhibits[from:]))
}
