package recall

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"mull/internal/files/jsondoc"
	"mull/internal/history"
	"mull/internal/history/cue"
	"mull/internal/text"
)

// Task is a past task, as it is recalled.
type Task struct {
	ID      string `json:"id,omitzero"`
	Session string `json:"session,omitzero"`
	// UUID is that of its prompt's record.
	UUID     string          `json:"uuid"`
	Time     time.Time       `json:"time,omitzero"`
	Prompt   string          `json:"prompt"`
	Outcome  history.Outcome `json:"outcome"`
	Verdict  string          `json:"verdict"`
	Strategy string          `json:"strategy"`
	Files    []string        `json:"files,omitzero"`
	Calls    int             `json:"calls,omitzero"`
	// Correction is what the user said was wrong, during the task or as the next message, at CorrectedAt.
	Correction  string    `json:"correction,omitempty"`
	CorrectedAt time.Time `json:"corrected_at,omitzero"`
	Score       float64   `json:"score,omitzero"`
}

// isTelling reports whether a prompt says enough to be compared with others.
func isTelling(prompt string) bool {
	const fewestWords, fewestUnspaced = 5, 18
	return len(strings.Fields(prompt)) >= fewestWords || len(prompt) >= fewestUnspaced && len(prompt) > 2*utf8.RuneCountInString(prompt)
}

func wordsOfFile(file string) []string {
	name := path.Base(file)
	return cue.Keywords(strings.ReplaceAll(strings.TrimSuffix(name, path.Ext(name)), "_", " "))
}

// numbering gives each distinct text the next number.
type numbering map[string]int

func (n numbering) of(s string, added func()) int {
	if _, known := n[s]; !known {
		n[s] = len(n)
		added()
	}
	return n[s]
}

type builder struct {
	Memory
	sessionNumbers, fileNumbers, branchNumbers numbering
	// bySession has the numbers of each session's tasks, and holders those of each word's.
	bySession, holders map[string][]int
}

func build(ix *history.Index, scope history.Scope) Memory {
	b := builder{sessionNumbers: numbering{}, fileNumbers: numbering{}, branchNumbers: numbering{}, bySession: map[string][]int{}, holders: map[string][]int{}}
	b.bounds = ix.Bounds()
	b.addSessions(ix.Sessions(scope, time.Time{}))
	ix.EachTask(scope, b.addTask)
	ix.EachRead(scope, b.addRead)
	b.addCorrections(ix.Signals(scope, history.Correction))
	encoded := make(map[string]string, len(b.holders))
	for word, holders := range b.holders {
		c := &codec{}
		c.numbers(&holders, 0)
		encoded[word] = string(c.out)
	}
	b.postings, b.holders = table(encoded), nil
	b.fixes = table(fixesBySignature(ix.Signals(scope, history.Fix)))
	return b.Memory
}

func (b *builder) addTask(task history.Task) {
	const promptLength = 140
	past := pastTask{
		session: b.sessionNumbers[task.Session], direct: task.Direct, calls: task.Calls, tokens: int(task.OutputTokens), started: task.Started.UnixMilli(), ended: task.Ended.UnixMilli(),
		branch: b.branchNumbers.of(task.Branch, func() { b.branches = append(b.branches, task.Branch) }),
	}
	var words []string
	for _, file := range task.Files {
		past.edited = append(past.edited, b.file(file))
		words = append(words, strings.Fields(b.files[b.file(file)].words)...)
	}
	if isTelling(task.Prompt) && task.Prompt[0] != '/' {
		words = slices.Compact(slices.Sorted(slices.Values(append(words, cue.Keywords(task.Prompt)...))))
		for _, word := range words {
			b.holders[word] = append(b.holders[word], len(b.tasks))
		}
		past.words = len(words)
	}
	if len(past.edited) > 0 {
		past.detail = string(jsondoc.Marshal(Task{
			UUID: task.UUID, Prompt: text.Clip(history.Headline(task.Prompt), promptLength), Outcome: task.Outcome, Verdict: task.Verdict(), Strategy: task.Strategy,
		}))
	}
	b.tasks, b.bySession[task.Session] = append(b.tasks, past), append(b.bySession[task.Session], len(b.tasks))
}

func (b *builder) addRead(session, path string, when time.Time) {
	if at := b.taskBefore(session, when); at >= 0 && !slices.Contains(b.tasks[at].read, b.file(path)) {
		b.tasks[at].read = append(b.tasks[at].read, b.file(path))
	}
}

func (b *builder) addSessions(sessions []history.Session) {
	parents := map[string]string{}
	for _, s := range sessions {
		b.sessionNumbers.of(s.ID, func() { b.sessions = append(b.sessions, pastSession{id: s.ID}) })
		parents[s.ID] = s.ForkedFrom
	}
	for i, s := range b.sessions {
		first := s.id
		for range len(parents) {
			if _, known := parents[parents[first]]; !known {
				break
			}
			first = parents[first]
		}
		b.sessions[i].family = b.sessionNumbers[first]
	}
}

func (b *builder) file(name string) int {
	return b.fileNumbers.of(name, func() { b.files = append(b.files, pastFile{name, strings.Join(wordsOfFile(name), " ")}) })
}

// taskBefore returns the session's last task that began before a time, or -1.
func (b *builder) taskBefore(session string, at time.Time) int {
	own := b.bySession[session]
	after, _ := slices.BinarySearchFunc(own, at.UnixMilli(), func(task int, at int64) int { return cmp.Compare(b.tasks[task].started, at) })
	if after == 0 {
		return -1
	}
	return own[after-1]
}

// addCorrections gives each task its first.
func (b *builder) addCorrections(newestFirst []history.Signal) {
	const length = 160
	for _, s := range newestFirst {
		if at := b.taskBefore(s.Session, s.Time); at >= 0 && b.tasks[at].detail != "" {
			b.tasks[at].detail = string(jsondoc.Doc(b.tasks[at].detail).Set("correction", text.Clip(history.Headline(s.Text), length)).Set("corrected_at", s.Time))
		}
	}
}
