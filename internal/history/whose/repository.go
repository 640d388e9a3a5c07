package whose

import (
	"context"
	"path"
	"slices"

	"mull/internal/project"
	"mull/internal/project/places"
	"mull/internal/system/git"
)

// repository is what clues are held against.
type repository struct {
	path string
	// names are those that its remotes give it.
	names     []string
	worktrees []string
	commits   map[string]bool
	remotes   map[key]bool
	// branches has all that it knows of, and is true for its own.
	branches map[key]bool
	files    map[key]bool
}

// describe asks a repository, also about the given commits. One that git cannot read fits nothing.
func describe(ctx context.Context, identity string, commits []string) *repository {
	worktree, _ := git.Open(identity)
	repo := git.Repo{Dir: identity}
	r := &repository{
		path:      identity,
		worktrees: worktree.Linked(),
		remotes:   map[key]bool{}, branches: map[key]bool{}, files: map[key]bool{},
	}
	r.commits, _ = repo.Held(ctx, commits)
	for _, remote := range worktree.Remotes() {
		r.remotes[keyOf(remote)] = true
		r.names = append(r.names, path.Base(remote))
	}
	all, _ := repo.Branches(ctx)
	for _, name := range all {
		r.branches[keyOf(name)] = false
	}
	local, _ := repo.LocalBranches(ctx)
	for _, name := range append(local, worktree.FormerBranches()...) {
		r.branches[keyOf(name)] = true
	}
	for _, name := range repo.Tracked(ctx) {
		r.files[keyOf(name)] = true
	}
	return r
}

func (r *repository) listsWorktree(s Session) bool {
	return slices.ContainsFunc(r.worktrees, func(top string) bool { return project.Within(top, s.Dir) })
}

func (r *repository) hasCommit(s Session) bool {
	return slices.ContainsFunc(s.Commits, func(id string) bool { return r.commits[id] })
}

func (r *repository) hasRemote(s Session) bool {
	return slices.ContainsFunc(s.Remotes, func(remote key) bool { return r.remotes[remote] })
}

// hasOtherRemotes reports whether the session's remotes and the repository's are both known, and differ.
func (r *repository) hasOtherRemotes(s Session) bool {
	return len(s.Remotes) > 0 && len(r.remotes) > 0 && !r.hasRemote(s)
}

func (r *repository) hasBranch(s Session) bool {
	return slices.ContainsFunc(s.Branches, func(b Branch) bool {
		_, found := r.branches[b.Name]
		return found
	})
}

// hasRareBranch leaves out those of remotes, where bots give the same name to a branch of every repository.
func (r *repository) hasRareBranch(s Session) bool {
	return slices.ContainsFunc(s.Branches, func(b Branch) bool { return b.Words > 1 && r.branches[b.Name] })
}

// countFiles returns how many of a session's files the repository has.
func (r *repository) countFiles(s Session) int {
	var counts [len(File{}.Paths)]int
	for _, file := range s.Files {
		for i, name := range file.Paths {
			if r.files[name] {
				counts[i]++
			}
		}
	}
	return slices.Max(counts[:])
}

// hasFiles allows for those that the session made and nobody merged, and those that have been renamed since.
func (r *repository) hasFiles(s Session) bool {
	count := r.countFiles(s)
	return count > 0 && 3*count >= len(s.Files)
}

func (r *repository) hasManyFiles(s Session) bool {
	count := r.countFiles(s)
	return count >= 3 && 3*count >= 2*len(s.Files)
}

// lacksFiles reports whether the session worked on several files, and the repository has none of them.
func (r *repository) lacksFiles(s Session) bool { return len(s.Files) >= 3 && r.countFiles(s) == 0 }

func (r *repository) isNamedBy(s Session) bool { return places.IsNamedAfter(s.Dir, r.path, r.names...) }
