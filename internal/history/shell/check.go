package shell

import (
	"path"
	"slices"
	"strings"
)

// Kind is what a check looks at.
type Kind string

// The kinds of check. Type checks are builds.
const (
	Test  Kind = "test"
	Lint  Kind = "lint"
	Build Kind = "build"
)

// Check is a run of tests, a linter or a compiler.
type Check struct {
	Kind Kind `json:"kind"`
	// Runner is the command without wrappers and cosmetic flags: "go test", "npm run lint".
	Runner string `json:"runner"`
	// Only narrows it, by paths and by filters such as "-run X". Empty means everything.
	Only []string `json:"only,omitempty"`
	// Inherited marks a failure that is shown to have been there before the agent's edits.
	Inherited bool `json:"inherited,omitempty"`
}

func appendCheck(checks []Check, c Check) []Check {
	if slices.ContainsFunc(checks, c.equal) {
		return checks
	}
	return append(checks, c)
}

func (c Check) equal(other Check) bool {
	return c.Kind == other.Kind && c.Runner == other.Runner && slices.Equal(c.Only, other.Only)
}

// Covers reports whether a pass of c shows that failed passes now:
// c is the same check, or a wider one of the same kind.
func (c Check) Covers(failed Check) bool {
	if c.Kind != failed.Kind {
		return false
	}
	wide, narrow := describe(c), describe(failed)
	runsIt := c.Runner == failed.Runner || wide.runs(narrow, c.Kind)
	return runsIt && coversOnly(c.Only, failed.Only, wide.packages)
}

// runner is what a check's name tells of its reach.
type runner struct {
	// tool is "" for a project's own task or script.
	tool   string
	family string
	// packages is set if its operands are Go packages.
	packages bool
	// variants are the flags that make another check of the tool, each as name=value.
	variants []string
	// suite has the words that set it apart from the plain check of its kind, such as "e2e".
	suite []string
}

func describe(c Check) runner {
	words := strings.Fields(c.Runner)
	name, args := first(words), rest(words)
	for _, t := range tools {
		if _, flags, found := cutPhrase(name, args, t.phrase, ""); found {
			return t.describe(flags, c.Only)
		}
	}
	for _, t := range taskRunners {
		if _, task, found := cutPhrase(name, args, t.phrase, ""); found {
			return runner{family: t.family, suite: taskSuite(first(task))}
		}
	}
	return runner{suite: taskSuite(path.Base(name))}
}

func (t *tool) describe(flags, only []string) runner {
	r := runner{
		tool:     strings.TrimSuffix(t.phrase, " run"),
		family:   t.family,
		packages: t.traits.has(takesPackages),
		suite:    strings.Fields(t.suite),
	}
	for _, flag := range flags {
		name, values, _ := strings.Cut(flag, "=")
		for value := range strings.SplitSeq(values, ",") {
			r.variants = append(r.variants, name+"="+value)
			if strings.HasSuffix(name, "tags") {
				r.suite = append(r.suite, value)
			}
		}
	}
	namesE2E := func(item string) bool { return slices.Contains(nameWords(item), e2e) }
	if len(r.suite) == 0 && slices.ContainsFunc(only, namesE2E) {
		r.suite = []string{e2e}
	}
	return r
}

// runs reports whether r does all that other does. What a task runs is judged by its name.
func (r runner) runs(other runner, kind Kind) bool {
	if r.tool != "" {
		return r.tool == other.tool && isSubset(other.variants, r.variants)
	}
	if r.family != "" && other.family != "" && r.family != other.family {
		return false
	}
	// "make test" may run more than "npm test" does, but not the other way round.
	if other.tool == "" && r.family != "" && other.family == "" {
		return false
	}
	switch suite := strings.Join(r.suite, " "); {
	case suite == strings.Join(other.suite, " "), suite == "all", suite == "full":
		return true
	case suite == "ci", suite == "verify":
		return !slices.Contains(other.suite, e2e)
	case suite == "unit":
		return other.tool != "" && len(other.suite) == 0
	case suite == "" && kind == Lint:
		return !slices.Contains(other.suite, formatting)
	case suite == "":
		return slices.Equal(other.suite, []string{"unit"})
	}
	return false
}

func isSubset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(item string) bool { return !slices.Contains(all, item) })
}

// coversOnly reports whether the paths and filters of wide select all that those of narrow do.
func coversOnly(wide, narrow []string, goPackages bool) bool {
	widePaths := slices.DeleteFunc(slices.Clone(wide), isFlag)
	narrowPaths := slices.DeleteFunc(slices.Clone(narrow), isFlag)
	if len(widePaths) > 0 && len(narrowPaths) == 0 {
		return false
	}
	for _, inner := range narrowPaths {
		holds := func(outer string) bool { return holdsPath(outer, inner, goPackages) }
		if len(widePaths) > 0 && !slices.ContainsFunc(widePaths, holds) {
			return false
		}
	}
	for _, filter := range wide {
		holds := func(other string) bool { return holdsFilter(filter, other) }
		if isFlag(filter) && !slices.ContainsFunc(narrow, holds) {
			return false
		}
	}
	return true
}

// holdsPath knows that a Go package does not hold those below it, and a folder does.
func holdsPath(outer, inner string, goPackages bool) bool {
	outer, inner = path.Clean(outer), path.Clean(inner)
	folder, recursive := strings.CutSuffix(outer, "/...")
	if goPackages && !recursive {
		return outer == inner
	}
	below, found := strings.CutPrefix(inner, folder)
	return found && (below == "" || below[0] == '/' || below[0] == ':')
}

// holdsFilter knows that "-run A|B" selects all that "-run A_one" does.
func holdsFilter(outer, inner string) bool {
	if outer == inner {
		return true
	}
	flag, patterns, _ := strings.Cut(outer, " ")
	innerPatterns, sameFlag := strings.CutPrefix(inner, flag+" ")
	isExpression := containsAny(innerPatterns, "(", "not ", " or ")
	if !sameFlag || !set("-run -t -g --grep -k").has(flag) || isExpression {
		return false
	}
	for pattern := range strings.SplitSeq(innerPatterns, "|") {
		if !containsAny(pattern, strings.Split(patterns, "|")...) {
			return false
		}
	}
	return true
}
