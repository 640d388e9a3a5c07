package recall

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// taskTable holds the tasks of many sessions, a row for each. It is laid out in columns
// because the cache reads a few long slices much faster than many small structs.
type taskTable struct {
	// Rows refer to sessions, files and branches by their places in these lists.
	Sessions   []string
	ForkedFrom []string
	Files      []string
	FileWords  []string
	Branches   []string
	// FirstRow has the row at which each session's tasks begin.
	FirstRow []int32

	// These columns have the fields of taskRecord.
	Session, Branch, Calls, Tokens, Direct, WordCount []int32
	Started, Ended                                    []int64
	Edited, Read                                      lists

	// ByStart has the rows in the order of their tasks' starts.
	ByStart []int32
	// Words is sorted, and RowsByWord has for each word the rows whose tasks have it.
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

func (l *lists) at(i int32) []int32 {
	if i == 0 {
		return l.Items[:l.Ends[0]]
	}
	return l.Items[l.Ends[i-1]:l.Ends[i]]
}

// rowsWith returns the rows whose tasks have a word.
func (t *taskTable) rowsWith(word string) []int32 {
	at, found := slices.BinarySearch(t.Words, word)
	if !found {
		return nil
	}
	return t.RowsByWord.at(int32(at))
}

// numbering gives each distinct name the next number.
type numbering struct {
	names   []string
	numbers map[string]int32
}

func numberingOf(names []string) numbering {
	n := numbering{names: slices.Clip(names), numbers: make(map[string]int32, len(names))}
	for i, name := range names {
		n.numbers[name] = int32(i)
	}
	return n
}

func (n *numbering) of(name string) int32 {
	number, known := n.numbers[name]
	if known {
		return number
	}
	number = int32(len(n.names))
	n.numbers[name] = number
	n.names = append(n.names, name)
	return number
}

func (n *numbering) ofEach(names []string) []int32 {
	numbers := make([]int32, len(names))
	for i, name := range names {
		numbers[i] = n.of(name)
	}
	return numbers
}

// tableBuilder makes a taskTable, a session at a time.
type tableBuilder struct {
	table           taskTable
	files, branches numbering
	rowsByWord      map[string][]int32
}

// newTableBuilder starts a table with no rows, which gives an earlier table's files and branches the same numbers.
func newTableBuilder(earlier *taskTable) *tableBuilder {
	return &tableBuilder{
		table:      taskTable{FileWords: slices.Clip(earlier.FileWords)},
		files:      numberingOf(earlier.Files),
		branches:   numberingOf(earlier.Branches),
		rowsByWord: map[string][]int32{},
	}
}

func (b *tableBuilder) add(record sessionRecord) {
	t := &b.table
	session := int32(len(t.Sessions))
	t.Sessions = append(t.Sessions, record.ID)
	t.ForkedFrom = append(t.ForkedFrom, record.ForkedFrom)
	t.FirstRow = append(t.FirstRow, int32(len(t.Session)))
	for _, task := range record.Tasks {
		row := int32(len(t.Session))
		t.Session = append(t.Session, session)
		t.Branch = append(t.Branch, b.branches.of(task.Branch))
		t.Calls = append(t.Calls, int32(task.Calls))
		t.Tokens = append(t.Tokens, int32(task.Tokens))
		t.Direct = append(t.Direct, int32(task.Direct))
		t.WordCount = append(t.WordCount, int32(len(task.Words)))
		t.Started = append(t.Started, task.Started)
		t.Ended = append(t.Ended, task.Ended)
		t.Edited.add(b.files.ofEach(task.Edited))
		t.Read.add(b.files.ofEach(task.Read))
		t.ByStart = append(t.ByStart, row)
		for _, word := range task.Words {
			b.rowsByWord[word] = append(b.rowsByWord[word], row)
		}
	}
}

func (b *tableBuilder) finish() *taskTable {
	t := &b.table
	t.Branches = b.branches.names
	t.Files = b.files.names
	for _, file := range t.Files[len(t.FileWords):] {
		t.FileWords = append(t.FileWords, strings.Join(wordsOfFile(file), " "))
	}
	slices.SortStableFunc(t.ByStart, func(a, b int32) int { return t.startOf(a).compare(t.startOf(b)) })
	t.Words = slices.Sorted(maps.Keys(b.rowsByWord))
	for _, word := range t.Words {
		t.RowsByWord.add(b.rowsByWord[word])
	}
	return t
}

// start orders tasks. The session settles a tie, so that the order does not depend on how the memory was made.
type start struct {
	millis  int64
	session string
}

func (s start) compare(other start) int {
	if s.millis != other.millis {
		return cmp.Compare(s.millis, other.millis)
	}
	return strings.Compare(s.session, other.session)
}

func (t *taskTable) startOf(row int32) start {
	return start{millis: t.Started[row], session: t.Sessions[t.Session[row]]}
}
