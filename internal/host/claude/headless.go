package claude

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
)

// Event is one thing that a headless claude reported. One group of fields is set.
type Event struct {
	// Tool and Target describe a tool call, such as Read and a path.
	Tool, Target string
	// Said is the agent's own words.
	Said string
	// Trouble is a refused or failed tool call, or a retry.
	Trouble string
	// CostUSD is claude's estimate for the whole run so far.
	CostUSD float64
	// Err ends the run.
	Err error
}

// StartHeadless starts claude -p. Stream is closed after its last event.
func StartHeadless(spec Spec) (*Process, error) {
	args := []string{"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--no-session-persistence"}
	if !spec.DirTrusted {
		args = append(args, "--setting-sources", "user")
	}
	if spec.BudgetUSD > 0 {
		args = append(args, "--max-budget-usd", dollarFlag(spec.BudgetUSD))
	}
	p, err := newProcess(spec, args...)
	if err != nil {
		return nil, err
	}
	input, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := p.startPiped()
	if err != nil {
		return nil, err
	}
	stream := make(chan Event, 256)
	p.Stream = stream
	go converse(spec.Prompt, input, output, stream)
	return p, nil
}

// startPiped starts claude with no terminal, and returns its output.
func (p *Process) startPiped() (io.ReadCloser, error) {
	p.cmd.Env = append(p.cmd.Env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	output, outputEnd := io.Pipe()
	var stderr tail
	p.cmd.Stdout, p.cmd.Stderr = outputEnd, &stderr
	// A child that claude leaves behind may hold these pipes open.
	p.cmd.WaitDelay = 200 * time.Millisecond
	if err := p.cmd.Start(); err != nil {
		return nil, p.startError(err)
	}
	p.lastWords, p.release = stderr.String, func() {}
	go func() {
		p.wait()
		_ = outputEnd.Close()
	}()
	return output, nil
}

func converse(prompt string, input io.WriteCloser, output io.Reader, stream chan<- Event) {
	defer close(stream)
	send := func(message jsondoc.Doc) { _, _ = fmt.Fprintln(input, message) }
	send(jsondoc.Empty.Set("type", "user").Set("message.role", "user").Set("message.content", prompt))
	lines := bufio.NewReader(output)
	for count := 0; ; count++ {
		line, err := lines.ReadString('\n')
		message := gjson.Parse(line)
		for _, event := range parseMessage(message) {
			// Progress is dropped rather than let a slow reader stall claude; the last slots are for the outcome.
			if isOutcome := event.Err != nil || message.Get("type").Str == "result"; len(stream) < cap(stream)-8 || isOutcome && len(stream) < cap(stream) {
				stream <- event
			}
		}
		switch message.Get("type").Str {
		case "user":
			// The stream itself gives a cost only at the end.
			send(jsondoc.Empty.Set("type", "control_request").Set("request_id", strconv.Itoa(count)).Set("request.subtype", "get_session_cost"))
		case "result":
			_ = input.Close()
		}
		if err != nil {
			return
		}
	}
}

func parseMessage(message gjson.Result) []Event {
	switch message.Get("type").Str {
	case "assistant", "user":
		if message.Get("is_api_error_message").Bool() {
			return nil // the result repeats it
		}
		return parseBlocks(message)
	case "system":
		if message.Get("subtype").Str == "api_retry" {
			return []Event{parseRetry(message)}
		}
	case "control_response":
		if amount := regexp.MustCompile(`\$(\d+\.\d+)`).FindStringSubmatch(message.Get("response.response.text").Str); amount != nil {
			cost, _ := strconv.ParseFloat(amount[1], 64)
			return []Event{{CostUSD: cost}}
		}
	case "result":
		result := Event{CostUSD: message.Get("total_cost_usd").Num}
		// The subtype says "success" even for an API error.
		if message.Get("is_error").Bool() {
			result.Err = Failure(cmp.Or(message.Get("result").Str, message.Get("errors.0").Str, "claude reported an error"))
		}
		return []Event{result}
	}
	return nil
}

func parseBlocks(message gjson.Result) []Event {
	var events []Event
	for _, block := range message.Get("message.content").Array() {
		switch kind, input := block.Get("type").Str, block.Get("input"); {
		case kind == "tool_use":
			events = append(events, Event{
				Tool:   block.Get("name").Str,
				Target: cmp.Or(input.Get("file_path").Str, input.Get("command").Str, input.Get("pattern").Str),
			})
		case kind == "text" && message.Get("type").Str == "assistant":
			events = append(events, Event{Said: strings.TrimSpace(block.Get("text").Str)})
		case kind == "tool_result" && block.Get("is_error").Bool():
			events = append(events, Event{Trouble: cmp.Or(block.Get("content").Str, block.Get("content.0.text").Str, "The call failed")})
		}
	}
	return events
}

func parseRetry(message gjson.Result) Event {
	status, attempt := message.Get("error_status").Int(), message.Get("attempt").Int()
	// One retry covers a refreshed token; claude would go on for minutes.
	if status == http.StatusUnauthorized && attempt > 1 {
		return Event{Err: Failure("Failed to authenticate. API Error: 401")}
	}
	cause := "The API did not answer"
	if status != 0 {
		cause = fmt.Sprintf("API error %d (%s)", status, message.Get("error").Str)
	}
	return Event{Trouble: fmt.Sprintf("%s; retry %d of %d", cause, attempt, message.Get("max_retries").Int())}
}

// tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 4096
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-kept):]
	return len(p), nil
}

func (t *tail) String() string { return string(t.data) }
