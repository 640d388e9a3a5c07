package agent

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text/hint"
)

// ErrOverBudget means that a run has reached its cost cap.
var ErrOverBudget = errors.New("the cost cap is reached")

// Asker puts questions to a model that has no tools, within one budget, and records what they cost.
type Asker struct {
	StateDir string
	// Call has the Purpose, Model, Project and Unattended of each ledger entry.
	Call
	BudgetUSD, SpentUSD float64
}

// Question is one call. Its texts are never read as file names or commands.
type Question struct {
	Instructions, Input string
	Schema              Schema
}

// Schema is a JSON schema.
type Schema map[string]any

// Object is the schema of an object that must have all its fields but the optional ones.
func Object(fields map[string]Schema, optional ...string) Schema {
	required := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return slices.Contains(optional, name) })
	return Schema{"type": "object", "properties": fields, "required": required}
}

// Array is the schema of a list.
func Array(item Schema) Schema { return Schema{"type": "array", "items": item} }

// String is the schema of a text, which must be one of the choices if there are any.
func String(description string, choices ...string) Schema {
	if len(choices) > 0 {
		return Schema{"type": "string", "description": description, "enum": choices}
	}
	return Schema{"type": "string", "description": description}
}

// Ask decodes the model's answer into answer. claude checks the budget after a request, so it may overshoot by one.
func (a *Asker) Ask(ctx context.Context, q Question, answer any) error {
	const patience, leastUSD = 10 * time.Minute, 1e-4
	if a.BudgetUSD-a.SpentUSD < leastUSD {
		return a.overBudget()
	}
	// An empty folder, so that no project's settings or instruction files apply.
	dir, err := os.MkdirTemp("", "mull-ask-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for claude: %w", err)
	}
	defer os.RemoveAll(dir)
	instructions := filepath.Join(dir, "instructions.md")
	if err := os.WriteFile(instructions, []byte(q.Instructions), safefile.FileMode); err != nil {
		return err
	}
	p, err := newCommand(rand.Text(), dir, "-p", "--safe-mode", "--setting-sources", "user", "--tools", "", "--no-session-persistence",
		"--model", a.Model, "--system-prompt-file", instructions, "--json-schema", string(jsondoc.Marshal(q.Schema)),
		"--max-budget-usd", dollarFlag(a.BudgetUSD-a.SpentUSD), "--output-format", "stream-json", "--verbose")
	if err != nil {
		return err
	}
	p.cmd.Stdin = strings.NewReader("Material:\n\n" + q.Input) // which then cannot start with a slash command
	output, err := p.startPiped()
	if err != nil {
		return err
	}
	call := a.Call
	call.Time = time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("claude gave no answer in %s", patience))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	result, offered, err := awaitResult(output)
	_ = output.Close()
	p.Stop()

	call.Seconds, call.CostUSD = time.Since(call.Time).Seconds(), result.Get("total_cost_usd").Num
	a.SpentUSD += call.CostUSD
	_ = Record(a.StateDir, call) // an answer that has been paid for is worth more than its entry
	switch {
	case result.Exists():
		return a.decode(result, offered, answer)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return cmp.Or(err, p.Crash(), errors.New("claude ended without an answer"))
}

func dollarFlag(usd float64) string { return strconv.FormatFloat(usd, 'f', 4, 64) }

func (a *Asker) overBudget() error {
	return hint.Add(fmt.Errorf("%w (%s of %s)", ErrOverBudget, Dollars(a.SpentUSD), Dollars(a.BudgetUSD)), "--max-cost raises it")
}

// awaitResult also returns the last answer that the model offered, which a result that is over budget leaves out.
func awaitResult(output io.Reader) (result, offered gjson.Result, err error) {
	for lines := bufio.NewReader(io.LimitReader(output, 64*safefile.MB)); ; {
		line, err := lines.ReadString('\n')
		message := gjson.Parse(line)
		if message.Get("type").Str == "result" {
			return message, offered, nil
		}
		if input := message.Get(`message.content.#(name=="StructuredOutput").input`); input.IsObject() {
			offered = input
		}
		for _, event := range parseMessage(message) {
			if event.Err != nil {
				return result, offered, event.Err
			}
		}
		if err != nil {
			return result, offered, nil //nolint:nilerr // The exit says why.
		}
	}
}

func (a *Asker) decode(result, offered gjson.Result, answer any) error {
	structured := result.Get("structured_output")
	switch {
	case result.Get("subtype").Str == "error_max_budget_usd":
		// It has been paid for, and with a low cap would be again by every run.
		if json.Unmarshal([]byte(offered.Raw), answer) != nil {
			return a.overBudget()
		}
		return nil
	case result.Get("is_error").Bool():
		return parseMessage(result)[0].Err
	case !structured.IsObject():
		return errors.New("the model's reply is malformed: it is not in the form that was asked for")
	}
	if err := json.Unmarshal([]byte(structured.Raw), answer); err != nil {
		return fmt.Errorf("the model's reply is malformed: %w", err)
	}
	return nil
}
