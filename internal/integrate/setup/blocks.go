package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/instructions"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/skill"
)

// Blocks says which of mull's blocks a project should have.
type Blocks struct {
	// Also names the agents whose files are to be made if they are not there.
	Also []string
	// Reminder adds one to git's post-commit hook.
	Reminder bool
	// Remove takes all of them out.
	Remove bool
}

var (
	importsAgentsFile = text.Pattern(`(?m)^@(?:\.\.?/)?AGENTS\.md\s*$`)
	otherToolsWiring  = text.Pattern(`@\.reflect/context\.md|AGENT_SELF_LEARNING`)
)

// Wire plans the blocks in a project's instruction files, and in its git hook.
func (m Machine) Wire(ctx context.Context, root string, blocks Blocks) (*Plan, error) {
	toCreate := []string{project.AgentsFile}
	for _, agent := range blocks.Also {
		name, err := instructionFileOf(agent)
		if err != nil {
			return nil, err
		}
		toCreate = append(toCreate, name)
	}
	p := m.repositoryPlan()
	if blocks.Remove {
		p.editInstructionFiles(ctx, root, removeBlock)
	} else {
		put := func(file userfile.File) (string, error) { return p.putBlock(ctx, file, toCreate) }
		p.editInstructionFiles(ctx, root, put)
	}
	if blocks.Reminder || blocks.Remove {
		err := p.editCommitHook(ctx, root, blocks.Remove)
		if err != nil && blocks.Reminder {
			p.Note("The post-commit reminder was not added: %v.", err)
		}
	}
	if len(p.steps) > 0 && !blocks.Remove {
		// An upgrade refreshes the blocks of the projects that are listed here.
		p.then(func() error { return safefile.Write(m.Dirs.Paths().WiredProject(root), []byte(root)) })
	}
	return p, nil
}

// instructionFileOf takes an agent's name, or at least the first three letters of its file's.
func instructionFileOf(agent string) (string, error) {
	bare := func(name string) string { return strings.ToLower(strings.TrimPrefix(name, ".")) }
	for _, name := range project.InstructionFiles {
		if len(agent) >= 3 && strings.HasPrefix(bare(name), bare(agent)) {
			return name, nil
		}
	}
	err := fmt.Errorf("there is no instruction file for %q", agent)
	return "", hint.Add(err, "use any of claude, gemini, antigravity, cursor")
}

// blockEdit returns the text that an instruction file should have. For a file that is not there, "" leaves it so.
type blockEdit func(file userfile.File) (string, error)

func removeBlock(file userfile.File) (string, error) {
	if blockImports(file.Lines()) {
		return withoutOwnClaudeBlock(file)
	}
	return managed.Markdown.Remove(file.Lines())
}

// withBlock returns the file's text with that body in its block. A new file has nothing else.
func withBlock(file userfile.File, body string) (string, error) {
	if !file.Exists {
		return managed.Markdown.Wrap(body, ""), nil
	}
	return managed.Markdown.Put(file.Lines(), body)
}

func (p *Plan) putBlock(ctx context.Context, file userfile.File, toCreate []string) (string, error) {
	name := filepath.Base(file.Path)
	content := file.Lines()
	if wiring := otherToolsWiring().FindString(content); wiring != "" {
		p.Note("%s still points agents to another tool's memory, in %q. Take that out once you have checked the import.", name, wiring)
	}
	if !file.Exists && !slices.Contains(toCreate, name) {
		return "", nil
	}
	if name == claudeFile && (!file.Exists || isMadeByMull(file) || blockImports(content)) {
		return p.ownClaudeFile(ctx, file)
	}
	if name != project.AgentsFile && importsAgentsFile().MatchString(content) {
		return removeBlock(file) // The agent would read it twice.
	}
	return withBlock(file, skill.Block())
}

// updateBlock adds no block where there is none.
func updateBlock(file userfile.File) (string, error) {
	content := file.Lines()
	if _, found, err := managed.Markdown.Find(content); !found || blockImports(content) {
		return content, err
	}
	return managed.Markdown.Put(content, skill.Block())
}

