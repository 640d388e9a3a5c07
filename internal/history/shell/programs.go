package shell

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// scaffolding holds a line together and says nothing of its purpose.
	scaffolding set = "cd pushd popd echo printf true : set sleep exit wait export unset local declare source . }"
	greps       set = "grep egrep fgrep rg ag ack Select-String findstr"
	searchers   set = "find fd locate ast-grep Get-ChildItem " + greps
	readers     set = "cat head tail less more bat nl wc ls tree stat file du jq yq xxd od hexdump strings diff cmp " +
		"sed awk cut sort uniq tr column Get-Content"
	// questions answer with their exit status.
	questions set = "diff cmp test [ which type command pgrep pkill lsof false " + greps
	onlyLooks set = "cd pushd popd echo printf true : set sleep exit wait pwd date whoami id uname hostname env " +
		"printenv ps df basename dirname realpath readlink read seq tee man base64 md5sum shasum sha256sum comm " +
		"Select-Object cmp test [ which type command pgrep lsof false " + searchers + " " + readers
	housekeeping set = "mkdir touch chmod rm"
	fetchers     set = "curl wget http xh Invoke-WebRequest"
	vcs          set = "git gh glab jj hg svn gt"

	// withSubcommand are the programs that do different things by their first operand.
	withSubcommand set = vcs + " go cargo npm pnpm yarn bun deno pip uv poetry conda docker docker-compose " +
		"podman kubectl helm terraform aws gcloud az brew apt apt-get dotnet swift mix bundle gem composer rails " +
		"mise rustup systemctl flutter prisma wrangler vercel fly supabase playwright golangci-lint ruff biome"
	// groups are subcommands that have subcommands.
	groups set = "compose pr issue repo release workflow auth mod pip stash worktree remote submodule"
	// lookingSubcommands change nothing, whichever program has them.
	lookingSubcommands set = "status diff log show blame grep list ls view checks watch search info doc env " +
		"version help get describe logs ps images inspect outdated why tree freeze which tasks rev-parse rev-list " +
		"ls-files ls-tree ls-remote cat-file merge-base show-ref for-each-ref reflog shortlog check-ignore " +
		"diff-tree name-rev count-objects get-url"
	globalFlags set = "-C -c -R --repo --git-dir --work-tree -f --file -p -n --namespace --context --profile " +
		"--filter --prefix"
)

func (s step) isScaffolding() bool { return scaffolding.has(s.name()) }

// subcommand returns the words that choose what a program does, and the arguments after them.
func (s step) subcommand() (words, args []string) {
	args = s.words[1:]
	if !withSubcommand.has(s.name()) {
		return nil, args
	}
	for len(words) < 2 {
		next := skipFlags(args, globalFlags)
		if len(next) == 0 || strings.ContainsAny(next[0], "/.$ ") {
			break
		}
		word := next[0]
		words = append(words, word)
		args = next[1:]
		runsByName := word == "run" && set("gh npm pnpm yarn bun mise").has(s.name())
		if !groups.has(word) && !runsByName {
			break
		}
	}
	return words, args
}

// program returns what a person would call the step: "git push", "./deploy.sh".
func (s step) program() string {
	if s.isCheck() {
		return s.check.Runner
	}
	words, _ := s.subcommand()
	name := s.name()
	switch {
	case len(words) == 0 && s.task != "":
		words = []string{s.task}
	case len(words) == 0 && strings.Contains(s.words[0], "/") && !strings.Contains(s.words[0], "bin/"):
		name = s.words[0]
	}
	return strings.Join(append([]string{name}, words...), " ")
}

func (s step) category(writes bool) string {
	switch name := s.name(); {
	case s.isCheck():
		return string(s.check.Kind)
	case name == "git" && first(skipFlags(s.words[1:], globalFlags)) == "grep", searchers.has(name) && !writes:
		return "search"
	case writes:
		return "edit"
	case vcs.has(name):
		return "vcs"
	case readers.has(name) && s.editsInPlace():
		return "edit"
	case readers.has(name):
		return "read"
	case fetchers.has(name):
		return "web"
	}
	return "shell"
}

// changes reports whether the step may change something. It assumes so of any program that is not known to only look.
func (s step) changes() bool {
	name, args := s.name(), s.words[1:]
	switch {
	case s.isCheck():
		return s.traits.has(rewrites)
	case s.editsInPlace(), !s.logged && slices.ContainsFunc(s.outputs, isFile):
		return true
	case name == "find":
		return findChanges(args)
	case onlyLooks.has(name) || s.asksForInfo():
		return false
	case name == "curl":
		sends := hasFlag(args, "-X --request -d --data --data-raw --json -F -T")
		saves := hasFlag(args, "-O") || hasFlag(args, "-o") && !hasFlag(args, "/dev/null")
		return sends || saves
	}
	return s.subcommandChanges()
}

func findChanges(args []string) bool {
	if slices.Contains(args, "-delete") {
		return true
	}
	at := slices.Index(args, "-exec")
	if at < 0 || at+1 == len(args) {
		return false
	}
	executed := step{words: args[at+1:]}
	return executed.changes()
}

func (s step) subcommandChanges() bool {
	name := s.name()
	words, args := s.subcommand()
	switch {
	case len(words) == 0, name == "go" && words[0] == "get":
		return true
	case name == "gh" && words[0] == "api":
		sends := hasFlag(args, "-X --method -f -F --field --raw-field --input") && !slices.Contains(args, "GET")
		onlyQueries := first(args) == "graphql" && !strings.Contains(strings.Join(args, " "), "mutation")
		return sends && !onlyQueries
	case name == "git" && len(words) == 1 && set("branch tag remote").has(words[0]):
		return len(operands(args, "")) > 0 && !hasFlag(args, "-l --list -a -r --contains --merged")
	case name == "git" && words[0] == "config":
		return len(operands(args, "")) > 1 || hasFlag(args, "--unset")
	}
	return !lookingSubcommands.has(words[len(words)-1])
}

// answers reports whether a step's non-zero exit is a reply to a question rather than a failure.
func (s step) answers() bool {
	words, args := s.subcommand()
	switch strings.Join(append([]string{s.name()}, words...), " ") {
	case "git grep", "git check-ignore", "git merge-base", "git show-ref", "git diff", "git config",
		"gh pr checks", "gh run watch", "npm outdated", "pnpm outdated", "npm ls":
		return true
	case "ls", "cat":
		// With its complaint thrown away, it asks whether a file exists.
		return s.partial
	case "git rev-parse":
		return hasFlag(args, "--quiet -q")
	}
	return questions.has(s.name())
}

// narrowBy notes what a filter further down the pipe leaves of the step's output.
func (w *wiring) narrowBy(filter step) {
	name, args := filter.name(), filter.words[1:]
	switch {
	case len(filter.outputs) > 0:
		w.partial = true
	case name == "head":
		w.headOnly = 10
		for _, arg := range args {
			if count, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil {
				w.headOnly = count
			}
		}
	case greps.has(name):
		// A search for failures shows them, and one for anything else may not.
		pattern := strings.ToLower(strings.Join(args, " "))
		showsFailures := containsAny(pattern, "fail", "error")
		if hasShortFlag(args, 'v') {
			showsFailures = !showsFailures
		}
		printsNoLines := hasShortFlag(args, 'c') || hasShortFlag(args, 'q')
		if printsNoLines || !showsFailures {
			w.partial = true
		}
	case !set("tail tee cat sort uniq less Select-Object xcpretty xcbeautify").has(name):
		w.partial = true
	}
}
