package claude

import (
	"fmt"
	"path/filepath"
	"slices"

	"mull/internal/host"
	"mull/internal/project"
)

// checkAgentsFile warns of an AGENTS.md that claude passes over, because it has found a file of its own kind.
func (l *layers) checkAgentsFile() []host.Check {
	files := l.projectInstructionFiles()
	agentsPath := filepath.Join(l.root, project.AgentsFile)
	at := slices.IndexFunc(files, func(file host.InstructionFile) bool { return file.Path == agentsPath })
	if at < 0 || !files[at].IsMissed(files) {
		return nil
	}
	return []host.Check{{
		Name:   project.AgentsFile,
		State:  host.Warning,
		Detail: fmt.Sprintf("%s stops Claude Code from reading %s", files[at].TurnedOffBy, agentsPath),
		Fix:    "if both are to be read, put the line @AGENTS.md in the project's CLAUDE.md",
	}}
}
