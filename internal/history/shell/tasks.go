package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// taskRunner is a program that runs a project's own scripts by name. The first row that fits counts.
type taskRunner struct {
	phrase string
	family string
	// several is set if every operand is a task, rather than an argument of the first.
	several bool
}

var taskRunners = []taskRunner{
	{phrase: "npm run", family: "js"},
	{phrase: "npm run-script", family: "js"},
	{phrase: "npm", family: "js"},
	{phrase: "pnpm run", family: "js"},
	{phrase: "pnpm", family: "js"},
	{phrase: "yarn run", family: "js"},
	{phrase: "yarn", family: "js"},
	{phrase: "bun run", family: "js"},
	{phrase: "bun", family: "js"},
	{phrase: "deno task", family: "js"},
	{phrase: "turbo run", family: "js", several: true},
	{phrase: "turbo", family: "js", several: true},
	{phrase: "lerna run", family: "js"},
	{phrase: "nx run-many", family: "js", several: true},
	{phrase: "nx affected", family: "js", several: true},
	{phrase: "nx run", family: "js"},
	{phrase: "nx", family: "js"},
	{phrase: "make", several: true},
	{phrase: "gmake", several: true},
	{phrase: "ninja", family: "c", several: true},
	{phrase: "just", several: true},
	{phrase: "task", several: true},
	{phrase: "mage", family: "go", several: true},
	{phrase: "mise run"},
	{phrase: "mise r"},
	{phrase: "mise"},
	{phrase: "pixi run"},
	{phrase: "rake", family: "ruby", several: true},
	{phrase: "composer run", family: "php"},
	{phrase: "composer", family: "php"},
	{phrase: "poe", family: "python"},
	{phrase: "hatch run", family: "python"},
	{phrase: "mvn", family: "jvm", several: true},
	{phrase: "mvnw", family: "jvm", several: true},
	{phrase: "gradle", family: "jvm", several: true},
	{phrase: "gradlew", family: "jvm", several: true},
	{phrase: "sbt", family: "jvm", several: true},
	{phrase: "xcodebuild", family: "swift", several: true},
}

const (
	taskFilters set = "-run -k -t -g --grep --tests -Dtest -pl " +
		"--projects --testPathPattern --testNamePattern --project"

	testWords set = "test tests spec specs e2e unittest pytest jest vitest"
	lintWords set = "lint linter linters eslint clippy vet ruff biome rubocop shellcheck checkstyle " +
		"detekt ktlint phpstan"
	typeWords   set = "typecheck type types tsc mypy pyright"
	buildWords  set = "build compile assemble"
	formatWords set = "fmt format formatting prettier spotless"
	// choreWords mark a task that only serves a check, such as "test:setup" or "clean-build".
	choreWords set = "setup install clean gen generate seed init reset deploy publish release serve server start dev " +
		"up down watch ui open create migrate db deps harness helper helpers util utils data docker"
	// plainWords say how a task runs, and not what it checks.
	plainWords set = "run check fix cov coverage verbose quiet once race sh py js ts mjs bash ps1"
)

