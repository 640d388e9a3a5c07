package shell

import (
	"slices"
	"strings"
)

// wrapper is a program that runs the command given in its arguments.
type wrapper struct {
	phrase   string
	valued   set // its flags that take a value
	operands int // what stands before the command: a duration, a container
}

const (
	containerFlags set = "-e --env -w --workdir -u --user -f --file -p --project-name --profile --env-file -v --volume --name --network --platform --entrypoint"
	workspaceFlags set = "--filter -F --workspace -w -C --dir --prefix --cwd --directory --project --package"
	uvFlags        set = "--with --from --python -p --extra --group --env-file " + workspaceFlags

	shells set = "sh bash zsh dash pwsh powershell cmd"
)

var wrappers = []wrapper{
	{phrase: "time"}, {phrase: "nohup"}, {phrase: "exec"}, {phrase: "command"}, {phrase: "stdbuf"},
	{phrase: "xvfb-run"}, {phrase: "caffeinate"}, {phrase: "cross-env"}, {phrase: "corepack"},
	{phrase: "do"}, {phrase: "then"}, {phrase: "else"}, {phrase: "{"}, // left over by a rough split
	{"timeout", "-s -k --signal --kill-after", 1}, {"gtimeout", "-s -k", 1},
	{"env", "-u -C", 0}, {"sudo", "-u -g", 0}, {"nice", "-n", 0}, {"dotenv", "-e", 0},
	{"xargs", "-n -I -P -L -d", 0},
	{phrase: "rtk proxy"}, {phrase: "rtk"},
	{"npx", "-p --package", 0}, {phrase: "bunx"}, {phrase: "pnpx"}, {phrase: "bun x"},
	{"npm exec", workspaceFlags, 0}, {"pnpm exec", workspaceFlags, 0}, {phrase: "pnpm dlx"},
	{phrase: "yarn exec"}, {phrase: "yarn dlx"},
	{"uv run", uvFlags, 0}, {"uv tool run", uvFlags, 0}, {"uvx", uvFlags, 0},
	{"poetry run", workspaceFlags, 0}, {phrase: "pipenv run"}, {phrase: "pdm run"}, {phrase: "pipx run"},
	{phrase: "rye run"}, {"conda run", "-n -p", 0}, {"micromamba run", "-n -p", 0},
	{"python -m", "-W -X", 0}, {phrase: "py -m"}, {"coverage run", "--source", 0},
	{phrase: "bundle exec"}, {phrase: "composer exec"}, {phrase: "go tool"}, {phrase: "xcrun"},
	{phrase: "mise exec"}, {phrase: "mise x"}, {"direnv exec", "", 1}, {phrase: "devbox run"},
	{phrase: "nix develop"},
	{"docker exec", containerFlags, 1}, {"podman exec", containerFlags, 1},
	{"docker compose exec", containerFlags, 1}, {"docker compose run", containerFlags, 1},
	{"docker-compose exec", containerFlags, 1}, {"docker-compose run", containerFlags, 1},
	{"kubectl exec", "-n -c --namespace --context", 1},
}

// unwrap returns the command that wrappers run, and the part of a workspace to which they confine it.
func unwrap(words []string) (inner, scope []string) {
	for range 2 * maxNesting {
		for isAssignment(first(words)) {
			words = words[1:]
		}
		inner, flags := unwrapOnce(words)
		if len(inner) == 0 {
			break
		}
		words, scope = inner, append(scope, flags...)
	}
	return words, scope
}

func unwrapOnce(words []string) (inner, scope []string) {
	name, args := programName(first(words)), rest(words)
	if name == "command" && isFlag(first(args)) {
		return nil, nil
	}
	for _, w := range wrappers {
		flags, after, found := cutPhrase(name, args, w.phrase, w.valued)
		if !found {
			continue
		}
		if dashes := slices.Index(after, "--"); dashes >= 0 && name == "mise" {
			return after[dashes+1:], nil
		}
		inner = skipFlags(after, w.valued)
		if strings.HasSuffix(string(w.valued), string(workspaceFlags)) {
			scope = workspaceScope(name, append(flags, after[:len(after)-len(inner)]...))
		}
		return skipFlags(inner[min(w.operands, len(inner)):], ""), scope
	}
	return nil, nil
}

// workspaceScope reads the flags that choose one package or folder of a project.
func workspaceScope(program string, flags []string) []string {
	var scope []string
	for i, flag := range flags {
		name, value, joined := strings.Cut(flag, "=")
		if !joined {
			value = first(flags[i+1:])
		}
		switch {
		case !workspaceFlags.has(name) || value == "" || name == "-w" && program != "npm":
		case set("--filter -F --workspace -w --package").has(name):
			scope = append(scope, "--filter "+value)
		case !isRooted(value) && value != ".":
			scope = append(scope, "-C "+value)
		}
	}
	return scope
}

// inlineScript returns the script of "bash -c SCRIPT" or "bash <<EOF".
func inlineScript(words []string, input string) string {
	for i := 1; i < len(words)-1; i++ {
		switch {
		case set("-command /c").has(strings.ToLower(words[i])):
			return strings.Join(words[i+1:], " ")
		case hasShortFlag(words[i:i+1], 'c'):
			return words[i+1]
		}
	}
	if len(operands(words[1:], "-o")) == 0 {
		return input
	}
	return ""
}
