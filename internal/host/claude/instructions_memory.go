package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/host"
	"mull/internal/text"
)

const (
	memoryIndexName = "MEMORY.md"
	// claude sends no more of the index than this.
	memoryIndexLines = 200
	memoryIndexBytes = 25_000
)

// memoryDir returns the folder of a repository's auto-memory, or "" if that is turned off.
func (h Host) memoryDir(l *layers, repository string) string {
	if enabled, _ := l.value("autoMemoryEnabled"); enabled.Type == gjson.False || l.isOn("CLAUDE_CODE_DISABLE_AUTO_MEMORY") {
		return ""
	}
	// The repository's shared settings are passed over, or they could point mull at any folder of the user's.
	isShared := func(each layer) bool { return filepath.Base(each.path) == "settings.json" }
	local := slices.DeleteFunc(slices.Clone(l.project), isShared)
	moved, _ := valueIn(slices.Concat(l.user, local, l.managed), "autoMemoryDirectory")
	if rest, fromHome := strings.CutPrefix(moved.Str, "~/"); fromHome {
		return filepath.Join(l.home, rest)
	}
	if filepath.IsAbs(moved.Str) {
		return moved.Str
	}
	return h.projectFolder(repository) + "/memory"
}

var notAlphanumeric = text.Pattern(`[^A-Za-z0-9]`)

// projectFolder returns where claude keeps what belongs to a folder. It cuts a long name, and ends it with a hash.
func (h Host) projectFolder(dir string) string {
	const longest = 200
	dashes := func(letter string) string { return strings.Repeat("-", text.UTF16Len(letter)) }
	name := notAlphanumeric().ReplaceAllStringFunc(dir, dashes)
	projects := filepath.Join(h.Dir, transcriptsFolder)
	if len(name) > longest {
		if found, _ := filepath.Glob(filepath.Join(projects, name[:longest]+"-*")); len(found) == 1 {
			return found[0]
		}
	}
	return filepath.Join(projects, name)
}

func (list *instructionList) addMemory(dir string) {
	if dir == "" {
		return
	}
	if index, isThere := list.readMemory(filepath.Join(dir, memoryIndexName), host.MemoryIndex); isThere {
		index.CutAt = firstLinePastLimit(index.Text)
		list.files = append(list.files, index)
	}
	names, _ := os.ReadDir(dir)
	for _, name := range names {
		if filepath.Ext(name.Name()) != ".md" {
			continue
		}
		entry, isThere := list.readMemory(filepath.Join(dir, name.Name()), host.MemoryEntry)
		if !isThere {
			continue
		}
		var header frontmatter
		header, entry.Text = cutFrontmatter(entry.Text)
		entry.Summary = header.Description
		entry.Loaded = host.OnDemand
		entry.Why = "if the agent opens it"
		list.files = append(list.files, entry)
	}
}

func (list *instructionList) readMemory(path string, kind host.FileKind) (file host.InstructionFile, isThere bool) {
	if !list.claim(path) {
		return file, false
	}
	file = source{level: host.MemoryLevel}.file(path, kind)
	file.Text, file.Unread = host.ReadInstructions(path, "", list.denied)
	return file, true
}

// firstLinePastLimit returns 0 if all the words of the index are sent.
func firstLinePastLimit(index string) int {
	number := 0
	size := 0
	for line := range strings.Lines(strings.TrimRight(index, " \t\n")) {
		number++
		size += len(line)
		if number > memoryIndexLines || size > memoryIndexBytes {
			return number
		}
	}
	return 0
}
