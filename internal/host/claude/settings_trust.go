package claude

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/system/git"
)

// trust says in which folders the user has accepted Claude Code's question about trust.
type trust struct {
	accepted   map[string]gjson.Result
	sessionDir string
}

func (h Host) readTrust(place host.Place, home string) trust {
	data, _ := safefile.Read(h.Site(home).ServerFile, maxStateSize)
	t := trust{accepted: gjson.GetBytes(data, "projects").Map()}
	if place.SessionDir != "" {
		t.sessionDir = project.RealPath(place.SessionDir)
	}
	return t
}

func (t trust) names(dir string) bool {
	return dir == t.sessionDir || t.accepted[dir].Get("hasTrustDialogAccepted").Type == gjson.True
}

// covers follows Claude Code: trust reaches subfolders and linked worktrees, but no repository that lies below.
func (t trust) covers(dir string) bool {
	worktree, inRepository := git.FindWorktree(dir)
	for ; !t.names(dir); dir = filepath.Dir(dir) {
		if inRepository && dir == worktree.Top {
			// Any folder can claim to be a worktree, so the repository must know it too.
			return t.names(worktree.Main) && slices.Contains(worktree.Linked(), dir)
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}
