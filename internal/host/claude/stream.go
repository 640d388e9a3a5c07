package claude

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/text"
)

// A run's events wait in eventSlots, of which the last outcomeSlots are kept for how it ended.
const (
	eventSlots   = 256
	outcomeSlots = 8
)

var dollarAmount = text.Pattern(`\$(\d+\.\d+)`)

// converse sends a headless claude its prompt, and turns what it prints into events until it ends.
func converse(run host.Run, input io.WriteCloser, output io.Reader, events chan<- host.AgentEvent) {
	defer close(events)
	// Writing fails only once claude has ended, and then its exit says why.
	_, _ = fmt.Fprintln(input, promptMessage(run.Prompt))

	lines := bufio.NewReader(output)
	for count := 0; ; count++ {
		line, err := lines.ReadString('\n')
		message := gjson.Parse(line)
		kind := message.Get("type").Str
		for _, event := range parseMessage(message) {
			offerEvent(events, event, kind == "result" || event.Err != nil)
		}
		switch kind {
		case "user":
			// The stream gives a cost only at its end, so ask for it after each tool's result.
			_, _ = fmt.Fprintln(input, costRequest(count))
		case "control_request":
			if message.Get("request.subtype").Str != "can_use_tool" {
				break
			}
			answer, silent := answerQuestion(run, message)
			if silent != nil {
				offerEvent(events, host.AgentEvent{Err: silent}, true)
			}
			_, _ = fmt.Fprintln(input, answer)
		case "result":
			_ = input.Close()
		}
		if err != nil {
			return
		}
	}
}

func promptMessage(prompt string) jsondoc.Doc {
	return jsondoc.Empty.Set("type", "user").Set("message.role", "user").Set("message.content", prompt)
}

func costRequest(id int) jsondoc.Doc {
	return jsondoc.Empty.
		Set("type", "control_request").
		Set("request_id", strconv.Itoa(id)).
		Set("request.subtype", "get_session_cost")
}

// offerEvent drops an event for which there is no room, so that a slow reader cannot stall claude.
func offerEvent(events chan<- host.AgentEvent, event host.AgentEvent, isOutcome bool) {
	room := cap(events) - len(events)
	if !isOutcome {
		room -= outcomeSlots
	}
	if room > 0 {
		events <- event
	}
}

func parseMessage(message gjson.Result) []host.AgentEvent {
	switch message.Get("type").Str {
	case "assistant", "user":
		// The result repeats an API error.
		if !message.Get("is_api_error_message").Bool() {
			return parseContent(message)
		}
	case "system":
		if message.Get("subtype").Str == "api_retry" {
			return []host.AgentEvent{parseRetry(message)}
		}
	case "control_response":
		return parseCost(message.Get("response.response.text").Str)
	case "result":
		return []host.AgentEvent{parseResult(message)}
	}
	return nil
}

func parseContent(message gjson.Result) []host.AgentEvent {
	fromAgent := message.Get("type").Str == "assistant"
	var events []host.AgentEvent
	for _, part := range message.Get("message.content").Array() {
		kind := part.Get("type").Str
		switch {
		case kind == "tool_use":
			input := part.Get("input")
			target := cmp.Or(input.Get("file_path").Str, input.Get("command").Str, input.Get("pattern").Str)
			events = append(events, host.AgentEvent{Tool: part.Get("name").Str, Target: target})
		case kind == "text" && fromAgent:
			events = append(events, host.AgentEvent{Said: strings.TrimSpace(part.Get("text").Str)})
		case kind == "tool_result" && part.Get("is_error").Bool():
			trouble := cmp.Or(part.Get("content").Str, part.Get("content.0.text").Str, "The call failed")
			events = append(events, host.AgentEvent{Trouble: trouble})
		}
	}
	return events
}

func parseRetry(message gjson.Result) host.AgentEvent {
	status := message.Get("error_status").Int()
	attempt := message.Get("attempt").Int()
	// One retry covers a refreshed token. Left alone, claude would go on for minutes.
	if status == http.StatusUnauthorized && attempt > 1 {
		return host.AgentEvent{Err: requestFailure("Failed to authenticate. API Error: 401")}
	}
	cause := "The API did not answer"
	if status != 0 {
		cause = fmt.Sprintf("API error %d (%s)", status, message.Get("error").Str)
	}
	return host.AgentEvent{Trouble: fmt.Sprintf("%s; retry %d of %d", cause, attempt, message.Get("max_retries").Int())}
}

// parseCost reads the answer to a costRequest, which is a text for a person.
func parseCost(answer string) []host.AgentEvent {
	amount := dollarAmount().FindStringSubmatch(answer)
	if amount == nil {
		return nil
	}
	cost, _ := strconv.ParseFloat(amount[1], 64)
	return []host.AgentEvent{{Usage: host.Usage{Started: true, CostUSD: cost}}}
}

func parseResult(result gjson.Result) host.AgentEvent {
	event := host.AgentEvent{Usage: host.Usage{Started: true, CostUSD: result.Get("total_cost_usd").Num}}
	for _, kind := range []string{"input", "output", "cache_read_input", "cache_creation_input"} {
		event.Usage.Tokens += result.Get("usage." + kind + "_tokens").Int()
	}
	// The subtype is of no use here: it says "success" even for an API error.
	if result.Get("is_error").Bool() {
		report := cmp.Or(result.Get("result").Str, result.Get("errors.0").Str, "claude reported an error")
		event.Err = requestFailure(report)
	}
	return event
}
