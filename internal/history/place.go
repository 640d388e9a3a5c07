package history

import (
	"cmp"
	"path"
	"strings"

	"mull/internal/history/shell"
	"mull/internal/host/transcript"
	"mull/internal/project"
	"mull/internal/text"
)

// place is where a session ran.
type place struct {
	Project string `json:"project"`
	Root    string `json:"root"`
	// Dir is the folder as the transcript names it, and RealDir the same with its links resolved.
	Dir     string `json:"dir"`
	RealDir string `json:"real_dir"`
}

// plainPlace is a folder that is its own project.
func plainPlace(dir string) place { return place{Project: dir, Root: dir, Dir: dir, RealDir: dir} }

// Locator returns what makes the project's own paths of those in a session that began in dir, within a checkout.
func (s *Store) Locator(checkout project.Project, dir string) func(workingDir string, paths []string) []string {
	p := place{Project: checkout.Identity, Root: checkout.Root, Dir: dir, RealDir: checkout.Dir}
	return func(workingDir string, paths []string) []string {
		return p.projectFiles(s.Transcripts(), workingDir, paths)
	}
}

// projectFiles returns the paths that are inside the project, as seen from its root. dir is the working directory.
func (p place) projectFiles(library transcript.Library, dir string, paths []string) (inside []string) {
	const most, longest = 200, 1024
	for _, file := range paths {
		if file == "" || file[0] == '~' || len(file) > longest {
			continue
		}
		file = p.resolve(dir, file)
		relative, isBelow := cutRoot(file, p.Root)
		if !isBelow {
			relative, isBelow = cutRoot(file, p.Project)
		}
		if !isBelow {
			continue
		}
		relative, isProjectFile := library.ProjectPath(relative)
		if isProjectFile && !strings.HasPrefix(relative, ".git/") {
			inside = appendNew(inside, most, keep(path.Clean(relative), longest))
		}
	}
	return inside
}

// resolve returns a file's full path, with the links of the session's folder resolved.
// It ends in a slash, so that a folder counts as being below itself.
func (p place) resolve(dir, file string) string {
	if !path.IsAbs(file) && !project.IsWindowsPath(file) {
		file = cmp.Or(dir, p.Dir) + "/" + file
	}
	file = path.Clean(p.slashed(file)) + "/"
	if rest, isBelow := strings.CutPrefix(file, p.slashed(p.Dir)+"/"); isBelow {
		return p.RealDir + "/" + rest
	}
	return file
}

func (p place) slashed(file string) string {
	if project.IsWindowsPath(p.Dir) {
		return strings.ReplaceAll(file, `\`, "/")
	}
	return file
}

func cutRoot(file, root string) (relative string, isBelow bool) {
	root = strings.TrimSuffix(root, "/") + "/"
	if len(file) >= len(root) && project.IsWindowsPath(root) && strings.EqualFold(file[:len(root)], root) {
		return file[len(root):], true
	}
	return strings.CutPrefix(file, root)
}

// shorten makes the project's paths in a text relative.
func (p place) shorten(s string) string {
	if len(p.Root) <= 1 {
		return s
	}
	for _, separator := range []string{" && ", "; ", "\n"} {
		s = strings.ReplaceAll(s, "cd "+p.Root+separator, "")
	}
	return strings.ReplaceAll(s, p.Root+"/", "")
}

var writtenText = text.Pattern(`\b(echo|printf) (?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"|;&>\n])*(>|\| *tee )`)

// command makes a command line fit to store. It leaves out here-documents and what echo
// writes to a file, since those are a file's content.
func (p place) command(line string) string {
	line = withoutHereDocuments(line)
	if strings.Contains(line, "echo ") || strings.Contains(line, "printf ") {
		line = writtenText().ReplaceAllString(line, "$1 … $2")
	}
	return keep(p.shorten(strings.TrimSpace(line)), commandLength)
}

func withoutHereDocuments(line string) string {
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(line, "<<")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		opening, document, _ := strings.Cut(rest, "\n")
		kept.WriteString("<<" + opening + "\n")
		marker, _, _ := strings.Cut(strings.TrimLeft(opening, "- "), " ")
		if marker == "" {
			return kept.String()
		}
		_, line, _ = strings.Cut(document, "\n"+strings.Trim(marker, `'"\`)+"\n")
	}
}

// checks makes checks fit to store.
func (p place) checks(checks []shell.Check) (kept []shell.Check) {
	for _, check := range checks {
		clean := shell.Check{Kind: check.Kind, Runner: p.command(check.Runner)}
		for _, part := range check.Only {
			clean.Only = append(clean.Only, p.command(part))
		}
		kept = append(kept, clean)
	}
	return kept
}
