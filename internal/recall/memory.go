// Package recall picks, with no model, the lessons, past tasks and known fixes that bear on what an agent is doing.
// It speaks rarely: a hint that is wrong costs more than one that is missing.
//
// Start at Ask for a prompt, and at Session for what happens during a task. Both read a project's
// Memory, a compact copy of its history, so that a hook need not open the index.
package recall

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"mull/internal/files/safefile"
	"mull/internal/history"
)

// memoryFormat must change whenever what is in a memory, or how words are cut, does.
const memoryFormat = "mull recall 3 "

// Memory is a project's tasks and fixes. The zero value is that of a project with no past.
type Memory struct {
	// bounds are those that the index had been pruned to.
	bounds   string
	sessions []pastSession
	files    []pastFile
	branches []string
	// tasks are in the order of their starts.
	tasks []pastTask
	// postings has each word with its tasks, and fixes each signature with its fixes. They are decoded as needed.
	postings, fixes string
}

// pastSession has the number of the first of the sessions that are forks of one another.
type pastSession struct {
	id     string
	family int
}

// pastFile has the words of its name, with spaces between.
type pastFile struct{ path, words string }

type pastTask struct {
	session, branch, words, calls, tokens int
	// direct counts the first edited files, which its own words led to. What followed a go-ahead, they may not describe.
	direct int
	// started and ended are Unix milliseconds.
	started, ended int64
	edited, read   []int
	// detail is a Task as JSON, for one with edits.
	detail string
}

func (s Recaller) memoryPath() string {
	return s.Paths.RecallMemory(s.Project.Identity)
}

// Load returns the memory as it was last refreshed, and whether there is one.
func (s Recaller) Load() (*Memory, bool) {
	return parse(safefile.Read(s.memoryPath(), 1024*safefile.MB))
}

// mapFile spares the copying of a large memory. Nothing unmaps it, and mull never writes such a file in place.
func mapFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_PRIVATE)
}

func parse(data []byte, err error) (*Memory, bool) {
	// Nothing writes to data again, and a copy would cost a hook a millisecond.
	first, rest, _ := strings.Cut(unsafe.String(unsafe.SliceData(data), len(data)), "\n")
	if m := new(Memory); err == nil && strings.HasPrefix(first, memoryFormat) && m.decode(rest) {
		return m, true
	}
	return &Memory{}, false
}

// Refresh rebuilds the memory if the index has changed, and returns it.
func (s Recaller) Refresh(ctx context.Context) (m *Memory, err error) {
	var version string
	if err := s.History.Read(ctx, func(ix *history.Index) error { version = ix.Version(s.scope()); return nil }); err != nil {
		return &Memory{}, err
	}
	if m, ok := s.Load(); ok && hasVersion(s.memoryPath(), version) {
		return m, nil
	}
	m = &Memory{}
	return m, safefile.Locked(s.History.DerivedLock(), func() error {
		if err := s.History.Read(ctx, func(ix *history.Index) error { version, *m = ix.Version(s.scope()), build(ix, s.scope()); return nil }); err != nil {
			return err
		}
		return safefile.Write(s.memoryPath(), m.encode([]byte(memoryFormat+version+"\n")))
	})
}

func hasVersion(path, version string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	first := make([]byte, len(memoryFormat)+len(version)+1)
	_, _ = io.ReadFull(file, first)
	return string(first) == memoryFormat+version+"\n"
}

// codec writes or reads a memory's values through the same calls, so that the two cannot disagree.
type codec struct {
	reading bool
	out     []byte
	in      string
	at      int
	broken  bool
	// lists is where the short lists are read into, to spare an allocation for each.
	lists []int
}

// next reads a number by moving an offset, which is much quicker than cutting the text.
func (c *codec) next() (n int64) {
	for shift := 0; c.at < len(c.in) && shift < 56; shift += 7 {
		b := c.in[c.at]
		if n, c.at = n|int64(b&0x7f)<<shift, c.at+1; b < 0x80 {
			return n
		}
	}
	c.broken = true
	return 0
}

func (c *codec) left() int { return len(c.in) - c.at }

func (c *codec) long(n *int64) {
	if c.reading {
		*n = c.next()
	} else {
		c.out = binary.AppendUvarint(c.out, uint64(max(0, *n)))
	}
}

