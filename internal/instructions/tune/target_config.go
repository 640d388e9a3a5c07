package tune

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project/config"
)

// SavedTargets returns the targets in the user's config.
func (tuner Tuner) SavedTargets() ([]Target, error) {
	list, path, err := tuner.Config.Own(config.TuneTargets)
	if err != nil || !list.Exists() {
		return nil, err
	}
	return parseTargets(list, path, tuner.Dirs.Home, filepath.Dir(path))
}

// ReadTargets returns the targets of a pi-reflect reflect.json, with that tool's defaults.
func ReadTargets(path, home string, models host.Models) ([]Target, error) {
	const reflectDays, reflectBytes = 1, 614_400
	list, err := readTargetList(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	targets, err := parseTargets(list, path, home, "")
	for i := range targets {
		t := &targets[i]
		t.LookbackDays = cmp.Or(t.LookbackDays, reflectDays)
		t.MaxSessionBytes = cmp.Or(t.MaxSessionBytes, reflectBytes)
		provider, id, hasProvider := strings.Cut(t.Model, "/")
		if _, runs := models.NameOf(provider, id); hasProvider && !runs {
			t.foreignModel = t.Model
			t.Model = ""
		}
	}
	return targets, err
}

func readTargetList(path string) (gjson.Result, error) {
	data, err := safefile.Read(path, safefile.MB)
	if err != nil {
		return gjson.Result{}, err
	}
	doc, err := jsondoc.Parse(data)
	if err != nil {
		return gjson.Result{}, err
	}
	list := doc.Get("targets")
	if len(list.Array()) == 0 {
		return gjson.Result{}, errors.New(`it has no "targets"`)
	}
	return list, nil
}

// parseTargets takes relative paths from dir, or from the working directory.
func parseTargets(list gjson.Result, configPath, home, dir string) (targets []Target, err error) {
	for i, item := range list.Array() {
		t, err := parseTarget(item.Raw)
		if err != nil {
			return nil, fmt.Errorf("%s: target %d: %w", configPath, i+1, err)
		}
		t.Path = absolute(t.Path, home, dir)
		t.BackupDir = absolute(t.BackupDir, home, dir)
		t.Project = absolute(t.Project, home, dir)
		targets = append(targets, t)
	}
	return targets, nil
}

func parseTarget(object string) (Target, error) {
	t := Target{Saved: true}
	if err := json.Unmarshal([]byte(object), &t); err != nil {
		return t, jsondoc.Explain(err)
	}
	err := t.Check()
	return t, err
}

// Save makes a target the project's first in the user's config. Its other fields there stay.
func (tuner Tuner) Save(t Target) error {
	if _, err := Read(t.Path); err != nil {
		return err
	}
	// The file is saved as the main worktree's, since a linked worktree will not last.
	if rest, found := strings.CutPrefix(t.Path, tuner.Project.Root+"/"); found {
		t.Path = filepath.Join(tuner.Project.Identity, rest)
	}
	t.Project = tuner.Project.Identity
	return tuner.Config.ChangeOwn(config.TuneTargets, func(list gjson.Result) any {
		saved := jsondoc.Empty
		var others []jsondoc.Doc
		for _, item := range list.Array() {
			if absolute(item.Get("path").Str, tuner.Dirs.Home, tuner.Dirs.Config) == t.Path {
				saved = jsondoc.Doc(item.Raw)
			} else {
				others = append(others, jsondoc.Doc(item.Raw))
			}
		}
		for name, value := range gjson.ParseBytes(jsondoc.Marshal(t)).ForEach {
			saved = saved.Set(name.Str, json.RawMessage(value.Raw))
		}
		return append([]jsondoc.Doc{saved}, others...)
	})
}
