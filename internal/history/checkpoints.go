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

// readCheckpoints reads, for each session with a new checkpoint, only its longest transcript, which holds the earlier ones.
func (u *update) readCheckpoints(repo git.Repo) error {
	all, err := transcript.Checkpoints(u.ctx, repo)
	sourceOf := func(c *transcript.Checkpoint) source {
		return source{key: keyOf("checkpoint", repo.Dir, c.Version), project: keyOf(repo.Dir), stamp: 1}
	}
	all = slices.DeleteFunc(all, func(c *transcript.Checkpoint) bool { return u.known[sourceOf(c).key].stamp != 0 })
	if len(all) == 0 {
		return err
	}
	objects, err := repo.Objects(u.ctx)
	if err != nil {
		return err
	}
	defer objects.Close()

	bySession := map[string][]*transcript.Checkpoint{}
	forgotten := u.forgotten.recordsOf(repo.Dir)
	for _, c := range all {
		err = cmp.Or(err, c.Describe(objects))
		if c.Session != "" && !u.forgotten.hasSession(c.Session) && !forgotten(0, millisOf(c.Time)) && !u.bounds.expired(cmp.Or(c.Time, u.bounds.now)) {
			bySession[c.Session] = append(bySession[c.Session], c)
		}
	}
	var jobs []job
	for _, id := range slices.Sorted(maps.Keys(bySession)) {
		checkpoints := bySession[id]
		slices.SortFunc(checkpoints, func(a, b *transcript.Checkpoint) int {
			return cmp.Or(cmp.Compare(a.Size, b.Size), a.Time.Compare(b.Time))
		})
		known := u.number("SELECT count(*) FROM sessions WHERE key = ? AND (transcript != '' OR calls > 0)", keyOf(id)) > 0
		u.total += checkpoints[len(checkpoints)-1].Size
		jobs = append(jobs, job{"the checkpoints of session " + id, func(send func(batch)) error {
			return u.readCheckpointed(repo.Dir, checkpoints, known, objects, send)
		}})
	}
	u.ingestWith(1, jobs)

	u.script("BEGIN IMMEDIATE")
	for id, checkpoints := range bySession {
		for _, c := range checkpoints {
			if u.exec("INSERT OR REPLACE INTO checkpoints SELECT key, ?, ?, ? FROM sessions WHERE key = ?", keep(c.ID, nameLength), millisOf(c.Time), summaryOf(c), keyOf(id)) > 0 {
				u.unsummed = append(u.unsummed, keyOf(id))
			}
		}
	}
	for _, c := range all {
		u.saveSource(sourceOf(c))
	}
	u.commit()
	return err
}

// readCheckpointed falls back on the prompts that Entire lists, unless the session is known in more detail.
func (u *update) readCheckpointed(project string, checkpoints []*transcript.Checkpoint, known bool, objects *git.Objects, send func(batch)) error {
	longest := checkpoints[len(checkpoints)-1]
	s := source{key: keyOf(fromEntire, longest.Session), project: keyOf(project)}
	r := longest.Open(u.store.transcripts, objects)
	d := u.newDigest(place{Project: project}, longest.Session, r)
	readable := false
	err := d.read(r, s, func(b batch) {
		if readable = readable || len(b.records) > 0 || r.Header().Own; readable {
			b.source.state, b.header.Branch = "", cmp.Or(b.header.Branch, keep(longest.Branch, nameLength))
			send(b)
		}
	})
	if readable || known || err != nil {
		return err
	}
	d = u.newDigest(place{project, project, project, project}, longest.Session, r)
	for _, c := range checkpoints {
		for _, event := range c.Prompts(objects) {
			d.follow(event)
		}
	}
	b := d.cut(transcript.Cursor{}, s, true)
	b.source.state, b.header.Branch, b.header.Agent = "", keep(longest.Branch, nameLength), transcript.Agent(keep(strings.ToLower(longest.Agent), nameLength))
	send(b)
	return nil
}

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
		Intent: keep(fields.Get("intent").Str, replyLength), Outcome: keep(fields.Get("outcome").Str, replyLength),
		Learnings: items("learnings.repo", "learnings.workflow", "learnings.code.#.finding"), Friction: items("friction"), OpenItems: items("open_items"),
	}))
}
