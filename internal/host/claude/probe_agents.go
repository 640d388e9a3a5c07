package claude

import (
	"fmt"
	"path/filepath"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/text"
)

var importsAgentsFile = text.Pattern(`(^|\s)@\S*AGENTS\.md`)

func bringsAgentsFile(path string) bool { return importsAgentsFile().MatchString(textOf(path)) }

// checkAgentsFile warns of an AGENTS.md that claude passes over, because it has found a file of its own kind.
func (l *layers) checkAgentsFile() []host.Check {
	agentsPath := filepath.Join(l.root, project.AgentsFile)
	rules := usersText(agentsPath)
	reads, _ := l.value(`pluginConfigs.agents-md\@builtin.options.instructionFiles`)
	if rules == "" || strings.Contains(reads.Str, "agents-md") {
		return nil
	}
	rivals := claudeFilesIn(l.root)
	for dir := l.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above := filepath.Join(filepath.Dir(dir), "CLAUDE.md"); safefile.Exists(above) {
			rivals = append(rivals, above)
		}
	}
	for _, path := range rivals {
		// A link or a copy has the rules too.
		if bringsAgentsFile(path) || strings.Contains(usersText(path), rules) {
			return nil
		}
	}
	if len(rivals) == 0 {
		return nil
	}
	return []host.Check{{
		Name:   project.AgentsFile,
		State:  host.Warning,
		Detail: fmt.Sprintf("%s stops Claude Code from reading %s", rivals[0], agentsPath),
		Fix:    "if both are to be read, put the line @AGENTS.md in the project's CLAUDE.md",
	}}
}

// usersText returns an instruction file without mull's block.
func usersText(path string) string {
	rest, _ := managed.Markdown.Remove(textOf(path))
	return strings.TrimSpace(rest)
}

// textOf returns "" for an instruction file that cannot be read.
func textOf(path string) string {
	data, _ := safefile.Read(path, safefile.MB)
	data, _ = text.Decode(data)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}
