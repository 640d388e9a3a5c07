package places

import (
	"context"
	"path/filepath"
	"strings"

	"mull/internal/system/git"
)

// Akin returns the projects that are gone, and that have a name, a remote or a commit in common with the one at a path.
func (o Observer) Akin(ctx context.Context, path string) (paths []string) {
	here, _ := o.look(path)
	for _, k := range o.Known {
		if k.Path == path || !IsGone(k.Path) {
			continue
		}
		if IsNamedAfter(k.Path, path) || sharesARemote(k, here) || o.sharesACommit(ctx, k, here) {
			paths = append(paths, k.Path)
		}
	}
	return paths
}

func (o Observer) sharesACommit(ctx context.Context, k, here Known) bool {
	if !k.IsRepository() || !here.IsRepository() {
		return false
	}
	held, _ := git.Repo{Dir: here.Path}.Held(ctx, idsOf(o.commits(k)))
	return len(held) > 0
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
