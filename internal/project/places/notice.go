package places

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/system/git"
)

// Observer compares the ledger with the disk, and adds the moves that it is certain of.
type Observer struct {
	*Ledger
	Now time.Time
	// Log returns the newest commits that the index has of a project, newest first.
	Log func(path string) []git.Commit
}

// Notice takes in what lies at a project's path. It runs git only if that, or some other project, has changed places.
func (o Observer) Notice(ctx context.Context, path string) {
	here, exists := o.look(path)
	if !exists {
		return
	}
	before, wasKnown := o.Find(path)
	if before.Mark.is(here.Mark) {
		here.Seen = before.Seen
		o.Put(here)
		return
	}
	origin, hasMoved := o.sameFolder(here)
	if wasKnown && !hasMoved && o.continues(ctx, before, here) {
		o.Put(here)
		return
	}
	if !hasMoved {
		origin, hasMoved = o.sameRepository(ctx, here)
	}
	if wasKnown {
		o.setAside(before)
	}
	if hasMoved {
		o.Drop(origin.Path)
		o.add(origin.Path, path, o.departure(origin))
	}
	o.Put(here)
	if renamed := before.findRenamed(); renamed != "" {
		o.Notice(ctx, renamed)
	}
}

func (o Observer) look(path string) (here Known, exists bool) {
	here = Known{Path: path, Seen: o.Now}
	here.Mark, exists = markOf(path)
	if worktree, isRepository := git.Open(path); isRepository {
		here.Remotes = worktree.Remotes()
		here.Head = worktree.Head()
	}
	return here, exists
}

func (o Observer) add(from, to string, at time.Time) {
	o.Moves = append(o.Moves, Move{From: from, To: to, At: at, Pending: true})
}

// isThere reports whether the marked folder is still at its path. A link that was left there does not count.
func (k Known) isThere() bool {
	mark, _ := markOf(k.Path)
	return mark.is(k.Mark) && project.Spell(project.RealPath(k.Path)) == k.Path
}

// IsGone reports whether no folder is at a path, or only a link to another.
func IsGone(path string) bool {
	_, err := os.Stat(path)
	return os.IsNotExist(err) || err == nil && project.RealPath(path) != path
}

// sameFolder returns the project whose very folder this is.
func (o Observer) sameFolder(here Known) (origin Known, found bool) {
	for _, k := range o.Known {
		if k.Path != here.Path && k.Mark.is(here.Mark) && !k.isThere() {
			return k, true
		}
	}
	return origin, false
}

// findRenamed returns the path of the marked folder if that lies beside its old one, and otherwise "".
func (k Known) findRenamed() string {
	if k.Mark == (Mark{}) {
		return ""
	}
	parent := filepath.Dir(k.Path)
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		if mark, _ := markOf(path); entry.IsDir() && path != k.Path && mark.is(k.Mark) {
			return path
		}
	}
	return ""
}

// commits returns what is known of a project's log, newest first.
func (o Observer) commits(k Known) []git.Commit {
	log := o.Log(k.Path)
	if len(log) == 0 && k.Head != "" {
		return []git.Commit{{ID: k.Head}}
	}
	return log
}

// continues reports whether another folder at a project's path is that project still, restored or cloned again.
func (o Observer) continues(ctx context.Context, before, here Known) bool {
	isUnmarked := before.Mark == Mark{}
	switch {
	case !before.IsRepository():
		// Outside git, nothing tells a restored folder from a new one.
		return before.Mark.Folder == "" || !here.IsRepository() && before.findRenamed() == ""
	case before.Mark.beganWith(here.Mark), sharesARemote(before, here):
		return true
	case isUnmarked && !arrival(here.Path).After(before.Seen):
		return true
	}
	log := o.commits(before)
	if len(log) == 0 || !here.IsRepository() {
		return false
	}
	repo := git.Repo{Dir: here.Path}
	newest := log[0]
	held, err := repo.Held(ctx, idsOf(log))
	switch {
	case err != nil:
		return true // Nothing is set aside for want of an answer.
	case held[newest.ID]:
		// Two repositories may well begin alike.
		return isUnmarked || !repo.IsFirst(ctx, newest.ID)
	case isUnmarked && 2*len(held) > len(log):
		return true // The newest may have been on a branch that was deleted.
	}
	return len(log) > 1 && repo.HasRewritten(ctx, newest.Time, newest.Subject)
}

func idsOf(log []git.Commit) (ids []string) {
	for _, commit := range log {
		ids = append(ids, commit.ID)
	}
	return ids
}

func sharesARemote(a, b Known) bool {
	return slices.ContainsFunc(a.Remotes, func(remote string) bool { return slices.Contains(b.Remotes, remote) })
}

// sameRepository returns the one project that has left its path and whose .git this is a copy of.
func (o Observer) sameRepository(ctx context.Context, here Known) (origin Known, found bool) {
	worktree, isRepository := git.Open(here.Path)
	if !isRepository {
		return origin, false
	}
	var origins []Known
	for _, k := range o.Known {
		if k.Path != here.Path && k.IsRepository() && o.hasLeft(ctx, k) && o.isCopyOf(ctx, k, here, worktree) {
			origins = append(origins, k)
		}
	}
	if len(origins) != 1 {
		return origin, false
	}
	return origins[0], true
}

func (o Observer) hasLeft(ctx context.Context, k Known) bool {
	if IsGone(k.Path) {
		return true
	}
	there, _ := o.look(k.Path)
	return !there.Mark.is(k.Mark) && !o.continues(ctx, k, there)
}

// isCopyOf tells a copy of a project's .git from a clone, which may be a fork or a second checkout.
// Only a copy was begun at the same moment, or has the project's commits in its reflog as its own work.
func (o Observer) isCopyOf(ctx context.Context, k, here Known, worktree git.Worktree) bool {
	log := o.commits(k)
	if len(log) == 0 {
		return k.Mark.beganWith(here.Mark)
	}
	made := worktree.MadeHere()
	wasMadeHere := func(commit git.Commit) bool { return slices.Contains(made, commit.ID) }
	if !k.Mark.beganWith(here.Mark) && !slices.ContainsFunc(log, wasMadeHere) {
		return false
	}
	held, _ := git.Repo{Dir: here.Path}.Held(ctx, []string{log[0].ID})
	return held[log[0].ID]
}

// departure returns the latest time at which a session at a project's old path can have been its own.
func (o Observer) departure(k Known) time.Time {
	if IsGone(k.Path) {
		return o.Now
	}
	if came := arrival(k.Path); came.After(k.Seen) && came.Before(o.Now) {
		return came
	}
	return o.Now
}

// setAside files a project that has made way for another under a name of its own, such as shop@2026-12-29.
func (o Observer) setAside(k Known) {
	at := o.departure(k)
	dated := k.Path + "@" + at.Local().Format(time.DateOnly)
	name := dated
	for n := 2; o.isTaken(name); n++ {
		name = dated + "." + strconv.Itoa(n)
	}
	o.add(k.Path, name, at)
	o.Drop(k.Path)
	k.Path = name
	o.Put(k)
}

func (o Observer) isTaken(name string) bool {
	return safefile.Exists(name) || slices.ContainsFunc(o.Moves, func(m Move) bool { return m.To == name })
}
