package setup

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/app"
	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/lessons"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
	"mull/internal/text/hint"
)

func (m Machine) repositoryPlan() *Plan {
	p := m.emptyPlan()
	p.inRepository = true
	return p
}

func ignorePath(root string) string { return filepath.Join(root, lessons.Folder, ".gitignore") }

// importedPath lists the other tools' files that have been imported, so that none is imported twice.
func importedPath(root string) string { return filepath.Join(root, lessons.Folder, "imported") }

// Init plans the project's .mull folder, with what other tools have kept imported into it.
func (m Machine) Init(ctx context.Context, a *app.App) (*Plan, error) {
	store := a.Lessons
	root := store.Project.Root
	if !safefile.Exists(root) {
		return nil, fmt.Errorf("%s does not exist", root)
	}
	// These are written unasked, and a link could send that to any file of the project.
	folder := filepath.Join(root, lessons.Folder)
	for _, path := range []string{folder, ignorePath(root), importedPath(root), store.FormatPath()} {
		if safefile.IsLink(path) || git.IsLinkAsText(ctx, path) {
			err := fmt.Errorf("%s is a link", path)
			return nil, hint.Add(err, "nothing was changed; replace it with a plain file or folder")
		}
	}
	format, formatErr := userfile.Read(store.FormatPath())
	ignore, ignoreErr := userfile.Read(ignorePath(root))
	imported, importedErr := userfile.Read(importedPath(root))
	if err := cmp.Or(formatErr, ignoreErr, importedErr); err != nil {
		return nil, err
	}
	listing := store.Scan()
	if format.Exists && !listing.HasFormat {
		return nil, listing.Problems[0]
	}

	p := m.repositoryPlan()
	wantedFormat, imports, problems := store.Importable(listing, strings.Fields(imported.Lines()))
	importChangesFormat := len(imports) > 0 && wantedFormat != listing.Format.Source
	if !format.Exists || importChangesFormat {
		p.Describe(lessonsPart, format.Path, "say which sections a briefing has")
		p.Rewrite(format, format.WithBytes(wantedFormat))
	}
	if !ignoresContext(root) {
		p.Describe(lessonsPart, ignore.Path, "keep %s out of git", lessons.ContextFile)
		p.Rewrite(ignore, withLine(ignore, lessons.ContextFile))
	}
	for _, found := range imports {
		count := text.Count(len(found.Pages), "lesson")
		p.Describe(lessonsPart, store.SharedDir(), "import %s from %s, which stays as it is", count, found.From)
		p.then(func() error { return a.ImportLessons(found.Pages) })
		noted := withLine(imported, found.From)
		p.Rewrite(imported, noted)
		imported = noted
	}
	for _, problem := range problems {
		p.Note("%v", problem)
	}
	return p, p.refusal
}

// withLine returns the file with one more line at its end.
func withLine(file userfile.File, line string) userfile.File {
	content := strings.Trim(file.Lines(), "\n")
	if content != "" {
		content += "\n"
	}
	return file.WithText(content + line + "\n")
}

// ignoresContext reports whether init has made it safe to write the briefing into .mull.
func ignoresContext(root string) bool {
	if safefile.IsLink(ignorePath(root)) {
		return false // git reads no .gitignore through a link.
	}
	file, _ := userfile.Read(ignorePath(root))
	ignored := false
	for line := range strings.Lines(file.Lines()) {
		pattern := strings.TrimRight(line, " \r\n")
		// As in git, the last line that names the file decides.
		if strings.TrimLeft(pattern, "!/") == lessons.ContextFile {
			ignored = !strings.HasPrefix(pattern, "!")
		}
	}
	return ignored
}

// WriteContext saves the briefing for agents that have no hook, if the project has been through init.
func WriteContext(ctx context.Context, root, briefing string) error {
	if !ignoresContext(root) {
		return nil
	}
	path := filepath.Join(root, lessons.Folder, lessons.ContextFile)
	if project.RealPath(path) != path || safefile.IsLink(path) {
		return fmt.Errorf("%s was not written, because a link leads elsewhere", path)
	}
	unignored, _ := git.Files(ctx, filepath.Dir(path))
	if slices.Contains(unignored, lessons.ContextFile) {
		err := fmt.Errorf("%s was not written, because git tracks it and it would hold private lessons", path)
		return hint.Add(err, "run: git rm --cached %s", path)
	}
	return safefile.Write(path, []byte(briefing))
}
