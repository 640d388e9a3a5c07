package app

import (
	"strings"

	"mull/internal/app/repeats"
	"mull/internal/host"
	"mull/internal/instructions"
)

// instructionList returns the project's instruction files, but for those of its subfolders.
func (a *App) instructionList() instructions.Files { return instructions.List(a.Host, a.place(), nil) }

// instructionFiles returns those that every session is given, for a model to see what is written down already.
func (a *App) instructionFiles() (files []repeats.InstructionFile) {
	for _, file := range a.instructionList() {
		if words := file.GivenText(); file.Loaded == host.AtStart && words != "" {
			files = append(files, repeats.InstructionFile{Name: a.shortPath(file.Path), Text: words})
		}
	}
	return files
}

// shortPath is from the project's root, or from the home folder.
func (a *App) shortPath(path string) string {
	return a.Dirs.Tilde(strings.TrimPrefix(path, a.Project.Root+"/"))
}
