package tune

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/project/config"
)

// Goals are the built-in goals. The first is the default.
var Goals = []string{behaviour, "memory", "identity"}

const behaviour = "behaviour"

// Target is a file, and how to tune it. Its fields have pi-reflect's names.
type Target struct {
	Path string `json:"path"`
	// Project is where this is the target if no file is named.
	Project      string  `json:"project,omitempty"`
	Goal         string  `json:"goal,omitempty"`
	Prompt       string  `json:"prompt,omitempty"`
	Model        string  `json:"model,omitempty"`
	MaxCostUSD   float64 `json:"maxCostUsd,omitempty"`
	LookbackDays float64 `json:"lookbackDays,omitempty"`
	// MaxSessionBytes bounds one request, and MaxHistoryBytes what all of them have of history.
	MaxSessionBytes int    `json:"maxSessionBytes,omitempty"`
	MaxHistoryBytes int    `json:"maxHistoryBytes,omitempty"`
	BackupDir       string `json:"backupDir,omitempty"`
	// TranscriptSource, if it is a command, takes the place of history.
	TranscriptSource Source   `json:"transcriptSource,omitzero"`
	Transcripts      []Source `json:"transcripts,omitempty"`
	Context          []Source `json:"context,omitempty"`
	// Saved is set for a target from a config.
	Saved bool `json:"-"`
	// foreignModel is the model that pi's config named, if the host cannot run it.
	foreignModel string
}

// Source is evidence from outside history.
type Source struct {
	Type           string   `json:"type"`
	Label          string   `json:"label,omitempty"`
	Paths          []string `json:"paths,omitempty"`
	Command        string   `json:"command,omitempty"`
	URL            string   `json:"url,omitempty"`
	MaxBytes       int      `json:"maxBytes,omitempty"`
	TimeoutSeconds float64  `json:"timeoutSeconds,omitempty"`
}

// absolute takes a relative path from dir, or from the working directory.
func absolute(path, home, dir string) string {
	switch {
	case path == "" || filepath.IsAbs(path):
		return path
	case path == "~" || strings.HasPrefix(path, "~/"):
		return home + path[1:]
	}
	path, _ = filepath.Abs(filepath.Join(dir, path))
	return path
}

// Check reports a value that makes no sense, and spells the goal as mull does.
func (t *Target) Check() error {
	t.Goal = strings.Replace(strings.ToLower(t.Goal), "behavior", behaviour, 1)
	if t.Path == "" {
		return errors.New("it has no path")
	}
	if t.Goal != "" && !slices.Contains(Goals, t.Goal) {
		return fmt.Errorf("the goal %q is not one of %s", t.Goal, strings.Join(Goals, ", "))
	}
	if t.Model != "" {
		setting, _ := config.Lookup(config.Model)
		if _, err := setting.Parse(t.Model); err != nil {
			return err
		}
	}
	if t.LookbackDays < 0 || t.MaxCostUSD < 0 || t.MaxSessionBytes < 0 || t.MaxHistoryBytes < 0 {
		return errors.New("its days, bytes and cost cannot be below 0")
	}
	sources := slices.Concat(t.Transcripts, t.Context)
	if !t.TranscriptSource.meansHistory() {
		sources = append(sources, t.TranscriptSource)
	}
	for _, s := range sources {
		if !s.isValid() {
			return fmt.Errorf(`the source %q must be of type "files" with paths, "command" with a command, or "url" with a url`,
				cmp.Or(s.Label, s.Type))
		}
	}
	return nil
}

func (s Source) meansHistory() bool {
	return s.Type == "" || s.Type == "pi-sessions" || s.Type == "history"
}

func (s Source) isValid() bool {
	if s.MaxBytes < 0 || s.TimeoutSeconds < 0 {
		return false
	}
	switch s.Type {
	case "files":
		return len(s.Paths) > 0
	case "command":
		return s.Command != ""
	case "url":
		return s.URL != ""
	default:
		return false
	}
}

// WithDefaults fills in what the target leaves to the settings.
func (t Target) WithDefaults(settings config.Config) Target {
	const requestBytes, historyBytes = 200_000, 150_000
	const usualDays, longestDays = 30, 36500
	if t.Prompt == "" {
		t.Goal = cmp.Or(t.Goal, behaviour)
	}
	t.Model = cmp.Or(t.Model, settings.Get(config.TuneModel))
	t.MaxCostUSD = cmp.Or(t.MaxCostUSD, settings.Number(config.TuneCost))
	t.LookbackDays = min(longestDays, cmp.Or(t.LookbackDays, usualDays))
	t.MaxSessionBytes = cmp.Or(t.MaxSessionBytes, requestBytes)
	t.MaxHistoryBytes = cmp.Or(t.MaxHistoryBytes, historyBytes)
	return t
}

// Lookback names the time that the evidence covers.
func (t Target) Lookback() string {
	if t.LookbackDays == 1 {
		return "the last day"
	}
	return fmt.Sprintf("the last %g days", t.LookbackDays)
}
