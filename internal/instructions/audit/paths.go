package audit

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/project"
	"mull/internal/system/git"
	"mull/internal/text"
)

var (
	linkTarget  = text.Pattern(`\]\(([^)\s#]+)[^)]*\)`)
	plainPath   = text.Pattern(`^([\pL\pN_.][\pL\pN_./ -]*)(?::\d+(?:-\d+)?)?$`)
	placeholder = text.Pattern(`NNN|XXX|YYYY|\.\.\.|(?i:\b(?:foo|bar|xxx|your|my)(?:\b|_)|path/to)`)
)

// reference is a path that a passage names.
type reference struct {
	passage
	at      int
	written string
	isLink  bool
}

// isAboutProject leaves out the user's own files, which speak of any project.
func isAboutProject(file host.InstructionFile) bool {
	return slices.Contains([]host.Level{host.ProjectLevel, host.LocalLevel, host.MemoryLevel}, file.Level)
}

// deadPaths reports a path that is nowhere in the project and that git does not ignore, if it starts in one of the project's
// folders or git once had it. Other words with a slash are as likely a branch, a media type or a path in another repository.
func (a Auditor) deadPaths(ctx context.Context, passages []passage) (findings []Finding) {
	known := newTree(a.ProjectFiles, git.Repo{Dir: a.Root}.Deleted(ctx))
	var missing []reference
	var names []string
	for _, p := range passages {
		if p.isCode || !isAboutProject(*p.file) || tellsOfAbsence().MatchString(p.text()) && p.file.Kind != host.MemoryIndex {
			continue
		}
		for _, ref := range referencesIn(p) {
			if path, isMissing := a.missingPath(ref, known); isMissing {
				missing = append(missing, ref)
				names = append(names, strings.TrimPrefix(path, a.Root+"/"))
			}
		}
	}
	ignored := git.Repo{Dir: a.Root}.Ignored(ctx, slices.DeleteFunc(slices.Clone(names), filepath.IsAbs))
	for i, ref := range missing {
		if !ignored[names[i]] {
			findings = append(findings, a.deadPath(ref, known))
		}
	}
	return findings
}

func referencesIn(p passage) (refs []reference) {
	add := func(ref reference) {
		path := plainPath().FindStringSubmatch(ref.written)
		if path == nil || placeholder().MatchString(ref.written) {
			return
		}
		ref.written = path[1]
		// A link's words are often its path.
		isSame := func(other reference) bool { return other.at == ref.at && strings.HasSuffix(other.written, ref.written) }
		if !slices.ContainsFunc(refs, isSame) {
			refs = append(refs, ref)
		}
	}
	for at, line := range p.lines {
		for _, link := range linkTarget().FindAllStringSubmatch(codeSpan().ReplaceAllString(line, ""), -1) {
			written, _ := url.PathUnescape(link[1])
			add(reference{passage: p, at: at, written: written, isLink: true})
		}
	}
	for _, s := range p.snippets() {
		if strings.ContainsAny(s.code, "/.") && !strings.Contains(s.code, " ") {
			add(reference{passage: p, at: s.at, written: s.code})
		}
	}
	return refs
}

// missingPath returns where a path would be, if it is a path of this project and is not there.
func (a Auditor) missingPath(ref reference, known tree) (path string, isMissing bool) {
	name := filepath.Clean(ref.written)
	isMemoryLink := ref.isLink && ref.file.Level == host.MemoryLevel
	if known.endings[name] && !isMemoryLink {
		return "", false
	}
	start := startOf(name)
	for _, dir := range []string{filepath.Dir(ref.file.Path), a.Root} {
		whole := filepath.Join(dir, name)
		fromRoot := strings.TrimPrefix(whole, a.Root+"/")
		if safefile.Exists(whole) || known.endings[fromRoot] && !isMemoryLink {
			return "", false
		}
		// A link to a file is a path, whether or not its folder is left.
		isPath := known.former[fromRoot] || safefile.Exists(filepath.Join(dir, start)) || ref.isLink && filepath.Ext(name) != ""
		isOurs := project.Within(a.Root, whole) && start != ".git" || isMemoryLink
		if path == "" && isPath && isOurs {
			path = whole
		}
	}
	return path, path != ""
}

