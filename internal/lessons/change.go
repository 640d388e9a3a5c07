package lessons

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text/hint"
)

// Change is one turn at changing the lessons. Its listing follows what it writes.
type Change struct {
	Listing
	store *Store
	// reviewed is set when a person asked for this very change. Nothing else is written into the repository.
	reviewed bool
	today    Date
	// wordings are those that have been worked out, by the lesson's Version.
	wordings map[string]Wording
	files    []fileChange
}

// fileChange is what Undo needs to know of one write. Its contents are nil where there is no file.
type fileChange struct {
	path          string
	before, after []byte
}

// Undo takes a change back.
type Undo func() error

// ForPerson makes a change that a person asked for, which may touch shared lessons.
func (s *Store) ForPerson(change func(*Change) error) (Undo, error) { return s.change(true, change) }

// Unreviewed makes a change that nobody has seen.
// What it does to a shared lesson stays private until that is shared again.
func (s *Store) Unreviewed(change func(*Change) error) (Undo, error) { return s.change(false, change) }

func (s *Store) locked(work func() error) error {
	return safefile.Locked(s.paths.LessonsLock(s.Project.Identity), work)
}

func (s *Store) change(reviewed bool, change func(*Change) error) (Undo, error) {
	c := &Change{store: s, reviewed: reviewed, today: DateOf(s.clock.Now()), wordings: map[string]Wording{}}
	err := s.locked(func() error {
		c.Listing = s.Scan()
		return change(c)
	})
	undo := func() error { return s.locked(c.undo) }
	return undo, err
}

func (c *Change) undo() error {
	for _, f := range slices.Backward(c.files) {
		current, _ := os.ReadFile(f.path)
		if !bytes.Equal(current, f.after) {
			return fmt.Errorf("%s has changed since, and is left as it is", f.path)
		}
		if err := c.store.put(f.path, f.before); err != nil {
			return err
		}
	}
	return nil
}

// put writes a file, or removes it if data is nil.
func (s *Store) put(path string, data []byte) error {
	inRepository := project.Within(s.SharedDir(), path)
	if inRepository && s.leavesSharedDir(path) {
		err := fmt.Errorf("%s was not written: %w", path, errLeadsOutside)
		return hint.Add(err, "replace the link with a plain file or folder")
	}
	if data == nil {
		return removeFile(path)
	}
	if inRepository {
		return MaxPageSize.WriteShared(path, data)
	}
	marker := s.paths.LessonsOwner(s.Project.Identity)
	if !safefile.Exists(marker) {
		if err := safefile.Write(marker, []byte(s.Project.Identity)); err != nil {
			return err
		}
	}
	return MaxPageSize.Write(path, data)
}

func (s *Store) leavesSharedDir(path string) bool {
	return safefile.IsLink(path) || !project.Within(s.SharedDir(), project.RealPath(path))
}

func removeFile(path string) error {
	err := os.Remove(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot remove %s: %w", path, safefile.Cause(err))
	}
	return nil
}

// put writes or removes a file so that it can be undone. A file with CRLF line ends keeps them.
func (c *Change) put(path string, data []byte) error {
	before, _ := MaxPageSize.Read(path)
	if data != nil && bytes.Contains(before, []byte("\r\n")) {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	if bytes.Equal(before, data) {
		return nil
	}
	if err := c.store.put(path, data); err != nil {
		return err
	}
	c.files = append(c.files, fileChange{path: path, before: before, after: data})
	return nil
}

func (c *Change) privatePath(l Lesson) string {
	if l.Everywhere {
		return pathIn(c.store.EverywhereDir(), l)
	}
	return pathIn(c.store.PrivateDir(), l)
}

func (c *Change) sharedPath(l Lesson) string { return pathIn(c.store.SharedDir(), l) }

func pathIn(dir string, l Lesson) string {
	if project.Within(dir, l.Path) {
		return l.Path
	}
	return filepath.Join(dir, l.Section, l.Slug()+".md")
}

// save writes a page where it belongs. Only a reviewed change writes into the repository.
func (c *Change) save(p Page) (Lesson, error) {
	if !p.Shared {
		p.Revises = ""
		return c.saveAt(c.privatePath(p.Lesson), p)
	}
	if c.reviewed && p.Revises == "" {
		return c.saveAt(c.sharedPath(p.Lesson), p)
	}
	if err := c.backUpOvertaken(p.Lesson); err != nil {
		return Lesson{}, err
	}
	p.Revises = cmp.Or(p.Revises, p.Version)
	return c.saveAt(c.privatePath(p.Lesson), p)
}

// saveAt writes a page with its secrets masked, and puts it in the listing.
func (c *Change) saveAt(path string, p Page) (Lesson, error) {
	p.Path = path
	data, err := p.encode()
	if err != nil {
		return Lesson{}, err
	}
	if err := c.put(path, data); err != nil {
		return Lesson{}, err
	}
	if last := len(c.files) - 1; last >= 0 && c.files[last].path == path {
		p.Version = project.Hash(string(c.files[last].after))
	}
	c.drop(p.ID)
	c.Lessons = append(c.Lessons, p.Lesson)
	return p.Lesson, nil
}

// encode masks the page, and returns its file unless that could not be read again.
func (p *Page) encode() ([]byte, error) {
	p.mask()
	data := []byte(p.Text())
	if err := MaxPageSize.Check("the lesson", len(data)); err != nil {
		return nil, hint.Add(err, "a lesson is a short rule; link to the rest")
	}
	if _, err := ParsePage(data); err != nil {
		return nil, fmt.Errorf("the lesson could not be read back: %w", err)
	}
	return data, nil
}

// backUpOvertaken keeps a copy of a private change that a teammate's edit has overtaken, before l takes its place.
func (c *Change) backUpOvertaken(l Lesson) error {
	private := c.privatePath(l)
	if l.Path == private {
		return nil
	}
	data, err := MaxPageSize.Read(private)
	if err != nil {
		return nil //nolint:nilerr // There is no such change.
	}
	return safefile.Backup(c.store.paths.Backups(), private, data)
}

// drop takes a lesson off the listing. It makes a new list, since a caller may be ranging over the old one.
func (c *Change) drop(id string) {
	c.Lessons = slices.DeleteFunc(slices.Clone(c.Lessons), func(l Lesson) bool { return l.ID == id })
}

// read returns the lesson that an id names, as it is listed and with its text.
func (c *Change) read(id string) (Lesson, Page, error) {
	l, err := c.Get(id)
	if err != nil {
		return l, Page{}, err
	}
	page, err := c.store.Read(l)
	return l, page, err
}

// Update applies edit to one lesson, and saves it if that changed anything.
func (c *Change) Update(id string, edit func(*Page)) (Lesson, error) {
	l, page, err := c.read(id)
	if err != nil {
		return l, err
	}
	before := page.Text()
	edit(&page)
	if page.Text() == before {
		return l, nil
	}
	page.markUpdated(c.today)
	return c.save(page)
}

// markUpdated dates a change. It first pins the date of the evidence, so that the change cannot pass for more.
func (l *Lesson) markUpdated(today Date) {
	if !l.Vouched() {
		l.LastSeen = l.Evidenced()
	}
	l.Updated = today
}
