package setup

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/project"
	"mull/internal/system/git"
)

// Claude Code reads the files named AGENTS.md only while a project has no CLAUDE.md.
// So a CLAUDE.md that mull makes has an import of AGENTS.md in its block, which brings the usual block along.
const (
	claudeFile   = "CLAUDE.md"
	agentsImport = "@" + project.AgentsFile + "\n"
)

// isMadeByMull reports whether mull has made an instruction file. In any other, it puts its block below the text.
func isMadeByMull(file userfile.File) bool {
	return strings.HasPrefix(file.Lines(), managed.Markdown.Begin)
}

// blockImports reports whether mull's block is the import, and not the usual one.
func blockImports(content string) bool {
	block, found, _ := managed.Markdown.Find(content)
	return found && importsAgentsFile().MatchString(content[block.Start:block.End])
}

// ownClaudeFile returns the text for a CLAUDE.md that mull makes, or has made.
func (p *Plan) ownClaudeFile(ctx context.Context, file userfile.File) (string, error) {
	usersText, err := managed.Markdown.Remove(file.Lines())
	if err != nil || importsAgentsFile().MatchString(usersText) {
		return usersText, err
	}
	if usersText == "" {
		if other := otherAgentsFile(ctx, filepath.Dir(file.Path)); other != "" {
			p.Note("mull keeps no %s here, since one would stop Claude Code from reading %s.", claudeFile, other)
			return "", nil
		}
	}
	return withBlock(file, agentsImport)
}

// withoutOwnClaudeBlock leaves the import behind if the file stays, and would turn off the user's AGENTS.md without it.
func withoutOwnClaudeBlock(file userfile.File) (string, error) {
	content := file.Lines()
	usersText, err := managed.Markdown.Remove(content)
	if err != nil || usersText == "" || !hasOwnAgentsFile(filepath.Dir(file.Path)) {
		return usersText, err
	}
	return strings.ReplaceAll(agentsImport, "\n", managed.LineEnd(content)) + usersText, nil
}

// hasOwnAgentsFile reports whether the project's AGENTS.md holds more than mull's block.
func hasOwnAgentsFile(root string) bool {
	file, _ := userfile.Read(filepath.Join(root, project.AgentsFile))
	usersText, _ := managed.Markdown.Remove(file.Lines())
	return strings.TrimSpace(usersText) != ""
}

// otherAgentsFile returns an AGENTS.md in a subfolder or above the project, which the import cannot keep on, or "".
func otherAgentsFile(ctx context.Context, root string) string {
	if safefile.Exists(filepath.Join(root, ".claude", claudeFile)) {
		return "" // The user's own file has turned them all off.
	}
	files, _ := git.Files(ctx, root)
	isNested := func(name string) bool { return strings.HasSuffix(name, "/"+project.AgentsFile) }
	if at := slices.IndexFunc(files, isNested); at >= 0 {
		return filepath.Join(root, files[at])
	}
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above := filepath.Join(filepath.Dir(dir), project.AgentsFile); safefile.Exists(above) {
			return above
		}
	}
	return ""
}

// checkAgentsFile reports an AGENTS.md that a CLAUDE.md of mull's making has turned off.
func checkAgentsFile(ctx context.Context, root string) []host.Check {
	file, _ := userfile.Read(filepath.Join(root, claudeFile))
	agentsPath := filepath.Join(root, project.AgentsFile)
	if !isMadeByMull(file) || project.RealPath(file.Path) == project.RealPath(agentsPath) {
		return nil
	}
	turnsOff := func(path string) []host.Check {
		err := fmt.Errorf("%s, which mull made, stops Claude Code from reading %s", file.Path, path)
		return []host.Check{broken(project.AgentsFile, err, "run: mull init")}
	}
	if hasOwnAgentsFile(root) && !importsAgentsFile().MatchString(file.Lines()) {
		return turnsOff(agentsPath)
	}
	// Once the user has written in the file, it is there for their sake.
	if usersText, _ := managed.Markdown.Remove(file.Lines()); usersText == "" {
		if other := otherAgentsFile(ctx, root); other != "" {
			return turnsOff(other)
		}
	}
	return nil
}
