package history

import (
	"maps"
	"path"
	"strings"
	"time"

	"mull/internal/project"
	"mull/internal/project/places"
	"mull/internal/system/git"
)

// atlas says which project a recorded folder belongs to.
type atlas struct {
	home   string
	ledger *places.Ledger
	// projects are the identities of the known roots, by their folded paths.
	projects map[string]string
	places   map[string]place
	// index, if set, knows more roots and repositories. Each are loaded only for a folder that is gone.
	index       *Index
	hasAllRoots bool
	byKey       map[int64]string
	// isOwn says of a project whether it is or was a repository, or the ledger vouches for it.
	isOwn map[string]bool
}

func newAtlas(home string) *atlas {
	return &atlas{
		home: project.RealPath(home), ledger: &places.Ledger{},
		projects: map[string]string{}, places: map[string]place{}, isOwn: map[string]bool{},
	}
}

func (ix *Index) atlas() *atlas {
	a := newAtlas(ix.store.dirs.Home)
	a.index = ix
	a.ledger, _ = places.Read(ix.store.paths) // Every command reports a ledger that cannot be read.
	return a
}

// note makes a repository known.
func (a *atlas) note(identity string) {
	if _, isRepository := git.Open(identity); isRepository {
		a.projects[identity] = identity
	}
}

// placeSession is place for a session, whose project may have moved since it began.
func (a *atlas) placeSession(dir string, began time.Time) place {
	recorded := a.place(dir)
	now, moved := a.ledger.Follow(a.spelled(dir), began)
	if !moved && project.RealPath(dir) != dir {
		now, moved = a.ledger.Follow(project.RealPath(dir), began)
	}
	if !moved {
		return recorded
	}
	return a.find(now).asRecorded(dir)
}

func (a *atlas) spelled(dir string) string {
	if len(a.ledger.Moves) == 0 || !path.IsAbs(dir) && !project.IsWindowsPath(dir) {
		return dir
	}
	return project.Spell(dir)
}

// place must be asked about shorter folders first, so that a root is known before the folders inside it.
func (a *atlas) place(dir string) place {
	if known, ok := a.places[dir]; ok {
		return known
	}
	p := a.find(dir)
	a.projects[project.Folded(p.Root)] = p.Project
	if project.IsWindowsPath(dir) || project.IsWindowsPath(p.RealDir) {
		p = p.asRecorded(dir)
	}
	a.places[dir] = p
	return p
}

func (a *atlas) find(dir string) place {
	p := plainPlace(dir)
	if path.IsAbs(dir) || project.IsWindowsPath(dir) {
		found, _ := project.Find(dir)
		p = place{Project: found.Identity, Root: found.Root, Dir: dir, RealDir: found.Dir}
	}
	if isGone(p.RealDir) {
		p = a.underKnownRoot(p)
	}
	return p
}

// asRecorded spells the root as a transcript with that folder does, since that is how it names its files.
func (p place) asRecorded(dir string) place {
	depth := strings.Count(p.RealDir, "/") - strings.Count(p.Root, "/")
	p.Dir = dir
	p.RealDir = path.Clean(p.slashed(dir))
	p.Root = p.RealDir
	for range depth {
		p.Root = path.Dir(p.Root)
	}
	return p
}

// underKnownRoot gives a folder that is gone to the nearest known root above it.
func (a *atlas) underKnownRoot(p place) place {
	a.loadRoots()
	// The home folder contains everything, and so says nothing.
	for root := p.RealDir; len(root) > 1 && root != a.home; root = path.Dir(root) {
		if p.Root != p.RealDir && len(root) <= len(p.Root) {
			break // The repository that was found on disk is nearer.
		}
		if identity, known := a.projects[project.Folded(root)]; known {
			p.Project = identity
			p.Root = root
			break
		}
	}
	return p
}

// A folder such as /tmp/work may serve one repository after another, so clues speak only for their own session.
var selectRoots = newQuery[place](`
	SELECT DISTINCT root, project FROM sessions WHERE source != :source AND key NOT IN (SELECT key FROM placed)`)

func (a *atlas) loadRoots() {
	if a.index == nil || a.hasAllRoots {
		return
	}
	stored := map[string]string{}
	for _, p := range selectRoots.all(a.index, params{"source": fromEntire}) {
		if project.IsOnDrive(p.Root) {
			p.Root = project.Folded(project.Spell(p.Root))
		}
		stored[p.Root] = p.Project
	}
	maps.Copy(stored, a.projects)
	a.projects = stored
	a.hasAllRoots = true
}

// repositories returns those that are known and on disk, by their keys.
func (a *atlas) repositories() map[int64]string {
	if a.byKey != nil {
		return a.byKey
	}
	identities := a.index.Projects()
	for _, known := range a.ledger.Known {
		identities = append(identities, known.Path)
	}
	for _, identity := range a.projects {
		identities = append(identities, identity)
	}
	a.byKey = map[int64]string{}
	for _, identity := range identities {
		if _, isRepository := git.Open(identity); isRepository {
			a.byKey[keyOf(identity)] = identity
		}
	}
	return a.byKey
}

var selectHasCommits = newQuery[bool]("SELECT EXISTS (SELECT 1 FROM commits WHERE project = :project)")

// isStray reports whether a session's folder is gone, and nothing says whose it was.
func (a *atlas) isStray(p place) bool {
	if p.Dir == "" || p.Project != a.home && a.isOwnProject(p.Project) {
		return false
	}
	dir := p.Dir
	if project.IsWindowsPath(dir) {
		dir = project.Spell(dir)
	}
	return isGone(dir)
}

func (a *atlas) isOwnProject(identity string) bool {
	isOwn, found := a.isOwn[identity]
	if !found {
		_, isRepository := git.Open(identity)
		isOwn = isRepository || a.ledger.Vouches(identity) || selectHasCommits.one(a.index, params{"project": identity})
		a.isOwn[identity] = isOwn
	}
	return isOwn
}
