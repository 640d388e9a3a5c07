package state

import (
	"path/filepath"

	"mull/internal/project"
)

// HookLog holds the failures of hooks, which have nowhere else to report them.
func (f Folder) HookLog() string { return f.path("activity", "hook.log") }

// OlderHookLog is the hook log from before it last grew too large.
func (f Folder) OlderHookLog() string { return f.HookLog() + ".1" }

// Learned records what a project's lessons and suggestions were last drawn from.
func (f Folder) Learned(identity string) string {
	return f.path("cache", "learning", project.Hash(identity)+".json")
}

// AppliedRules records by which version of the rules a project's lessons and suggestions were made.
func (f Folder) AppliedRules(identity string) string {
	return f.path("activity", "rules", project.Hash(identity)+".json")
}

// LastLook holds what was found when a project's history was last searched for suggestions.
// It quotes history, and so lies where forgetting empties it.
func (f Folder) LastLook(identity string) string {
	return f.path("history", "derived", "suggest-"+project.Hash(identity))
}

// UpdateRequests has a file for each update that a hook has asked for and no updater has begun.
func (f Folder) UpdateRequests() string { return f.path("activity", "updates", "requests") }

// UpdateRequest is one of those files.
func (f Folder) UpdateRequest(id string) string { return filepath.Join(f.UpdateRequests(), id+".json") }

// StagedUpdateRequest is where one is written, unseen by UpdateRequestIDs.
func (f Folder) StagedUpdateRequest(id string) string {
	return filepath.Join(f.UpdateRequests(), id+".staged")
}

// UpdateRequestIDs returns those that have an UpdateRequest.
func (f Folder) UpdateRequestIDs() []string { return recordsInside(f.UpdateRequests()) }

// RunningUpdaterLock is held by the updater that is at work, until its process ends.
func (f Folder) RunningUpdaterLock() string { return f.path("activity", "updates", "running.lock") }

// WaitingUpdaterLock is held by the updater that is next, until its turn has come.
func (f Folder) WaitingUpdaterLock() string { return f.path("activity", "updates", "waiting.lock") }

// RunningIngesterLock is held by the one process that has a model read history unasked.
func (f Folder) RunningIngesterLock() string { return f.path("activity", "updates", "ingest.lock") }

// IngestFailure says why a project's last such process failed, until one succeeds.
func (f Folder) IngestFailure(identity string) string {
	return f.path("activity", "updates", "ingest-"+project.Hash(identity)+".failure")
}

// WaitingIngesterLock is held by the next such process for a project, until its turn has come.
func (f Folder) WaitingIngesterLock(identity string) string {
	return f.path("activity", "updates", "ingest-"+project.Hash(identity)+".lock")
}
