package app

import (
	"path/filepath"
	"slices"

	"mull/internal/app/repeats"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
)

// instructionFiles returns those that the project's agent is given, for a model to see what is written down already.
// A link in the repository is not followed out of it, nor to a secret or a file that the agent is denied.
func (a *App) instructionFiles() (files []repeats.InstructionFile) {
	root := a.Project.Root
	var paths []string
	for _, name := range project.InstructionFiles {
		paths = append(paths, filepath.Join(root, name))
	}
	denied := a.Host.PolicyAt(a.place()).Denied
	var seen []string
	for _, path := range append(paths, a.Host.InstructionFiles(root)...) {
		target := project.RealPath(path)
		name, inProject := project.Rebase(path, root, ".")
		leadsOutside := inProject && !project.Within(root, target)
		if leadsOutside || project.IsSecret(target) || denied.CoversFile(root, path) || slices.Contains(seen, target) {
			continue
		}
		seen = append(seen, target)
		if !inProject {
			name = a.Dirs.Tilde(path)
		}
		data, _ := safefile.Read(target, safefile.MB)
		if decoded, _ := text.Decode(data); len(decoded) > 0 {
			files = append(files, repeats.InstructionFile{Name: filepath.Clean(name), Text: string(decoded)})
		}
	}
	return files
}
