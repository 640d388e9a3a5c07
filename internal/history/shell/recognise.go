package shell

import (
	"path"
	"slices"
	"strings"
)

const interpreters set = "python py node tsx ts-node ruby php " + shells

// recognise finds out whether a step is a check. A runner given several tasks becomes several steps.
func recognise(s step, scope []string) []step {
	if onlyLooks.has(s.name()) || s.asksForInfo() {
		return []step{s}
	}
	if file := first(s.words[1:]); interpreters.has(s.name()) && file != "" && file[0] != '-' {
		s.words = s.words[1:]
	}
	name := s.name()
	args := s.words[1:]
	if name == "cargo" && strings.HasPrefix(first(args), "+") {
		args = args[1:]
	}
	for i := range tools {
		t := &tools[i]
		flags, after, found := cutPhrase(name, args, t.phrase, "-C")
		if found && (t.needs == "" || hasFlag(after, t.needs)) && !toolChores.has(first(after)) {
			return []step{t.step(s, after, append(scope, workspaceScope(name, flags)...))}
		}
	}
	if steps := recogniseTasks(s, scope); steps != nil {
		return steps
	}
	return []step{recogniseScript(s, scope)}
}

// toolChores are subcommands of checking tools that check nothing.
const toolChores set = "init install list version help serve"

func (s step) asksForInfo() bool {
	return hasFlag(s.words[1:], infoFlags) || len(s.words) == 2 && set("version help -V").has(s.words[1])
}

func (t *tool) step(s step, args, scope []string) step {
	only, variants := readArguments(args, t.narrow)
	if t.phrase == "cmake --build" {
		only = slices.DeleteFunc(only, func(item string) bool { return !isFlag(item) })
	}
	s.trait = t.trait
	if hasFlag(args, fixFlags) || t.trait&lists != 0 && hasFlag(args, "-w") {
		s.trait |= rewrites
		if t.suite == formatting {
			return s
		}
	}
	s.masked = s.masked || t.trait&lists != 0
	runner := t.phrase
	if t.needs != "" {
		flag, _, _ := strings.Cut(args[slices.IndexFunc(args, func(arg string) bool { return hasFlag([]string{arg}, t.needs) })], "=")
		runner += " " + flag
	}
	s.check = Check{t.kind, strings.Join(append([]string{runner}, variants...), " "), confine(s.dir, only, scope, t.trait&packages != 0)}
	return s
}

// readArguments picks what narrows a check and what makes it a variant. The rest is cosmetic.
// A filter is returned as one item, "-run X".
func readArguments(args []string, narrow set) (only, variants []string) {
	for ; len(args) > 0 && len(only) < maxFiles; args = args[1:] {
		arg := args[0]
		if !isFlag(arg) {
			name, _, _ := strings.Cut(arg, "=")
			switch {
			case isNumber(arg) || arg == "" || arg == "-" || arg == "run":
			case !isAssignment(arg):
				only = append(only, arg)
			case !set("V VERBOSE CI NO_COLOR").has(name):
				only = append(only, "-"+name+" "+arg[len(name)+1:])
			}
			continue
		}
		flag, value, joined := strings.Cut(arg, "=")
		filters := narrow.has(flag) || flag == "--filter"
		// After "--cov" a path is its value, but another flag is not.
		if !joined && len(args) > 1 && !isFlag(args[1]) && (filters || valuedFlags.has(flag)) {
			args = args[1:]
			value = args[0]
		}
		switch {
		case filters && value != "":
			only = append(only, flag+" "+value)
		case narrowingSwitches.has(flag) || strings.HasPrefix(flag, "-only-testing"):
			only = append(only, flag)
		case variantFlags.has(flag):
			variants = append(variants, strings.TrimSuffix(flag+"="+value, "="))
		}
	}
	slices.Sort(variants)
	return only, variants
}

// confine writes what narrows a check as seen from where the line started: paths first, then filters.
// An absolute folder is taken for the project's root, which is where agents cd to.
func confine(dir string, arguments, scope []string, goPackages bool) []string {
	if isRooted(dir) {
		dir = ""
	}
	var paths, filters []string
	for _, item := range slices.Concat(scope, arguments) {
		if folder, ok := strings.CutPrefix(item, "-C "); ok {
			dir = within(dir, folder)
		} else if isFlag(item) {
			filters = append(filters, item)
		} else {
			paths = append(paths, item)
		}
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for i, written := range paths {
		clean := path.Clean(within(dir, written))
		if clean == "..." || written == "//..." || clean == "." && !goPackages {
			return filters
		}
		if goPackages && !isRooted(clean) && clean[0] != '.' && (dir != "" || strings.HasPrefix(written, ".")) {
			clean = "./" + clean
		}
		paths[i] = clean
	}
	return append(paths, filters...)
}