// startOf returns a clean path as far as its first name.
func startOf(path string) string {
	rest := path
	for strings.HasPrefix(rest, "../") {
		rest = rest[len("../"):]
	}
	first, _, _ := strings.Cut(rest, "/")
	return strings.TrimSuffix(path, rest) + first
}

func (a Auditor) deadPath(ref reference, known tree) Finding {
	finding := Finding{
		Type:      DeadPath,
		Place:     a.placeIn(ref.passage, ref.at),
		Reference: ref.written,
		Detail:    ref.written + " does not exist",
	}
	line := ref.lines[ref.at]
	namesakes := known.byName[filepath.Base(ref.written)]
	switch {
	case ref.file.Kind == host.MemoryIndex && ref.isLink:
		finding.Mend = &Mend{ref.file.Path, tune.Edit{Type: "remove", OldText: line}}
	case len(namesakes) == 1:
		finding.Detail += "; there is " + namesakes[0]
		moved := namesakes[0]
		if ref.isLink {
			moved, _ = filepath.Rel(filepath.Dir(ref.file.Path), filepath.Join(a.Root, moved))
		}
		mended := strings.ReplaceAll(line, ref.written, moved)
		finding.Mend = &Mend{ref.file.Path, tune.Edit{Type: "strengthen", OldText: line, NewText: mended}}
	}
	return finding
}

// tree is the project's files, by the ways in which people shorten their paths.
type tree struct {
	// endings has every ending of a file's or a folder's path. A file's is there without its extension too, as in an import.
	endings map[string]bool
	byName  map[string][]string
	// former has the whole paths of the files that were deleted, and of their folders.
	former map[string]bool
}

func newTree(files, deleted []string) tree {
	known := tree{endings: map[string]bool{}, byName: map[string][]string{}, former: map[string]bool{}}
	for _, file := range deleted {
		for path := file; path != "."; path = filepath.Dir(path) {
			known.former[path] = true
		}
	}
	for _, file := range files {
		known.byName[filepath.Base(file)] = append(known.byName[filepath.Base(file)], file)
		known.addEndings(strings.TrimSuffix(file, filepath.Ext(file)))
		for path := file; path != "."; path = filepath.Dir(path) {
			known.addEndings(path)
		}
	}
	return known
}

func (t tree) addEndings(path string) {
	for more := true; more && !t.endings[path]; _, path, more = strings.Cut(path, "/") {
		t.endings[path] = true
	}
}

var importedFile = text.Pattern(`^(?:~|\.\.?)?/|\.(?:md|mdc|mdx|txt|json|ya?ml|toml)$`)

// deadImports leaves out what is more likely a person, a decorator or a package: an import is written as a file is.
func (a Auditor) deadImports() (findings []Finding) {
	for _, file := range a.Files {
		for _, missing := range file.MissingImports {
			// A team's file may import one that only some of them keep at home.
			isOptional := file.Level == host.ProjectLevel && strings.HasPrefix(missing.Written, "~/")
			isAlias := strings.HasPrefix(missing.Written, "/") && filepath.Ext(missing.Written) != ".md"
			if isOptional || isAlias || !importedFile().MatchString(missing.Written) {
				continue
			}
			finding := Finding{
				Type:      DeadImport,
				Place:     a.place(file, missing.Line),
				Reference: missing.Written,
				Detail:    "@" + missing.Written + " imports a file that does not exist",
			}
			if line := lineOf(file, missing.Line); strings.Trim(line, " \t-*") == "@"+missing.Written {
				finding.Mend = &Mend{file.Path, tune.Edit{Type: "remove", OldText: line}}
			}
			findings = append(findings, finding)
		}
	}
	return findings
}
