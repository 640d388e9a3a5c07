// Package places knows where each project is, and where it has been.
//
// All that mull stores is filed under a project's path. The ledger says which folder lay at each path, so
// that a move can be told from a stranger at the old path (notice.go). It lists each move before anything
// is carried, so that one that is interrupted is finished later, and keeps it, so that transcripts that
// name the old path can still be placed. Package app does the carrying.
package places

import (
	"os"
	"slices"
	"strings"
	"time"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/state"
	"mull/internal/system/git"
	"mull/internal/text/hint"
)

// Ledger is the record of all projects' places.
type Ledger struct {
	// Surveyed is set once the projects that were stored before there was a ledger are in it.
	Surveyed bool    `json:"surveyed"`
	Known    []Known `json:"known"`
	// Moves are in the order in which they were made.
	Moves []Move `json:"moves"`
}

// Known is what was last seen at a path.
type Known struct {
	Path string `json:"path"`
	// Mark is empty for a project of which only the index tells.
	Mark Mark `json:"mark,omitzero"`
	// Seen is a time at which it was there.
	Seen    time.Time `json:"seen"`
	Remotes []string  `json:"remotes,omitempty"`
	Head    string    `json:"head,omitempty"`
}

// IsRepository reports whether git was there.
func (k Known) IsRepository() bool { return k.Mark.Git != "" || k.Head != "" }

// Move takes what is filed under one path to another.
type Move struct {
	From string    `json:"from"`
	To   string    `json:"to"`
	At   time.Time `json:"at"`
	// Joined is set if the user gave the folder to a project. Otherwise both paths name one project.
	Joined bool `json:"joined,omitempty"`
	// Pending is set until all has been carried.
	Pending bool `json:"pending,omitempty"`
}

// Read returns the ledger, which is empty if there is none.
func Read(paths state.Folder) (*Ledger, error) {
	var ledger Ledger
	if err := jsondoc.ReadFile(paths.Places(), &ledger); err != nil {
		return &Ledger{}, hint.Add(err, "restore that file, or remove it; until then no project is followed when it moves")
	}
	return &ledger, nil
}

// Save replaces the ledger. The caller holds its lock.
func (l *Ledger) Save(paths state.Folder) error {
	for _, move := range l.Moves {
		if move.Pending { // Whoever next opens either project finishes the move.
			_ = os.Remove(paths.Settled(move.From))
			_ = os.Remove(paths.Settled(move.To))
		}
	}
	return safefile.Write(paths.Places(), jsondoc.Marshal(l))
}

// HasPending reports whether some move has yet to be carried out.
func (l *Ledger) HasPending() bool {
	return slices.ContainsFunc(l.Moves, func(move Move) bool { return move.Pending })
}

// Find returns what was last seen at a path.
func (l *Ledger) Find(path string) (known Known, found bool) {
	at := slices.IndexFunc(l.Known, func(k Known) bool { return k.Path == path })
	if at < 0 {
		return known, false
	}
	return l.Known[at], true
}

// Put records what is at a path.
func (l *Ledger) Put(known Known) {
	at := slices.IndexFunc(l.Known, func(k Known) bool { return k.Path == known.Path })
	if at < 0 {
		l.Known = append(l.Known, known)
	} else {
		l.Known[at] = known
	}
}

// Drop forgets what was at a path.
func (l *Ledger) Drop(path string) {
	l.Known = slices.DeleteFunc(l.Known, func(k Known) bool { return k.Path == path })
}

// Follow returns where a folder that a transcript names is now, and whether it has moved.
// If something else has come to lie at the old path, a session that began after the move is that one's.
func (l *Ledger) Follow(dir string, began time.Time) (now string, moved bool) {
	for i, move := range l.Moves {
		rebased, inside := project.Rebase(dir, move.From, move.To)
		if !inside || move.Joined && isInOwnRepository(dir, move.From) {
			continue
		}
		if moved || !l.wasUsedAgain(i) || began.Before(move.At) {
			dir = rebased
			moved = true
		}
	}
	return dir, moved
}

// isInOwnRepository reports whether a folder is in a repository that lies below another folder.
func isInOwnRepository(dir, above string) bool {
	worktree, found := git.FindWorktree(dir)
	return found && len(worktree.Top) > len(above)
}

// wasUsedAgain reports whether anything lies at the path that a move left, or has lain there since.
func (l *Ledger) wasUsedAgain(move int) bool {
	from := l.Moves[move].From
	_, isKnown := l.Find(from)
	leavesToo := func(later Move) bool { return later.From == from }
	return isKnown || safefile.Exists(from) || slices.ContainsFunc(l.Moves[move+1:], leavesToo)
}

// Join lists the move of a folder that the user has given to a project. It takes the place of an earlier join.
func (l *Ledger) Join(folder, identity string, at time.Time) {
	l.Moves = slices.DeleteFunc(l.Moves, func(move Move) bool { return move.Joined && !move.Pending && move.From == folder })
	l.Moves = append(l.Moves, Move{From: folder, To: identity, At: at, Joined: true, Pending: true})
	if IsGone(folder) {
		l.Drop(folder)
	}
}

// IsAside reports whether a path is the name of a project that made way for another.
func (l *Ledger) IsAside(path string) bool {
	return slices.ContainsFunc(l.Moves, func(m Move) bool { return m.To == path && strings.HasPrefix(path, m.From+"@") })
}

// Vouches reports whether the sessions filed under a path are there by right, though their folders be gone:
// it was moved to or joined, or mull saw it before it went. One that merely lies above them, such as /tmp, has no right.
func (l *Ledger) Vouches(path string) bool {
	_, isKnown := l.Find(path)
	return isKnown && IsGone(path) || slices.ContainsFunc(l.Moves, func(m Move) bool { return m.To == path })
}
