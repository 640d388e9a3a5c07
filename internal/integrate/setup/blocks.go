package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/managed"
	"mull/internal/files/safefile"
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
	// Reminder adds one to git's post-commit hook, and Remove takes all out.
	Reminder, Remove bool
}

// Wire plans the blocks in a project's instruction files, and in its git hook.
func (m Machine) Wire(ctx context.Context, root string, blocks Blocks) (*Plan, error) {
	wanted := project.InstructionFiles[:1:1]
	for _, name := range blocks.Also {
		at := slices.IndexFunc(project.InstructionFiles, func(file string) bool {
			return len(name) > 2 && strings.HasPrefix(strings.ToLower(strings.TrimPrefix(file, ".")), strings.ToLower(strings.TrimPrefix(name, ".")))
		})
		if at < 0 {
			return nil, hint.Add(fmt.Errorf("there is no instruction file for %q", name), "use any of claude, gemini, antigravity, cursor")
		}
		wanted = append(wanted, project.InstructionFiles[at])
	}
	p := m.repositoryPlan()
	p.eachInstructionFile(root, func(name string, content *string) (string, error) {
		if content != nil && !blocks.Remove && olderWiring().MatchString(*content) {
			p.note("%s still points agents to another tool's memory, in %q. Take that out once you have checked the import.", name, olderWiring().FindString(*content))
		}
		switch {
		case content == nil && (blocks.Remove || !slices.Contains(wanted, name)):
			return "", nil
		case content == nil:
			return managed.Markdown.Put("", skill.Block())
		case blocks.Remove, name != wanted[0] && importsAgents().MatchString(*content):
			return managed.Markdown.Remove(*content)
		}
		return managed.Markdown.Put(*content, skill.Block())
	})
	if blocks.Reminder || blocks.Remove {
		if err := p.remindAfterCommits(ctx, root, blocks.Remove); err != nil && blocks.Reminder {
			p.note("The post-commit reminder was not added: %v.", err)
		}
	}
	if len(p.steps) > 0 && !blocks.Remove {
		p.then(func() error { return safefile.Write(filepath.Join(m.wiredDir(), project.Hash(root)), []byte(root)) })
	}
	return p, nil
}

var (
	importsAgents = text.Pattern(`(?m)^@(?:\./)?AGENTS\.md\s*$`)
	olderWiring   = text.Pattern(`@\.reflect/context\.md|AGENT_SELF_LEARNING`)
)

// wiredDir names the projects that have blocks, for an upgrade to refresh.
func (m Machine) wiredDir() string { return m.Dirs.Paths().Wired() }

// eachInstructionFile plans an edit of each, once however many of the names lead to it. content is nil for no file.
func (p *Plan) eachInstructionFile(root string, edit func(name string, content *string) (string, error)) {
	var seen []string
	for _, name := range project.InstructionFiles {
		path := filepath.Join(root, name)
		target := project.RealPath(path)
		if link, err := os.Readlink(path); slices.Contains(seen, target) || err == nil && slices.Contains(seen, project.Resolve(root, link)) {
			continue
		}
		seen = append(seen, target)
		before, err := readOptional(path)
		after := ""
		if err = cmp.Or(inside(root, path), err); err == nil {
			after, err = edit(name, before)
		}
		switch {
		case err != nil:
			p.note("%s is left as it is: %v.", name, err)
		case before == nil && after == "", before != nil && *before == after:
		case after == "" && !safefile.IsLink(path):
			p.describe(linkAgents, path, "remove it, since it holds only mull's block")
			p.rewrite(path, before, nil)
		default:
			p.describe(linkAgents, path, "%s", describeBlock(before, after))
			p.rewrite(path, before, &after)
			p.Changes[len(p.Changes)-1].Diff = text.Diff(name, *cmp.Or(before, new("")), after)
		}
	}
}

func describeBlock(before *string, after string) string {
	switch {
	case before == nil:
		return "create it, with mull's block"
	case !strings.Contains(after, managed.Markdown.Begin):
		return "take out mull's block"
	case strings.Contains(*before, managed.Markdown.Begin):
		return "update mull's block"
	}
	return "add mull's block"
}

// refreshBlocks updates those that are there, and adds none.
func (p *Plan) refreshBlocks() {
	records, _ := os.ReadDir(p.machine.wiredDir())
	for _, record := range records {
		if root, err := os.ReadFile(filepath.Join(p.machine.wiredDir(), record.Name())); err == nil {
			p.eachInstructionFile(string(root), func(_ string, content *string) (string, error) {
				if content == nil {
					return "", nil
				} else if _, found, err := managed.Markdown.Find(*content); !found {
					return *content, err
				}
				return managed.Markdown.Put(*content, skill.Block())
			})
		}
	}
}

const emptyHook = "#!/bin/sh\n"

const reminder = `echo 'mull: did this commit teach something that will matter again? mull lesson add "RULE" --source "commit HEAD"' >&2
`

var shellScript = text.Pattern(`^#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n`)

// remindAfterCommits joins the hook that git already runs, at its start, since it may end in exit or exec.
func (p *Plan) remindAfterCommits(ctx context.Context, root string, remove bool) error {
	worktree, ok := git.FindWorktree(root)
	if !ok {
		return errors.New("this is no git repository")
	}
	dir, err := git.Repo{Dir: root}.HooksDir(ctx)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "post-commit")
	if resolved := project.RealPath(path); !project.Within(root, resolved) && !worktree.Holds(resolved) || safefile.IsLink(resolved) {
		return fmt.Errorf("%s is outside this repository, and may serve others too", resolved)
	}
	before, err := readOptional(path)
	if err != nil || before == nil && remove {
		return err
	}
	content, mode := *cmp.Or(before, new(emptyHook)), os.FileMode(0o755)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode()
	}
	after, err := managed.Script.Remove(content)
	switch first := shellScript().FindString(after); {
	case err != nil:
		return fmt.Errorf("in %s, %w", path, err)
	case remove:
	case first == "" || mode&0o100 == 0:
		return fmt.Errorf("%s is no shell script, or is not executable", path)
	default:
		after = first + managed.Script.Wrap(reminder, content) + after[len(first):]
	}
	switch {
	case after == content:
	case after == emptyHook && !safefile.IsLink(path):
		p.describe(linkAgents, path, "remove it, since it holds only mull's reminder")
		p.rewrite(path, before, nil)
	default:
		p.describe(linkAgents, path, "%s", map[bool]string{true: "take out mull's reminder", false: "print a one-line reminder after each commit"}[remove])
		p.rewrite(path, before, &after)
		p.then(func() error { return os.Chmod(path, mode) })
	}
	return nil
}
