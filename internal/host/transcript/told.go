package transcript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"mull/internal/files/jsondoc"
)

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
	return string(jsondoc.Doc(jsondoc.Marshal(t)).Set("type", toldType)) + "\n"
}

type toldFormat struct{}

func (*toldFormat) decode(line string, header *Header, emit func(Event)) bool {
	var told Told
	if json.Unmarshal([]byte(line), &told) != nil {
		return false
	}
	header.Session, header.Dir, header.Branch = cmp.Or(header.Session, keptName(told.Session)), cmp.Or(header.Dir, keptName(told.Dir)), keptName(told.Branch)
	id := fmt.Sprint(header.Session, "-", header.line)
	event := Event{Record: id, UUID: id, Time: told.Time, Dir: header.Dir}
	if told.Prompt != "" {
		event.Kind, event.Channel, event.Text = Message, Prompt, told.Prompt
		emit(event)
	} else {
		event.Kind, event.CallID, event.Tool, event.Category, event.Paths = Call, id, "edit", Edit, told.Edited
		emit(event)
		emit(Event{Kind: Result, Record: id, UUID: id, Time: told.Time, Dir: header.Dir, ToolCall: ToolCall{CallID: id}})
	}
	return true
}
