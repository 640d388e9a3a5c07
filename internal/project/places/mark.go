package places

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/project/state"
	"mull/internal/system/git"
)

// fileFacts are a file's times in Unix nanoseconds. born is 0 if the file system does not say.
type fileFacts struct {
	inode                   uint64
	born, modified, changed int64
}

// Mark tells a folder from every other, under whatever name. Nothing is written into the folder for it.
// An inode alone would not do, since a new folder is often given that of one just deleted.
type Mark struct {
	// Folder and Git are the inodes of the folder and of its .git, each with a time of birth.
	Folder string `json:"folder,omitempty"`
	Git    string `json:"git,omitempty"`
	// Begun is when git began the repository, which a move to another disk keeps, and a clone does not.
	Begun int64 `json:"begun,omitempty"`
}

// markOf runs no git.
func markOf(path string) (mark Mark, exists bool) {
	folder, exists := stat(path)
	if !exists || !filepath.IsAbs(path) {
		return mark, false
	}
	if folder.born != 0 {
		mark.Folder = fmt.Sprint(folder.inode, "@", folder.born)
	}
	worktree, isRepository := git.Open(path)
	gitDir, hasGit := stat(worktree.GitDir())
	if !isRepository || !hasGit {
		return mark, true
	}
	// Git writes this file once, and never again.
	description, _ := stat(filepath.Join(worktree.GitDir(), "description"))
	mark.Begun = description.modified
	mark.Git = fmt.Sprint(gitDir.inode, "@", cmp.Or(gitDir.born, mark.Begun))
	return mark, true
}

// is reports whether two marks are of one repository or, unless both have a .git, of one folder.
func (m Mark) is(other Mark) bool {
	if m.Git != "" && other.Git != "" {
		return m.Git == other.Git
	}
	return m.Folder != "" && m.Folder == other.Folder
}

// beganWith reports whether one repository is a copy of the other that has kept its files' times.
func (m Mark) beganWith(other Mark) bool { return m.Begun != 0 && m.Begun == other.Begun }

// arrival returns when a folder came to its path, as far as its times tell.
func arrival(path string) time.Time {
	folder, _ := stat(path)
	// Renaming a folder counts as a change of it, but not of what is in it.
	wasRenamed := folder.changed != folder.modified
	if wasRenamed || folder.born == 0 {
		return time.Unix(0, folder.changed)
	}
	return time.Unix(0, folder.born)
}

// Stamp changes with whatever the ledger holds of the folder at a path. It costs a few calls of stat.
func Stamp(path string) string {
	mark, exists := markOf(path)
	var config fileFacts
	if worktree, isRepository := git.Open(path); isRepository {
		config, _ = stat(filepath.Join(worktree.GitDir(), "config"))
	}
	return fmt.Sprint(exists, mark, config.modified)
}

// IsSettled reports whether the folder at a path is the one that was there when MarkSettled was last called.
func IsSettled(paths state.Folder, path string) bool {
	stamp, _ := os.ReadFile(paths.Settled(path))
	return string(stamp) == Stamp(path) && safefile.Exists(paths.Places())
}

// MarkSettled takes the Stamp from before the ledger was checked. A failure only means that it is checked again.
func MarkSettled(paths state.Folder, path, stamp string) {
	_ = safefile.WriteUnsynced(paths.Settled(path), []byte(stamp))
}
