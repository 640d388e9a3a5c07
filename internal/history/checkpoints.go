package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
	"mull/internal/host/transcript"
	"mull/internal/system/git"
)

func checkpointSource(project string, c *transcript.Checkpoint) source {
	return source{Key: keyOf("checkpoint", project, c.Version), Project: keyOf(project), Stamp: 1}
}

var (
	selectIsKnownInDetail = newQuery[bool]("SELECT transcript != '' OR calls > 0 FROM sessions WHERE key = :key")
	replaceCheckpoint     = newStatement(`
		INSERT OR REPLACE INTO checkpoints SELECT key, :id, :time, :summary FROM sessions WHERE key = :session`)
)

// readCheckpoints reads the sessions that have new checkpoints of Entire's.
func (u *update) readCheckpoints(repo git.Repo) error {
	all, err := transcript.Checkpoints(u.ctx, repo)
	unread := slices.DeleteFunc(all, func(c *transcript.Checkpoint) bool {
		known, _ := u.storedStamp(checkpointSource(repo.Dir, c).Key)
		return known.Stamp != 0
	})
	if len(unread) == 0 {
		return err
	}
	objects, err := repo.Objects(u.ctx)
	if err != nil {
		return err
	}
	defer objects.Close()

	bySession, err := u.groupCheckpoints(repo.Dir, unread, objects)
	var jobs []job
	for _, id := range slices.Sorted(maps.Keys(bySession)) {
		session := checkpointedSession{
			project: repo.Dir, checkpoints: bySession[id], objects: objects,
			knownInDetail: selectIsKnownInDetail.one(u.Index, params{"key": keyOf(id)}),
		}
		u.totalBytes += session.longest().Size
		jobs = append(jobs, job{
			name: "the checkpoints of session " + id,
			read: func(send func(batch)) error { return u.readCheckpointed(session, send) },
		})
	}
	u.readAll(1, jobs) // One git process serves them all.

	u.begin()
	for _, checkpoints := range bySession {
		for _, c := range checkpoints {
			u.saveCheckpoint(c)
		}
	}
	for _, c := range unread {
		u.saveSource(checkpointSource(repo.Dir, c))
	}
	u.sumUpAndCommit()
	return err
}

// groupCheckpoints returns those that may be kept by their sessions, shortest first.
// It goes on after an error, and returns the first.
func (u *update) groupCheckpoints(
	project string, all []*transcript.Checkpoint, objects *git.Objects,
) (bySession map[string][]*transcript.Checkpoint, firstErr error) {
	bySession = map[string][]*transcript.Checkpoint{}
	isForgotten := u.forgotten.recordsOf(project)
	for _, c := range all {
		if err := c.Describe(objects); firstErr == nil {
			firstErr = err
		}
		forgotten := u.forgotten.hasSession(c.Session) || isForgotten(0, millisOf(c.Time))
		expired := !c.Time.IsZero() && u.bounds.expired(c.Time)
		if c.Session != "" && !forgotten && !expired {
			bySession[c.Session] = append(bySession[c.Session], c)
		}
	}
	for _, checkpoints := range bySession {
		slices.SortFunc(checkpoints, func(a, b *transcript.Checkpoint) int {
			return cmp.Or(cmp.Compare(a.Size, b.Size), a.Time.Compare(b.Time))
		})
	}
	return bySession, firstErr
}

func (u *update) saveCheckpoint(c *transcript.Checkpoint) {
	session := keyOf(c.Session)
	saved := replaceCheckpoint.run(u.Index, params{
		"session": session, "id": keep(c.ID, nameLength), "time": millisOf(c.Time), "summary": summaryOf(c),
	})
	if saved > 0 {
		u.touched[session] = true
		u.markUnsummed(session, afterAllRows)
	}
}

// checkpointedSession is one session's checkpoints, shortest first.
type checkpointedSession struct {
	project     string
	checkpoints []*transcript.Checkpoint
	objects     *git.Objects
	// knownInDetail is set if the index has more of the session than its prompts.
	knownInDetail bool
}

func (s checkpointedSession) longest() *transcript.Checkpoint {
	return s.checkpoints[len(s.checkpoints)-1]
}

// readCheckpointed reads only the longest transcript, which holds the earlier ones.
// If that has no format that mull knows, it falls back on the prompts that Entire lists.
func (u *update) readCheckpointed(session checkpointedSession, send func(batch)) error {
	longest := session.longest()
	s := source{Key: keyOf(fromEntire, longest.Session), Project: keyOf(session.project)}
	r := longest.Open(u.store.transcripts, session.objects)
	branch := keep(longest.Branch, nameLength)

	readable := false
	e := u.newExtractor(place{Project: session.project}, longest.Session, r)
	err := e.read(u.ctx, r, s, func(b batch) {
		if len(b.records) > 0 || r.Header().Own {
			readable = true
		}
		if readable {
			b.source.State = "" // A checkpoint never grows.
			b.header.Branch = cmp.Or(b.header.Branch, branch)
			send(b)
		}
	})
	if readable || session.knownInDetail || err != nil {
		return err
	}

	e = u.newExtractor(plainPlace(session.project), longest.Session, r)
	for _, c := range session.checkpoints {
		for _, event := range u.store.transcripts.CheckpointPrompts(c, session.objects) {
			e.follow(event)
		}
	}
	b := e.cutBatch(transcript.Cursor{}, s, true)
	b.source.State = ""
	b.header.Branch = branch
	b.header.Agent = transcript.Agent(keep(strings.ToLower(longest.Agent), nameLength))
	send(b)
	return nil
}

// summaryOf returns a checkpoint's Summary as JSON, or "" if it has none.
func summaryOf(c *transcript.Checkpoint) string {
	const mostItems = 12
	fields := gjson.Parse(c.Summary)
	if !fields.IsObject() {
		return ""
	}
	items := func(paths ...string) (kept []string) {
		for _, path := range paths {
			for _, item := range fields.Get(path).Array() {
				kept = appendNew(kept, mostItems, keep(item.String(), replyLength))
			}
		}
		return kept
	}
	return string(jsondoc.Marshal(Summary{
		Intent:    keep(fields.Get("intent").Str, replyLength),
		Outcome:   keep(fields.Get("outcome").Str, replyLength),
		Learnings: items("learnings.repo", "learnings.workflow", "learnings.code.#.finding"),
		Friction:  items("friction"),
		OpenItems: items("open_items"),
	}))
}
