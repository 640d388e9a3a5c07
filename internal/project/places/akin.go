package places

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/system/git"
)

// IsAside reports whether a path is the name of a project that made way for another.
func (l *Ledger) IsAside(path string) bool {
	return slices.ContainsFunc(l.Moves, func(m Move) bool { return m.To == path && strings.HasPrefix(path, m.From+"@") })
}

// nameOf returns the name of a project's folder, without the date of one that was set aside.
func nameOf(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), "@2")
	return name
}

// akin returns the projects that are gone and have a name, a remote or a commit in common with a new one.
func (o Observer) akin(ctx context.Context, here Known) (paths []string) {
	var others []Known
	var ids []string
	for _, k := range o.Known {
		switch {
		case !IsGone(k.Path):
		case nameOf(k.Path) == nameOf(here.Path) || sharesARemote(k, here):
			paths = append(paths, k.Path)
		case here.IsRepository():
			others = append(others, k)
			for _, c := range o.commits(k) {
				ids = append(ids, c.ID)
			}
		}
	}
	held, _ := git.Repo{Dir: here.Path}.Held(ctx, ids)
	for _, k := range others {
		if slices.ContainsFunc(o.commits(k), func(c git.Commit) bool { return held[c.ID] }) {
			paths = append(paths, k.Path)
		}
	}
	return paths
}

// AkinTo returns those of a project's Akin that are still gone, and have not been found or joined since.
func (l *Ledger) AkinTo(path string) []string {
	here, _ := l.Find(path)
	return slices.DeleteFunc(slices.Clone(here.Akin), func(other string) bool {
		_, isKnown := l.Find(other)
		return !isKnown || !IsGone(other)
	})
}

// IsNamedAfter reports whether a folder in a path has the name of a project, as in shop/wrap, shop-wrap or
// shop.worktrees. The folders that both lie in do not count. The project may go by other names too.
func IsNamedAfter(path, identity string, otherNames ...string) bool {
	folders := strings.Split(strings.ToLower(path), "/")
	above := strings.Split(strings.ToLower(filepath.Dir(identity)), "/")
	for len(folders) > 0 && len(above) > 0 && folders[0] == above[0] {
		folders, above = folders[1:], above[1:]
	}
	own := strings.TrimSuffix(filepath.Base(identity), ".git")
	for _, name := range append([]string{own}, otherNames...) {
		for _, folder := range folders {
			rest, found := strings.CutPrefix(folder, strings.ToLower(name))
			if found && (rest == "" || strings.ContainsAny(rest[:1], "-._@")) {
				return true
			}
		}
	}
	return false
}
