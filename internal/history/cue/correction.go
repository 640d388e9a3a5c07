// Package cue tells what a person's message to a coding agent means, from cue
// words and from where in the session it was typed. The cues are data, one file
// for each language.
package cue

import "strings"

// Message is something a person typed, with its circumstances.
type Message struct {
	Text           string // may hold pasted logs, code and quotations
	First          bool   // the session's first message, before the agent has done anything
	MidTurn        bool   // typed while the agent worked
	Rejection      bool   // the reason typed when refusing a tool call
	AfterInterrupt bool   // the first message after an interrupt, or after a refusal without a reason
	Reply          string // the agent's last words before it; may be empty
	Edited         bool   // the agent edited files since the person's previous message
}

const (
	// enough is the weight of a cue that needs no support.
	enough = 4
	// Lengths of a message in words. A long one is mostly a specification or was pasted.
	terse, brief, long = 15, 30, 80
)

// IsCorrection reports whether m says that what the agent did, proposed or assumed
// is wrong or unwanted, or redirects it. A bare report of a failure is not one.
func IsCorrection(m Message) bool {
	return !m.First && correctionScore(m) >= enough
}

func correctionScore(m Message) int {
	own := ownWords(m.Text)
	r := read(withoutQuotations(own.text))
	if len(r.tokens) == 0 || r.acknowledges() {
		return 0
	}
	score := cueWeight(&r) + denialWeight(&r, m.Reply)
	if own.quotes {
		score++
	}
	if m.Rejection {
		score = max(score, 0) // A new request in place of the call is a redirection.
	}
	return score + circumstanceWeight(m, &r)
}

// circumstanceWeight reflects that people seldom stop an agent that is doing the right
// thing, unless to ask or add something, and that a few words are a reaction to what it did.
func circumstanceWeight(m Message, r *reading) int {
	inquires := r.weight("inquiry") > 0
	length := len(r.tokens)
	switch {
	case m.Rejection && !inquires:
		return enough
	case m.Rejection, m.AfterInterrupt && length <= terse && !inquires:
		return 3
	case m.AfterInterrupt, m.MidTurn && length <= brief && r.weight("addition") == 0:
		return 2
	case inquires:
		return 0
	case m.MidTurn, length <= terse, m.Edited && length <= brief:
		return 1
	}
	return 0
}

// cueWeight adds up the cues, allowing for the fact that any long text holds some.
func cueWeight(r *reading) int {
	total, strongest, faint := 0, 0, 0
	for _, h := range r.hits("correction") {
		weight := h.weight
		// An objection comes early; later cues tend to be the details of a request.
		if h.start >= brief && weight > 0 {
			weight = max(0, weight-2)
		}
		if h.weight == 1 {
			faint = max(faint, weight)
		} else {
			total += weight
		}
		strongest = max(strongest, weight)
	}
	if len(r.tokens) > long {
		total -= 2
	}
	// A faint cue backs up a fair one or the circumstances; with a weak one it proves nothing.
	if strongest == 2 {
		return total
	}
	return total + faint
}

// denialWeight is that of a "no", which counts for less if it may answer a question.
func denialWeight(r *reading, reply string) int {
	weight := min(r.weight("denial"), enough)
	if endsInQuestion(reply) {
		return weight / 2
	}
	return weight
}

// endsInQuestion reports whether the agent's last line asks something, so that "no" may be an answer.
func endsInQuestion(reply string) bool {
	const tail = 200
	reply = strings.TrimSpace(reply[max(0, len(reply)-tail):])
	lastLine := reply[strings.LastIndexByte(reply, '\n')+1:]
	return strings.ContainsAny(lastLine, "?？")
}
