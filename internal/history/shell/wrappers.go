package shell

import (
	"slices"
	"strings"
)

// wrapper is a program that runs the command given in its arguments.
type wrapper struct {
	phrase string
	// valued has its flags that take a value.
	valued set
	// operands counts what stands before the command, such as a duration or a container.
	operands int
}

const (
	containerFlags set = "-e --env -w --workdir -u --user -f --file -p --project-name " +
		"--profile --env-file -v --volume --name --network --platform --entrypoint"
	workspaceFlags set = "--filter -F --workspace -w -C --dir --prefix --cwd --directory --project --package"
	uvFlags        set = "--with --from --python -p --extra --group --env-file " + workspaceFlags

	shells set = "sh bash zsh dash pwsh powershell cmd"
)

var wrappers = []wrapper{
	{phrase: "time"},
	{phrase: "nohup"},
	{phrase: "setsid"},
	{phrase: "flock", valued: "-w", operands: 1},
	{phrase: "exec"},
	{phrase: "command"},
	{phrase: "stdbuf"},
	{phrase: "xvfb-run"},
	{phrase: "caffeinate"},
	{phrase: "cross-env"},
	{phrase: "corepack"},
	// These four are left over by a rough split.
	{phrase: "do"},
	{phrase: "then"},
	{phrase: "else"},
	{phrase: "{"},

	{phrase: "timeout", valued: "-s -k --signal --kill-after", operands: 1},
	{phrase: "gtimeout", valued: "-s -k", operands: 1},
	{phrase: "env", valued: "-u -C"},
	{phrase: "sudo", valued: "-u -g"},
	{phrase: "nice", valued: "-n"},
	{phrase: "dotenv", valued: "-e"},
	{phrase: "xargs", valued: "-n -I -P -L -d"},
	{phrase: "rtk proxy"},
	{phrase: "rtk"},
	{phrase: "npx", valued: "-p --package"},
	{phrase: "bunx"},
	{phrase: "pnpx"},
	{phrase: "bun x"},
	{phrase: "npm exec", valued: workspaceFlags},
	{phrase: "pnpm exec", valued: workspaceFlags},
	{phrase: "pnpm dlx"},
	{phrase: "yarn exec"},
	{phrase: "yarn dlx"},
	{phrase: "uv run", valued: uvFlags},
	{phrase: "uv tool run", valued: uvFlags},
	{phrase: "uvx", valued: uvFlags},
	{phrase: "poetry run", valued: workspaceFlags},
	{phrase: "pipenv run"},
	{phrase: "pdm run"},
	{phrase: "pipx run"},
	{phrase: "rye run"},
	{phrase: "conda run", valued: "-n -p"},
	{phrase: "micromamba run", valued: "-n -p"},
	{phrase: "python -m", valued: "-W -X"},
	{phrase: "py -m"},
	{phrase: "coverage run", valued: "--source"},
	{phrase: "bundle exec"},
	{phrase: "composer exec"},
	{phrase: "go tool"},
	{phrase: "xcrun"},
	{phrase: "mise exec"},
	{phrase: "mise x"},
	{phrase: "direnv exec", operands: 1},
	{phrase: "devbox run"},
	{phrase: "nix develop"},
	{phrase: "docker exec", valued: containerFlags, operands: 1},
	{phrase: "podman exec", valued: containerFlags, operands: 1},
	{phrase: "docker compose exec", valued: containerFlags, operands: 1},
	{phrase: "docker compose run", valued: containerFlags, operands: 1},
	{phrase: "docker-compose exec", valued: containerFlags, operands: 1},
	{phrase: "docker-compose run", valued: containerFlags, operands: 1},
	{phrase: "kubectl exec", valued: "-n -c --namespace --context", operands: 1},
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
		words = inner
		scope = append(scope, flags...)
	}
	return words, scope
}

func unwrapOnce(words []string) (inner, scope []string) {
	name := programName(first(words))
	args := rest(words)
	// "command -v NAME" runs nothing.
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
		// Only to npm does -w name a workspace.
		if !workspaceFlags.has(name) || value == "" || name == "-w" && program != "npm" {
			continue
		}
		switch {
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
