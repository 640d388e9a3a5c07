package codex

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
)

const answerPatience = 10 * time.Minute

// ModelAt returns the same model for every place, since a project cannot choose Codex's provider.
func (h Host) ModelAt(host.Place) host.Model { return model{host: h} }

// PriceOf is what tokens count for against a cap, since Codex tells no prices.
func (Host) PriceOf(string) host.Price { return host.NominalPrice }

// NameOf runs only OpenAI's models, which pi lists under two providers.
func (Host) NameOf(provider, id string) (string, bool) {
	return id, provider == "openai" || provider == "openai-codex"
}

type model struct{ host Host }

// Ask decodes the model's answer into answer. Codex takes no cap, so only time limits the one request.
func (m model) Ask(ctx context.Context, question host.Question, limits host.Limits, answer any) (host.Usage, error) {
	// The folder is empty, so that codex gets only as much of the project as the question has.
	dir, err := os.MkdirTemp("", "mull-ask-")
	if err != nil {
		return host.Usage{}, fmt.Errorf("cannot make a folder for codex: %w", err)
	}
	defer os.RemoveAll(dir)
	form, err := formOf(question.Schema)
	if err != nil {
		return host.Usage{}, err
	}
	instructionsFile := filepath.Join(dir, "instructions.md")
	schemaFile := filepath.Join(dir, "schema.json")
	err = errors.Join(
		os.WriteFile(instructionsFile, []byte(question.Instructions), safefile.FileMode),
		os.WriteFile(schemaFile, jsondoc.Marshal(form.strict()), safefile.FileMode),
	)
	if err != nil {
		return host.Usage{}, err
	}

	ctx, cancel := context.WithTimeoutCause(ctx, answerPatience, fmt.Errorf("codex gave no answer in %s", answerPatience))
	defer cancel()
	result, err := m.host.take(ctx, turn{
		runID:            rand.Text(),
		dir:              dir,
		model:            limits.Model,
		instructionsFile: instructionsFile,
		prompt:           "Material:\n\n" + question.Input,
		flags:            []string{"--sandbox", "read-only", "--disable", "shell_tool", "--output-schema", schemaFile},
	})
	if err != nil {
		return result.usage, err
	}
	if err := form.decode(result.lastMessage, answer); err != nil {
		return result.usage, fmt.Errorf("the model's reply is malformed: %w", err)
	}
	return result.usage, nil
}
