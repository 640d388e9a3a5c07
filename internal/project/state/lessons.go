package state

import (
	"path/filepath"

	"mull/internal/project"
)

// Lessons has a folder for each project with private lessons.
func (f Folder) Lessons() string { return f.path("lessons") }

// PrivateLessons holds the private lessons of one project.
func (f Folder) PrivateLessons(identity string) string {
	return f.path("lessons", project.Hash(identity))
}

// ownerFile starts with a dot, as no section's folder does.
const ownerFile = ".project"

// LessonsOwner holds the identity of the project whose private lessons lie beside it.
func (f Folder) LessonsOwner(identity string) string {
	return filepath.Join(f.PrivateLessons(identity), ownerFile)
}

// LessonsOwners returns where each project's LessonsOwner would be.
func (f Folder) LessonsOwners() []string {
	var paths []string
	for _, folder := range pathsInside(f.Lessons()) {
		paths = append(paths, filepath.Join(folder, ownerFile))
	}
	return paths
}

// LessonsLock is held while a project's lessons are changed.
func (f Folder) LessonsLock(identity string) string { return f.PrivateLessons(identity) + ".lock" }

// IngestLock is held while a model reads a project's history.
func (f Folder) IngestLock(identity string) string {
	return f.PrivateLessons(identity) + ".model.lock"
}

// LessonsCaches holds the caches of all worktrees.
func (f Folder) LessonsCaches() string { return f.path("cache", "lessons") }

// LessonsCache holds the parsed pages as seen from one worktree.
func (f Folder) LessonsCache(root string) string {
	return f.path("cache", "lessons", project.Hash(root))
}

// EverywhereLessons holds the lessons that are briefed in all of the user's projects.
func (f Folder) EverywhereLessons() string { return f.path("lessons", "everywhere") }
