package history

import (
	"slices"

	"mull/internal/host/transcript"
)

// source says how far a file, a git log or a checkpoint has been read.
type source struct {
	// Project and Session are keys, and 0 while they are not known.
	Key, Project, Session int64
	// Stamp changes with the source. It is 0 while there is more to read.
	Stamp int64
	transcript.Skipped
	// State is where to go on from: a file's progress, or the tips of a log.
	State string
}

// sourceStamp is the part of a source that tells whether it needs reading.
type sourceStamp struct{ Key, Project, Stamp int64 }

var (
	selectSource  = newQuery[source]("SELECT key, project, session, stamp, state FROM sources WHERE key = :key")
	selectStamps  = newQuery[sourceStamp]("SELECT key, project, stamp FROM sources")
	replaceSource = newStatement(`
		INSERT OR REPLACE INTO sources VALUES (:key, :project, :session, :stamp, :torn, :huge, :unknown, :state)`)
)

func (ix *Index) source(key int64) (source, bool) { return selectSource.find(ix, params{"key": key}) }

func (ix *Index) saveSource(s source) { replaceSource.run(ix, s) }

func (u *update) storedStamp(key int64) (stamp sourceStamp, found bool) {
	if u.stamps != nil {
		stamp, found = u.stamps[key]
		return stamp, found
	}
	s, found := u.source(key)
	return sourceStamp{Key: key, Project: s.Project, Stamp: s.Stamp}, found
}

func stampOf(file transcript.Found) int64 { return file.Modified*31 + file.Size }

// chooseFiles settles which transcripts the update looks at.
func (u *update) chooseFiles() {
	u.stamps = nil
	u.files, u.narrow = u.requestedFiles()
	if u.narrow {
		return
	}
	u.files = u.walk()
	u.stamps = make(map[int64]sourceStamp, len(u.files))
	selectStamps.each(u.Index, params{}, func(s sourceStamp) { u.stamps[s.Key] = s })
}

// walk finds the transcripts of every host.
func (u *update) walk() []transcript.Found {
	if u.walked {
		return u.everyFile
	}
	u.walked = true
	for _, place := range u.store.transcripts.Places() {
		files, problems := place.Find()
		u.everyFile = append(u.everyFile, files...)
		u.report.Problems = append(u.report.Problems, problems...)
	}
	return u.everyFile
}

// requestedFiles returns those that the request names, if it is safe to look at no others.
func (u *update) requestedFiles() (files []transcript.Found, safe bool) {
	if len(u.Transcripts) == 0 || u.All || u.haveBoundsChanged() || !u.wasFullyRead() {
		return nil, false
	}
	for _, path := range u.Transcripts {
		found := u.store.transcripts.FilesOf(path)
		// A transcript that has never been read may be a fork, and its parent must be read first.
		if len(found) > 0 && !u.wasLookedAt(found[0]) {
			return nil, false
		}
		for _, file := range found {
			if !slices.ContainsFunc(files, func(other transcript.Found) bool { return other.Path == file.Path }) {
				files = append(files, file)
			}
		}
	}
	return files, true
}

// wasLookedAt reports whether a file has been read before, or has been passed over for good.
func (u *update) wasLookedAt(file transcript.Found) bool {
	s, _ := u.source(keyOf(file.Path))
	return s.Project != 0 && (s.Session != 0 || s.Stamp != 0)
}

// fullReadingKey is that of the source which records that an update of a whole scope has come to its end.
func fullReadingKey(scope Scope) int64 { return keyOf("full reading", scope.only()) }

func (u *update) markFullyRead() {
	u.saveSource(source{Key: fullReadingKey(u.Scope), Stamp: 1})
}

func (u *update) wasFullyRead() bool {
	_, ofProject := u.source(fullReadingKey(u.Scope))
	_, ofAll := u.source(fullReadingKey(Scope{All: true}))
	return ofProject || ofAll
}

// changedFiles leaves out those that are known to be of another project.
func (u *update) changedFiles() (changed []transcript.Found) {
	project := keyOf(u.Project)
	for _, file := range u.files {
		known, found := u.storedStamp(keyOf(file.Path))
		inScope := u.All || known.Project == project || known.Project == 0
		if !found || (inScope && known.Stamp != stampOf(file)) {
			changed = append(changed, file)
		}
	}
	return changed
}

// sessionFile is where a session's transcript was last seen.
type sessionFile struct {
	Key        int64
	Transcript string
	Lost       bool
}

var selectSessionFiles = newQuery[sessionFile](`
	SELECT key, transcript, lost FROM sessions WHERE project = :scope AND transcript != ''`)

// movedTranscripts returns the sessions whose transcripts have gone or come back.
func (u *update) movedTranscripts() (moved []sessionFile) {
	if u.narrow {
		return nil
	}
	present := make(map[string]bool, len(u.files))
	for _, file := range u.files {
		present[file.Path] = true
	}
	selectSessionFiles.each(u.Index, params{"scope": u.only()}, func(s sessionFile) {
		cameBack := s.Lost && present[s.Transcript]
		// One that was not found may only be in a folder that this process does not look in.
		went := !s.Lost && !present[s.Transcript] && isGone(s.Transcript)
		if cameBack || went {
			moved = append(moved, s)
		}
	})
	return moved
}

var (
	toggleLost = newQuery[sessionRow](`UPDATE sessions SET lost = NOT lost WHERE key = :key RETURNING id, project`)
	// A state has words of the transcript's last turn, which need not be kept if it cannot go on.
	clearLostStates = newStatement(`
		UPDATE sources SET state = '' WHERE state != '' AND session IN (SELECT key FROM sessions WHERE lost)`)
)

func (u *update) markLost() {
	moved := u.movedTranscripts()
	if len(moved) == 0 {
		return
	}
	u.transact(func() {
		for _, file := range moved {
			session := toggleLost.one(u.Index, file)
			u.note(session.Project, changedSession, session.ID)
		}
		clearLostStates.run(u.Index, params{})
		u.markCopyDue()
	})
}
