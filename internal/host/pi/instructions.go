package pi

import (
	"os"
	"path/filepath"
	"slices"

	"mull/internal/host"
	"mull/internal/project"
)

// contextNames are the files of which pi reads the first that a folder has.
var contextNames = []string{"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"}

// InstructionFiles returns the user's file, and then that of each folder down to the project's root.
// pi follows no imports, and reads nothing in subfolders.
func (h Host) InstructionFiles(place host.Place, _ []string) []host.InstructionFile {
	root := place.Project.Root
	var files []host.InstructionFile
	var seen []os.FileInfo
	addFolder := func(dir string, level host.Level, bound string) {
		given := ""
		for _, name := range contextNames {
			path := filepath.Join(dir, name)
			info, err := os.Stat(path)
			if err != nil || info.IsDir() {
				continue
			}
			file := host.InstructionFile{Path: path, Level: level, Kind: host.MainFile, Loaded: host.AtStart}
			if given == "" {
				given = path
			} else {
				// It is not missed by mistake: CLAUDE.md beside AGENTS.md is meant for Claude Code.
				file.Loaded = host.Elsewhere
				file.TurnedOffBy = given
				file.Why = "pi reads " + filepath.Base(given) + " in its place"
			}
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			seen = append(seen, info)
			file.Text, file.Unread = host.ReadInstructions(path, bound, host.Denied{})
			files = append(files, file)
		}
	}

	if h.Dir != "" {
		addFolder(h.Dir, host.UserLevel, "")
	}
	for _, dir := range foldersAbove(root) {
		addFolder(dir, host.ParentLevel, "")
	}
	addFolder(root, host.ProjectLevel, project.RealPath(root))
	return files
}

// foldersAbove returns the outermost first.
func foldersAbove(dir string) (folders []string) {
	for parent := filepath.Dir(dir); parent != dir; parent = filepath.Dir(dir) {
		folders = append(folders, parent)
		dir = parent
	}
	slices.Reverse(folders)
	return folders
}
