package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/config"
	"mull/internal/system/git"
	"mull/internal/text/hint"
)

// Goals are the built-in ones. The first is the default.
var Goals = []string{behaviour, "memory", "identity"}

const behaviour = "behaviour"

// Target is a file, and how to tune it. Its fields have pi-reflect's names.
type Target struct {
	Path string `json:"path"`
	// Project is the one in which this is the target when none is named.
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
	// foreignModel is the one that pi had from another provider.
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

// SavedTargets returns those in the user's config.
func (s Tuner) SavedTargets() ([]Target, error) {
	list, path, err := s.Config.Own(config.TuneTargets)
	if err != nil || !list.Exists() {
		return nil, err
	}
	return parseTargets(list, path, s.Dirs.Home, filepath.Dir(path))
}

// ReadTargets returns those of a pi-reflect reflect.json, with its defaults.
func ReadTargets(path, home string) ([]Target, error) {
	data, err := safefile.Read(path, safefile.MB)
	var doc jsondoc.Doc
	if err == nil {
		doc, err = jsondoc.Parse(data)
	}
	if err == nil && len(doc.Get("targets").Array()) == 0 {
		err = errors.New(`it has no "targets"`)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	targets, err := parseTargets(doc.Get("targets"), path, home, "")
	for i := range targets {
		t := &targets[i]
		t.LookbackDays, t.MaxSessionBytes = cmp.Or(t.LookbackDays, 1), cmp.Or(t.MaxSessionBytes, 614_400)
		if provider, _, named := strings.Cut(t.Model, "/"); named && provider != "anthropic" {
			t.Model, t.foreignModel = "", t.Model
		}
	}
	return targets, err
}

// parseTargets takes relative paths from dir, or from the working directory.
func parseTargets(list gjson.Result, configPath, home, dir string) (targets []Target, err error) {
	for i, item := range list.Array() {
		t := Target{Saved: true}
		if err = jsondoc.Explain(json.Unmarshal([]byte(item.Raw), &t)); err == nil {
			err = t.Check()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: target %d: %w", configPath, i+1, err)
		}
		for _, path := range []*string{&t.Path, &t.BackupDir, &t.Project} {
			*path = absolute(*path, home, dir)
		}
		targets = append(targets, t)
	}
	return targets, nil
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
	model, _ := config.Lookup(config.Model)
	switch _, modelErr := model.Parse(t.Model); {
	case t.Path == "":
		return errors.New("it has no path")
	case t.Goal != "" && !slices.Contains(Goals, t.Goal):
		return fmt.Errorf("the goal %q is not one of %s", t.Goal, strings.Join(Goals, ", "))
	case t.Model != "" && modelErr != nil:
		return modelErr
	case min(t.LookbackDays, t.MaxCostUSD) < 0 || min(t.MaxSessionBytes, t.MaxHistoryBytes) < 0:
		return errors.New("its days, bytes and cost cannot be below 0")
	}
	sources := slices.Concat(t.Transcripts, t.Context)
	if kind := t.TranscriptSource.Type; kind != "" && kind != "pi-sessions" && kind != "history" {
		sources = append(sources, t.TranscriptSource)
	}
	for _, s := range sources {
		if given := map[string]bool{"files": len(s.Paths) > 0, "command": s.Command != "", "url": s.URL != ""}; !given[s.Type] || s.MaxBytes < 0 || s.TimeoutSeconds < 0 {
			return fmt.Errorf(`the source %q must be of type "files" with paths, "command" with a command, or "url" with a url`, cmp.Or(s.Label, s.Type))
		}
	}
	return nil
}

// WithDefaults fills in what the target leaves to the settings.
func (t Target) WithDefaults(settings config.Config) Target {
	const requestBytes, historyBytes, longestDays = 200_000, 150_000, 36500
	if t.Prompt == "" {
		t.Goal = cmp.Or(t.Goal, behaviour)
	}
	// pi names a model with its provider.
	t.Model = strings.TrimPrefix(cmp.Or(t.Model, settings.Get(config.TuneModel)), "anthropic/")
	t.MaxCostUSD, t.LookbackDays = cmp.Or(t.MaxCostUSD, settings.Number(config.TuneCost)), min(longestDays, cmp.Or(t.LookbackDays, 30))
	t.MaxSessionBytes, t.MaxHistoryBytes = cmp.Or(t.MaxSessionBytes, requestBytes), cmp.Or(t.MaxHistoryBytes, historyBytes)
	return t
}

// Lookback names the time that the evidence covers.
func (t Target) Lookback() string {
	if t.LookbackDays == 1 {
		return "the last day"
	}
	return fmt.Sprintf("the last %g days", t.LookbackDays)
}

// Choose returns the target for a file or, with none named, the project's.
func (s Tuner) Choose(targets []Target, file string) (Target, error) {
	if file = absolute(file, s.Dirs.Home, ""); file != "" {
		for _, saved := range targets {
			for _, t := range []Target{saved, saved.inWorktree(s.Project)} {
				if project.RealPath(t.Path) == project.RealPath(file) {
					return t, nil
				}
			}
		}
		return Target{Path: file}, nil
	}
	own := func(t Target) bool {
		if t.Project != "" {
			return project.RealPath(t.Project) == s.Project.Identity
		}
		return project.Within(s.Project.Root, project.RealPath(t.inWorktree(s.Project).Path))
	}
	nobodys := func(t Target) bool {
		_, inRepository := git.FindWorktree(filepath.Dir(t.Path))
		return t.Project == "" && !inRepository
	}
	for _, fits := range []func(Target) bool{own, nobodys} {
		if at := slices.IndexFunc(targets, fits); at >= 0 {
			return targets[at].inWorktree(s.Project), nil
		}
	}
	return instructionFile(s.Project.Root)
}

// Expected reports whether a file is the project's or a saved target, which is as far as a proposal's own word is taken.
func (s Tuner) Expected(targets []Target, file string) bool {
	t, _ := s.Choose(targets, file)
	return t.Saved || project.Within(s.Project.Root, project.RealPath(t.Path)) && !strings.Contains(project.RealPath(t.Path), "/.git/")
}

// inWorktree takes a file of the main worktree to mean the current one's.
func (t Target) inWorktree(p project.Project) Target {
	if rest, found := strings.CutPrefix(t.Path, p.Identity+"/"); found && !project.Within(p.Root, t.Path) {
		t.Path = filepath.Join(p.Root, rest)
	}
	return t
}

// instructionFile prefers CLAUDE.md, which Claude Code reads, unless that only points at AGENTS.md.
func instructionFile(root string) (Target, error) {
	for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md"} {
		path := filepath.Join(root, name)
		content, err := safefile.Read(path, maxTargetSize)
		if err != nil || name != "AGENTS.md" && strings.Contains(string(content), "@AGENTS.md") && safefile.Exists(filepath.Join(root, "AGENTS.md")) {
			continue
		}
		if resolved := project.RealPath(path); !project.Within(root, resolved) || project.IsSecret(resolved) || strings.Contains(resolved, "/.git/") {
			return Target{}, hint.Add(fmt.Errorf("%s is a link to %s", path, resolved), "name that file, if you mean to tune it")
		}
		return Target{Path: path}, nil
	}
	return Target{}, hint.Add(fmt.Errorf("%s has no CLAUDE.md, AGENTS.md or GEMINI.md", root), "create one, or name a file: mull tune FILE")
}

// Save makes a target the project's first in the user's config. Its other fields there stay.
func (s Tuner) Save(t Target) error {
	if _, err := Read(t.Path); err != nil {
		return err
	}
	// A linked worktree will not last.
	if rest, found := strings.CutPrefix(t.Path, s.Project.Root+"/"); found {
		t.Path = filepath.Join(s.Project.Identity, rest)
	}
	return s.Config.ChangeOwn(config.TuneTargets, func(list gjson.Result) any {
		saved, others := jsondoc.Empty, []jsondoc.Doc{}
		for _, item := range list.Array() {
			if absolute(item.Get("path").Str, s.Dirs.Home, s.Dirs.Config) == t.Path {
				saved = jsondoc.Doc(item.Raw)
			} else {
				others = append(others, jsondoc.Doc(item.Raw))
			}
		}
		t.Project = s.Project.Identity
		gjson.ParseBytes(jsondoc.Marshal(t)).ForEach(func(name, value gjson.Result) bool {
			saved = saved.Set(name.Str, json.RawMessage(value.Raw))
			return true
		})
		return append([]jsondoc.Doc{saved}, others...)
	})
}
