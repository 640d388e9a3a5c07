package lint

import (
	"path/filepath"
	"slices"

	"mull/internal/lessons"
)

func (l *linter) checkCitations(lesson lessons.Lesson) {
	for _, source := range lesson.Sources {
		if !l.checkout.Lacks(source) {
			continue
		}
		if source.Kind == lessons.Commit {
			l.report("broken-citation", lesson, nil, "%s is not in this repository", source.Short())
		} else {
			l.reportMissing("broken-citation", lesson, source.Short(), source.Ref)
		}
	}
}

func (l *linter) checkPaths(lesson lessons.Lesson) {
	for _, path := range l.checkout.DeadPaths(lesson) {
		l.reportMissing("dead-path", lesson, path, path)
	}
}

// reportMissing reports a file that is gone. The cure is certain if git shows that it was moved unchanged.
func (l *linter) reportMissing(kind string, lesson lessons.Lesson, name, path string) {
	// Another branch's work has its files there.
	if !l.checkout.OnBranch(lesson) {
		return
	}
	moved := l.renames()[filepath.Clean(path)]
	if moved == "" || l.checkout.LacksPath(moved) {
		l.report(kind, lesson, nil, "%s does not exist", name)
		return
	}
	l.report(kind, lesson, followMove(path, moved), "%s does not exist; it was moved to %s", name, moved)
}

func followMove(from, to string) edit {
	return func(p *lessons.Page) {
		p.Paths = slices.Clone(p.Paths)
		if at := slices.Index(p.Paths, from); at >= 0 {
			p.Paths[at] = to
		}
		p.Sources = slices.Clone(p.Sources)
		for i, source := range p.Sources {
			if source.Kind == lessons.File && source.Ref == from {
				p.Sources[i].Ref = to
			}
		}
	}
}

func (l *linter) checkLinks(lesson lessons.Lesson) {
	for _, link := range lesson.Related {
		if _, ok := l.Linked(link); ok {
			continue
		}
		// A page that has been moved to another section keeps its name.
		if moved, ok := l.Linked(filepath.Base(link)); ok {
			l.report("broken-link", lesson, relink(link, moved.ID), "the related page %s is now %s", link, moved.ID)
		} else {
			l.report("broken-link", lesson, nil, "the related page %s does not exist", link)
		}
	}
}

func relink(from, to string) edit {
	return func(p *lessons.Page) {
		p.Related = slices.DeleteFunc(slices.Clone(p.Related), func(link string) bool { return link == from })
		p.Related = append(p.Related, to)
	}
}
