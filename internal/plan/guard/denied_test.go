package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mull/internal/host"
)

func TestTheUsersDenyRules(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	rules.Denied = host.Denied{Files: []string{root + "/**/vault"}, Commands: []string{"git blame *"}}
	script := exec.CommandContext(t.Context(), "sh", "-ec", `mkdir vault; echo secret > vault/key; ln -s vault/key shortcut
		git init -q; git add vault; git -c user.name=a -c user.email=a@example.com commit -qm Begin
		git rev-parse HEAD HEAD:vault/key`)
	script.Dir = root
	script.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := script.Output()
	if err != nil {
		t.Fatal(err)
	}
	commit, file, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")

	for command, allowed := range map[string]bool{
		"cat src/cart.ts":                    true,
		"cat vault/key":                      false,
		"nl v*/*":                            false,
		"cat shortcut":                       false,
		"cat < vault/key":                    false,
		"grep -fvault/key src/cart.ts":       false,
		"rg secret":                          false,
		"rg secret src":                      true,
		"rg -g '*.ts' secret":                true,
		"rg -t ts secret":                    false,
		"grep -r secret --exclude='.env*' .": false,
		"grep -r secret --exclude='.env*' --exclude-dir=vault .": true,
		"cd vault && cat key":                   false,
		"for f in v*/*; do cat $f; done":        false,
		"jq -R . vault/key":                     false,
		"git -C src blame cart.ts":              false,
		"git -C src show HEAD:vault/key":        false,
		"git stash list -p":                     false,
		"git reflog -p":                         false,
		"gh pr diff 1":                          false,
		"gh pr diff 1 --name-only":              true,
		"diff . src":                            false,
		"git blame src/cart.ts":                 false,
		"git log --oneline -Sround":             true,
		"git log -p":                            false,
		"git log -p -- src/cart.ts":             true,
		"git log -p --full-diff -- src/cart.ts": false,
		"git log -L1,2:old/vault/key":           false,
		"git grep secret":                       false,
		"git status -sv":                        false,
		"git diff --stat":                       true,
		"git diff -- .":                         false,
		"git show HEAD":                         false,
		"git show HEAD:src/cart.ts":             true,
		"git show HEAD:gone/vault/key":          false,
		"git show --stat " + commit:             true,
		"git show --stat " + file[:8]:           false,
		"git diff " + file + " -- src/cart.ts":  false,
	} {
		if err := check(t, rules, "Bash", input{"command": command}); (err == nil) != allowed {
			t.Errorf("%s: %v", command, err)
		}
	}
	if check(t, rules, "Read", input{"file_path": "shortcut"}) == nil {
		t.Error("a link to a denied file is read")
	}

	rules.Denied = host.Denied{Files: []string{filepath.Dir(root) + "/.netrc", root + "-keys/**"}}
	if err := check(t, rules, "Bash", input{"command": "git log -p"}); err != nil {
		t.Errorf("rules for files outside the project limit it: %v", err)
	}
}
