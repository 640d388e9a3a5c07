package pi

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

var moments = map[string]host.Moment{
	"start":   host.SessionStarted,
	"prompt":  host.Prompted,
	"call":    host.BeforeTool,
	"result":  host.AfterTool,
	"stop":    host.Stopped,
	"failure": host.RequestFailed,
	"cost":    host.CostReported,
	"end":     host.SessionEnded,
}

var starts = map[string]host.Start{"resume": host.Resumed, "compact": host.Compacted, "fork": host.Forked}

var verdicts = map[host.Verdict]string{
	host.Allow: "allow", host.Deny: "deny", host.AskUser: "ask", host.KeepGoing: "continue",
}

// payload is what extension/protocol.ts sends. An installed extension can be older than mull, so it may only gain fields.
type payload struct {
	Event      string          `json:"event"`
	Session    string          `json:"session"`
	Transcript string          `json:"transcript"`
	Dir        string          `json:"cwd"`
	Unattended bool            `json:"unattended"`
	Start      string          `json:"start"`
	Prompt     string          `json:"prompt"`
	Call       json.RawMessage `json:"call"`
	Output     string          `json:"output"`
	Failed     bool            `json:"failed"`
	Millis     int64           `json:"millis"`
	LastReply  string          `json:"lastReply"`
	Forced     bool            `json:"forced"`
	CostUSD    float64         `json:"costUSD"`
}

// reply is what the extension reads.
type reply struct {
	ToModel string `json:"toModel,omitempty"`
	ToUser  string `json:"toUser,omitempty"`
	Verdict string `json:"verdict,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// MaxContextLength is mull's own choice, since pi cuts nothing.
func (Host) MaxContextLength() int { return 10_000 }

// ReadHook decodes what one of mull's extensions reports.
func (h Host) ReadHook(in io.Reader) (host.HookEvent, error) {
	var p payload
	if err := host.DecodePayload(in, &p); err != nil {
		return host.HookEvent{}, err
	}
	return host.HookEvent{
		Name:       p.Event,
		Moment:     moments[p.Event],
		Session:    p.Session,
		Transcript: p.Transcript,
		// Each of pi's commands starts in the session's folder.
		Dir:         p.Dir,
		ProjectDir:  p.Dir,
		Unattended:  p.Unattended,
		Start:       starts[p.Start],
		Prompt:      h.ReadPrompt(p.Prompt),
		Call:        p.call(),
		LastReply:   p.LastReply,
		ForcedReply: p.Forced,
		CostUSD:     p.CostUSD,
	}, nil
}

func (p payload) call() host.ToolCall {
	if len(p.Call) == 0 {
		return host.ToolCall{}
	}
	block := rawjson.Parse(string(p.Call))
	call := toolCall(block.Object())
	call.Arguments = string(block.Get("arguments"))
	if category, isOfARun := runTools[call.Tool]; isOfARun {
		call.Category = category
		aimRunCall(&call, block.Get("arguments"))
	}
	if moments[p.Event] != host.AfterTool {
		return call
	}
	output, ending := splitEnding(p.Output)
	call.Output = func() string { return output }
	call.Failed = p.Failed && ending != interrupted
	call.Duration = time.Duration(p.Millis) * time.Millisecond
	return call
}

// WriteReply prints the reply as one line.
func (Host) WriteReply(out io.Writer, _ host.HookEvent, given host.HookReply) error {
	if given == (host.HookReply{}) {
		return nil
	}
	answer := reply{ToModel: given.ToModel, ToUser: given.ToUser, Verdict: verdicts[given.Verdict], Reason: given.Reason}
	_, err := fmt.Fprintf(out, "%s\n", jsondoc.Marshal(answer))
	return err
}

// ReadPrompt takes off the attached files and the skill's text that pi puts before a person's words.
func (Host) ReadPrompt(raw string) host.Prompt {
	words, channel := typedByPerson(strings.TrimSpace(raw))
	command, isSkill := strings.CutPrefix(words, "/skill:")
	if channel != transcript.Slash && !isSkill {
		return host.Prompt{Kind: host.Typed, Words: words}
	}
	name := command[:strings.IndexAny(command+" ", " \t\r\n")]
	return host.Prompt{Kind: host.Command, Words: words, Skill: name}
}
