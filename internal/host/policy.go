package host

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/match"

	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Governed is a host whose own settings bear on the calls that mull makes of a model.
type Governed interface {
	// PolicyAt reads the settings of the organisation, the user and the project. It starts no program.
	PolicyAt(place Place) Policy
}

// Place is where a model is called from.
type Place struct {
	Project project.Project
	// SessionDir is the folder of the conversation that pressed Ctrl+G, if one did. The user has trusted it.
	SessionDir string
}

// Policy is what a host's settings say of the calls that are made from one place.
type Policy struct {
	// Denied holds whether or not the folder is trusted.
	Denied Denied
	// Unreadable is why some deny rules cannot be read. No model may be called then.
	Unreadable error
	// NoHooks is why a run's hooks would not run, if that can be told beforehand.
	NoHooks error
	// UnusedSettings and UnusedInstructions are the project's files that are left out for want of trust.
	UnusedSettings, UnusedInstructions []string
	Pin                                Pin
}

// Pin is the model that the user has set for a cloud provider or a gateway, or by its full name.
type Pin struct {
	// Model is "" if there is none.
	Model string
	// Served has the short names of the cheaper models that the user's account is known to have too.
	Served []string
	// Setting, if the host has one, is the only one of mull's settings that chooses its model.
	// The others have Claude Code's names for models.
	Setting string
}

// DefaultModel is the Pin of a host that picks its own model.
const DefaultModel = "default"

// ClaudeModels are the short names that mull's settings start with.
var ClaudeModels = []string{"opus", "sonnet", "haiku"}

// InPlaceOf returns the model to ask where mull, left to itself, would ask its default.
func (p Pin) InPlaceOf(fallback string) string {
	if p.Model == "" || slices.Contains(p.Served, fallback) {
		return fallback
	}
	return p.Model
}

// SettingFor returns the setting that does the job of one of Claude Code's model settings in this host.
func (p Pin) SettingFor(name string) string { return cmp.Or(p.Setting, name) }

// Asked returns the model that answers when the user has named one.
func (p Pin) Asked(named string) string {
	if p.Setting != "" && slices.Contains(ClaudeModels, named) {
		return p.Model
	}
	return named
}

// NotTrusted tells the user that files of the project at root are left out. It returns nil if there are none.
func NotTrusted(root string, files []string) error {
	if len(files) == 0 {
		return nil
	}
	var names []string
	for _, file := range files {
		names = append(names, strings.TrimPrefix(file, root+"/"))
	}
	err := fmt.Errorf("%s is not trusted in Claude Code, so no hooks, env or instructions come from %s",
		filepath.Base(root), text.Some(names, 2))
	return hint.Add(err, "to trust it, start claude there once and say yes")
}

// Denied is what the user's rules keep from a model, or allow only after asking.
type Denied struct {
	// Files are globs of whole paths. One that matches a folder covers all that is in it.
	Files []string `json:"files,omitempty"`
	// Commands are patterns of command lines, in which * stands for any text.
	Commands []string `json:"commands,omitempty"`
}

// CoversFile reports whether a rule covers a path that starts at dir, as it is written or where its links lead.
// Letter case is ignored, as many file systems do.
func (d Denied) CoversFile(dir, path string) bool {
	if len(d.Files) == 0 {
		return false
	}
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	for _, spelling := range []string{filepath.Clean(path), project.RealPath(path)} {
		for _, glob := range d.Files {
			if doublestar.MatchUnvalidated(strings.ToLower(glob)+"/**", strings.ToLower(spelling)) {
				return true
			}
		}
	}
	return false
}

// Reaches reports whether a rule could cover a file in a folder.
func (d Denied) Reaches(folder string) bool {
	folder = strings.ToLower(folder)
	return slices.ContainsFunc(d.Files, func(glob string) bool {
		start, _ := doublestar.SplitPattern(strings.ToLower(glob) + "/**")
		return project.Within(folder, start) || project.Within(start, folder)
	})
}

// CoversCommand reports whether a rule covers the words of a command.
func (d Denied) CoversCommand(words []string) bool {
	// The space at the end lets "git log *" cover a bare "git log".
	line := strings.Join(words, " ")
	return slices.ContainsFunc(d.Commands, func(pattern string) bool {
		return match.Match(line, pattern) || match.Match(line+" ", pattern)
	})
}
