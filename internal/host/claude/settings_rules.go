package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mull/internal/host"
	"mull/internal/project"
)

// rule is a permission rule, such as Read(secrets/**). Without a subject, it is for every call of its tool.
type rule struct{ tool, subject string }

func parseRule(written string) rule {
	tool, subject, _ := strings.Cut(strings.TrimSpace(written), "(")
	return rule{tool: tool, subject: strings.TrimSuffix(subject, ")")}
}

func (r rule) String() string {
	if r.subject == "" {
		return r.tool
	}
	return r.tool + "(" + r.subject + ")"
}

func (r rule) isForAll() bool { return r.subject == "" || r.subject == "*" }

func (r rule) namesFiles() bool {
	return !r.isForAll() && slices.Contains([]string{"Read", "Edit", "Write", "Grep", "Glob"}, r.tool)
}

// rules returns one list of permissions from some files, with each path made whole. A path in a rule
// depends on its file and on where claude starts, and a run has a file and a folder of its own.
func (l *layers) rules(list string, from []layer) []rule {
	var rules []rule
	for _, each := range from {
		for _, written := range each.Get("permissions." + list).Array() {
			r := parseRule(written.Str)
			switch {
			case r.tool == "":
				// It is no rule.
			case r.namesFiles():
				for _, glob := range l.wholePaths(r.subject, each) {
					rules = append(rules, rule{tool: r.tool, subject: "/" + glob})
				}
			default:
				rules = append(rules, r)
			}
		}
	}
	return rules
}

var literally = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`)

// wholePaths returns the absolute globs that a rule's path stands for. It is read like a line of a .gitignore.
func (l *layers) wholePaths(path string, from layer) []string {
	starts := []string{from.base}
	switch {
	case strings.HasPrefix(path, "!"):
		// An exception is dropped, which errs on the safe side.
		return nil
	case strings.HasPrefix(path, "//"):
		starts = []string{"/"}
	case strings.HasPrefix(path, "~/"):
		starts = []string{l.home}
		path = path[1:]
	case !strings.HasPrefix(path, "/"):
		path = strings.TrimPrefix(path, "./")
		if name := strings.TrimSuffix(strings.TrimSuffix(path, "/**"), "/"); !strings.Contains(name, "/") {
			path = "**/" + path
		}
		// A project's rule starts at its own folder, and any other wherever claude was started.
		if !slices.Contains(l.folders, from.base) {
			starts = l.folders
		}
	}
	var globs []string
	for _, start := range starts {
		globs = append(globs, filepath.Join(literally.Replace(start), path))
		// Tools may reach a file by its real path, though the rule names a link to it.
		fixed, rest := splitAtWildcard(path)
		globs = append(globs, filepath.Join(literally.Replace(project.RealPath(filepath.Join(start, fixed))), rest))
	}
	return slices.Compact(globs)
}

// splitAtWildcard parts a glob after the last folder whose name is written out.
func splitAtWildcard(glob string) (fixed, rest string) {
	wildcard := strings.IndexAny(glob, `*?[\`)
	if wildcard < 0 {
		return glob, ""
	}
	end := strings.LastIndex(glob[:wildcard], "/") + 1
	return glob[:end], glob[end:]
}

// Braces are plain letters in a rule, but not in mull's globs.
var plainBraces = strings.NewReplacer("{", `\{`, "}", `\}`)

// denied counts a rule that asks as one that denies, since mull would otherwise answer in the user's place.
// The exception is one that asks before every Read, without which there would be no plan at all.
func (l *layers) denied() host.Denied {
	var denied host.Denied
	asked := slices.DeleteFunc(l.rules("ask", l.all()), func(r rule) bool { return r.tool == "Read" && r.isForAll() })
	for _, r := range slices.Concat(l.rules("deny", l.all()), asked) {
		switch {
		case r.tool == "Read" && r.isForAll():
			denied.Files = append(denied.Files, "/**")
		case r.tool == "Read":
			denied.Files = append(denied.Files, plainBraces.Replace(r.subject[1:]))
		case r.tool == "Bash":
			denied.Commands = append(denied.Commands, strings.Replace(cmp.Or(r.subject, "*"), ":*", " *", 1))
		}
	}
	return denied
}

// heldBack returns ask rules that cancel whatever lets a run's tool go unasked. An ask beats an allow,
// and only the guard answers it, so without the guard the agent has less leave than in a new installation.
func (l *layers) heldBack() []rule {
	held := []rule{{tool: "Edit"}, {tool: "Write"}}
	for _, r := range l.rules("allow", l.all()) {
		switch r.tool {
		case "Bash", "Read", "Grep", "Glob":
			held = append(held, r)
		case "Edit", "Write":
			// Leave to change a file is leave to read it.
			held = append(held, rule{tool: "Read", subject: r.subject})
		}
	}
	for _, each := range l.all() {
		for _, dir := range each.Get("permissions.additionalDirectories").Array() {
			path := dir.Str
			if below, ok := strings.CutPrefix(path, "~"); ok {
				path = l.home + below
			}
			held = append(held, rule{tool: "Read", subject: "/" + literally.Replace(project.Resolve(l.root, path)) + "/**"})
		}
	}
	return held
}

func ruleTexts(rules []rule) []string {
	var texts []string
	for _, r := range rules {
		if !slices.Contains(texts, r.String()) {
			texts = append(texts, r.String())
		}
	}
	return texts
}
