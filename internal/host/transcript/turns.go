package transcript

import (
	"cmp"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/safefile"
)

// tailLimit bounds the wait for a session with few prompts and huge tool output.
const tailLimit = 96 * safefile.MB

// Turn is one thing that the user typed, and the agent's words in reply.
type Turn struct {
	Prompt string
	Reply  string
}

// LastTurns returns up to count turns from the end of a Claude Code transcript, oldest first.
func LastTurns(path string, count int) ([]Turn, error) {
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
	lines := linesBackward(file, info.Size(), tailLimit)
	turns, intact := collectTurns(lines, count, true)
	if !intact {
		turns, _ = collectTurns(lines, count, false)
	}
	slices.Reverse(turns)
	return turns, nil
}

// collectTurns gathers turns, newest first. What lies between a prompt and its
// parent record was rewound by the user; skipRewound leaves it out, and intact
// reports whether every such parent was found.
func collectTurns(lines iter.Seq[[]byte], count int, skipRewound bool) (turns []Turn, intact bool) {
	var replies []string
	awaited := ""
	for line := range lines {
		r, ok := parseExchange(line)
		if !ok || awaited != "" && r.id != awaited {
			continue
		}
		awaited = ""
		if r.reply != "" {
			replies = append(replies, r.reply)
		}
		if r.prompt == "" {
			continue
		}
		slices.Reverse(replies)
		turns = append(turns, Turn{r.prompt, strings.Join(replies, "\n\n")})
		if len(turns) == count {
			return turns, true
		}
		replies = nil
		if skipRewound {
			awaited = r.parent
		}
	}
	return turns, awaited == ""
}

// exchange is one record of the main conversation, read by itself.
type exchange struct{ id, parent, prompt, reply string }

func parseExchange(data []byte) (e exchange, ok bool) {
	line := string(data)
	if !isWholeObject(strings.TrimSpace(line)) || gjson.Get(line, "isSidechain").Bool() {
		return e, false
	}
	e.id, e.parent = gjson.Get(line, "uuid").Str, cmp.Or(gjson.Get(line, "parentUuid").Str, gjson.Get(line, "logicalParentUuid").Str)
	new(claudeFormat).decode(strings.TrimSpace(line), &Header{}, func(event Event) {
		switch event.Kind {
		case Message, Rejection:
			e.prompt = cmp.Or(event.Text, e.prompt)
		case Reply:
			e.reply = strings.TrimSpace(e.reply + "\n" + event.Text)
		}
	})
	return e, true
}
