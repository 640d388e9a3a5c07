package state

import "mull/internal/project"

// Decision is the file with one kind of the user's decisions, for all projects.
func (f Folder) Decision(kind string) string { return f.path("decisions", kind+".json") }

// ProjectDecision is the file with one kind of the user's decisions in one project.
func (f Folder) ProjectDecision(identity, kind string) string {
	return f.projectDecision(project.Hash(identity), kind)
}

func (f Folder) projectDecision(projectHash, kind string) string {
	return f.path("decisions", projectHash, kind+".json")
}

// DecisionsLock is held while any decision is changed.
func (f Folder) DecisionsLock() string { return f.path("decisions", "lock") }
