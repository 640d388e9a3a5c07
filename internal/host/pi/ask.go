package pi

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

const (
	answerTool     = "StructuredOutput"
	answerPatience = 10 * time.Minute
	// maxReplies is how often the model may miss the form of the answer.
	maxReplies = 3
)

// ModelAt returns the same model for every place, since mull's pi loads none of a project's settings.
func (h Host) ModelAt(host.Place) host.Model { return h }

// Ask decodes the model's answer into answer. The cap is checked between requests, so it may be overshot by one.
func (h Host) Ask(ctx context.Context, question host.Question, limits host.Limits, answer any) (host.Usage, error) {
	// The folder is empty, so that pi gets only as much of the project as it is given here.
	dir, err := os.MkdirTemp("", "mull-ask-")
	if err != nil {
		return host.Usage{}, fmt.Errorf("cannot make a folder for pi: %w", err)
	}
	defer os.RemoveAll(dir)
	flags, err := h.prepareQuestion(dir, question, limits.Model)
	if err != nil {
		return host.Usage{}, err
	}
	p, err := h.newProcess(rand.Text(), dir, flags)
	if err != nil {
		return host.Usage{}, err
	}
	input, output, err := p.StartPiped()
	if err != nil {
		return host.Usage{}, err
	}
	go func() {
		defer input.Close()
		// The heading keeps the material from being taken for a command. If writing fails, pi's exit says why.
		_, _ = io.WriteString(input, "Material:\n\n"+question.Input)
	}()

	ctx, cancel := context.WithTimeoutCause(ctx, answerPatience, fmt.Errorf("pi gave no answer in %s", answerPatience))
	defer cancel()
	context.AfterFunc(ctx, func() { _ = output.Close() })
	given, state := readAnswer(output, limits.BudgetUSD)
	_ = output.Close()
	p.Stop()

	if given == "" {
		return state.usage, cmp.Or(context.Cause(ctx), state.failure, crashOf(p), errors.New("pi ended without an answer"))
	}
	if err := json.Unmarshal([]byte(given), answer); err != nil {
		return state.usage, fmt.Errorf("the model's reply is malformed: %w", err)
	}
	return state.usage, nil
}

// prepareQuestion writes the question's files in dir, and returns the flags that use them.
func (h Host) prepareQuestion(dir string, question host.Question, model string) ([]string, error) {
	instructionsFile := filepath.Join(dir, "instructions.md")
	instructions := question.Instructions + "\n\nGive your answer by calling the " + answerTool + " tool."
	if err := os.WriteFile(instructionsFile, []byte(instructions), safefile.FileMode); err != nil {
		return nil, err
	}
	extensionFile := filepath.Join(dir, "mull-question.ts")
	settings := jsondoc.Empty.Set("tool", answerTool).Set("schema", jsondoc.Doc(jsondoc.Marshal(question.Schema)))
	if err := os.WriteFile(extensionFile, []byte(extension(questionSource, settings)), safefile.FileMode); err != nil {
		return nil, err
	}
	flags := h.flags(model, extensionFile, []string{answerTool})
	return append(flags, "--mode", "json", "--no-context-files", "--system-prompt", instructionsFile), nil
}

// readAnswer returns the answer as JSON, or "" if there is none.
func readAnswer(output io.Reader, budgetUSD float64) (string, progress) {
	state := progress{usage: host.Usage{Started: true}}
	for record := range records(output) {
		kind := record.Get("type").Str
		answer := record.Get("result.details.answer")
		switch {
		case isReply(record):
			state.addReply(record.Get("message"))
		case kind == "tool_execution_end" && answer.IsObject():
			return answer.Raw, state
		case state.passesCap(record, budgetUSD):
			state.failure = host.ErrOverBudget
			return "", state
		case kind == "turn_start" && state.replies >= maxReplies:
			state.failure = errors.New("the model's reply is malformed: it is not in the form that was asked for")
			return "", state
		}
	}
	return "", state
}
