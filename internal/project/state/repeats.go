package state

import (
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/project"
)

const watchPrefix = "watch-"

// Repeats holds what was last found of a project's repeats. It quotes history, and so lies where forgetting empties it.
func (f Folder) Repeats(identity string) string {
	return f.path("history", "derived", "repeats-"+project.Hash(identity))
}

// RepeatsWatch holds the little of that which every prompt is compared with.
func (f Folder) RepeatsWatch(identity string) string {
	return f.path("history", "derived", watchPrefix+project.Hash(identity))
}

// RepeatsWatches returns the RepeatsWatch of every project that has one.
func (f Folder) RepeatsWatches() []string {
	return slices.DeleteFunc(pathsInside(f.Derived()), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), watchPrefix)
	})
}

// Announced holds what the user was last told of in a project, and what they have yet to be told.
func (f Folder) Announced(identity string) string {
	return f.path("activity", "announced", project.Hash(identity)+".json")
}

// AnnouncedLock is held while any of those is changed.
func (f Folder) AnnouncedLock() string { return f.path("activity", "announced", "lock") }

// FinishedPlans has the id of each seed whose background run has ended with a plan that the user has not been told of.
func (f Folder) FinishedPlans(identity string) string { return f.Announced(identity) + ".plans" }
