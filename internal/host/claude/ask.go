package claude

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

// Ask decodes the model's answer into answer. claude checks the budget after a request, so it may overshoot by one.
func (Host) Ask(ctx context.Context, q host.Question, limits host.Limits, answer any) (host.Usage, error) {
	var usage host.Usage
	err := ask(ctx, q, limits, answer, &usage)
	return usage, err
}

func ask(ctx context.Context, q host.Question, limits host.Limits, answer any, usage *host.Usage) error {
	const patience = 10 * time.Minute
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
		"--model", limits.Model, "--system-prompt-file", instructions, "--json-schema", string(jsondoc.Marshal(q.Schema)),
		"--max-budget-usd", dollarFlag(limits.BudgetUSD), "--output-format", "stream-json", "--verbose")
	if err != nil {
		return err
	}
	p.cmd.Stdin = strings.NewReader("Material:\n\n" + q.Input) // which then cannot start with a slash command
	output, err := p.startPiped()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("claude gave no answer in %s", patience))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	result, offered, err := awaitResult(output)
	_ = output.Close()
	p.Stop()

	*usage = host.Usage{Started: true, CostUSD: result.Get("total_cost_usd").Num}
	switch {
	case result.Exists():
		return decodeAnswer(result, offered, answer)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return cmp.Or(err, p.Crash(), errors.New("claude ended without an answer"))
}

func dollarFlag(usd float64) string { return strconv.FormatFloat(usd, 'f', 4, 64) }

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

func decodeAnswer(result, offered gjson.Result, answer any) error {
	structured := result.Get("structured_output")
	switch {
	case result.Get("subtype").Str == "error_max_budget_usd":
		// It has been paid for, and with a low cap would be again by every run.
		if json.Unmarshal([]byte(offered.Raw), answer) != nil {
			return host.ErrOverBudget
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
