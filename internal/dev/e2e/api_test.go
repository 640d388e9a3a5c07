//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
)

// step is one reply of the thought agent's model. In input, PLAN stands for the run's plan.md.
type step struct {
	text   string
	tool   string
	input  jsondoc.Doc
	status int
	// gate, if set, holds the reply back until it is closed.
	gate chan struct{}
}

func call(tool string, keysAndValues ...string) step {
	s := step{tool: tool, input: jsondoc.Empty}
	for i := 0; i < len(keysAndValues); i += 2 {
		s.input = s.input.Set(keysAndValues[i], keysAndValues[i+1])
	}
	return s
}

func writePlan(content string) step { return call("Write", "file_path", "PLAN", "content", content) }

// answer is a reply to a call with --json-schema.
func answer(object string) step { return step{tool: "StructuredOutput", input: jsondoc.Doc(object)} }

// api is a scripted Messages API. The thought agent gets the script's steps in
// order; any other conversation is told "Understood."
type api struct {
	script []step
	// converse, if set, answers the other conversations.
	converse func(request string) step
	// answers are for the calls with --json-schema, in order.
	answers []step

	mu                 sync.Mutex
	agent, main, asked []string // request bodies
}

var planPath = regexp.MustCompile(`/[^"\\]+/runs/[^\s"\\]+/plan\.md`)

// lastRequests returns the latest request of the thought agent and of the main conversation.
func (a *api) lastRequests() (agent, main string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	last := func(bodies []string) string { return strings.Join(bodies[max(0, len(bodies)-1):], "") }
	return last(a.agent), last(a.main)
}

func (a *api) next(body string) step {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case gjson.Get(body, "tools.#").Int() == 0:
		return step{text: `{"title": "A session"}`}
	case gjson.Get(body, `tools.#(name=="StructuredOutput")`).Exists():
		if strings.Contains(gjson.Get(body, "messages").Raw, `"tool_result"`) || len(a.asked) == len(a.answers) {
			return step{text: "Done."}
		}
		a.asked = append(a.asked, body)
		return a.answers[len(a.asked)-1]
	case !strings.Contains(gjson.Get(body, "system").Raw, "thought agent"):
		a.main = append(a.main, body)
		if a.converse != nil {
			return a.converse(body)
		}
		return step{text: "Understood."}
	}
	a.agent = append(a.agent, body)
	if replies := len(gjson.Get(body, `messages.#(role=="assistant")#`).Array()); replies < len(a.script) {
		return a.script[replies]
	}
	return step{text: "Done."}
}

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	body := string(data)
	reply := a.next(body)
	if reply.gate != nil {
		select {
		case <-reply.gate:
		case <-r.Context().Done():
			return
		}
	}
	if reply.status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.status)
		fmt.Fprint(w, `{"type": "error", "error": {"type": "invalid_request_error", "message": "scripted failure"}}`)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, reply, body)
}

func stream(w io.Writer, reply step, request string) {
	send := func(kind string, fields jsondoc.Doc) {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, fields.Set("type", kind))
	}
	const usage = jsondoc.Doc(`{"input_tokens":4000,"output_tokens":200}`)
	block, delta, stop := jsondoc.Doc(`{"type":"text","text":""}`), jsondoc.Doc(`{"type":"text_delta"}`).Set("text", reply.text), "end_turn"
	if reply.tool != "" {
		input := strings.ReplaceAll(string(reply.input), `"PLAN"`, `"`+planPath.FindString(request)+`"`)
		block = jsondoc.Doc(`{"type":"tool_use","input":{}}`).Set("id", "toolu_"+rand.Text()).Set("name", reply.tool)
		delta, stop = jsondoc.Doc(`{"type":"input_json_delta"}`).Set("partial_json", input), "tool_use"
	}
	const first = jsondoc.Doc(`{"index":0}`)
	send("message_start", jsondoc.Doc(`{"message":{"type":"message","role":"assistant","content":[]}}`).
		Set("message.id", "msg_"+rand.Text()).Set("message.model", gjson.Get(request, "model").Str).Set("message.usage", usage))
	send("content_block_start", first.Set("content_block", block))
	send("content_block_delta", first.Set("delta", delta))
	send("content_block_stop", first)
	send("message_delta", jsondoc.Empty.Set("delta.stop_reason", stop).Set("usage", usage))
	send("message_stop", jsondoc.Empty)
}
