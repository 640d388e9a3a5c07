package expand

import (
	"path/filepath"
	"strings"

	"mull/internal/project"
	"mull/internal/project/config"
)

// allowance is what the user lets the agent do beyond reading the project. It comes only from their own config.
type allowance struct {
	Commands []string `json:"commands,omitempty"`
	// Folders are real paths.
	Folders []string `json:"folders,omitempty"`
}

// IsZero keeps an empty allowance out of a run's manifest.
func (a allowance) IsZero() bool { return len(a.Commands) == 0 && len(a.Folders) == 0 }

func (r Request) allowance() allowance {
	settings := r.Config.In(r.Project.Identity)
	allowed := allowance{Commands: settings.List(config.AllowCommands)}
	for _, folder := range settings.List(config.AllowFolders) {
		if below, inHome := strings.CutPrefix(folder, "~/"); inHome {
			folder = filepath.Join(r.Dirs.Home, below)
		}
		allowed.Folders = append(allowed.Folders, project.RealPath(folder))
	}
	return allowed
}
