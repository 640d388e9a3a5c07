package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHooksSeeWhatAPlainCommitGivesThem(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	run := func(script string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir = dir
		cmd.Env = usersEnvironment()
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
		return string(out)
	}
	run(`git init -q .; git config user.name dev; git config user.email dev@example.com; mkdir -p .git/hooks`)
	hook := "#!/bin/sh\n{ git ls-remote . >/dev/null && echo reached; git config --list;\n" +
		"env | grep ^GIT_ | cut -d= -f1 | sort; } >seen\n"
	if err := os.WriteFile(filepath.Join(dir, ".git/hooks/pre-commit"), []byte(hook), 0o700); err != nil {
		t.Fatal(err)
	}
	plain := run("echo 1 >a; git add a; git commit -qm One; cat seen; rm seen; echo 2 >a")

	if _, err := (Repo{Dir: dir}).CommitOnly(t.Context(), "a", "Two"); err != nil {
		t.Fatal(err)
	}
	if seen := run("cat seen"); seen != plain || !strings.HasPrefix(seen, "reached") {
		t.Errorf("the hook saw\n%s\nand after a plain commit\n%s", seen, plain)
	}
}
