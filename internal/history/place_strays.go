package history

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"mull/internal/files/cache"
	"mull/internal/history/whose"
	"mull/internal/host/transcript"
	"mull/internal/system/parallel"
)

// stray is a session whose folder is gone, with nothing to say whose that was.
type stray struct {
	// session has no more than its key and place while it is not indexed.
	session sessionRow
	indexed bool
	// file is its own transcript, if that is there, and unread are those of its files that are not indexed.
	file   transcript.Found
	unread []transcript.Found
}

// cachedClues are a session's clues as of one state of its transcript.
type cachedClues struct {
	Stamp int64
	Clues whose.Clues
}

var insertPlaced = newStatement("INSERT OR IGNORE INTO placed VALUES (:key)")

// placedCandidates returns the files to read. Strays are placed first, so that the settings and the scope apply to
// the right project. That asks every repository, and so is done only at a scope's first reading, for a new stray,
// and when the whole index is checked.
func (u *update) placedCandidates() []*candidate {
	if !u.Verify && !u.hasYetToPlace() {
		candidates := u.candidates(u.changedFiles())
		if u.narrow || !u.hasNewStray(candidates) {
			return candidates
		}
	}
	u.placeStrays()
	return u.candidates(u.changedFiles())
}

// placingKey is that of the source which records that strays were placed in an update of a scope.
func placingKey(scope Scope) int64 { return keyOf("placing", scope.only()) }

func (u *update) hasYetToPlace() bool {
	_, hasPlaced := u.source(placingKey(u.Scope))
	return !hasPlaced && !u.narrow
}

func (u *update) hasNewStray(candidates []*candidate) bool {
	atlas := u.atlas()
	return slices.ContainsFunc(candidates, func(c *candidate) bool {
		return c.noted == 0 && !c.from.Cursor.Subagent && !c.from.Cursor.Own && atlas.isStray(c.from.Place)
	})
}

// placeStrays gives each stray to the repository that its clues point at, if they point at just one.
func (u *update) placeStrays() {
	atlas := u.atlas()
	atlas.note(u.Project)
	strays := u.findStrays(atlas)
	verdicts := u.judge(strays, atlas)
	if u.ctx.Err() != nil {
		return
	}
	u.transact(func() {
		for i, s := range strays {
			if verdicts[i] != "" {
				u.settle(s, verdicts[i])
			}
		}
		u.saveSource(source{Key: placingKey(u.Scope), Project: keyOf(u.only()), Stamp: 1})
	})
}

var selectPlacedByFolder = newQuery[sessionRow](`
	SELECT key, project, root, dir, transcript FROM sessions WHERE source != :source AND key NOT IN (SELECT key FROM placed)`)

// findStrays also makes known to the atlas the repositories of which only unread transcripts tell.
func (u *update) findStrays(atlas *atlas) []*stray {
	files := make(map[string]transcript.Found, len(u.files))
	for _, file := range u.files {
		files[file.Path] = file
	}
	byKey := map[int64]*stray{}
	for _, session := range selectPlacedByFolder.all(u.Index, params{"source": fromEntire}) {
		if atlas.isStray(session.place()) {
			byKey[session.Key] = &stray{session: session, indexed: true, file: files[session.Transcript]}
		}
	}
	unread := u.unreadFiles(atlas)
	for _, c := range unread {
		key := keyOf(c.from.Cursor.Session)
		at := atlas.placeSession(c.from.Cursor.Dir, time.Unix(0, c.born))
		_, isIndexed := u.sessionRow(key)
		isNew := !isIndexed && !c.from.Cursor.Subagent && !u.forgotten.hasSession(c.from.Cursor.Session)
		if isNew && atlas.isStray(at) && !u.bounds.excludes(at) {
			byKey[key] = &stray{session: sessionRow{Key: key, Project: at.Project, Root: at.Root, Dir: at.Dir}, file: c.Found}
		}
	}
	atlas.byKey = nil
	repositories := atlas.repositories()
	for _, c := range unread {
		key := keyOf(c.from.Cursor.Session)
		switch s := byKey[key]; {
		case s == nil:
		case !s.indexed && repositories[c.noted] != "" && !c.from.Cursor.Subagent:
			delete(byKey, key) // Its project was noted while its folder was there.
		default:
			s.unread = append(s.unread, c.Found)
		}
	}
	return slices.Collect(maps.Values(byKey))
}