// nameWords splits "test:e2e", "run_tests.sh" or "compileKotlin" into lower-case words.
func nameWords(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = r
		if !unicode.IsLetter(r) && !isDigit(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.Fields(spaced.String())
}

// taskKind tells from a task's name what it checks, if anything.
func taskKind(runner, task string) Kind {
	words := nameWords(task)
	switch {
	case choreWords.hasAny(words) && !buildWords.has(first(words)) && runner != "mvn":
		return ""
	case buildWords.has(first(words)):
		return Build
	case lintWords.has(first(words)):
		return Lint
	case typeWords.hasAny(words) && (len(words) == 1 || set("typecheck check test").hasAny(words)):
		return Build
	case testWords.hasAny(words):
		return Test
	case lintWords.hasAny(words):
		return Lint
	case buildWords.hasAny(words):
		return Build
	case task == "ci" && !set("npm pnpm bun").has(runner), task == "verify",
		task == "check" && set("make gmake gradle").has(runner):
		return Test
	case slices.Contains(words, "check") && (len(words) == 1 || formatWords.hasAny(words) || first(words) == "check"):
		return Lint
	case task == "all" && set("make gmake ninja").has(runner), runner == "mvn" && set("package install").has(task):
		return Build
	}
	return ""
}

// taskSuite returns the words that set a task apart from the plain one of its kind.
func taskSuite(task string) []string {
	var suite []string
	for _, word := range nameWords(task) {
		switch {
		case word == e2e || word == "playwright" || word == "cypress":
			word = e2e
		case typeWords.has(word):
			word = types
		case formatWords.has(word):
			word = formatting
		case (testWords + " lint " + buildWords + " " + plainWords).has(word):
			continue
		}
		suite = append(suite, word)
	}
	return suite
}

// recogniseTasks returns a step for each task that s runs, or nil if it is no task runner.
func recogniseTasks(s step, scope []string) []step {
	name, args := s.name(), s.words[1:]
	if name == "yarn" && first(args) == "workspace" && len(args) > 2 {
		scope = append(scope, "--filter "+args[1])
		args = args[2:]
	}
	valued := taskValuedFlags(name)
	for _, runner := range taskRunners {
		flags, after, found := cutPhrase(name, args, runner.phrase, valued)
		if !found {
			continue
		}
		from := skipFlags(after, valued)
		flags = append(flags, after[:len(after)-len(from)]...)
		scope = append(scope, workspaceScope(name, flags)...)
		if runner.family == "js" && !strings.Contains(runner.phrase, " ") && isProgram(first(from)) {
			s.words = from // A package manager also runs a tool, as in "pnpm vitest".
			return recognise(s, scope)
		}
		if set("make gmake just").has(name) && hasFlag(args, "-n --dry-run -l") {
			return nil
		}
		return runner.steps(s, flags, from, scope)
	}
	return nil
}

func taskValuedFlags(program string) set {
	switch program {
	case "npm":
		return "--workspace -w --prefix"
	case "nx":
		return "-p --projects"
	}
	return "--filter -F -C --dir --cwd --directory -f -x -pl -P " +
		"-scheme -destination -project -workspace -configuration -sdk -derivedDataPath"
}

// isProgram reports whether a package manager would find name among the installed tools.
func isProgram(name string) bool {
	return set("turbo nx").has(name) || slices.ContainsFunc(tools, func(t tool) bool {
		program, _, _ := strings.Cut(t.phrase, " ")
		return t.family == "js" && program == name && name != "node"
	})
}

func (r taskRunner) steps(s step, flags, args, scope []string) []step {
	name := s.name()
	if r.family == "jvm" {
		name = strings.TrimSuffix(name, "w") // gradlew and mvnw are wrappers.
	}
	tasks, args := r.cutTasks(name, args)
	if r.family == "jvm" || name == "nx" {
		args = append(flags, args...)
	}
	only, _ := readArguments(args, taskFilters)
	runner := name + strings.TrimPrefix(r.phrase, s.name())
	var steps []step
	for _, task := range tasks {
		s.task = task
		s.check = Check{}
		kind := taskKind(name, task)
		buildsByDefault := task == "" && set("make gmake ninja xcodebuild").has(name)
		skipsTests := kind == Test && hasFlag(args, "-DskipTests")
		if buildsByDefault || skipsTests {
			kind = Build
		}
		if kind != "" && !strings.Contains(task, "/") {
			s.check = Check{
				Kind:   kind,
				Runner: strings.TrimSpace(runner + " " + task),
				Only:   confine(s.dir, only, scope, false),
			}
		}
		if hasFlag(args, fixFlags) || slices.Contains(nameWords(task), "fix") {
			s.traits |= rewrites
		}
		steps = append(steps, s)
	}
	return steps
}

// cutTasks separates the tasks from their arguments. The default task is "".
func (r taskRunner) cutTasks(name string, args []string) (tasks, others []string) {
	const mostTasks = 8
	if !r.several || len(args) == 0 {
		return []string{first(args)}, rest(args)
	}
	for i, arg := range args {
		isValue := i > 0 && (taskFilters + " --filter " + taskValuedFlags(name)).has(args[i-1])
		// What follows a recipe of just is its argument, unless it is named like a check.
		isArgument := name == "just" && len(tasks) > 0 && (taskKind(name, arg) == "" || strings.ContainsAny(arg, "_."))
		switch {
		case arg == "--" || len(tasks) == mostTasks:
			return tasks, append(others, args[i:]...)
		case isValue || isArgument || isFlag(arg) || isNumber(arg) || strings.ContainsAny(arg, "=/$"):
			others = append(others, arg)
		default:
			tasks = append(tasks, arg)
		}
	}
	if len(tasks) == 0 {
		tasks = []string{""}
	}
	return tasks, others
}

// recogniseScript knows a check by its file's name, as in "./scripts/test.sh".
func recogniseScript(s step, scope []string) step {
	file := s.words[0]
	if !isProjectScript(s.dir, file) {
		return s
	}
	name := path.Base(file)
	kind := taskKind("", strings.TrimSuffix(name, path.Ext(name)))
	if kind == "" {
		return s
	}
	runner := path.Clean(file)
	if !strings.Contains(runner, "/") {
		runner = "./" + runner
	}
	only, _ := readArguments(s.words[1:], taskFilters)
	s.check = Check{Kind: kind, Runner: runner, Only: confine(s.dir, only, scope, false)}
	return s
}

// isProjectScript tells a project's script from an installed program and from a scratch file.
func isProjectScript(dir, file string) bool {
	isSystemTest := strings.HasSuffix(file, "bin/test") && isRooted(file)
	if isSystemTest || isThrowaway(within(dir, file)) {
		return false
	}
	if extension := path.Ext(path.Base(file)); extension != "" {
		return scriptExtensions.has(extension)
	}
	return strings.Contains(file, "/")
}

const scriptExtensions set = ".sh .bash .ps1 .py .js .mjs .ts .rb"

func isThrowaway(file string) bool { return hasAnyPrefix(file, "/tmp/", "/private/", "/var/") }
