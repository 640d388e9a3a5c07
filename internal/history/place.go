package history

import (
	"cmp"
	"maps"
	"os"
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

// atlas says which project a recorded folder belongs to.
type atlas struct {
	home string
	// projects are the identities of the known roots.
	projects map[string]string
	places   map[string]place
	// index has more roots. They are loaded only for a folder that is gone, and index is then set to nil.
	index *Index
}

func newAtlas(home string) *atlas {
	return &atlas{home: project.RealPath(home), projects: map[string]string{}, places: map[string]place{}}
}

func (ix *Index) atlas() *atlas {
	a := newAtlas(ix.store.dirs.Home)
	a.index = ix
	return a
}

// place must be asked about shorter folders first, so that a root is known before the folders inside it.
func (a *atlas) place(dir string) place {
	if known, ok := a.places[dir]; ok {
		return known
	}
	p := plainPlace(dir)
	if path.IsAbs(dir) || project.IsWindowsPath(dir) {
		found, _ := project.Find(dir)
		p = place{Project: found.Identity, Root: found.Root, Dir: dir, RealDir: found.Dir}
	}
	if _, err := os.Stat(p.RealDir); err != nil {
		p = a.underKnownRoot(p)
	}
	a.places[dir] = p
	a.projects[p.Root] = p.Project
	return p
}

// underKnownRoot gives a folder that is gone to the nearest known root above it.
func (a *atlas) underKnownRoot(p place) place {
	a.loadRoots()
	// The home folder contains everything, and so says nothing.
	for root := p.RealDir; len(root) > 1 && root != a.home; root = path.Dir(root) {
		if p.Root != p.RealDir && len(root) <= len(p.Root) {
			break // The repository that was found on disk is nearer.
		}
		if identity, known := a.projects[root]; known {
			p.Project = identity
			p.Root = root
			break
		}
	}
	return p
}

var selectRoots = newQuery[place]("SELECT DISTINCT root, project FROM sessions WHERE source != :source")

func (a *atlas) loadRoots() {
	if a.index == nil {
		return
	}
	stored := map[string]string{}
	for _, p := range selectRoots.all(a.index, params{"source": fromEntire}) {
		stored[p.Root] = p.Project
	}
	maps.Copy(stored, a.projects)
	a.projects = stored
	a.index = nil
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
	s = strings.ReplaceAll(s, "cd "+p.Root+" && ", "")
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
