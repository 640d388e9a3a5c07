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
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// Scope is the part of the store that a command works on, and where it files new seeds.
type Scope struct {
	// All widens lists, dedupe and bulk changes to every project.
	All bool
	// hashes are all that the project's seeds may carry. The first is the one given to new seeds.
	hashes  []string
	session string
	project project.Project
}

// Scope returns the scope of a project. conversation is the id of the session
// that started mull, if that is known by other means than the environment.
func (s *Store) Scope(p project.Project, conversation string) Scope {
	hashes := p.Hashes()
	session := cmp.Or(
		// These three are cc-reflection's ways to name a session, in its order.
		os.Getenv("CLAUDE_SESSION_ID"),
		os.Getenv("CC_DICE_SESSION_ID"),
		os.Getenv("CC_REFLECTION_SESSION_ID"),
		conversation,
		hosts.DefaultSession(),
	)
	if session == "" {
		// cc-reflection's hook leaves the id of the project's latest session here.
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
	if !isFolderName(session) {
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
		err := fmt.Errorf("the session id %q starts %d sessions", session, len(longer))
		return "", hint.Add(err, "give the whole id")
	}
	if len(longer) == 1 {
		return longer[0], nil
	}
	return session, nil
}

func isFolderName(name string) bool {
	const longestName = 255
	isOneName := name == filepath.Base(name) && filepath.IsLocal(name) && name != "."
	return isOneName && len(name) <= longestName && !strings.ContainsFunc(name, unicode.IsControl)
}
