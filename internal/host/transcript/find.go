package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"mull/internal/files/safefile"
)

// Place is a folder in which an agent keeps transcripts.
type Place struct {
	Agent Agent
	Dir   string
}

// Places returns where each agent keeps them, whether or not it is installed.
func (l Library) Places() []Place {
	home, claudeDir := l.Home, l.ClaudeDir
	places := []Place{{Claude, filepath.Join(claudeDir, "projects")}}
	if home == "" {
		return places
	}
	codex := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	pi := cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), filepath.Join(home, ".pi", "agent"))
	return append(places, Place{Codex, filepath.Join(codex, "sessions")}, Place{Codex, filepath.Join(codex, "archived_sessions")},
		Place{Pi, filepath.Join(pi, "sessions")})
}

// Found is a transcript file, known without opening it.
type Found struct {
	Path string
	Size int64
	// Modified is in Unix nanoseconds.
	Modified int64
}

// Find lists the transcripts in a place, and the folders that could not be read.
func (p Place) Find() (found []Found, problems []error) {
	const maxDepth = 6 // also ends a loop of links
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		entries, err := readFolder(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			problems = append(problems, fmt.Errorf("cannot read %s: %w", dir, safefile.Cause(err)))
		}
		for _, entry := range entries {
			name := entry.Name()
			switch path := dir + "/" + name; {
			case strings.HasPrefix(name, "."):
			case strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.zst"):
				if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
					found = append(found, Found{path, info.Size(), info.ModTime().UnixNano()})
				}
			// Beside a session's subagents, Claude Code keeps its tool output and other files.
			case p.Agent == Claude && depth == 2 && name != "subagents":
			case !entry.Type().IsRegular() && depth < maxDepth:
				walk(path, depth+1)
			}
		}
	}
	walk(p.Dir, 0)
	return found, problems
}

// readFolder is os.ReadDir without the sorting.
func readFolder(dir string) ([]fs.DirEntry, error) {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.ReadDir(-1)
}

func isSubagentFile(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") }

// sessionOfFile returns the id that Claude Code has named a file or its folder after, or "".
// It outranks the records, since a fork begins with its parent's.
func sessionOfFile(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	if at := strings.LastIndex(path, "/subagents/"); at >= 0 && isSubagentFile(path) {
		name = filepath.Base(path[:at])
	}
	if !isUUID(name) {
		return ""
	}
	return name
}

func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && strings.Trim(strings.ToLower(s), "0123456789abcdef-") == ""
}
