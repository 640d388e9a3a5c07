package lessons

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/system/parallel"
)

// scan finds the pages in folders of lessons, and then reads them.
type scan struct {
	root     string
	files    []*pageFile
	problems []error
}

type pageFile struct {
	path, section string
	shared, link  bool
	info          fs.FileInfo
	lesson        Lesson
}

func (c *scan) entries(dir string) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		c.problems = append(c.problems, &Problem{dir, safefile.Cause(err)})
	}
	return entries
}

// isHidden passes over what editors and other tools leave about.
func isHidden(name string) bool { return strings.ContainsAny(name[:1], "._#~") }

func (c *scan) folder(dir string, shared bool) {
	confined := func(path string) bool {
		ok := !shared || project.Within(c.root, project.RealPath(path))
		if !ok {
			c.problems = append(c.problems, &Problem{path, errLeadsOutside})
		}
		return ok
	}
	if !confined(dir) {
		return
	}
	for _, section := range c.entries(dir) {
		sectionDir := filepath.Join(dir, section.Name())
		if isPage(section.Name()) && !strings.EqualFold(section.Name(), "README.md") {
			c.problems = append(c.problems, &Problem{sectionDir, errors.New("a lesson must be in a section's folder")})
		}
		if isHidden(section.Name()) || section.Type().IsRegular() || !confined(sectionDir) {
			continue
		}
		for _, file := range c.entries(sectionDir) {
			path := filepath.Join(sectionDir, file.Name())
			if file.IsDir() && !isHidden(file.Name()) && slices.ContainsFunc(c.entries(path), func(e fs.DirEntry) bool { return isPage(e.Name()) }) {
				c.problems = append(c.problems, &Problem{path, errors.New("a section's folder cannot have folders of lessons")})
			}
			if !isPage(file.Name()) {
				continue
			}
			if info, err := os.Stat(path); err != nil {
				c.unreadable(path, safefile.Cause(err))
			} else {
				c.files = append(c.files, &pageFile{path: path, section: section.Name(), shared: shared, link: file.Type()&fs.ModeSymlink != 0, info: info})
			}
		}
	}
}

// unreadable passes over a page that has been deleted meanwhile.
func (c *scan) unreadable(path string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		c.problems = append(c.problems, &Problem{path, err})
	}
}

func isPage(name string) bool { return !isHidden(name) && strings.EqualFold(filepath.Ext(name), ".md") }

func (c *scan) read(pages *cache) (shared, private []Lesson) {
	changed := slices.DeleteFunc(slices.Clone(c.files), pages.fill)
	failed := map[*pageFile]bool{}
	for i, err := range parallel.Map(changed, c.parse) {
		if err != nil {
			failed[changed[i]] = true
			c.unreadable(changed[i].path, err)
		}
	}
	readable := slices.DeleteFunc(c.files, func(f *pageFile) bool { return failed[f] })
	if len(changed) > len(failed) || len(readable) != len(pages.known()) {
		pages.save(readable)
	}
	for _, f := range readable {
		l, name := f.lesson, filepath.Base(f.path)
		l.ID, l.Section, l.Shared, l.Path = f.section+"/"+name[:len(name)-len(".md")], f.section, f.shared, f.path
		if f.shared {
			shared = append(shared, l)
		} else {
			private = append(private, l)
		}
	}
	return shared, private
}

func (c *scan) parse(f *pageFile) (err error) {
	var data []byte
	if f.shared && f.link {
		data, err = readInside(c.root, f.path)
	} else {
		data, err = safefile.Read(f.path, MaxPageSize)
	}
	var page Page
	if err == nil {
		page, err = ParsePage(data)
	}
	if err != nil {
		return err
	}
	// A page that was edited by hand may hold a secret, which must go no further.
	page.mask()
	if page.Version = project.Hash(string(data)); page.Evidenced() == "" {
		page.Created = DateOf(f.info.ModTime())
	}
	f.lesson = page.Lesson
	return nil
}
