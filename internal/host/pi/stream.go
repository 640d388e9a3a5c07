package pi

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/host"
)

// A run's events wait in eventSlots, of which the last is kept for how it ended.
const eventSlots = 256

// records yields the lines that "pi --mode json" prints.
func records(output io.Reader) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		lines := bufio.NewReader(output)
		for {
			line, err := lines.ReadString('\n')
			if !yield(gjson.Parse(line)) || err != nil {
				return
			}
		}
	}
}

// progress is what a headless pi's requests have come to.
type progress struct {
	usage   host.Usage
	replies int
	// failure is that of the last request. pi exits 0 all the same, and may yet retry.
	failure error
}

func isReply(record gjson.Result) bool {
	return record.Get("type").Str == "message_end" && record.Get("message.role").Str == "assistant"
}

func (p *progress) addReply(message gjson.Result) {
	p.usage.CostUSD += message.Get("usage.cost.total").Num
	for _, kind := range []string{"input", "output", "cacheRead", "cacheWrite"} {
		p.usage.Tokens += message.Get("usage." + kind).Int()
	}
	p.failure = nil
	if message.Get("stopReason").Str == "error" {
		p.failure = requestFailure(cmp.Or(message.Get("errorMessage").Str, "pi reported an error"))
		return
	}
	p.replies++
}

// passesCap reports whether the record starts another request although the money is spent.
func (p *progress) passesCap(record gjson.Result, budgetUSD float64) bool {
	return record.Get("type").Str == "turn_start" && budgetUSD > 0 && p.usage.CostUSD >= budgetUSD
}

// relay turns what a headless run prints into events, until it ends.
func relay(output io.ReadCloser, budgetUSD float64, events chan<- host.AgentEvent) {
	defer close(events)
	defer output.Close()
	state := progress{usage: host.Usage{Started: true}}
	for record := range records(output) {
		if isReply(record) {
			state.addReply(record.Get("message"))
		}
		step, isStep := stepOf(record)
		if state.passesCap(record, budgetUSD) {
			step.Err = host.ErrOverBudget
		}
		if step.Err != nil {
			state.failure = step.Err
			break
		}
		// A slow reader misses steps, and cannot stall pi.
		if isStep && len(events) < cap(events)-1 {
			step.Usage = state.usage
			events <- step
		}
	}
	events <- host.AgentEvent{Err: state.failure, Usage: state.usage}
}

func stepOf(record gjson.Result) (step host.AgentEvent, isStep bool) {
	switch kind := record.Get("type").Str; {
	case isReply(record):
		var said []string
		for _, part := range record.Get(`message.content.#(type=="text")#.text`).Array() {
			said = append(said, part.Str)
		}
		step.Said = strings.TrimSpace(strings.Join(said, "\n"))
	case kind == "tool_execution_start":
		args := record.Get("args")
		step.Tool = record.Get("toolName").Str
		step.Target = cmp.Or(args.Get("command").Str, args.Get("pattern").Str, args.Get("path").Str)
	case kind == "tool_execution_end" && record.Get("isError").Bool():
		step.Trouble = cmp.Or(record.Get("result.content.0.text").Str, "The call failed")
		if strings.HasPrefix(step.Trouble, guardFailed) {
			step.Err = errors.New("the agent was stopped, because " + step.Trouble)
		}
	case kind == "auto_retry_start":
		cause := requestFailure(record.Get("errorMessage").Str)
		step.Trouble = fmt.Sprintf("%v; retry %d of %d", cause, record.Get("attempt").Int(), record.Get("maxAttempts").Int())
	default:
		return step, false
	}
	return step, true
}
