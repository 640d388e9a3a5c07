package lessons

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/internal/project/state"
	"mull/internal/system/clock"
)

// Folder is mull's folder in a repository.
const Folder = ".mull"

// ContextFile is the briefing's copy in that folder. It holds private lessons, and so must be ignored.
const ContextFile = "context.md"

// MaxPageSize is far above a rule's length, and bounds the time that a hook can take.
const MaxPageSize safefile.Limit = safefile.MB

// Store is one project's lessons. It holds nothing open, and is safe for concurrent use.
type Store struct {
	Project project.Project
	paths   state.Folder
	clock   clock.Clock
}

// Open returns a project's store. It touches no file.
func Open(paths state.Folder, p project.Project, now clock.Clock) *Store {
	return &Store{Project: p, paths: paths, clock: now}
}

// Decisions returns what the user has decided in the project.
func (s *Store) Decisions() decisions.Store { return decisions.Open(s.paths, s.Project.Identity) }

// PrivateDir holds the private lessons.
func (s *Store) PrivateDir() string {
	return s.paths.PrivateLessons(s.Project.Identity)
}

// EverywhereDir holds the lessons that all of the user's projects have.
func (s *Store) EverywhereDir() string { return s.paths.EverywhereLessons() }

// SharedDir holds the lessons that are in the repository.
func (s *Store) SharedDir() string { return filepath.Join(s.Project.Root, Folder, "lessons") }

// FormatPath is where the project's format.yaml is, if it has one.
func (s *Store) FormatPath() string { return filepath.Join(s.Project.Root, Folder, "format.yaml") }

// Projects returns the identities of the projects that have private lessons.
func Projects(paths state.Folder) (identities []string) {
	for _, owner := range paths.LessonsOwners() {
		identity, err := os.ReadFile(owner)
		if err == nil {
			identities = append(identities, string(identity))
		}
	}
	return identities
}

// Problem is a file that cannot be used. Everything else works around it.
type Problem struct {
	Path string
	Err  error
}

func (p *Problem) Error() string { return fmt.Sprintf("cannot read %s: %v", p.Path, p.Err) }
func (p *Problem) Unwrap() error { return p.Err }

// Format returns the project's format, or the default if it has none that can be read.
func (s *Store) Format() Format {
	format, _ := s.readFormat()
	return format
}

// readFormat returns the default format along with any error.
func (s *Store) readFormat() (Format, error) {
	data, err := readInside(s.Project.Root, s.FormatPath())
	if err != nil {
		return defaultFormat(), err
	}
	format, err := ParseFormat(data)
	if err != nil {
		return defaultFormat(), err
	}
	return format, nil
}

var errLeadsOutside = errors.New("a link leads out of its folder")

// readInside keeps a repository from having any file of the user's read into a briefing.
func readInside(dir, path string) ([]byte, error) {
	resolved := project.RealPath(path)
	sameType := strings.EqualFold(filepath.Ext(resolved), filepath.Ext(path))
	if !project.Within(dir, resolved) || project.IsSecret(resolved) || !sameType {
		return nil, errLeadsOutside
	}
	return MaxPageSize.Read(path)
}

// Read returns a lesson with its text.
func (s *Store) Read(l Lesson) (Page, error) {
	data, err := MaxPageSize.Read(l.Path)
	if err != nil {
		return Page{}, &Problem{Path: l.Path, Err: err}
	}
	page, err := ParsePage(data)
	if err != nil {
		return page, &Problem{Path: l.Path, Err: err}
	}
	version := project.Hash(string(data))
	if version == l.Version {
		// The listing may know more than the file, such as evidence from a private change.
		page.Lesson = l
	}
	page.takePlaceOf(l)
	page.Version = version
	return page, nil
}

// takePlaceOf gives a page the id and the file of a lesson.
func (p *Page) takePlaceOf(l Lesson) {
	p.ID = l.ID
	p.Section = l.Section
	p.Shared = l.Shared
	p.Everywhere = l.Everywhere
	p.Path = l.Path
}
