// Package state names every path in mull's state folder, and brings an older folder up to date.
// No other package joins a name to that folder.
//
//	activity/   what mull is doing and has done: sessions, background runs, costs, logs
//	cache/      copies that make mull faster, and that can be deleted at any time
//	decisions/  what the user has decided, which no rebuild may undo
//	history/    the index
//	inbox/      files that an agent leaves for mull
//	kept/       the user's text that mull replaced or removed: backups, drafts, trash
//	lessons/    private lessons, by project
//	runs/       a folder for each run of the thought agent
//	setup/      what setup installed, so that it can be undone
//
// Each area has a file of its own in this package.
package state

import (
	"os"
	"path/filepath"
	"strings"
)

// Folder is the state folder. Its methods only name paths, and create nothing.
type Folder string

func (f Folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// Inbox is where an agent may write, unasked, a file for mull to take in.
// Installed skills and permission rules name it, so it can never move.
func (f Folder) Inbox() string { return f.path("inbox") }

// Runs has a folder for each run of the thought agent.
// A background run can outlive an upgrade, so it can never move.
func (f Folder) Runs() string { return f.path("runs") }

// pathsInside takes a folder that cannot be read as an empty one.
func pathsInside(dir string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// recordsInside returns the names of a folder's JSON files, without their extension.
func recordsInside(dir string) []string {
	var names []string
	for _, path := range pathsInside(dir) {
		if name, isRecord := strings.CutSuffix(filepath.Base(path), ".json"); isRecord {
			names = append(names, name)
		}
	}
	return names
}
