package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/decisions"
	"mull/internal/project/state"
	"mull/internal/system/clock"
	"mull/internal/text"
	"mull/internal/text/hint"
)

// Folder is mull's in a repository.
const Folder = ".mull"

// ContextFile is the briefing's copy in that folder. It holds private lessons, and so must be ignored.
const ContextFile = "context.md"

// MaxPageSize is far above a rule's length, and bounds the time that a hook can take.
const MaxPageSize = safefile.MB

// Store is one project's lessons. It holds nothing open, and is safe for concurrent use.
type Store struct {
	Project project.Project
	paths   state.Folder
	clock   clock.Clock
}

// Open touches no file.
func Open(paths state.Folder, p project.Project, now clock.Clock) *Store {
	return &Store{Project: p, paths: paths, clock: now}
}

// Decisions returns what the user has decided in the project.
func (s *Store) Decisions() decisions.Store { return decisions.Open(s.paths, s.Project.Identity) }

// PrivateDir holds the private lessons, and what mull remembers about making them.
func (s *Store) PrivateDir() string {
	return s.paths.PrivateLessons(s.Project.Identity)
}

// SharedDir holds the lessons that are in the repository.
func (s *Store) SharedDir() string { return filepath.Join(s.Project.Root, Folder, "lessons") }

// FormatPath is where the project's format.yaml is, if it has one.
func (s *Store) FormatPath() string { return filepath.Join(s.Project.Root, Folder, "format.yaml") }

// identityFile names the project in its private folder. No section's folder starts with a dot.
const identityFile = ".project"

// Projects returns the identities of those that have private lessons.
func Projects(paths state.Folder) (identities []string) {
	folders, _ := os.ReadDir(paths.Lessons())
	for _, folder := range folders {
		if identity, err := os.ReadFile(filepath.Join(paths.Lessons(), folder.Name(), identityFile)); err == nil {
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

// Listing is the lessons at one moment: the active first, and within each status the newest.
type Listing struct {
	Lessons []Lesson
	Format  Format
	// HasFormat is set if the project has a format.yaml that can be read.
	HasFormat bool
	Problems  []error
}

// Scan lists the shared and the private lessons.
func (s *Store) Scan() Listing {
	var listing Listing
	listing.readFormat(s)
	scan := &scan{root: s.Project.Root}
	pages := s.openCache()
	scan.folder(s.SharedDir(), true)
	scan.folder(s.PrivateDir(), false)
	shared, private := scan.read(pages)
	listing.Lessons, listing.Problems = overlay(shared, private), append(listing.Problems, scan.problems...)
	slices.SortFunc(listing.Lessons, func(a, b Lesson) int {
		return cmp.Or(slices.Index(Statuses, a.Status)-slices.Index(Statuses, b.Status), cmp.Compare(b.Evidenced(), a.Evidenced()), cmp.Compare(a.ID, b.ID))
	})
	return listing
}

// Format returns the project's, or the default.
func (s *Store) Format() Format {
	var listing Listing
	listing.readFormat(s)
	return listing.Format
}

func (l *Listing) readFormat(s *Store) {
	path := s.FormatPath()
	data, err := readInside(s.Project.Root, path)
	if err == nil {
		l.Format, err = ParseFormat(data)
	}
	if l.HasFormat = err == nil; err != nil {
		l.Format = defaultFormat()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Problems = append(l.Problems, hint.Add(&Problem{path, err}, "the default sections are used until it is fixed"))
	}
}

var errLeadsOutside = errors.New("a link leads out of its folder")

// readInside keeps a repository from having any file of the user's read into a briefing.
func readInside(dir, path string) ([]byte, error) {
	resolved := project.RealPath(path)
	if !project.Within(dir, resolved) || project.IsSecret(resolved) || !strings.EqualFold(filepath.Ext(resolved), filepath.Ext(path)) {
		return nil, errLeadsOutside
	}
	return safefile.Read(path, MaxPageSize)
}

// overlay applies the private changes to shared lessons. If the shared page has itself
// changed since, it wins, and keeps only the private one's evidence.
func overlay(shared, private []Lesson) []Lesson {
	at := make(map[string]int, len(shared))
	for i, l := range shared {
		at[l.ID] = i
	}
	for _, l := range private {
		switch i, isShared := at[l.ID]; {
		case !isShared:
			l.Revises = ""
			shared = append(shared, l)
		case l.Revises == shared[i].Version:
			l.Shared = true
			shared[i] = l
		case l.Revises != "" || l.Title == shared[i].Title && l.Gist() == shared[i].Gist():
			merged := shared[i]
			merged.Absorb(l)
			if len(merged.Paths)+len(merged.Tags) > len(shared[i].Paths)+len(shared[i].Tags) || !slices.Equal(merged.Sources, shared[i].Sources) {
				merged.Revises = merged.Version
				shared[i] = merged
			}
		default:
			l.ID = "private/" + l.ID
			shared = append(shared, l)
		}
	}
	return shared
}

// ErrNoLesson means that no lesson has that id.
var ErrNoLesson = errors.New("no lesson matches")

// Get returns the lesson with this id, slug or path, or the only one whose id holds it.
func (l Listing) Get(id string) (Lesson, error) {
	wanted := LinkTarget(id)
	for _, matches := range []func(Lesson) bool{
		func(l Lesson) bool { return l.ID == wanted || l.Path == id },
		func(l Lesson) bool { return l.Slug() == wanted || l.ShortID() == wanted || l.Title == id },
		func(l Lesson) bool {
			return wanted != "" && strings.Contains(strings.ToLower(l.ID), strings.ToLower(wanted))
		},
	} {
		switch found := slices.DeleteFunc(slices.Clone(l.Lessons), func(l Lesson) bool { return !matches(l) }); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return Lesson{}, hint.Add(fmt.Errorf("%q matches %d lessons", id, len(found)), "give more of the id, such as %s", text.Line(found[0].ID))
		}
	}
	for _, err := range l.Problems {
		if problem, ok := errors.AsType[*Problem](err); ok && wanted != "" && strings.Contains(filepath.Base(problem.Path), filepath.Base(wanted)) {
			return Lesson{}, err
		}
	}
	return Lesson{}, hint.Add(fmt.Errorf("%w %q", ErrNoLesson, id), `"mull lesson list" shows them`)
}

// LinkTarget returns the id in a related link or a page's path.
func LinkTarget(link string) string {
	link = strings.TrimSuffix(strings.Trim(link, "[] "), ".md")
	if _, rest, found := strings.Cut(link, Folder+"/lessons/"); found {
		return rest
	}
	return strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(link, "../"), "./"), "wiki/")
}

// Linked returns the lesson that a related link names.
func (l Listing) Linked(link string) (Lesson, bool) {
	target := LinkTarget(link)
	for _, lesson := range l.Lessons {
		if lesson.ID == target || lesson.Slug() == target {
			return lesson, true
		}
	}
	return Lesson{}, false
}

// Read returns a lesson with its text.
func (s *Store) Read(l Lesson) (Page, error) {
	data, err := safefile.Read(l.Path, MaxPageSize)
	var page Page
	if err == nil {
		page, err = ParsePage(data)
	}
	if err != nil {
		return page, &Problem{l.Path, err}
	}
	if project.Hash(string(data)) == l.Version {
		page.Lesson = l
	}
	page.ID, page.Section, page.Shared, page.Path, page.Version = l.ID, l.Section, l.Shared, l.Path, project.Hash(string(data))
	return page, nil
}
