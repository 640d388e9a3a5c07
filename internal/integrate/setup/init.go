package setup

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (m Machine) repositoryPlan() *Plan {
	return &Plan{Changes: []Change{}, Notes: []string{}, machine: m, inRepository: true}
}

// inside refuses a path that a link in the repository leads out of it.
func inside(root, path string) error {
	if resolved := project.RealPath(path); !project.Within(root, resolved) || safefile.IsLink(resolved) || project.Within(filepath.Join(root, ".git"), resolved) {
		return fmt.Errorf("%s is a link that leads out of the project, or nowhere", path)
	}
	return nil
}

// unlinked is for what is written unasked, which a link could send to any file of the project.
func unlinked(paths ...string) error {
	if at := slices.IndexFunc(paths, safefile.IsLink); at >= 0 {
		return fmt.Errorf("%s is a link", paths[at])
	}
	return nil
}

// Init plans the project's .mull folder, with what other tools have kept imported into it.
func (m Machine) Init(store *lessons.Store) (*Plan, error) {
	p, root, listing := m.repositoryPlan(), store.Project.Root, store.Scan()
	ignorePath, donePath := filepath.Join(root, lessons.Folder, ".gitignore"), filepath.Join(root, lessons.Folder, "imported")
	if !safefile.Exists(root) {
		return nil, fmt.Errorf("%s does not exist", root)
	}
	if err := unlinked(filepath.Dir(ignorePath), ignorePath, donePath, store.FormatPath()); err != nil {
		return nil, hint.Add(err, "nothing was changed; replace it with a plain file or folder")
	}
	format, formatErr := readOptional(store.FormatPath())
	ignore, ignoreErr := readOptional(ignorePath)
	done, doneErr := readOptional(donePath)
	if err := cmp.Or(formatErr, ignoreErr, doneErr); err != nil {
		return nil, err
	} else if format != nil && !listing.HasFormat {
		return nil, listing.Problems[0]
	}
	wanted, imports, problems := store.Importable(listing, strings.Fields(*cmp.Or(done, new(""))))
	if format == nil || len(imports) > 0 && wanted != listing.Format.Source {
		p.describe(linkLessons, store.FormatPath(), "say which sections a briefing has")
		p.rewrite(store.FormatPath(), format, &wanted)
	}
	if !IgnoresContext(root) {
		p.describe(linkLessons, ignorePath, "keep %s out of git", lessons.ContextFile)
		p.rewrite(ignorePath, ignore, withLine(ignore, lessons.ContextFile))
	}
	for _, found := range imports {
		p.describe(linkLessons, store.SharedDir(), "import %s from %s, which stays as it is", text.Count(len(found.Pages), "lesson"), found.From)
		p.then(func() error { return importPages(store, found.Pages) })
		noted := withLine(done, found.From)
		p.rewrite(donePath, done, noted)
		done = noted
	}
	for _, problem := range problems {
		p.note("%v", problem)
	}
	return p, nil
}

// withLine returns a file's content, which is nil for no file, with one more line.
func withLine(content *string, line string) *string {
	return new(strings.TrimLeft(strings.TrimRight(*cmp.Or(content, new("")), "\n")+"\n", "\n") + line + "\n")
}

// importPages takes a failed import back.
func importPages(store *lessons.Store, pages []lessons.Page) error {
	undo, err := store.ForPerson(func(c *lessons.Change) error {
		for _, page := range pages {
			if err := c.Import(page); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		_ = undo()
	}
	return err
}

// IgnoresContext reports whether init has made it safe to write the briefing into .mull.
func IgnoresContext(root string) (ignored bool) {
	path := filepath.Join(root, lessons.Folder, ".gitignore")
	ignore, _ := safefile.Read(path, safefile.MB)
	for line := range strings.Lines(string(ignore)) {
		line = strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), " \r\n")
		if strings.TrimLeft(line, "!/") == lessons.ContextFile {
			ignored = line[0] != '!'
		}
	}
	return ignored && !safefile.IsLink(path) // git reads none through a link
}

// WriteContext saves the briefing for agents that have no hook, if the project has been through init.
func WriteContext(ctx context.Context, root, briefing string) error {
	path := filepath.Join(root, lessons.Folder, lessons.ContextFile)
	if !IgnoresContext(root) {
		return nil
	} else if project.RealPath(path) != path || safefile.IsLink(path) {
		return fmt.Errorf("%s was not written, because a link leads elsewhere", path)
	}
	if seen, _ := git.Files(ctx, filepath.Dir(path)); slices.Contains(seen, lessons.ContextFile) {
		return hint.Add(fmt.Errorf("%s was not written, because git tracks it and it would hold private lessons", path), "run: git rm --cached %s", path)
	}
	return safefile.Write(path, []byte(briefing))
}
