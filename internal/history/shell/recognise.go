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
	// In "python manage.py test", the script is the program.
	file := first(s.words[1:])
	if interpreters.has(s.name()) && file != "" && file[0] != '-' {
		s.words = s.words[1:]
	}
	name := s.name()
	args := s.words[1:]
	if name == "cargo" && strings.HasPrefix(first(args), "+") {
		args = args[1:] // It names a toolchain.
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
	return []step{recogniseUnlisted(recogniseScript(s, scope), scope)}
}

// toolChores are subcommands of checking tools that check nothing.
const toolChores set = "init install list version help serve"

func (s step) asksForInfo() bool {
	args := s.words[1:]
	if len(args) == 1 && set("version help -V").has(args[0]) {
		return true
	}
	return hasFlag(args, infoFlags)
}

// step returns s as a run of the tool. A formatter that rewrites files is no check.
func (t *tool) step(s step, args, scope []string) step {
	s.traits = t.traits
	if hasFlag(args, fixFlags) || t.traits.has(listsFindings) && hasFlag(args, "-w") {
		s.traits |= rewrites
		if t.suite == formatting {
			return s
		}
	}
	if t.traits.has(listsFindings) {
		s.masked = true
	}

	only, variants := readArguments(args, t.narrow)
	if t.phrase == "cmake --build" {
		// Its operand is the build folder, which narrows nothing.
		only = slices.DeleteFunc(only, func(item string) bool { return !isFlag(item) })
	}
	runner := []string{t.phrase}
	for _, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if t.needs.has(flag) {
			runner = append(runner, flag)
			break
		}
	}
	s.check = Check{
		Kind:   t.kind,
		Runner: strings.Join(append(runner, variants...), " "),
		Only:   confine(s.dir, only, scope, t.traits.has(takesPackages)),
	}
	return s
}

// readArguments picks what narrows a check and what makes it a variant. The rest is cosmetic.
// A filter is returned as one item, "-run X".
func readArguments(args []string, narrow set) (only, variants []string) {
	for ; len(args) > 0 && len(only) < maxFiles; args = args[1:] {
		arg := args[0]
		if !isFlag(arg) {
			if item, narrows := narrowingOperand(arg); narrows {
				only = append(only, item)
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

// narrowingOperand returns a path as it is, and an assignment such as PKG=cart as the filter "-PKG cart".
func narrowingOperand(arg string) (item string, narrows bool) {
	if isNumber(arg) || arg == "" || arg == "-" || arg == "run" {
		return "", false
	}
	if !isAssignment(arg) {
		return arg, true
	}
	name, value, _ := strings.Cut(arg, "=")
	return "-" + name + " " + value, !set("V VERBOSE CI NO_COLOR").has(name)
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
		isEverything := clean == "..." || written == "//..." || clean == "." && !goPackages
		if isEverything {
			return filters
		}
		// Without "./", Go would take a folder for an import path.
		isFolder := dir != "" || strings.HasPrefix(written, ".")
		if goPackages && isFolder && !isRooted(clean) && clean[0] != '.' {
			clean = "./" + clean
		}
		paths[i] = clean
	}
	return append(paths, filters...)
}
