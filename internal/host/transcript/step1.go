package transcript

import (
	"os"
	"path/filepath"
	"strings"
)

// ResumeCommand returns the words of the command that continues a session, or none if no command can.
func (l Library) ResumeCommand(agent Agent, sessionID, path string) []string {
	switch agent {
	case Codex:
		return []string{"codex", "resume", sessionID}
	case Pi:
		return []string{"pi", "--session", path}
	}
	return []string{"claude", "--resume", sessionID}
}

// ProjectPath takes a path below a project's root, written with slashes. A file in an agent's worktree
// is given the path that it has in the project. An agent's own notes, such as its plans, are no project files.
func (l Library) ProjectPath(relative string) (path string, isProjectFile bool) {
	for _, folder := range []string{".worktrees/", ".claude/worktrees/"} {
		if below, found := strings.CutPrefix(relative, folder); found {
			if _, inside, found := strings.Cut(below, "/"); found {
				relative = inside
			}
			break
		}
	}
	return relative, !strings.HasPrefix(relative, ".claude/plans/")
}

// FilesOf returns a transcript and those of its subagents, without walking their place.
// It returns none if the path lies in no place.
func (l Library) FilesOf(path string) []Found {
	path = filepath.Clean(path)
	for _, place := range l.Places() {
		if !strings.HasPrefix(path, filepath.Clean(place.Dir)+"/") {
			continue
		}
		var found []Found
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			found = append(found, Found{path, info.Size(), info.ModTime().UnixNano()})
		}
		subagents, _ := Place{Dir: strings.TrimSuffix(path, ".jsonl") + "/subagents"}.Find()
		return append(found, subagents...)
	}
	return nil
}

// LastTurns returns up to count turns from the end of a transcript, oldest first.
func (l Library) LastTurns(path string, count int) ([]Turn, error) { return LastTurns(path, count) }
