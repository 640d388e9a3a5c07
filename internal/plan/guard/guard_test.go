package guard

import (
	"os"
	"path/filepath"
	"testing"

	"mull/internal/host/claude"
	"mull/internal/project"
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
	return Rules{Readable: []string{root, dir + "/run"}, Writable: dir + "/run/plan.md"}, root
}

func TestTools(t *testing.T) {
	rules, root := setUp(t)
	type input = claude.ToolInput
	for _, c := range []struct {
		tool    string
		input   input
		allowed bool
	}{
		{"Write", input{FilePath: rules.Writable}, true},
		{"Edit", input{FilePath: "../run/plan.md"}, true},
		{"Write", input{FilePath: root + "/plan.md"}, false},
		{"Write", input{FilePath: filepath.Dir(rules.Writable) + "/settings.json"}, false},
		{"Edit", input{FilePath: root + "/src/cart.ts"}, false},
		{"Read", input{FilePath: root + "/src/cart.ts"}, true},
		{"Read", input{FilePath: rules.Writable}, true},
		{"Read", input{FilePath: root + "/.env"}, false},
		{"Read", input{FilePath: root + "/settings"}, false},
		{"Read", input{FilePath: root + "/linked/notes.txt"}, false},
		{"Read", input{FilePath: root + "/linked/../outside/notes.txt"}, false},
		{"Read", input{FilePath: "~/notes.txt"}, false},
		{"Grep", input{Pattern: "../x"}, true},
		{"Grep", input{Path: ".."}, false},
		{"Grep", input{Glob: "**/.env*"}, false},
		{"Glob", input{Pattern: "src/**/*.ts"}, true},
		{"Glob", input{Pattern: root + "/**/*.ts"}, true},
		{"Glob", input{Pattern: filepath.Dir(root) + "/**"}, false},
		{"NotebookEdit", input{}, false},
		{"mcp__files__write", input{}, false},
	} {
		if err := rules.Check(c.tool, c.input, root); (err == nil) != c.allowed {
			t.Errorf("%s %+v: allowed should be %v, got %v", c.tool, c.input, c.allowed, err)
		}
	}
}

func TestCommandsThatOnlyRead(t *testing.T) {
	rules, root := setUp(t)
	for _, command := range []string{
		`grep -n "https://" src/cart.ts`, `grep // src/cart.ts`, "echo ===", "git branch --show-current", "diff src/cart.ts src/cart.ts",
		"ls -la", "cat src/*.ts | wc -l", "git log --oneline -5 -- src/cart.ts", `git log -S"FOO" --no-merges`,
		"git --no-pager show HEAD~1:src/cart.ts", "git blame -L 1,5 src/cart.ts 2>&1 | head", "sed -n '10,20p' src/cart.ts",
		`find . -name "*.ts" 2>/dev/null | sort | uniq -c`, "grep -n 'process.env' src/cart.ts || true", "cd " + root + " && ls src",
		`grep -n "/api/users" src/cart.ts; echo '---'`, "wc -l < src/cart.ts", "ls src/{cart,stock}.ts", `grep -c 'x$' src/cart.ts`,
	} {
		if err := rules.Check("Bash", claude.ToolInput{Command: command}, root); err != nil {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestCommandsThatAreRefused(t *testing.T) {
	rules, root := setUp(t)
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
		if rules.Check("Bash", claude.ToolInput{Command: command}, root) == nil {
			t.Errorf("%s was allowed", command)
		}
	}
}
