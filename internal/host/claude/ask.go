package claude

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

const (
	answerPatience = 10 * time.Minute
	maxAnswerSize  = 64 * safefile.MB
)

// Ask decodes the model's answer into answer. claude checks the budget after a request, so it may overshoot by one.
func (h Host) Ask(ctx context.Context, question host.Question, limits host.Limits, answer any) (host.Usage, error) {
	// The folder is empty, so that no project's settings or instruction files apply.
	dir, err := os.MkdirTemp("", "mull-ask-")
	if err != nil {
		return host.Usage{}, fmt.Errorf("cannot make a folder for claude: %w", err)
	}
	defer os.RemoveAll(dir)
	instructionsFile := filepath.Join(dir, "instructions.md")
	if err := os.WriteFile(instructionsFile, []byte(question.Instructions), safefile.FileMode); err != nil {
		return host.Usage{}, err
	}

	p, err := h.newProcess(rand.Text(), dir, questionFlags(question, limits, instructionsFile)...)
	if err != nil {
		return host.Usage{}, err
	}
	input, output, err := p.startHeadless()
	if err != nil {
		return host.Usage{}, err
	}
	go sendMaterial(input, question.Input)

	timedOut := fmt.Errorf("claude gave no answer in %s", answerPatience)
	ctx, cancel := context.WithTimeoutCause(ctx, answerPatience, timedOut)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = output.Close() })
	response := readResponse(output)
	_ = output.Close()
	p.Stop()

	usage := parseResult(response.result).Usage
	switch {
	case response.result.Exists():
		return usage, response.decode(answer)
	case ctx.Err() != nil:
		return usage, context.Cause(ctx)
	case response.failure != nil:
		return usage, response.failure
	}
	if crash := p.Crash(); crash != nil {
		return usage, crash
	}
	return usage, errors.New("claude ended without an answer")
}

func questionFlags(question host.Question, limits host.Limits, instructionsFile string) []string {
	return []string{
		"-p",
		"--safe-mode",
		"--setting-sources", "user",
		"--tools", "",
		"--no-session-persistence",
		"--model", limits.Model,
		"--system-prompt-file", instructionsFile,
		"--json-schema", string(jsondoc.Marshal(question.Schema)),
		"--max-budget-usd", dollarFlag(limits.BudgetUSD),
		"--output-format", "stream-json",
		"--verbose",
	}
}

// sendMaterial puts a heading first, so that the material cannot be taken for a slash command.
func sendMaterial(input io.WriteCloser, material string) {
	defer input.Close()
	// Writing fails only once claude has ended, and then its exit says why.
	_, _ = io.WriteString(input, "Material:\n\n"+material)
}

// modelResponse is what claude printed for one question.
type modelResponse struct {
	// result is its last message, and does not exist if it ended early.
	result gjson.Result
	// offered is the last answer that the model gave. A result that is over budget leaves that out.
	offered gjson.Result
	// failure is why there was no point in waiting for a result.
	failure error
}

func readResponse(output io.Reader) modelResponse {
	var response modelResponse
	lines := bufio.NewReader(io.LimitReader(output, maxAnswerSize))
	for response.failure == nil && !response.result.Exists() {
		line, err := lines.ReadString('\n')
		response.add(gjson.Parse(line))
		if err != nil {
			break
		}
	}
	return response
}

func (r *modelResponse) add(message gjson.Result) {
	if message.Get("type").Str == "result" {
		r.result = message
		return
	}
	if offered := message.Get(`message.content.#(name=="StructuredOutput").input`); offered.IsObject() {
		r.offered = offered
	}
	for _, event := range parseMessage(message) {
		if event.Err != nil {
			r.failure = event.Err
		}
	}
}

func (r *modelResponse) decode(answer any) error {
	if r.result.Get("subtype").Str == "error_max_budget_usd" {
		// The answer has been paid for. If it were dropped, every run with a low cap would pay for it again.
		if json.Unmarshal([]byte(r.offered.Raw), answer) != nil {
			return host.ErrOverBudget
		}
		return nil
	}
	if err := parseResult(r.result).Err; err != nil {
		return err
	}
	structured := r.result.Get("structured_output")
	if !structured.IsObject() {
		return errors.New("the model's reply is malformed: it is not in the form that was asked for")
	}
	if err := json.Unmarshal([]byte(structured.Raw), answer); err != nil {
		return fmt.Errorf("the model's reply is malformed: %w", err)
	}
	return nil
}
