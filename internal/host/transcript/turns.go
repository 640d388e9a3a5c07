package transcript

import (
	"cmp"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/transcript/rawjson"
)

// tailLimit bounds the wait for a session with few prompts and huge tool output.
const tailLimit = 96 * safefile.MB

// Turn is one thing that the user typed, and the agent's words in reply.
type Turn struct {
	Prompt string
	Reply  string
}

// LastTurns returns up to count turns from the end of a transcript, oldest first.
func (l Library) LastTurns(path string, count int) ([]Turn, error) {
	if count <= 0 {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	source, _ := l.named(l.writerOf(path, io.NewSectionReader(file, 0, info.Size())))
	rewinder, ok := source.(Rewinder)
	if !ok {
		return l.turnsInOrder(path, count)
	}

	exchanges := exchangesOf(linesBackward(file, info.Size(), tailLimit), source, rewinder)
	turns, intact := collectTurns(exchanges, count, true)
	if !intact {
		turns, _ = collectTurns(exchanges, count, false)
	}
	slices.Reverse(turns)
	return turns, nil
}

// turnsInOrder reads forward, for a source whose records cannot be understood one at a time.
func (l Library) turnsInOrder(path string, count int) ([]Turn, error) {
	var turns []Turn
	err := l.Follow(path, &Cursor{}, tailLimit, func(event Event) {
		switch {
		case event.Subagent || event.ByMachine || event.Text == "":
		case event.Kind == Message, event.Kind == Rejection:
			turns = append(turns, Turn{Prompt: event.Text})
		case event.Kind == Reply && len(turns) > 0:
			last := &turns[len(turns)-1]
			last.Reply = strings.TrimSpace(last.Reply + "\n\n" + event.Text)
		}
	})
	return turns[max(0, len(turns)-count):], err
}

// exchange is what one record adds to the main conversation.
type exchange struct {
	id, parent    string
	prompt, reply string
}

// exchangesOf reads each whole record by itself.
func exchangesOf(lines iter.Seq[[]byte], source Source, rewinder Rewinder) iter.Seq[exchange] {
	return func(yield func(exchange) bool) {
		for line := range lines {
			record := rawjson.Parse(string(line))
			if !rawjson.IsWholeObject(string(record)) {
				continue
			}
			var e exchange
			e.id, e.parent = rewinder.Ancestry(record)
			source.NewDecoder().Decode(Line{Record: record}, &Header{}, e.add)
			if !yield(e) {
				return
			}
		}
	}
}

func (e *exchange) add(event Event) {
	switch {
	case event.Subagent || event.ByMachine:
	case event.Kind == Message, event.Kind == Rejection:
		e.prompt = cmp.Or(event.Text, e.prompt)
	case event.Kind == Reply:
		e.reply = strings.TrimSpace(e.reply + "\n" + event.Text)
	}
}

// collectTurns gathers turns from exchanges, both newest first. The user has taken back whatever lies
// between a prompt and its parent record. skipRewound leaves that out, and intact reports whether
// every such parent was found.
func collectTurns(exchanges iter.Seq[exchange], count int, skipRewound bool) (turns []Turn, intact bool) {
	var replies []string
	awaitedParent := ""
	for e := range exchanges {
		if awaitedParent != "" && e.id != awaitedParent {
			continue
		}
		awaitedParent = ""
		if e.reply != "" {
			replies = append(replies, e.reply)
		}
		if e.prompt == "" {
			continue
		}
		slices.Reverse(replies)
		turns = append(turns, Turn{Prompt: e.prompt, Reply: strings.Join(replies, "\n\n")})
		if len(turns) == count {
			return turns, true
		}
		replies = nil
		if skipRewound {
			awaitedParent = e.parent
		}
	}
	return turns, awaitedParent == ""
}
