package state

import (
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
)

// History holds the index and the files that belong to it.
func (f Folder) History() string { return f.path("history") }

// Index is the SQLite file.
func (f Folder) Index() string { return f.path("history", "index.db") }

// NewIndex is where an index is built before it takes its place.
func (f Folder) NewIndex() string { return f.path("history", "index.new") }

// IndexCopy is the copy that protects the sessions whose transcripts are gone.
func (f Folder) IndexCopy() string { return f.path("history", "index.copy") }

// NewIndexCopy is where that copy is made before it takes its place.
func (f Folder) NewIndexCopy() string { return f.IndexCopy() + ".new" }

const damagedIndexPrefix = "index.damaged"

// NewDamagedIndex returns an unused name for an index that is set aside.
func (f Folder) NewDamagedIndex() string {
	return safefile.UnusedName(f.path("history", damagedIndexPrefix+"."), "")
}

// DamagedIndex is the index that was set aside under that file name.
func (f Folder) DamagedIndex(name string) string { return f.path("history", filepath.Base(name)) }

// DamagedIndexes returns the files of all that were set aside.
func (f Folder) DamagedIndexes() []string {
	return slices.DeleteFunc(pathsInside(f.History()), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), damagedIndexPrefix)
	})
}

// IndexLock is held by the one process that may change the index.
func (f Folder) IndexLock() string { return f.path("history", "lock") }

// RepairNote exists for as long as the repair of a damaged index is not over.
func (f Folder) RepairNote() string { return f.path("history", "repairing") }

// ScrubNote exists from before anything leaves the index until its traces have left the copies too.
func (f Folder) ScrubNote() string { return f.path("history", "scrubbing") }

// ForgettingNote lists what the user has asked to forget, for as long as that is not done.
func (f Folder) ForgettingNote() string { return f.path("history", "forgetting") }

// RepairNotice holds what the user has yet to be told of a repair.
func (f Folder) RepairNotice() string { return f.path("history", "notice") }

// Derived holds copies of what the index has. It is emptied whenever anything leaves the index.
func (f Folder) Derived() string { return f.path("history", "derived") }

// DerivedLock is held while anything is made from history, so that it cannot outlive a forgetting.
func (f Folder) DerivedLock() string { return f.path("history", "derived.lock") }

// ToldTranscript holds, while it is being read, what an agent with no transcript said of its session.
func (f Folder) ToldTranscript(session string) string {
	return f.path("history", "derived", session+".jsonl")
}