// number reads 0 for one that is not below limit, and the memory is then not used.
func (c *codec) number(n *int, limit int) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(max(0, *n)))
	} else if *n = int(c.next()); *n >= limit {
		*n, c.broken = 0, true
	}
}

func (c *codec) text(s *string) {
	length := len(*s)
	if c.number(&length, c.left()); !c.reading {
		c.out = append(c.out, *s...)
	} else if length <= c.left() {
		*s, c.at = c.in[c.at:c.at+length], c.at+length
	}
}

func (c *codec) numbers(list *[]int, limit int) {
	count := len(*list)
	if c.number(&count, c.left()); c.reading {
		if count > len(c.lists) {
			c.lists = make([]int, count+4096)
		}
		*list, c.lists = c.lists[:count:count], c.lists[count:]
	}
	for i := range *list {
		c.number(&(*list)[i], limit)
	}
}

func each[T any](c *codec, list *[]T, item func(*T)) {
	count := len(*list)
	if c.number(&count, c.left()); c.reading {
		*list = make([]T, count)
	}
	for i := range *list {
		item(&(*list)[i])
	}
}

func (m *Memory) pass(c *codec) {
	const anything = math.MaxInt
	c.text(&m.bounds)
	each(c, &m.sessions, func(s *pastSession) { c.text(&s.id); c.number(&s.family, anything) })
	each(c, &m.files, func(f *pastFile) { c.text(&f.path); c.text(&f.words) })
	each(c, &m.branches, c.text)
	each(c, &m.tasks, func(t *pastTask) {
		c.number(&t.session, len(m.sessions))
		c.number(&t.branch, len(m.branches))
		for _, n := range [...]*int{&t.words, &t.calls, &t.tokens} {
			c.number(n, anything)
		}
		c.long(&t.started)
		c.long(&t.ended)
		c.numbers(&t.edited, len(m.files))
		c.number(&t.direct, len(t.edited)+1)
		c.numbers(&t.read, len(m.files))
		c.text(&t.detail)
	})
	c.text(&m.postings)
	c.text(&m.fixes)
}

func (m *Memory) encode(start []byte) []byte {
	// Room for about all of it: growing a large memory step by step would double the peak.
	const besideTheDetail = 48
	room := len(m.postings) + len(m.fixes) + besideTheDetail*(len(m.sessions)+len(m.files))
	for _, task := range m.tasks {
		room += len(task.detail) + besideTheDetail
	}
	c := &codec{out: slices.Grow(start, room)}
	m.pass(c)
	return append(c.out, checksum(c.out[len(start):])...)
}

const checksumLength = 4

func checksum(data []byte) string {
	return string(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(data)))
}

func (m *Memory) decode(data string) bool {
	end := max(0, len(data)-checksumLength)
	if data[end:] != checksum(unsafe.Slice(unsafe.StringData(data), end)) {
		return false
	}
	c := &codec{reading: true, in: data[:end]}
	m.pass(c)
	return !c.broken && c.left() == 0
}

// table encodes a map, for lookUp.
func table(values map[string]string) string {
	c := &codec{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		c.text(&key)
		c.text(&value)
	}
	return string(c.out)
}

// lookUp returns the values of sorted keys, or "" for each that is not there.
func lookUp(table string, keys []string) []string {
	values, c := make([]string, len(keys)), &codec{reading: true, in: table}
	for at := 0; at < len(keys) && c.left() > 0 && !c.broken; {
		var key, value string
		c.text(&key)
		c.text(&value)
		for ; at < len(keys) && keys[at] <= key; at++ {
			if keys[at] == key {
				values[at] = value
			}
		}
	}
	return values
}

func (m *Memory) task(i int) (t Task) {
	_ = json.Unmarshal([]byte(m.tasks[i].detail), &t) // mull wrote it
	past := m.tasks[i]
	t.Session, t.Time, t.Calls, t.Files = m.sessions[past.session].id, time.UnixMilli(past.started).UTC(), past.calls, []string{}
	for _, file := range past.edited {
		t.Files = append(t.Files, m.files[file].path)
	}
	t.ID = m.taskID(i)
	return t
}

func (m *Memory) taskID(i int) string {
	return history.TaskID(m.sessions[m.tasks[i].session].id, time.UnixMilli(m.tasks[i].started))
}

// Update brings the memory up to date with the index.
func (s Recaller) Update(ctx context.Context) error {
	_, err := s.Refresh(ctx)
	return err
}
