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
	"time"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/text"
	"mull/internal/text/hint"
	"mull/internal/text/redact"
)

// Change is one turn at changing the lessons. Its listing follows what it writes.
type Change struct {
	Listing
	store *Store
	// reviewed is set when a person asked for this very change. Nothing else is written into the repository.
	reviewed bool
	today    Date
	wordings map[string]Wording // by Version
	files    []fileChange
}

// fileChange has nil for no file.
type fileChange struct {
	path          string
	before, after []byte
}

// Undo takes a change back.
type Undo func() error

// ForPerson makes a change that a person asked for, which may touch shared lessons.
func (s *Store) ForPerson(change func(*Change) error) (Undo, error) { return s.change(true, change) }

// Unreviewed makes a change that nobody has seen. What it does to a shared lesson stays private until that is shared again.
func (s *Store) Unreviewed(change func(*Change) error) (Undo, error) { return s.change(false, change) }

func (s *Store) locked(work func() error) error {
	return safefile.Locked(s.paths.LessonsLock(s.Project.Identity), work)
}

func (s *Store) change(reviewed bool, change func(*Change) error) (Undo, error) {
	c := &Change{store: s, reviewed: reviewed, today: DateOf(time.Now()), wordings: map[string]Wording{}}
	err := s.locked(func() error {
		c.Listing = s.Scan()
		return change(c)
	})
	return func() error { return s.locked(c.undo) }, err
}

func (c *Change) undo() error {
	for _, f := range slices.Backward(c.files) {
		if now, _ := os.ReadFile(f.path); !bytes.Equal(now, f.after) {
			return fmt.Errorf("%s has changed since, and is left as it is", f.path)
		}
		if err := c.store.put(f.path, f.before); err != nil {
			return err
		}
	}
	return nil
}

// put writes a file, or removes it for nil.
func (s *Store) put(path string, data []byte) error {
	inRepository := project.Within(s.SharedDir(), path)
	if inRepository && (!project.Within(s.SharedDir(), project.RealPath(path)) || safefile.IsLink(path)) {
		return hint.Add(fmt.Errorf("%s was not written: %w", path, errLeadsOutside), "replace the link with a plain file or folder")
	}
	switch {
	case data == nil:
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot remove %s: %w", path, safefile.Cause(err))
		}
		return nil
	case inRepository:
		return safefile.WriteShared(path, data)
	}
	if marker := filepath.Join(s.PrivateDir(), identityFile); !safefile.Exists(marker) {
		if err := safefile.Write(marker, []byte(s.Project.Identity)); err != nil {
			return err
		}
	}
	return safefile.Write(path, data)
}

func (c *Change) put(path string, data []byte) error {
	before, _ := safefile.Read(path, MaxPageSize)
	if data != nil && bytes.Contains(before, []byte("\r\n")) {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	if bytes.Equal(before, data) {
		return nil
	}
	err := c.store.put(path, data)
	if err == nil {
		c.files = append(c.files, fileChange{path, before, data})
	}
	return err
}

func (s *Store) pathIn(dir string, l Lesson) string {
	if project.Within(dir, l.Path) {
		return l.Path
	}
	return filepath.Join(dir, l.Section, l.Slug()+".md")
}

// save writes a page where it belongs, with its secrets masked.
func (c *Change) save(p Page) (Lesson, error) {
	private, shared := c.store.pathIn(c.store.PrivateDir(), p.Lesson), c.store.pathIn(c.store.SharedDir(), p.Lesson)
	switch {
	case !p.Shared:
		p.Path, p.Revises = private, ""
	case p.Revises == "" && c.reviewed:
		p.Path = shared
	default:
		if err := c.keepOutdated(private, p.Lesson); err != nil {
			return Lesson{}, err
		}
		p.Path, p.Revises = private, cmp.Or(p.Revises, p.Version)
	}
	p.mask()
	data := []byte(p.Text())
	if len(data) > MaxPageSize {
		return Lesson{}, hint.Add(fmt.Errorf("the lesson is larger than the limit of %d MB", MaxPageSize/safefile.MB), "a lesson is a short rule; link to the rest")
	}
	if _, err := ParsePage(data); err != nil {
		return Lesson{}, fmt.Errorf("the lesson could not be read back: %w", err)
	}
	if err := c.put(p.Path, data); err != nil {
		return Lesson{}, err
	}
	if len(c.files) > 0 && c.files[len(c.files)-1].path == p.Path {
		p.Version = project.Hash(string(c.files[len(c.files)-1].after))
	}
	c.drop(p.ID)
	c.Lessons = append(c.Lessons, p.Lesson)
	return p.Lesson, nil
}

// keepOutdated backs up a private change that a teammate's edit has overtaken, before l takes its place.
func (c *Change) keepOutdated(private string, l Lesson) error {
	data, err := safefile.Read(private, MaxPageSize)
	if err != nil || l.Path == private {
		return nil //nolint:nilerr // There is none.
	}
	return safefile.Backup(c.store.paths.Backups(), private, data)
}

// mask hides the secrets in every part of a page.
func (p *Page) mask() {
	p.Body = redact.Text(p.Body)
	p.readBody()
	p.Title, p.front = redact.Text(p.Title), maskedFront(p.front)
	p.redactFront()
}

// maskedFront passes over the field "key", which only its name makes look secret.
func maskedFront(front string) string {
	before, key, after := front, "", ""
	if at := keyField().FindStringIndex(front); at != nil {
		before, key, after = front[:at[0]], front[at[0]:at[1]], front[at[1]:]
	}
	return redact.Text(before) + key + redact.Text(after)
}

var keyField = text.Pattern(`(?m)^key: [\w-]+$`)

// HoldsSecret reports whether the page's file seems to.
func (p Page) HoldsSecret() bool {
	return redact.Text(p.Body) != p.Body || maskedFront(p.front) != p.front
}

func (l *Lesson) redactFront() {
	for _, list := range []*[]string{&l.Tags, &l.Paths, &l.Related} {
		*list = slices.Clone(*list)
		for i, item := range *list {
			(*list)[i] = redact.Text(item)
		}
	}
	l.Sources, l.Branch = slices.Clone(l.Sources), redact.Text(l.Branch)
	for i, source := range l.Sources {
		l.Sources[i].Ref = redact.Text(source.Ref)
	}
}

func (c *Change) drop(id string) {
	c.Lessons = slices.DeleteFunc(slices.Clone(c.Lessons), func(l Lesson) bool { return l.ID == id })
}

// Update changes one lesson, if edit does.
func (c *Change) Update(id string, edit func(*Page)) (Lesson, error) {
	l, err := c.Get(id)
	if err != nil {
		return l, err
	}
	page, err := c.store.Read(l)
	if err != nil {
		return l, err
	}
	before := page.Text()
	if edit(&page); page.Text() == before {
		return l, nil
	}
	page.LastSeen, page.Updated = page.keptEvidenceDate(), c.today
	return c.save(page)
}

// keptEvidenceDate keeps a change from passing for new evidence.
func (l Lesson) keptEvidenceDate() Date {
	if l.Vouched() {
		return l.LastSeen
	}
	return l.Evidenced()
}
