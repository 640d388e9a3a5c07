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

// scanner finds the pages in folders of lessons, and then reads them.
type scanner struct {
	// root is the project's, and everywhere the folder of the lessons that all projects have.
	root, everywhere string
	files            []*pageFile
	problems         []error
}

type pageFile struct {
	path, section  string
	shared, isLink bool
	info           fs.FileInfo
	lesson         Lesson
}

var (
	errOutsideSection = errors.New("a lesson must be in a section's folder")
	errNestedFolder   = errors.New("a section's folder cannot have folders of lessons")
)

// isHidden passes over what editors and other tools leave about.
func isHidden(name string) bool { return strings.ContainsAny(name[:1], "._#~") }

func isPage(name string) bool { return !isHidden(name) && strings.EqualFold(filepath.Ext(name), ".md") }

// withoutExtension takes ".md", in any case, off a page's name.
func withoutExtension(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// report notes a problem, unless the file has merely been deleted meanwhile.
func (s *scanner) report(path string, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		s.problems = append(s.problems, &Problem{Path: path, Err: err})
	}
}

func (s *scanner) entries(dir string) []fs.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, syscall.ENOTDIR) {
		s.report(dir, safefile.Cause(err))
	}
	return entries
}

func (s *scanner) leadsOutside(dir string) bool {
	return !project.Within(s.root, project.RealPath(dir))
}

// listFolder finds the pages in a folder of sections.
func (s *scanner) listFolder(dir string, shared bool) {
	if shared && s.leadsOutside(dir) {
		s.report(dir, errLeadsOutside)
		return
	}
	for _, entry := range s.entries(dir) {
		path := filepath.Join(dir, entry.Name())
		if isPage(entry.Name()) && !strings.EqualFold(entry.Name(), "README.md") {
			s.report(path, errOutsideSection)
		}
		if !isHidden(entry.Name()) && !entry.Type().IsRegular() {
			s.listSection(path, shared)
		}
	}
}

func (s *scanner) listSection(dir string, shared bool) {
	if shared && s.leadsOutside(dir) {
		s.report(dir, errLeadsOutside)
		return
	}
	for _, entry := range s.entries(dir) {
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() && !isHidden(entry.Name()) && s.holdsPages(path) {
			s.report(path, errNestedFolder)
		}
		if !isPage(entry.Name()) {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			s.report(path, safefile.Cause(err))
			continue
		}
		s.files = append(s.files, &pageFile{
			path:    path,
			section: filepath.Base(dir),
			shared:  shared,
			isLink:  entry.Type()&fs.ModeSymlink != 0,
			info:    info,
		})
	}
}

func (s *scanner) holdsPages(dir string) bool {
	return slices.ContainsFunc(s.entries(dir), func(entry fs.DirEntry) bool { return isPage(entry.Name()) })
}

// readPages gives each file its lesson, from the cache if the file is unchanged, and drops the files
// that cannot be read. It reports whether the cache is out of date.
func (s *scanner) readPages(cached pageCache) (outdated bool) {
	var changed []*pageFile
	for _, f := range s.files {
		known, ok := cached[f.path]
		if ok && known.Stamp == stampOf(f.info) {
			f.lesson = known.Lesson
		} else {
			changed = append(changed, f)
		}
	}
	failed := map[*pageFile]bool{}
	for i, err := range parallel.Map(changed, s.parse) {
		if err != nil {
			failed[changed[i]] = true
			s.report(changed[i].path, err)
		}
	}
	s.files = slices.DeleteFunc(s.files, func(f *pageFile) bool { return failed[f] })
	return len(changed) > len(failed) || len(s.files) != len(cached)
}

func (s *scanner) parse(f *pageFile) error {
	data, err := s.contents(f)
	if err != nil {
		return err
	}
	page, err := ParsePage(data)
	if err != nil {
		return err
	}
	// A page that was edited by hand may hold a secret, which must go no further.
	page.mask()
	page.Version = project.Hash(string(data))
	if page.Evidenced() == "" {
		page.Created = DateOf(f.info.ModTime())
	}
	f.lesson = page.Lesson
	return nil
}

func (s *scanner) contents(f *pageFile) ([]byte, error) {
	if f.shared && f.isLink {
		return readInside(s.root, f.path)
	}
	return MaxPageSize.Read(f.path)
}

// lessons returns what has been read, each lesson named after its file.
func (s *scanner) lessons() (shared, private []Lesson) {
	for _, f := range s.files {
		l := f.lesson
		l.ID = f.section + "/" + withoutExtension(filepath.Base(f.path))
		l.Section = f.section
		l.Shared = f.shared
		l.Everywhere = filepath.Dir(filepath.Dir(f.path)) == s.everywhere
		l.Path = f.path
		if f.shared {
			shared = append(shared, l)
		} else {
			private = append(private, l)
		}
	}
	return shared, private
}
