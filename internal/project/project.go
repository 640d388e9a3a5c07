// Package project names the project that a folder belongs to, and says which
// files count as part of it.
package project

import (
	"crypto/md5"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/system/git"
)

// Project is a repository with all its worktrees or, outside git, one folder.
type Project struct {
	// Identity is the main worktree's real path.
	Identity string
	// Root is the top of the current worktree, where anchors and plans are resolved.
	Root string
	// Dir is the real path of the folder that was asked about.
	Dir string
	// aliases are other folders that cc-reflection may have filed seeds under.
	aliases []string
}

// Find returns the project of dir, which need not exist. "" is the working directory.
func Find(dir string) (Project, error) {
	typed := dir
	if !IsWindowsPath(dir) {
		var err error
		typed, err = filepath.Abs(dir)
		if err != nil {
			return Project{}, fmt.Errorf("cannot tell which folder this is: %w", err)
		}
	}
	resolved := Spell(typed)
	if IsWindowsPath(resolved) { // It names no folder here.
		return Project{Identity: resolved, Root: resolved, Dir: resolved, aliases: windowsSpellings(resolved)}, nil
	}
	if linked := RealPath(resolved); linked != resolved {
		resolved = Spell(linked)
	}
	aliases := append(windowsSpellings(resolved), typed)
	worktree, ok := git.FindWorktree(resolved)
	if !ok || IsWindowsPath(resolved) {
		return Project{Identity: resolved, Root: resolved, Dir: resolved, aliases: aliases}, nil
	}
	aliases = slices.Concat(aliases, worktree.Linked(), []string{worktree.Top})
	for folder := resolved; folder != worktree.Top; folder = filepath.Dir(folder) {
		aliases = append(aliases, folder)
	}
	identity := worktree.Main
	if identity != worktree.Top {
		identity = Spell(identity) // Git keeps it as it was typed.
	}
	return Project{Identity: identity, Root: worktree.Top, Dir: resolved, aliases: aliases}, nil
}

// Name is what screens call the project.
func (p Project) Name() string { return filepath.Base(p.Identity) }

// Hashes returns the project_hash of the identity, then those of its aliases.
func (p Project) Hashes() []string {
	hashes := []string{Hash(p.Identity)}
	for _, alias := range p.aliases {
		if hash := Hash(alias); !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

// Hash is the store format's short digest. It names things and protects nothing.
func Hash(s string) string {
	sum := md5.Sum([]byte(s))
	return hex.EncodeToString(sum[:6])
}

// RealPath resolves the links in as much of an absolute path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"))
	if parent == "" {
		return path
	}
	return filepath.Join(RealPath(parent), name)
}

// Resolve returns the real path of path as seen from the folder dir.
func Resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		// filepath.Join would cancel "link/.." before the link is followed.
		path = dir + "/" + path
	}
	return RealPath(path)
}

// Within reports whether the real path is dir or lies below it.
func Within(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// Rebase returns where a path is once the folder from has become to, and whether it was in that folder.
func Rebase(path, from, to string) (rebased string, inside bool) {
	rest, inside := strings.CutPrefix(path+"/", from+"/")
	if !inside {
		return path, false
	}
	return strings.TrimSuffix(to+"/"+rest, "/"), true
}

// IsSecret reports whether path names a file that must never reach a model.
func IsSecret(path string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(path)), ".env")
}

// AgentsFile is the instruction file that is meant for any agent.
const AgentsFile = "AGENTS.md"

// InstructionFiles are where agents look for a project's instructions. The first is AgentsFile.
var InstructionFiles = []string{AgentsFile, "CLAUDE.md", "GEMINI.md", "ANTIGRAVITY.md", ".cursorrules"}
