// Package instructions has the one list of a project's instruction files. The host says which it loads and when;
// this package adds those of other agents. audit, tune, init and stats each take their part of the list.
package instructions

import (
	"path/filepath"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
)

// Files are in the order in which the agent is given them.
type Files []host.InstructionFile

// List returns the files that exist. Those of subfolders are looked for only among projectFiles, which may be nil.
func List(agent host.Host, place host.Place, projectFiles []string) Files {
	files := Files(agent.InstructionFiles(place, projectFiles))
	root := place.Project.Root
	for _, name := range project.InstructionFiles {
		path := filepath.Join(root, name)
		if _, isListed := files.At(path); isListed || !safefile.Exists(path) {
			continue
		}
		other := host.InstructionFile{
			Path:   path,
			Level:  host.ProjectLevel,
			Kind:   host.MainFile,
			Loaded: host.Elsewhere,
			Why:    "another agent's",
		}
		other.Text, other.Unread = host.ReadInstructions(path, root, agent.PolicyAt(place).Denied)
		files = append(files, other)
	}
	return files
}

// At returns the file at a path, or behind the same link.
func (files Files) At(path string) (host.InstructionFile, bool) {
	target := project.RealPath(path)
	at := slices.IndexFunc(files, func(file host.InstructionFile) bool { return project.RealPath(file.Path) == target })
	if at < 0 {
		return host.InstructionFile{}, false
	}
	return files[at], true
}

// Where returns the files that pass a test.
func (files Files) Where(test func(host.InstructionFile) bool) Files {
	return slices.DeleteFunc(slices.Clone(files), func(file host.InstructionFile) bool { return !test(file) })
}

// Shared returns the main files that the project's team shares, whichever agent reads them.
func (files Files) Shared() Files {
	return files.Where(func(file host.InstructionFile) bool {
		return file.Level == host.ProjectLevel && file.Kind == host.MainFile
	})
}
