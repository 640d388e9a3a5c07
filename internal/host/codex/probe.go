package codex

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"mull/internal/host"
	"mull/internal/host/process"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// oldestVersion is the oldest Codex that mull has been tried with.
const oldestVersion = "0.177.3"

const howToLogIn = "run: codex login; or check your API key"

// Find returns the path of codex.
func (Host) Find() (string, error) {
	path, err := exec.LookPath("codex")
	if err != nil {
		return "", hint.Add(errors.New("codex is not on PATH"), "install Codex, or add its folder to PATH")
	}
	return path, nil
}

// Probe returns the version. Codex can tell of a login only for its own provider.
func (h Host) Probe(ctx context.Context, _ host.Place) (string, error) {
	path, err := h.Find()
	if err != nil {
		return "", err
	}
	query := process.Query{Path: path}
	answer, err := query.Version(ctx)
	if err != nil {
		return "", err
	}
	version := strings.TrimPrefix(answer, "codex-cli ")
	s := h.readSettings()
	if provider := s.text("model_provider"); provider != "" && provider != "openai" {
		return version, h.checkKey(s.text("model_providers." + provider + ".env_key"))
	}
	if os.Getenv("CODEX_API_KEY") != "" {
		return version, nil
	}
	if _, err := query.Output(ctx, "login", "status"); err != nil {
		return version, hint.Add(fmt.Errorf("codex is %w", host.ErrNoLogin), howToLogIn)
	}
	return version, nil
}

// checkKey looks for the variable that holds a provider's key, if it needs one.
func (h Host) checkKey(variable string) error {
	_, ownVariables, _ := h.readVariables()
	if variable == "" || os.Getenv(variable) != "" || lastValue(ownVariables, variable) != "" {
		return nil
	}
	return hint.Add(fmt.Errorf("codex is %w: %s is not set", host.ErrNoLogin, variable), "set it to your provider's key")
}

// CheckVersion lets a version pass that it cannot read.
func (Host) CheckVersion(version string) error {
	if !host.IsOlder(version, oldestVersion) {
		return nil
	}
	return hint.Add(fmt.Errorf("mull needs Codex %s or newer", oldestVersion), "update Codex")
}

// Diagnose finds nothing, since a run of Codex takes its limits from mull alone.
func (Host) Diagnose(context.Context, host.Place, bool) []host.Check { return nil }

// ExplainFailure adds a next step to a report that is about the login.
func (Host) ExplainFailure(report string) error {
	report = text.Clip(text.Line(report), longestReport)
	for _, sign := range []string{"401 Unauthorized", "API key", "Missing environment variable"} {
		if strings.Contains(report, sign) {
			return hint.Add(fmt.Errorf("codex is %w: %s", host.ErrNoLogin, report), howToLogIn)
		}
	}
	return errors.New(report)
}
