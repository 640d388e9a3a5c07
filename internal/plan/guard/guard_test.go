package guard

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"mull/internal/files/jsondoc"
	"mull/internal/host/hosts"
	"mull/internal/project"
	"mull/internal/project/config"
)

func setUp(t *testing.T) (rules Rules, root string) {
	t.Helper()
	dir := project.RealPath(t.TempDir())
	root = filepath.Join(dir, "shop")
	for _, name := range []string{"shop/src/cart.ts", "shop/.env", "shop/src/.env.local", "outside/notes.txt", "run/plan.md"} {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if os.Symlink("../outside", root+"/linked") != nil || os.Symlink(".env", root+"/settings") != nil {
		t.Fatal("cannot make links")
	}
	rules = Rules{
		Host:     hosts.Default(config.Dirs{}),
		Readable: []string{root, dir + "/run"},
		Writable: dir + "/run/plan.md",
	}
	return rules, root
}

type input = map[string]any

// check judges a call as the host reports it.
func check(t *testing.T, rules Rules, tool string, arguments any) error {
	t.Helper()
	payload := jsondoc.Marshal(input{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments})
	event, err := hosts.Default(config.Dirs{}).ReadHook(bytes.NewReader(payload))
	if err != nil {
		t.Fatal(err)
	}
	return rules.Check(event.Call, rules.Readable[0])
}

func TestTools(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	for _, c := range []struct {
		tool      string
		arguments any
		allowed   bool
	}{
		{"Write", input{"file_path": rules.Writable}, true},
		{"Edit", input{"file_path": "../run/plan.md"}, true},
		{"MultiEdit", input{"file_path": rules.Writable}, true},
		{"Write", input{"file_path": root + "/plan.md"}, false},
		{"Write", input{"file_path": filepath.Dir(rules.Writable) + "/settings.json"}, false},
		{"Edit", input{"file_path": root + "/src/cart.ts"}, false},
		{"Read", input{"file_path": root + "/src/cart.ts"}, true},
		{"Read", input{"file_path": rules.Writable}, true},
		{"Read", input{"file_path": root + "/.env"}, false},
		{"Read", input{"file_path": root + "/settings"}, false},
		{"Read", input{"file_path": root + "/linked/notes.txt"}, false},
		{"Read", input{"file_path": root + "/linked/../outside/notes.txt"}, false},
		{"Read", input{"file_path": "~/notes.txt"}, false},
		{"Grep", input{"pattern": "../x"}, true},
		{"Grep", input{"glob": "/src/*.ts"}, true},
		{"Grep", input{"path": ".."}, false},
		{"Grep", input{"glob": "**/.env*"}, false},
		{"Glob", input{"pattern": "src/**/*.ts"}, true},
		{"Glob", input{"pattern": "**/.env*"}, true},
		{"Glob", input{"pattern": root + "/**/*.ts"}, true},
		{"Glob", input{"pattern": filepath.Dir(root) + "/**"}, false},
		{"Glob", input{"pattern": "*/../../*"}, false},
		{"AskUserQuestion", input{"questions": []any{}}, true},

		// These are like tools that are allowed, but a run is not given them.
		{"NotebookEdit", input{}, false},
		{"NotebookEdit", input{"notebook_path": rules.Writable}, false},
		{"NotebookRead", input{"notebook_path": root + "/src/cart.ts"}, false},
		{"LS", input{"path": root}, false},
		{"LSP", input{"filePath": root + "/src/cart.ts"}, false},
		{"PowerShell", input{"command": "ls"}, false},
		{"WebFetch", input{}, false},
		{"Agent", input{}, false},
		{"mcp__files__write", input{}, false},
		{"", input{}, false},

		// The guard cannot tell what these would act on.
		{"Read", input{"file_path": []string{root + "/.env"}}, false},
		{"Read", input{"File_Path": root + "/.env"}, false},
		{"Read", root + "/.env", false},
		{"Write", input{"notebook_path": rules.Writable}, false},
		{"Grep", input{"path": 1}, false},
		{"Grep", input{"glob": []string{".env"}}, false},
		{"Glob", input{"pattern": input{}}, false},
		{"Bash", input{"command": []string{"touch", "x"}}, false},
	} {
		if err := check(t, rules, c.tool, c.arguments); (err == nil) != c.allowed {
			t.Errorf("%s %+v: allowed should be %v, got %v", c.tool, c.arguments, c.allowed, err)
		}
	}
}

func TestARefusalSaysWhatToUseInstead(t *testing.T) {
	t.Parallel()
	rules, _ := setUp(t)
	for command, want := range map[string]string{
		"grep -r x .":    "grep -r is not allowed here; to search, use the Grep and Glob tools",
		"git grep -Ox y": "git grep -Ox is not allowed here; to search, use the Grep and Glob tools",
		"find . -delete": "find -delete is not allowed here",
		"echo x > y":     "commands may not redirect to or from files; write the plan with the Write tool",
	} {
		if err := check(t, rules, "Bash", input{"command": command}); err == nil || err.Error() != want {
			t.Errorf("%s\n got %v\nwant %s", command, err, want)
		}
	}
}

func TestCommandsThatOnlyRead(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	for _, command := range []string{
		`grep -n "https://" src/cart.ts`, `grep // src/cart.ts`, "echo ===", "git branch --show-current", "diff src/cart.ts src/cart.ts",
		"ls -la", "cat src/*.ts | wc -l", "git log --oneline -5 -- src/cart.ts", `git log -S"FOO" --no-merges`,
		"git --no-pager show HEAD~1:src/cart.ts", "git blame -L 1,5 src/cart.ts 2>&1 | head", "sed -n '10,20p' src/cart.ts",
		`find . -name "*.ts" 2>/dev/null | sort | uniq -c`, "grep -n 'process.env' src/cart.ts || true", "cd " + root + " && ls src",
		`grep -n "/api/users" src/cart.ts; echo '---'`, "wc -l < src/cart.ts", "ls src/{cart,stock}.ts", `grep -c 'x$' src/cart.ts`,
	} {
		if err := check(t, rules, "Bash", input{"command": command}); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestCommandsThatAreRefused(t *testing.T) {
	t.Parallel()
	rules, _ := setUp(t)
	for _, command := range []string{
		// writing
		"touch x", "ls; rm x", "echo x > y", "ls >> y", "ls &> y", "ls >& y", "sed -i s/a/b/ src/cart.ts", "sed -n 'w y' src/cart.ts",
		"sed -n 1p src/cart.ts -i", "sort -ro y src/cart.ts", "sort --out=y src/cart.ts", "uniq src/cart.ts y", "find . -delete",
		"find . -{delete,print}", "git commit -m x", "git diff --output=y", `git diff "--out"put=y`, "git stash",
		// running something else
		"go test ./...", "./ls", "echo $(touch x)", "echo `touch x`", "cat <(touch x)", "PAGER=x git log", "git -c core.pager=x log",
		"find . -exec touch x ;", "rg --pre x y", "git grep -Ox y", "ls &", "(ls)", "for f in *; do ls; done", "ls $X", "cat <<E\nx\nE", "ls 'unclosed",
		// reading what is not the project's
		"grep -e x .env", "grep -- -x .env", "grep x .env", "git branch -D main", "cat .env", "cat .e*", "cat src/.env.local", "cat settings", "cat < .env", "grep -r KEY .", "grep -f.env src/cart.ts", "rg --hidden KEY",
		"git show HEAD:.env", "git log -p -- old/.env", "cat ../outside/notes.txt", "cat linked/notes.txt", "cat ~/x", "ls /", "cd .. && ls",
	} {
		if check(t, rules, "Bash", input{"command": command}) == nil {
			t.Errorf("%s was allowed", command)
		}
	}
}
