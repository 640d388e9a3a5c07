package recall

import (
	"iter"
	"maps"
)

// Memory is a project's past tasks, ready to be searched. The zero value is that of a project with no past.
// It is for one goroutine at a time.
type Memory struct {
	parts []memoryPart
	// parents has the session that each fork was made from.
	parents map[string]string
	// details has the tasks of the recent sessions, and of the settled ones that loadDetails has been asked for.
	details     map[string][]taskRecord
	loadDetails func(session string) []taskRecord
}

// memoryPart is a table, without the sessions that a later part has again.
type memoryPart struct {
	table *taskTable
	// isReplaced is in the order of the table's sessions.
	isReplaced []bool
}

func newMemoryPart(table *taskTable, replaced map[string]bool) memoryPart {
	part := memoryPart{table: table, isReplaced: make([]bool, len(table.Sessions))}
	for i, session := range table.Sessions {
		part.isReplaced[i] = replaced[session]
	}
	return part
}

// newMemory joins the settled tasks and the recent ones.
func newMemory(settled *taskTable, recent recentPart, loadDetails func(session string) []taskRecord) *Memory {
	m := &Memory{parents: map[string]string{}, details: map[string][]taskRecord{}, loadDetails: loadDetails}
	maps.Copy(m.parents, settled.Parents)
	builder := newTableBuilder()
	for _, session := range recent.Sessions {
		builder.add(session)
		m.details[session.ID] = session.Tasks
		delete(m.parents, session.ID)
	}
	latest := builder.finish()
	maps.Copy(m.parents, latest.Parents)
	m.parts = []memoryPart{newMemoryPart(settled, recent.replaced()), newMemoryPart(latest, nil)}
	return m
}

// sharing yields every task whose request stands alone, with the number of the given words that it has.
func (m *Memory) sharing(words []string) iter.Seq2[pastTask, int] {
	return func(yield func(pastTask, int) bool) {
		for _, part := range m.parts {
			for row, shared := range part.table.countShared(words) {
				isReplaced := part.isReplaced[part.table.Session[row]]
				if !isReplaced && !yield(pastTask{table: part.table, row: row}, shared) {
					return
				}
			}
		}
	}
}

// tasksOf returns all of a session's tasks, or none if they cannot be read.
func (m *Memory) tasksOf(session string) []taskRecord {
	tasks, loaded := m.details[session]
	if !loaded && m.loadDetails != nil {
		tasks = m.loadDetails(session)
		m.details[session] = tasks
	}
	return tasks
}

// onwardFrom returns a task's record, and then those of the rest of its session. It is empty if they cannot be read.
func (m *Memory) onwardFrom(task pastTask) []taskRecord {
	tasks := m.tasksOf(task.session())
	return tasks[min(task.ordinal(), len(tasks)):]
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
