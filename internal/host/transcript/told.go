package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/host/transcript/rawjson"
)

// Client is any agent that has no transcript to read, and tells mull of its tasks through MCP.
const Client Agent = "mcp"

const toldType = "mull-told"

// Told is a record of what an agent has said of its own task: the request, or the files that it edited.
type Told struct {
	Session, Dir, Branch string
	Time                 time.Time
	Prompt               string
	Edited               []string
}

// Line is the record as a transcript has it.
func (t Told) Line() string {
	record := struct {
		Told
		Type string `json:"type"`
	}{t, toldType}
	return string(jsondoc.Marshal(record)) + "\n"
}

// toldSource reads the transcripts that mull itself writes from Told records. They have no place
// of their own, and their decoder needs no state.
type toldSource struct{}

func (toldSource) Name() Agent                        { return Client }
func (toldSource) Places() []Place                    { return nil }
func (toldSource) DescribeFile(string) FileFacts      { return FileFacts{} }
func (toldSource) NewDecoder() Decoder                { return &toldDecoder{} }
func (toldSource) ResumeCommand(_, _ string) []string { return nil }

func (toldSource) Recognises(first rawjson.Value) bool {
	return first.Get("type").Text() == toldType
}

type toldDecoder struct{}

func (*toldDecoder) Decode(line Line, header *Header, emit func(Event)) bool {
	var told Told
	if json.Unmarshal([]byte(line.Record), &told) != nil {
		return false
	}
	header.Session = cmp.Or(header.Session, KeptName(told.Session))
	header.Dir = cmp.Or(header.Dir, KeptName(told.Dir))
	header.Branch = KeptName(told.Branch)

	id := fmt.Sprint(header.Session, "-", line.Number)
	event := Event{Record: id, UUID: id, Time: told.Time, Dir: header.Dir}
	if told.Prompt != "" {
		event.Kind = Message
		event.Channel = Prompt
		event.Text = told.Prompt
		emit(event)
		return true
	}
	event.Kind = Call
	event.ToolCall = ToolCall{CallID: id, Tool: "edit", Category: Edit, Paths: told.Edited}
	emit(event)
	event.Kind = Result
	event.ToolCall = ToolCall{CallID: id}
	emit(event)
	return true
}
