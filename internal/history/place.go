package history

import (
	"os"
	"path"
	"strings"

	"mull/internal/history/shell"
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

// atlas says which project a recorded folder belongs to.
type atlas struct {
	home string
	// projects are the identities of the known roots.
	projects map[string]string
	places   map[string]place
}

func newAtlas(home string) *atlas {
	return &atlas{home: project.RealPath(home), projects: map[string]string{}, places: map[string]place{}}
}

func (ix *Index) atlas(home string) *atlas {
	a := newAtlas(home)
	var root, identity string
	ix.each("SELECT DISTINCT root, project FROM sessions WHERE source != ?", of(fromEntire), of(&root, &identity), func() { a.projects[root] = identity })
	return a
}

// place must be asked about shorter folders first, so that a root is known before the folders inside it.
func (a *atlas) place(dir string) place {
	if known, ok := a.places[dir]; ok {
		return known
	}
	p := place{dir, dir, dir, dir}
	if path.IsAbs(dir) || project.IsWindowsPath(dir) {
		found, _ := project.Find(dir)
		p = place{found.Identity, found.Root, dir, found.Dir}
	}
	if _, err := os.Stat(p.RealDir); err != nil {
		// The home folder contains everything, and so says nothing.
		for root := p.RealDir; len(root) > 1 && root != a.home && (p.Root == p.RealDir || len(root) > len(p.Root)); root = path.Dir(root) {
			if identity, known := a.projects[root]; known {
				p.Project, p.Root = identity, root
				break
			}
		}
	}
	a.places[dir], a.projects[p.Root] = p, p.Project
	return p
}

// worktreeFolder is where agents make their worktrees, inside the project.
var worktreeFolder = text.Pattern(`^\.(?:claude/)?worktrees/[^/]+/`)

// relative returns the paths that are inside the project, as seen from its root.
func (p place) relative(dir string, paths []string) (inside []string) {
	const most, longest = 200, 1024
	slashed := func(s string) string {
		if project.IsWindowsPath(p.Dir) {
			return strings.ReplaceAll(s, `\`, "/")
		}
		return s
	}
	if dir == "" {
		dir = p.Dir
	}
	for _, file := range paths {
		if file == "" || file[0] == '~' || len(file) > longest {
			continue
		}
		if !path.IsAbs(file) && !project.IsWindowsPath(file) {
			file = dir + "/" + file
		}
		file = path.Clean(slashed(file)) + "/"
		if rest, below := strings.CutPrefix(file, slashed(p.Dir)+"/"); below {
			file = p.RealDir + "/" + rest
		}
		rest, below := p.below(p.Root, file)
		if !below {
			rest, below = p.below(p.Project, file)
		}
		if strings.HasPrefix(rest, ".") {
			rest = worktreeFolder().ReplaceAllString(rest, "")
		}
		if below && !strings.HasPrefix(rest, ".git/") && !strings.HasPrefix(rest, ".claude/plans/") {
			inside = appendNew(inside, most, keep(path.Clean(rest), longest))
		}
	}
	return inside
}

func (p place) below(root, file string) (string, bool) {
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
	return strings.ReplaceAll(strings.ReplaceAll(s, "cd "+p.Root+" && ", ""), p.Root+"/", "")
}

// command makes a command line fit to store. A here-document, and what echo writes to a file, is a file's content, and is left out.
func (p place) command(line string, limit int) string {
	if line = withoutDocuments(line); strings.Contains(line, "echo ") || strings.Contains(line, "printf ") {
		line = writtenText().ReplaceAllString(line, "$1 … $2")
	}
	return keep(p.shorten(strings.TrimSpace(line)), limit)
}

var writtenText = text.Pattern(`\b(echo|printf) (?:'[^']*'|"(?:\\.|[^"\\])*"|[^'"|;&>\n])*(>|\| *tee )`)

func withoutDocuments(line string) string {
	var kept strings.Builder
	for {
		before, document, found := strings.Cut(line, "<<")
		if kept.WriteString(before); !found {
			return kept.String()
		}
		opening, document, _ := strings.Cut(document, "\n")
		end, _, _ := strings.Cut(strings.TrimLeft(opening, "- "), " ")
		kept.WriteString("<<" + opening + "\n")
		if _, line, _ = strings.Cut(document, "\n"+strings.Trim(end, `'"\`)+"\n"); end == "" {
			line = ""
		}
	}
}

func (p place) checks(checks []shell.Check) (kept []shell.Check) {
	for _, check := range checks {
		clean := shell.Check{Kind: check.Kind, Runner: p.command(check.Runner, commandLength)}
		for _, part := range check.Only {
			clean.Only = append(clean.Only, p.command(part, commandLength))
		}
		kept = append(kept, clean)
	}
	return kept
}
