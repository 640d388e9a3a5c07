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
