package recall

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"mull/internal/history"
)

// taskTable has a row for each task whose request stands alone, with what every prompt is compared with.
// It is laid out in columns because the cache reads a few long slices much faster than many small structs.
type taskTable struct {
	// Rows refer to sessions and files by their places in these lists.
	Sessions, Files []string
	// Parents has the session that each fork was made from.
	Parents map[string]string

	// Ordinal is the task's place among those of its session. The other columns are as in taskRecord.
	Session, Ordinal, Direct, WordCount []int32
	Started, Ended                      []int64
	Edited                              lists

	// Words is sorted, and RowsByWord has for each word the rows whose requests have it.
	Words      []string
	RowsByWord lists
}

// lists is a column of lists, laid end to end.
type lists struct {
	Items []int32
	Ends  []int32
}

func (l *lists) add(list []int32) {
	l.Items = append(l.Items, list...)
	l.Ends = append(l.Ends, int32(len(l.Items)))
}

func (l *lists) at(i int) []int32 {
	if i == 0 {
		return l.Items[:l.Ends[0]]
	}
	return l.Items[l.Ends[i-1]:l.Ends[i]]
}

// countShared returns for each row how many of the words its request has.
func (t *taskTable) countShared(words []string) []int {
	counts := make([]int, len(t.Session))
	for _, word := range words {
		if at, found := slices.BinarySearch(t.Words, word); found {
			for _, row := range t.RowsByWord.at(at) {
				counts[row]++
			}
		}
	}
	return counts
}

// pastTask is a row of a table.
type pastTask struct {
	table *taskTable
	row   int
}

func (t pastTask) session() string { return t.table.Sessions[t.table.Session[t.row]] }
func (t pastTask) ordinal() int    { return int(t.table.Ordinal[t.row]) }
func (t pastTask) wordCount() int  { return int(t.table.WordCount[t.row]) }
func (t pastTask) started() int64  { return t.table.Started[t.row] }
func (t pastTask) ended() int64    { return t.table.Ended[t.row] }
func (t pastTask) hasEdits() bool  { return len(t.table.Edited.at(t.row)) > 0 }
func (t pastTask) id() string      { return history.TaskID(t.session(), time.UnixMilli(t.started())) }

// files returns a new list of those that the task edited.
func (t pastTask) files() []string {
	var files []string
	for _, file := range t.table.Edited.at(t.row) {
		files = append(files, t.table.Files[file])
	}
	return files
}

func (t pastTask) directFiles() []string { return t.files()[:t.table.Direct[t.row]] }

// editedDirectly reports whether any of the direct files passes a test. It makes no list, since every task is asked.
func (t pastTask) editedDirectly(test func(file string) bool) bool {
	direct := t.table.Edited.at(t.row)[:t.table.Direct[t.row]]
	return slices.ContainsFunc(direct, func(file int32) bool { return test(t.table.Files[file]) })
}

// latestFirst lets the session settle a tie, so that the order does not depend on how the memory was made.
func latestFirst(a, b pastTask) int {
	return cmp.Or(cmp.Compare(b.started(), a.started()), strings.Compare(b.session(), a.session()))
}

// tableBuilder makes a taskTable, a session at a time.
type tableBuilder struct {
	table       taskTable
	fileNumbers map[string]int32
	rowsByWord  map[string][]int32
}

func newTableBuilder() *tableBuilder {
	return &tableBuilder{
		table:       taskTable{Parents: map[string]string{}},
		fileNumbers: map[string]int32{},
		rowsByWord:  map[string][]int32{},
	}
}

func (b *tableBuilder) add(record sessionRecord) {
	t := &b.table
	session := int32(len(t.Sessions))
	t.Sessions = append(t.Sessions, record.ID)
	if record.ForkedFrom != "" {
		t.Parents[record.ID] = record.ForkedFrom
	}
	for ordinal, task := range record.Tasks {
		subject := record.Subjects[ordinal]
		if len(subject) == 0 {
			continue
		}
		row := int32(len(t.Session))
		t.Session = append(t.Session, session)
		t.Ordinal = append(t.Ordinal, int32(ordinal))
		t.Direct = append(t.Direct, int32(task.Direct))
		t.WordCount = append(t.WordCount, int32(len(subject)))
		t.Started = append(t.Started, task.Started)
		t.Ended = append(t.Ended, task.Ended)
		t.Edited.add(b.numbersOf(task.Edited))
		for _, word := range subject {
			b.rowsByWord[word] = append(b.rowsByWord[word], row)
		}
	}
}

// numbersOf gives each new file the next number.
func (b *tableBuilder) numbersOf(files []string) []int32 {
	var numbers []int32
	for _, file := range files {
		if _, known := b.fileNumbers[file]; !known {
			b.fileNumbers[file] = int32(len(b.table.Files))
			b.table.Files = append(b.table.Files, file)
		}
		numbers = append(numbers, b.fileNumbers[file])
	}
	return numbers
}

func (b *tableBuilder) finish() *taskTable {
	t := &b.table
	t.Words = slices.Sorted(maps.Keys(b.rowsByWord))
	for _, word := range t.Words {
		t.RowsByWord.add(b.rowsByWord[word])
	}
	return t
}
