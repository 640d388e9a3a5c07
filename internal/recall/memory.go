package recall

import (
	"slices"
	"time"

	"mull/internal/history"
)

// Memory is a project's past tasks, ready to be searched. The zero value is that of a project with no past.
// It is for one goroutine at a time. Tasks refer to sessions, files and branches by their places in its lists.
type Memory struct {
	// sessions has their ids, and parents the id that each fork was made from.
	sessions []string
	parents  map[string]string
	// files has their paths, and fileWords the keywords of each one's name, with spaces between.
	files, fileWords []string
	branches         []string
	// tasks are in the order of their starts.
	tasks []pastTask

	// parts are kept for their lists of words.
	parts []*memoryPart
	// details has those of the recent sessions, and of the settled ones that loadDetails has been asked for.
	details     map[string][]taskDetail
	loadDetails func(session string) []taskDetail
}

// pastTask is a row of one of a memory's tables. It copies only what every search looks at,
// since each prompt pays for the room that all the tasks take.
type pastTask struct {
	part               *memoryPart
	row                int32
	session, wordCount int32
	started, ended     int64
}

func (t *pastTask) edited() []int32 { return t.part.Edited.at(t.row) }
func (t *pastTask) read() []int32   { return t.part.Read.at(t.row) }
func (t *pastTask) direct() int     { return int(t.part.Direct[t.row]) }
func (t *pastTask) branch() int32   { return t.part.Branch[t.row] }
func (t *pastTask) calls() int      { return int(t.part.Calls[t.row]) }
func (t *pastTask) tokens() int     { return int(t.part.Tokens[t.row]) }

// ordinal is the task's place among those of its session.
func (t *pastTask) ordinal() int { return int(t.row - t.part.FirstRow[t.part.Session[t.row]]) }

// memoryPart is a table whose rows have been taken into a Memory.
type memoryPart struct {
	*taskTable
	// firstSession is the memory's number for the table's first session.
	firstSession int32
	// taskOfRow has each row's place among the memory's tasks, or -1 if the row has been replaced.
	taskOfRow []int32
}

// newMemory joins the settled tasks and the recent ones.
func newMemory(settled *taskTable, recent recentPart, loadDetails func(session string) []taskDetail) *Memory {
	// The recent table goes on with the settled one's numbers for files and branches, so it names all of both.
	builder := newTableBuilder(settled)
	details := map[string][]taskDetail{}
	for _, session := range recent.Sessions {
		builder.add(session)
		details[session.ID] = session.Details
	}
	latest := builder.finish()

	older := newMemoryPart(settled, 0)
	newer := newMemoryPart(latest, len(settled.Sessions))
	m := &Memory{
		sessions:    slices.Concat(settled.Sessions, latest.Sessions),
		parents:     parentsOf(settled, recent),
		files:       latest.Files,
		fileWords:   latest.FileWords,
		branches:    latest.Branches,
		tasks:       make([]pastTask, 0, len(settled.ByStart)+len(latest.ByStart)),
		parts:       []*memoryPart{older, newer},
		details:     details,
		loadDetails: loadDetails,
	}
	m.mergeTasks(older, newer, recent.replaced())
	return m
}

// mergeTasks adds the tasks of two parts in the order of their starts, but not the older tasks of replaced sessions.
func (m *Memory) mergeTasks(older, newer *memoryPart, replaced map[string]bool) {
	isReplaced := make([]bool, len(older.Sessions))
	for i, id := range older.Sessions {
		isReplaced[i] = replaced[id]
	}
	waiting := newer.ByStart
	for _, row := range older.ByStart {
		if isReplaced[older.Session[row]] {
			continue
		}
		for len(waiting) > 0 && newer.startOf(waiting[0]).compare(older.startOf(row)) < 0 {
			m.addTask(newer, waiting[0])
			waiting = waiting[1:]
		}
		m.addTask(older, row)
	}
	for _, row := range waiting {
		m.addTask(newer, row)
	}
}

func newMemoryPart(table *taskTable, firstSession int) *memoryPart {
	return &memoryPart{
		taskTable:    table,
		firstSession: int32(firstSession),
		taskOfRow:    slices.Repeat([]int32{-1}, len(table.ByStart)),
	}
}

// parentsOf returns the session that each fork was made from, where the project has both.
func parentsOf(settled *taskTable, recent recentPart) map[string]string {
	forkedFrom := make(map[string]string, len(settled.Sessions))
	for i, id := range settled.Sessions {
		forkedFrom[id] = settled.ForkedFrom[i]
	}
	for _, session := range recent.Sessions {
		if session.Gone {
			delete(forkedFrom, session.ID)
		} else {
			forkedFrom[session.ID] = session.ForkedFrom
		}
	}
	parents := map[string]string{}
	for id, parent := range forkedFrom {
		if _, known := forkedFrom[parent]; known {
			parents[id] = parent
		}
	}
	return parents
}

func (m *Memory) addTask(part *memoryPart, row int32) {
	part.taskOfRow[row] = int32(len(m.tasks))
	m.tasks = append(m.tasks, pastTask{
		part:      part,
		row:       row,
		session:   part.firstSession + part.Session[row],
		wordCount: part.WordCount[row],
		started:   part.Started[row],
		ended:     part.Ended[row],
	})
}

// tasksWith returns the places of the tasks that have a word.
func (m *Memory) tasksWith(word string) []int32 {
	var tasks []int32
	for _, part := range m.parts {
		rows := part.rowsWith(word)
		tasks = slices.Grow(tasks, len(rows))
		for _, row := range rows {
			if task := part.taskOfRow[row]; task >= 0 {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// familyOf reports for each session whether it is the given one, or related to it by forks.
func (m *Memory) familyOf(session string) []bool {
	related := make([]bool, len(m.sessions))
	root := m.rootOf(session)
	for i, id := range m.sessions {
		related[i] = m.rootOf(id) == root
	}
	return related
}

// rootOf follows a session's forks back to the first.
func (m *Memory) rootOf(session string) string {
	// The limit ends a circle of forks, which only damaged transcripts can make.
	for range len(m.parents) {
		parent, isFork := m.parents[session]
		if !isFork {
			break
		}
		session = parent
	}
	return session
}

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

// task returns all that is known of a task that has edits. If ok is false, its details cannot be read.
func (m *Memory) task(i int) (task Task, ok bool) {
	past := m.tasks[i]
	session := m.sessions[past.session]
	details, loaded := m.details[session]
	if !loaded {
		details = m.loadDetails(session)
		m.details[session] = details
	}
	if past.ordinal() >= len(details) {
		return Task{}, false
	}
	detail := details[past.ordinal()]
	return Task{
		ID:          m.taskID(i),
		Session:     session,
		UUID:        detail.UUID,
		Time:        time.UnixMilli(past.started).UTC(),
		Prompt:      detail.Prompt,
		Outcome:     detail.Outcome,
		Verdict:     detail.Verdict,
		Strategy:    detail.Strategy,
		Files:       m.paths(past.edited()),
		Calls:       past.calls(),
		Correction:  detail.Correction,
		CorrectedAt: detail.CorrectedAt,
	}, true
}

func (m *Memory) taskID(i int) string {
	return history.TaskID(m.sessions[m.tasks[i].session], time.UnixMilli(m.tasks[i].started))
}

func (m *Memory) paths(files []int32) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = m.files[file]
	}
	return paths
}