// unreadFiles looks at the start of each that is not indexed, but at only one for each repository. Shorter folders come first.
func (u *update) unreadFiles(atlas *atlas) (unread []*candidate) {
	inRepository := map[int64]bool{}
	for key := range atlas.repositories() {
		inRepository[key] = true
	}
	for _, file := range u.files {
		stamp, _ := u.storedStamp(keyOf(file.Path))
		if inRepository[stamp.Project] {
			continue
		}
		known, _ := u.source(keyOf(file.Path))
		if known.Session != 0 {
			continue
		}
		from, err := u.progressOf(file, known)
		if err != nil || from.Cursor.Dir == "" || from.Cursor.Own {
			continue
		}
		if !isGone(from.Cursor.Dir) {
			identity := atlas.place(from.Cursor.Dir).Project
			inRepository[keyOf(identity)] = atlas.isOwnProject(identity)
		}
		unread = append(unread, newCandidate(file, from, known))
	}
	slices.SortStableFunc(unread, func(a, b *candidate) int {
		return cmp.Compare(len(a.from.Cursor.Dir), len(b.from.Cursor.Dir))
	})
	return unread
}

// judge returns the repository of each stray, or "".
func (u *update) judge(strays []*stray, atlas *atlas) []string {
	repositories := slices.Sorted(maps.Values(atlas.repositories()))
	// A repository of the whole home folder has every name and most files, and so proves nothing.
	repositories = slices.DeleteFunc(repositories, func(identity string) bool { return identity == atlas.home })
	if len(strays) == 0 || len(repositories) == 0 {
		return make([]string, len(strays))
	}
	return whose.Judge(u.ctx, u.withClues(strays), repositories)
}

// withClues reads only the transcripts that have changed since their clues were last taken.
func (u *update) withClues(strays []*stray) []whose.Session {
	file := cache.File[map[int64]cachedClues]{Path: u.store.paths.Clues(), Format: whose.Format}
	before, _ := file.Load()
	read := parallel.Map(strays, func(s *stray) cachedClues {
		stored, found := before[s.session.Key]
		if s.file.Path == "" || found && stored.Stamp == stampOf(s.file) || u.ctx.Err() != nil {
			return stored
		}
		at := place{}.asRecorded(s.session.Dir)
		return cachedClues{Stamp: stampOf(s.file), Clues: cluesInFile(u.store.transcripts, s.file.Path, at)}
	})
	after := map[int64]cachedClues{}
	sessions := make([]whose.Session, len(strays))
	for i, s := range strays {
		if read[i].Stamp == 0 {
			read[i].Clues = u.storedClues(s.session)
		}
		after[s.session.Key] = read[i]
		sessions[i] = whose.Session{Dir: s.session.place().slashed(s.session.Dir), Clues: read[i].Clues}
	}
	_ = file.Save(after) // They are otherwise read again.
	return sessions
}

// settle puts a stray in a project. Its unread files are read by that project's next update, or by this one.
func (u *update) settle(s *stray, project string) {
	insertPlaced.run(u.Index, s.session)
	if s.indexed {
		u.rehome([]int64{s.session.Key}, project)
		u.noteEverything(s.session.Project)
		u.noteEverything(project)
	}
	for _, file := range s.unread {
		noted := source{Key: keyOf(file.Path), Project: keyOf(project)}
		u.saveSource(noted)
		u.stamps[noted.Key] = sourceStamp{Key: noted.Key, Project: noted.Project}
	}
}

// SessionsByFolder counts the indexed sessions of each project, and the strays, indexed or not, by their own folders.
// Those that lie below the project named except are left to it.
func (s *Store) SessionsByFolder(ctx context.Context, except string) (counts map[string]int, err error) {
	u, err := s.newUpdate(Request{Scope: Scope{All: true}})
	if err != nil {
		return nil, err
	}
	err = s.Read(ctx, func(ix *Index) error {
		counts = map[string]int{}
		for _, holding := range ix.Holdings() {
			counts[holding.Project] = holding.Sessions
		}
		u.Index = ix
		u.forgotten, err = s.readForgotten()
		u.chooseFiles()
		atlas := ix.atlas()
		for _, stray := range u.findStrays(atlas) {
			folder := stray.session.Project
			if folder != except && !isGone(folder) {
				folder = stray.session.Dir
			}
			if !stray.indexed || folder != stray.session.Project {
				counts[folder]++
			}
		}
		return err
	})
	return counts, err
}
