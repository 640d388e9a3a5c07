package codex

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mull/internal/host"
	"mull/internal/project"
)

// usualDocBytes is how much of a project's instructions Codex reads unless it is set otherwise.
const usualDocBytes = 32 << 10

var instructionNames = []string{"AGENTS.override.md", project.AgentsFile}

// InstructionFiles returns the user's file, the project's, and those of its subfolders.
func (h Host) InstructionFiles(place host.Place, projectFiles []string) []host.InstructionFile {
	root := project.RealPath(place.Project.Root)
	s := h.readSettings()
	names := slices.Concat(instructionNames, s.texts("project_doc_fallback_filenames"))
	limit, err := strconv.Atoi(strings.ReplaceAll(s.word("project_doc_max_bytes"), "_", ""))
	if err != nil {
		limit = usualDocBytes
	}

	files := filesInFolder(h.Dir, "", host.UserLevel, instructionNames)
	for _, file := range filesInFolder(place.Project.Root, root, host.ProjectLevel, names) {
		if len(file.Text) > limit {
			file.CutAt = strings.Count(file.Text[:max(0, limit)], "\n") + 1
		}
		files = append(files, file)
	}
	for _, folder := range subfoldersWith(names, projectFiles) {
		for _, file := range filesInFolder(filepath.Join(place.Project.Root, folder), root, host.ProjectLevel, names) {
			if file.IsGiven() {
				file.Loaded = host.OnDemand
				file.Why = "when Codex is started in " + folder
			}
			files = append(files, file)
		}
	}
	for _, file := range filesInFolder(place.Project.Root, root, host.ProjectLevel, []string{"CLAUDE.md"}) {
		file.Loaded = host.Elsewhere
		file.Why = "Codex does not read it"
		files = append(files, file)
	}

	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file host.InstructionFile) bool {
		target := project.RealPath(file.Path)
		isRepeat := seen[target]
		seen[target] = true
		return isRepeat
	})
}

// filesInFolder returns those of the names that exist. Codex reads only the first that is not empty.
func filesInFolder(folder, bound string, level host.Level, names []string) (files []host.InstructionFile) {
	given := ""
	for _, name := range names {
		path := filepath.Join(folder, name)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			continue
		}
		file := host.InstructionFile{Path: path, Level: level, Kind: host.MainFile, Loaded: host.AtStart}
		file.Text, file.Unread = host.ReadInstructions(path, bound, host.Denied{})
		if given != "" {
			file.Loaded = host.Never
			file.TurnedOffBy = given
			file.Why = filepath.Base(given) + " is read in its place"
		} else if info.Size() > 0 {
			given = path
		}
		files = append(files, file)
	}
	return files
}

func subfoldersWith(names, projectFiles []string) (folders []string) {
	for _, path := range projectFiles {
		if folder := filepath.Dir(path); folder != "." && slices.Contains(names, filepath.Base(path)) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
