package transcript

import (
	"maps"
	"slices"
	"strings"

	"mull/internal/host/transcript/rawjson"
)

// Library finds and reads the transcripts of several sources.
type Library struct {
	sources []Source
}

// NewLibrary returns a library of the sources and of what agents tell mull through MCP.
// The usual source reads any transcript that no source recognises.
func NewLibrary(usual Source, others ...Source) Library {
	return Library{sources: slices.Concat([]Source{usual}, others, []Source{toldSource{}})}
}

func (l Library) usual() Source {
	if len(l.sources) == 0 {
		return toldSource{}
	}
	return l.sources[0]
}

func (l Library) named(agent Agent) (source Source, found bool) {
	for _, source := range l.sources {
		if source.Name() == agent {
			return source, true
		}
	}
	return l.usual(), false
}

func (l Library) recognise(first rawjson.Value) Source {
	for _, source := range l.sources {
		if source.Recognises(first) {
			return source
		}
	}
	return l.usual()
}

// ResumeCommand returns the words of the command that continues a session, or none if no command can.
func (l Library) ResumeCommand(agent Agent, sessionID, path string) []string {
	source, found := l.named(agent)
	if !found {
		return nil
	}
	return source.ResumeCommand(sessionID, path)
}

// CleanMessage reads a message of an agent's session that has no record around it; see MessageCleaner.
func (l Library) CleanMessage(agent Agent, message Event) Event {
	source, _ := l.named(agent)
	if cleaner, ok := source.(MessageCleaner); ok {
		return cleaner.CleanMessage(message)
	}
	return message
}

// SessionNames returns the names that hosts keep outside their transcripts, by the sessions' ids.
func (l Library) SessionNames() map[string]string {
	names := map[string]string{}
	for _, source := range l.sources {
		if keeper, ok := source.(NameKeeper); ok {
			maps.Copy(names, keeper.SessionNames())
		}
	}
	return names
}

// commonWorktrees is where any agent may be told to make its worktrees.
const commonWorktrees = ".worktrees/"

// ProjectPath takes a path below a project's root, written with slashes. A file in an agent's worktree
// is given the path that it has in the project. An agent's own notes, such as its plans, are no project files.
func (l Library) ProjectPath(relative string) (path string, isProjectFile bool) {
	path = outOfWorktree(relative, commonWorktrees)
	for _, source := range l.sources {
		guest, ok := source.(ProjectGuest)
		if !ok {
			continue
		}
		worktrees, notes := guest.ProjectFolders()
		if path == relative {
			path = outOfWorktree(relative, worktrees)
		}
		if strings.HasPrefix(path, notes) {
			return path, false
		}
	}
	return path, true
}

// outOfWorktree turns WORKTREES/NAME/PATH into PATH, and leaves any other path as it is.
func outOfWorktree(path, worktrees string) string {
	below, isBelow := strings.CutPrefix(path, worktrees)
	if !isBelow {
		return path
	}
	_, inside, isInside := strings.Cut(below, "/")
	if !isInside {
		return path
	}
	return inside
}
