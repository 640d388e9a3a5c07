package state

import "mull/internal/project"

// TuneRuns lists the changes that tune has made.
func (f Folder) TuneRuns() string { return f.path("kept", "tune", "runs.json") }

// TuneBackups holds a copy of each file from before tune changed it.
func (f Folder) TuneBackups() string { return f.path("kept", "tune", "backups") }

// TuneLock is held while tune changes a file.
func (f Folder) TuneLock() string { return f.path("kept", "tune", "lock") }

// UnappliedEdits holds the last edits that were paid for and could not be made.
func (f Folder) UnappliedEdits() string { return f.path("kept", "tune", "unapplied.json") }

// MemoryBackups has copies of the entries that were removed from an agent's memory.
func (f Folder) MemoryBackups() string { return f.path("kept", "memory") }

// AuditReading is what a model last made of the instructions in a worktree.
func (f Folder) AuditReading(root string) string { return f.path("cache", "audit", project.Hash(root)) }
