package seeds

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// Scope is the part of the store that a command works on, and where it files new seeds.
type Scope struct {
	// All widens lists, dedupe and bulk changes to every project.
	All     bool
	hashes  []string // the project's own hash first
	session string
	project project.Project
}

// Scope returns the scope of a project. conversation is the id of the session
// that started mull, if that is known by other means than the environment.
func (s *Store) Scope(p project.Project, conversation string) Scope {
	hashes := p.Hashes()
	session := cmp.Or(
		os.Getenv("CLAUDE_SESSION_ID"), os.Getenv("CC_DICE_SESSION_ID"), os.Getenv("CC_REFLECTION_SESSION_ID"),
		conversation, os.Getenv("CLAUDE_CODE_SESSION_ID"))
	if session == "" {
		pointer, _ := safefile.Read(filepath.Join(s.dir, "sessions", hashes[0], "current"), safefile.MB)
		session = strings.TrimSpace(string(pointer))
	}
	return Scope{hashes: hashes, session: cmp.Or(session, hashes[0]), project: p}
}

// Contains reports whether a seed is in scope.
func (sc Scope) Contains(e *Entry) bool {
	switch {
	case sc.All:
		return true
	case e.ProjectHash != "":
		return slices.Contains(sc.hashes, e.ProjectHash)
	}
	// Early seeds have no project, and belong to their session.
	return strings.HasPrefix(e.SessionID, sc.session)
}

// sessionFolder returns the folder for a new seed: the one that the session id
// names, exactly or as a unique prefix, or else a new one.
func (s *Store) sessionFolder(session string) (string, error) {
	const longestName = 255
	if session != filepath.Base(session) || !filepath.IsLocal(session) || session == "." ||
		len(session) > longestName || strings.ContainsFunc(session, unicode.IsControl) {
		return "", hint.Add(fmt.Errorf("the session id %q cannot name a folder", session),
			"check CLAUDE_SESSION_ID and CC_REFLECTION_SESSION_ID")
	}
	var longer []string
	folders, _ := os.ReadDir(s.seedsDir())
	for _, folder := range folders {
		if folder.Name() == session {
			return session, nil
		}
		if folder.IsDir() && strings.HasPrefix(folder.Name(), session) {
			longer = append(longer, folder.Name())
		}
	}
	if len(longer) > 1 {
		return "", hint.Add(fmt.Errorf("the session id %q starts %d sessions", session, len(longer)), "give the whole id")
	}
	return append(longer, session)[0], nil
}
