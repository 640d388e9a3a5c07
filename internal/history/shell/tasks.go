package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// taskRunner is a program that runs a project's own scripts by name. The first row that fits counts.
type taskRunner struct {
	phrase  string
	family  string
	several bool // every operand is a task, rather than an argument of the first
}

var taskRunners = []taskRunner{
	{"npm run", "js", false}, {"npm run-script", "js", false}, {"npm", "js", false},
	{"pnpm run", "js", false}, {"pnpm", "js", false},
	{"yarn run", "js", false}, {"yarn", "js", false},
	{"bun run", "js", false}, {"bun", "js", false}, {"deno task", "js", false},
	{"turbo run", "js", true}, {"turbo", "js", true}, {"lerna run", "js", false},
	{"nx run-many", "js", true}, {"nx affected", "js", true}, {"nx run", "js", false}, {"nx", "js", false},
	{"make", "", true}, {"gmake", "", true}, {"ninja", "c", true},
	{"just", "", true}, {"task", "", true}, {"mage", "go", true},
	{"mise run", "", false}, {"mise r", "", false}, {"mise", "", false}, {"pixi run", "", false},
	{"rake", "ruby", true}, {"composer run", "php", false}, {"composer", "php", false},
	{"poe", "python", false}, {"hatch run", "python", false},
	{"mvn", "jvm", true}, {"mvnw", "jvm", true}, {"gradle", "jvm", true}, {"gradlew", "jvm", true},
	{"sbt", "jvm", true}, {"xcodebuild", "swift", true},
}

const (
	taskFilters set = "-run -k -t -g --grep --tests -Dtest -pl --projects --testPathPattern --testNamePattern --project"

	testWords   set = "test tests spec specs e2e unittest pytest jest vitest"
	lintWords   set = "lint linter linters eslint clippy vet ruff biome rubocop shellcheck checkstyle detekt ktlint phpstan"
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
		if previous = r; !unicode.IsLetter(r) && !isDigit(r) {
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
		scope, args = append(scope, "--filter "+args[1]), args[2:]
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
			s.words = from // as in "pnpm vitest"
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
	return "--filter -F -C --dir --cwd --directory -f -x -pl -P -scheme -destination -project -workspace -configuration -sdk -derivedDataPath"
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
		name = strings.TrimSuffix(name, "w")
	}
	tasks, args := r.cutTasks(name, args)
	if r.family == "jvm" || name == "nx" {
		args = append(flags, args...)
	}
	only, _ := readArguments(args, taskFilters)
	runner := name + strings.TrimPrefix(r.phrase, s.name())
	var steps []step
	for _, task := range tasks {
		s.task, s.check = task, Check{}
		kind := taskKind(name, task)
		if task == "" && set("make gmake ninja xcodebuild").has(name) || kind == Test && hasFlag(args, "-DskipTests") {
			kind = Build
		}
		if kind != "" && !strings.Contains(task, "/") {
			s.check = Check{kind, strings.TrimSpace(runner + " " + task), confine(s.dir, only, scope, false)}
		}
		if hasFlag(args, fixFlags) || slices.Contains(nameWords(task), "fix") {
			s.trait |= rewrites
		}
		steps = append(steps, s)
	}
	return steps
}

// cutTasks separates the tasks from their arguments. The default task is "".
func (r taskRunner) cutTasks(name string, args []string) (tasks, others []string) {
	if !r.several || len(args) == 0 {
		return []string{first(args)}, rest(args)
	}
	for i, arg := range args {
		isValue := i > 0 && (taskFilters + " --filter " + taskValuedFlags(name)).has(args[i-1])
		// What follows a recipe of just is its argument, unless it is named like a check.
		isArgument := name == "just" && len(tasks) > 0 && (taskKind(name, arg) == "" || strings.ContainsAny(arg, "_."))
		switch {
		case arg == "--" || len(tasks) == maxNesting*2:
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
	if !strings.Contains(file, "/") && !scriptExtensions.has(path.Ext(file)) || isThrowaway(within(s.dir, file)) {
		return s
	}
	name := path.Base(file)
	extension := path.Ext(name)
	if extension != "" && !scriptExtensions.has(extension) || strings.HasSuffix(file, "bin/test") && isRooted(file) {
		return s
	}
	if kind := taskKind("", strings.TrimSuffix(name, extension)); kind != "" {
		only, _ := readArguments(s.words[1:], taskFilters)
		if file = path.Clean(file); !strings.Contains(file, "/") {
			file = "./" + file
		}
		s.check = Check{kind, file, confine(s.dir, only, scope, false)}
	}
	return s
}

const scriptExtensions set = ".sh .bash .ps1 .py .js .mjs .ts .rb"

func isThrowaway(file string) bool { return hasAnyPrefix(file, "/tmp/", "/private/", "/var/") }
