package tune

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/instructions"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text/hint"
)

// Choose returns the target for a file or, with none named, the project's.
func (tuner Tuner) Choose(targets []Target, file string) (Target, error) {
	if file != "" {
		return tuner.targetFor(targets, absolute(file, tuner.Dirs.Home, "")), nil
	}
	at := slices.IndexFunc(targets, tuner.owns)
	if at < 0 {
		at = slices.IndexFunc(targets, Target.isOfNoProject)
	}
	if at < 0 {
		return instructionFile(tuner.Project.Root, tuner.Files())
	}
	return targets[at].inWorktree(tuner.Project), nil
}

// targetFor returns the saved target for a file, or else a plain one.
func (tuner Tuner) targetFor(targets []Target, file string) Target {
	for _, saved := range targets {
		for _, t := range []Target{saved, saved.inWorktree(tuner.Project)} {
			if project.RealPath(t.Path) == project.RealPath(file) {
				return t
			}
		}
	}
	return Target{Path: file}
}

// owns reports whether a target names this project or, naming none, lies in it.
func (tuner Tuner) owns(t Target) bool {
	if t.Project != "" {
		return project.RealPath(t.Project) == tuner.Project.Identity
	}
	return project.Within(tuner.Project.Root, project.RealPath(t.inWorktree(tuner.Project).Path))
}

func (t Target) isOfNoProject() bool {
	_, inRepository := git.FindWorktree(filepath.Dir(t.Path))
	return t.Project == "" && !inRepository
}

// Expected reports whether a file is the project's or a saved target. A saved proposal may name no other by itself.
func (tuner Tuner) Expected(targets []Target, file string) bool {
	t, _ := tuner.Choose(targets, file)
	return t.Saved || isProjectFile(tuner.Project.Root, project.RealPath(t.Path))
}

func isProjectFile(root, resolved string) bool {
	return project.Within(root, resolved) && !strings.Contains(resolved, "/.git/")
}

// inWorktree takes a file of the main worktree to mean the current worktree's.
func (t Target) inWorktree(p project.Project) Target {
	rest, inMain := strings.CutPrefix(t.Path, p.Identity+"/")
	if inMain && !project.Within(p.Root, t.Path) {
		t.Path = filepath.Join(p.Root, rest)
	}
	return t
}

// instructionFile takes the first of the shared files, or the AGENTS.md that it imports.
func instructionFile(root string, files instructions.Files) (Target, error) {
	if shared := files.Shared(); len(shared) > 0 {
		path := behindLinkAsText(shared[0].Path)
		agentsPath := filepath.Join(root, project.AgentsFile)
		if agentsFile, _ := files.At(agentsPath); agentsFile.ImportedBy != "" {
			path = agentsPath
		}
		resolved := project.RealPath(path)
		if !isProjectFile(root, resolved) || project.IsSecret(resolved) {
			err := fmt.Errorf("%s is a link to %s", shared[0].Path, resolved)
			return Target{}, hint.Add(err, "name that file, if you mean to tune it")
		}
		return Target{Path: path}, nil
	}
	err := fmt.Errorf("%s has no CLAUDE.md, AGENTS.md or GEMINI.md", root)
	return Target{}, hint.Add(err, "create one, or name a file: mull tune FILE")
}

// behindLinkAsText follows a link that git has checked out as text, as the system follows a real one.
func behindLinkAsText(path string) string {
	if !git.IsLinkAsText(context.Background(), path) {
		return path
	}
	target, _ := maxTargetSize.Read(path)
	return project.Resolve(filepath.Dir(path), string(target))
}
