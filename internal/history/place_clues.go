package history

import (
	"path"
	"strings"

	"mull/internal/history/whose"
	"mull/internal/host/transcript"
	"mull/internal/system/git"
	"mull/internal/text"
)

var (
	// madeCommit is how git says that it has committed, as in "[main 1a2b3c4] Add a fee".
	madeCommit = text.Pattern(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] `)
	// ownRemote is how it names a remote that it has pushed to or fetched from.
	ownRemote = text.Pattern(`(?m)^(?:To|From) (\S+[:/]\S+)\r?\n +\S`)
	// givenAddress is a remote that a command spells out, which may be anybody's.
	givenAddress = text.Pattern(`\b(?:fetch|pull|push|clone|submodule)\b[^\n;&|]*(?:://|\w@[\w.-]+:)|\bclone\b`)
	otherFolder  = text.Pattern(`(?:\bcd|\bpushd|\bgit -C|--git-dir=?)\s*["']?([^\s"';&|)]*)`)
)

// cluesInFile reads what a transcript tells of its repository.
func cluesInFile(library transcript.Library, file string, at place) (clues whose.Clues) {
	const mostBytes = 32 << 20
	reader, _, err := library.Open(file, transcript.Cursor{})
	if err != nil {
		return clues
	}
	defer reader.Close()
	gitCalls := map[string]bool{}
	follow := func(event transcript.Event) {
		clues.AddBranch(reader.Header().Branch)
		switch {
		case event.Kind == transcript.Call && event.Category == transcript.Shell:
			gitCalls[strings.Clone(event.CallID)] = at.isOwnGit(event)
		case event.Kind == transcript.Call && (event.Category == transcript.Read || event.Category == transcript.Edit):
			for _, name := range at.projectFiles(library, event.Dir, event.Paths) {
				clues.AddFile(at.Root, name)
			}
		case event.Kind == transcript.Result && gitCalls[event.CallID] && event.Output != nil:
			addGitOutput(&clues, event.Output())
		}
	}
	for err == nil && reader.Offset() < mostBytes {
		err = reader.Next(follow)
	}
	clues.AddCommit(reader.Header().Commit)
	clues.AddRemote(git.RemoteName(reader.Header().Remote))
	return clues
}

// isOwnGit reports whether a command runs git, in the session's own folder and with its own remotes.
func (p place) isOwnGit(call transcript.Event) bool {
	if !strings.Contains(call.Command, "git ") || givenAddress().MatchString(call.Command) {
		return false
	}
	folders := []string{"."}
	for _, match := range otherFolder().FindAllStringSubmatch(call.Command, -1) {
		folders = append(folders, match[1])
	}
	for _, folder := range folders {
		_, isInside := cutRoot(p.resolve(call.Dir, folder), p.Root)
		if !isInside || folder == "" || strings.ContainsAny(folder, "$~`") {
			return false
		}
	}
	return true
}

func addGitOutput(clues *whose.Clues, output string) {
	for _, match := range madeCommit().FindAllStringSubmatch(output, -1) {
		clues.AddCommit(match[1])
	}
	for _, match := range ownRemote().FindAllStringSubmatch(output, -1) {
		clues.AddRemote(git.RemoteName(match[1]))
	}
}

var (
	selectBranches = newQuery[string](`
		SELECT branch FROM sessions WHERE key = :key UNION SELECT branch FROM messages WHERE session = :key`)
	selectTouched = newQuery[string](`
		SELECT path FROM calls WHERE session = :key AND category = 'read' AND path != ''
		UNION SELECT value FROM calls, json_each(nullif(edited, '')) WHERE session = :key`)
)

// storedClues is for a session whose transcript is gone.
func (ix *Index) storedClues(session sessionRow) (clues whose.Clues) {
	for _, branch := range selectBranches.all(ix, session) {
		clues.AddBranch(branch)
	}
	for _, name := range selectTouched.all(ix, session) {
		clues.AddFile(session.Root, path.Clean(name))
	}
	return clues
}