// refreshBlocks updates the blocks in every project that has been wired.
func (p *Plan) refreshBlocks() {
	for _, path := range p.machine.Dirs.Paths().WiredProjects() {
		if root, err := os.ReadFile(path); err == nil {
			p.editInstructionFiles(context.Background(), string(root), updateBlock)
		}
	}
}

// instructionFileNames are those that init may create, and then the other shared files that the project has.
func (m Machine) instructionFileNames(root string) []string {
	names := slices.Clone(project.InstructionFiles)
	place := host.Place{Project: project.Project{Root: root, Identity: root}}
	for _, file := range instructions.List(m.host(), place, nil).Shared() {
		if name := strings.TrimPrefix(file.Path, root+"/"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// editInstructionFiles plans one edit of each file, however many of the names are links to it.
func (p *Plan) editInstructionFiles(ctx context.Context, root string, edit blockEdit) {
	var seen []string
	for _, name := range p.machine.instructionFileNames(root) {
		path := filepath.Join(root, name)
		target := project.RealPath(path)
		// A link to a file that this plan creates does not resolve yet.
		link, err := os.Readlink(path)
		linksToSeen := err == nil && slices.Contains(seen, project.Resolve(root, link))
		if linksToSeen || slices.Contains(seen, target) {
			continue
		}
		seen = append(seen, target)
		if err := p.editInstructionFile(ctx, root, path, edit); err != nil {
			p.Note("%s is left as it is: %v.", name, err)
		}
	}
}

func (p *Plan) editInstructionFile(ctx context.Context, root, path string, edit blockEdit) error {
	if err := checkInside(root, path); err != nil {
		return err
	}
	before, err := userfile.Read(path)
	if err != nil {
		return err
	}
	edited, err := edit(before)
	if err != nil {
		return err
	}
	if edited != before.Lines() && git.IsLinkAsText(ctx, project.RealPath(path)) {
		// A block that is in there has broken the link already, and taking it out mends that.
		edited, _ = managed.Markdown.Remove(before.Lines())
		if edited == before.Lines() {
			return git.ErrLinkAsText
		}
		edited = strings.TrimRight(edited, "\r\n")
	}
	after := before.WithText(edited)
	if err := after.CheckSize(); err != nil {
		return err
	}
	switch {
	case after.Bytes == before.Bytes:
		return nil
	case after.Bytes == "" && isMadeByMull(before) && !safefile.IsLink(path):
		p.Describe(agentsPart, path, "remove it, since it holds only mull's block")
		p.Rewrite(before, before.Removed())
	default:
		p.Describe(agentsPart, path, "%s", describeBlockEdit(before, after))
		p.Changes[len(p.Changes)-1].Diff = text.Diff(filepath.Base(path), before.Bytes, after.Bytes)
		p.Rewrite(before, after)
	}
	return nil
}

// checkInside refuses a path that a link in the repository leads out of it.
func checkInside(root, path string) error {
	resolved := project.RealPath(path)
	isOutside := !project.Within(root, resolved) || project.Within(filepath.Join(root, ".git"), resolved)
	leadsNowhere := safefile.IsLink(resolved)
	if isOutside || leadsNowhere {
		return fmt.Errorf("%s is a link that leads out of the project, or nowhere", path)
	}
	return nil
}

func describeBlockEdit(before, after userfile.File) string {
	switch {
	case !before.Exists && blockImports(after.Bytes):
		return "create it, with an import of AGENTS.md, which it would otherwise turn off"
	case blockImports(after.Bytes):
		return "import AGENTS.md, which this file turns off, in place of mull's block"
	case !before.Exists:
		return "create it, with mull's block"
	case !strings.Contains(after.Bytes, managed.Markdown.Begin):
		return "take out mull's block"
	case strings.Contains(before.Bytes, managed.Markdown.Begin):
		return "update mull's block"
	default:
		return "add mull's block"
	}
}
