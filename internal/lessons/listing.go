package lessons

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/system/parallel"
	"mull/internal/text"
	"mull/internal/text/hint"
)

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
	format, err := s.readFormat()
	listing := Listing{Format: format, HasFormat: err == nil}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problem := &Problem{Path: s.FormatPath(), Err: err}
		listing.Problems = []error{hint.Add(problem, "the default sections are used until it is fixed")}
	}
	// The cache is read while the folders are listed.
	cached := parallel.Start(s.loadCache)
	found := s.listFiles()
	if found.readPages(cached()) {
		s.saveCache(found.files)
	}
	listing.Lessons = overlay(found.lessons())
	listing.Problems = append(listing.Problems, found.problems...)
	slices.SortFunc(listing.Lessons, inListingOrder)
	return listing
}

func (s *Store) listFiles() *scanner {
	found := &scanner{root: s.Project.Root, everywhere: s.EverywhereDir()}
	found.listFolder(s.SharedDir(), true)
	found.listFolder(s.PrivateDir(), false)
	found.listFolder(s.EverywhereDir(), false)
	return found
}

func inListingOrder(a, b Lesson) int {
	return cmp.Or(
		slices.Index(Statuses, a.Status)-slices.Index(Statuses, b.Status),
		cmp.Compare(b.Evidenced(), a.Evidenced()),
		cmp.Compare(a.ID, b.ID),
	)
}

// overlay joins the private lessons to the shared ones. A private change takes the place of the page that it revises.
func overlay(shared, private []Lesson) []Lesson {
	places := make(map[string]int, len(shared))
	for i, l := range shared {
		places[l.ID] = i
	}
	all := shared
	for _, l := range private {
		i, isShared := places[l.ID]
		switch {
		case !isShared:
			l.Revises = ""
			all = append(all, l)
		case l.Revises == all[i].Version:
			l.Shared = true
			all[i] = l
		case l.Revises != "", saysTheSame(l, all[i]):
			// The shared page has changed since. It wins, and keeps only the private one's evidence.
			all[i] = withEvidenceOf(all[i], l)
		default:
			l.ID = namesakePrefix + l.ID
			all = append(all, l)
		}
	}
	return all
}

// namesakePrefix starts the id of a private lesson that only by chance has the name of a shared one.
const namesakePrefix = "private/"

// hasNamesake reports whether the private file with a shared lesson's name holds another lesson.
func (l Listing) hasNamesake(lesson Lesson) bool {
	_, found := l.Linked(namesakePrefix + lesson.ID)
	return found
}

func saysTheSame(a, b Lesson) bool { return a.Title == b.Title && a.Gist() == b.Gist() }

// withEvidenceOf returns the shared lesson, marked as changed if the private one adds anything to it.
func withEvidenceOf(shared, private Lesson) Lesson {
	merged := shared
	merged.Absorb(private)
	grew := len(merged.Paths) > len(shared.Paths) || len(merged.Tags) > len(shared.Tags)
	if !grew && slices.Equal(merged.Sources, shared.Sources) {
		return shared
	}
	merged.Revises = merged.Version
	return merged
}

// ErrNoLesson means that no lesson has that id.
var ErrNoLesson = errors.New("no lesson matches")

// Get returns the lesson with this id, slug or path, or the only one whose id holds it.
func (l Listing) Get(id string) (Lesson, error) {
	wanted := LinkTarget(id)
	found := l.Matching(func(c Lesson) bool { return c.ID == wanted || c.Path == id })
	if len(found) == 0 {
		found = l.Matching(func(c Lesson) bool { return c.Slug() == wanted || c.ShortID() == wanted || c.Title == id })
	}
	if len(found) == 0 && wanted != "" {
		part := strings.ToLower(wanted)
		found = l.Matching(func(c Lesson) bool { return strings.Contains(strings.ToLower(c.ID), part) })
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if len(found) > 1 {
		err := fmt.Errorf("%q matches %d lessons", id, len(found))
		return Lesson{}, hint.Add(err, "give more of the id, such as %s", text.Line(found[0].ID))
	}
	if err := l.problemWith(wanted); err != nil {
		return Lesson{}, err
	}
	return Lesson{}, hint.Add(fmt.Errorf("%w %q", ErrNoLesson, id), `"mull lesson list" shows them`)
}

// Matching returns the lessons that pass a test, in order.
func (l Listing) Matching(test func(Lesson) bool) (found []Lesson) {
	for _, lesson := range l.Lessons {
		if test(lesson) {
			found = append(found, lesson)
		}
	}
	return found
}

// problemWith returns why a file whose name holds the id could not be read, if there is such a file.
func (l Listing) problemWith(id string) error {
	if id == "" {
		return nil
	}
	for _, err := range l.Problems {
		problem, ok := errors.AsType[*Problem](err)
		if ok && strings.Contains(filepath.Base(problem.Path), filepath.Base(id)) {
			return err
		}
	}
	return nil
}

// LinkTarget returns the id in a related link or a page's path.
func LinkTarget(link string) string {
	link = strings.TrimSuffix(strings.Trim(link, "[] "), ".md")
	if _, rest, found := strings.Cut(link, Folder+"/lessons/"); found {
		return rest
	}
	for _, prefix := range []string{"../", "./", "wiki/"} {
		link = strings.TrimPrefix(link, prefix)
	}
	return link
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
