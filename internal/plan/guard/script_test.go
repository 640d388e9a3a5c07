package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	allowed = "allowed"
	asked   = "asked"
	refused = "refused"
)

// expect judges each line of commands.
func expect(t *testing.T, rules Rules, want, commands string) {
	t.Helper()
	for command := range strings.Lines(strings.TrimSpace(commands)) {
		command = strings.ReplaceAll(strings.TrimSpace(command), "⏎", "\n")
		err := check(t, rules, "Bash", input{"command": command})
		got := refused
		if err == nil {
			got = allowed
		} else if IsUnsure(err) {
			got = asked
		}
		if got != want {
			t.Errorf("%s\n\tis %s, and should be %s: %v", command, got, want, err)
		}
	}
}

func shell(t *testing.T, dir, script string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-c", script)
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := command.CombinedOutput()
	return string(out), err
}

func prepare(t *testing.T, dir, script string) {
	t.Helper()
	if out, err := shell(t, dir, "set -e;"+script); err != nil {
		t.Fatal(out, err)
	}
}

func TestCommandsThatOnlyRead(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	prepare(t, root, "mkdir docs; touch docs/a.md")
	expect(t, rules, allowed, `
		ls -la; echo ===; cat src/*.ts | wc -l; wc -l < src/cart.ts; ls src/{cart,stock}.ts # a comment
		grep -n "https://" src/cart.ts; grep // src/cart.ts; grep -c 'x$' src/cart.ts; grep -n 'process.env' src/cart.ts || true
		grep -rn total docs; grep -rnA3 total --include=*.ts .; grep -r --exclude='.env*' total; ls | grep -v x
		rg total; rg -n -t go total; rg -g '*.{ts,tsx}' total src; rg --hidden -g '!.env*' total; rg --files -u; ls | rg -u x
		find . -name "*.ts" 2>/dev/null | sort | uniq -c; find . -name .env; diff src/cart.ts docs/a.md
		sed -n '10,20p;30p' src/cart.ts; sed -n '/^func [A-Z]/,/^}/p' src/cart.ts; sed -n '/a/,+5{p;q}' src/cart.ts
		ls | sed -E 's|^src/||; s/[[:space:]]+/ /g'; sed -n -e 1p -e '$p' src/cart.ts
		awk 'NR>=10 && NR<=20 {print NR": "$0}' src/cart.ts; ls | awk -F/ '{print $1}'
		jq -r '.scripts | keys[]' docs/a.md; jq '.env, .include' docs/a.md; jq --arg a b '.[$a]' docs/a.md
		cd `+root+` && ls src⏎cd src⏎cat ../docs/a.md; (cd .. && ls); cd ..; cd docs && grep -r x
		for f in src/*.ts docs/*; do echo "$f: $(wc -l < "$f")"; head -3 ${f%.md}.md; done
		dir=src; if [ -f $dir/cart.ts ]; then cat $dir/cart.ts; else echo $?; printf '%s\n' none; fi
		git log --oneline -5 -- src/cart.ts; git --no-pager show HEAD~1:src/cart.ts; git -C src blame -L 1,5 cart.ts 2>&1
		git branch; git branch -avv; git branch --show-current; git branch --contains HEAD; git tag -l 'v*'; git stash list
		git remote -v; git worktree list; git reflog -5; git describe --tags
		gh issue view 12 --json title,body -q .body; gh pr list --search "total in:title" --state all; gh pr diff 3
		gh api repos/{owner}/{repo}/pulls/3/comments --jq '.[].body'
		mull search rounding --json; mull lesson show x; mull history timeline --limit 5; command -v go`)
}

func TestWritesAreRefused(t *testing.T) {
	t.Parallel()
	rules, _ := setUp(t)
	expect(t, rules, refused, strings.Join([]string{
		"touch x", "ls; /bin/rm x", "echo x > y", "ls >> y", "ls &> y", "ls >& y", "ls 2> y", "ls <> y", "ls | tee y", "{ ls; } > y",
		"cat <<E > y⏎x⏎E", "go test ./... > y", "go test ./...; rm x", "ls &", "ls 'unclosed",
		"sed -i s/a/b/ src/cart.ts", "sed -ni p src/cart.ts", "sed --in-pl p src/cart.ts", "sed -n 1p src/cart.ts -i",
		"sed -n 'w y'", "sed '/a/W y'", "sed s/a/b/wy", "sed -e p -e 'w y'", "sed 'p⏎w y'", "sed -n '1{w y⏎}'", "sed 'w y' -e p",
		`sed 's/[/]/p;s/w y/'`, `sed 's/[]/]/g;s/w y/'`, `awk '{print > "y"}'`, `awk '{printf ";" >> "y"}'`, "awk -i inplace 1", "awk -o 1",
		"sort -ro y src/cart.ts", "sort --out=y src/cart.ts", "uniq src/cart.ts y", "uniq src/cart.ts -c", "tree -o y", "file -C",
		"find . -delete", "find . -{delete,print}", "find . -fprint y", `find . -exec touch x \;`, "ls | xargs -n1 rm", "timeout 5 rm x",
		"git commit -m x", "git diff --output=y", `git diff "--out"put=y`, "git stash", "git stash list --output=y", "git -C src add .",
		"git branch x", "git branch -v x", "git branch -D main", "git branch --list -m a b", "git branch -u x", "git tag v1", "git tag -d v1",
		"git tag --sort -l v1", "git remote add a b", "git reflog expire --all", "git worktree add y",
		"gh issue close 1", "gh pr checkout 1", "gh api repos/{owner}/{repo}/issues -f title=x", "gh api -X DELETE repos/{owner}/{repo}/labels/x",
		"mull seed delete x", "mull config set allow_commands x", "mull lesson lint --fix", "mull stats --badges", "mull notes.txt",
		"npm install", "go mod tidy", "cargo fmt", "gofmt -w .", "npx prettier --write .", "perl -pi -e s/a/b/ x",
		"echo $(touch x)", "echo `touch x`", "cat <(touch x)", "x=$(rm y)", "for f in *; do rm $f; done", "while true; do rm x; done",
		"if false; then rm x; fi", "c=rm; $c x", "f() { rm x; }", "cd src || rm x", "cat <<E⏎$(rm x)⏎E",
	}, "\n"))
}

func TestReadersRunNothingElse(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	prepare(t, root, "mkdir bare; touch bare/HEAD")
	expect(t, rules, refused, strings.Join([]string{
		"git -c core.pager=x log", "git grep -Ox y", "git log --ext-diff", "cd bare && git log", "git -C bare status",
		"rg --pre x y", "rg -z x", "rg --hostname-bin=x y", "grep --filter=x y", "grep --save-config", "sort --compress-program=x",
		"sed 1ex", "sed s/a/b/e", "sed -f x", `awk 'BEGIN{system("x")}'`, `awk '{print | "x"}'`, `awk 'BEGIN{"x" | getline}'`,
		"awk -f x", `awk '@load "x"'`, "gh issue view 1 --web", "gh extension exec x", "bash -c ls", "ls | sh", "eval ls",
		"[ -v 'a[$(x)]' ]", "printf -v PATH x", "printf %n PATH", "echo ${x:=y}", "echo $((x))", "ls *(e:x:)",
	}, "\n"))
}

func TestNothingPrivateIsShown(t *testing.T) {
	t.Parallel()
	rules, _ := setUp(t)
	expect(t, rules, refused, strings.Join([]string{
		// .env
		"cat .env", "cat .e*", `cat .\env`, `cat $'\x2eenv'`, "cat src/.env.local", "cat settings", "cat < .env", "cat {~+,x}/settings",
		"grep x .env", "grep -e x .env", "grep -- -x .env", "grep -f.env src/cart.ts", "grep --context 1 .env", "grep x src", "diff . src",
		"diff --from-file=src x", "sed p .env", "sed '1r .env'", "awk 1 .env", `awk 'BEGIN{ARGV[1]="x"}1'`, "jq -R . .env", "jq -n --rawfile a .env .",
		"git show HEAD:.env", "git log -p -- old/.env", "git diff . src", "git diff . ../run", "python3 x.py .env", "cat $(echo .env)",
		"x=.e; cat ${x}nv", "for f in a settings; do cat $f; done", "f=a; ls x && f=settings; cat $f", "f=settings; (f=a); cat $f",
		"f='a settings'; cat $f", "f=settings.x; cat $f:r", "cd src; cat ../settings", "ls x && cd src; cat settings", "cd src | cat; cat settings",
		"cd src < x; cat settings", "for i in 1 2; do cd src; done",
		// outside the project
		"cat ../outside/notes.txt", "cat linked/notes.txt", "cat ~root/x", "cat ~/x", "ls /", "cd .. && ls", "cd", "cd -", "cd linked", "ls .*/",
		"grep -R x --include=*.txt .", "rg -L x", "find -L .", "cat < /dev/tcp/example.com/80", "awk 1 /inet/tcp/0/example.com/80",
		// the environment and credentials
		"env", "printenv X", "set", "export -p", "declare -p", "echo $TOKEN", `echo "${TOKEN}"`, "echo ${!T*}", "cat <<E⏎$TOKEN⏎E", "ps eww",
		"cat /proc/self/environ", "jq -n env", "jq -n '$ENV.X'", `jq -n '"\(env)"'`, `jq -n 'import "x" as $x; $x'`, "jq -nf x",
		"gh issue list --json title -q env", `awk 'BEGIN{print ENVIRON["X"]}'`, "printf %d PIN", "go env", "node -p process.env",
		"gh auth token", "gh auth status", "git config -l", "git credential fill",
		// other repositories and hosts
		"gh -R a/b issue list", "gh issue list -R a/b", "gh issue list -cRa/b", "gh pr view 1 --repo=a/b", "gh repo view a/b",
		"gh issue view https://example.com/a/b/issues/1", "gh issue view a/b#1", "gh issue list -S repo:a/b", "gh api repos/a/b/issues",
		"gh issue list -S 'a) OR (b'",
		"gh api repos/{owner}/{repo}/issues/../../../a/b", "gh api --hostname x repos/{owner}/{repo}/issues", "GH_REPO=a/b gh issue list",
		"git -C ../run log", "git --git-dir=../x log", "git fetch", "git ls-remote x", "git remote show origin", "curl example.com",
		"mull task trace", "mull seed get x", "mull search x --all", "mull search x --project ..", "cd ../run && mull seed list",
	}, "\n"))
}

func TestWhatIsUnclearIsLeftToTheUser(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	unclear := `./ls
		go build ./...
		go testify
		PAGER=x go test
		PATH=.; ls
		path=.; ls
		go test $(ls)
		cat $(ls)
		for f in $(ls); do cat "$f"; done
		f=a; for g in a b; do cat $f; f=$g; done
		ls | while read f; do cat "$f"; done
		ls | xargs wc -l
		find src -exec wc -l {} +
		python3 - <<'E'⏎print(1)⏎E`
	expect(t, rules, asked, unclear+"\ngo test ./...")

	rules.Allowed = []string{"go test", "rm", "git push"}
	rules.Readable = append(rules.Readable, filepath.Dir(root)+"/outside")
	expect(t, rules, allowed, "cd src && go test ./... 2>&1 | tail\ngrep -r x ../outside")
	expect(t, rules, asked, unclear)
	expect(t, rules, refused, "rm x\ngit push\ngo test > y\ngo test .env\ngit -C ../outside log")
}

// The real programs show that each of these searches has something to leak, and that its twin does not.
func TestASearchIsRefusedWhereItWouldShowASecret(t *testing.T) {
	t.Parallel()
	rules, root := setUp(t)
	prepare(t, root, `echo KEY=hidden | tee .env src/.env.local; echo KEY=plain > src/cart.ts; echo '!.env.local' > src/.gitignore
		git init -q; git add .env; git -c user.name=a -c user.email=a@example.com commit -qm Begin
		git rm -q --cached .env; git add src; git remote add origin https://me:hidden@example.com/shop`)
	for _, c := range []struct{ leaks, safe string }{
		{"grep -r KEY", "grep -r KEY --exclude='.env*' --exclude-dir=.git"},
		{"grep -r KEY src --exclude=.env", "grep -r KEY src --include='*.ts'"},
		{"grep -r KEY src --include='*.local'", "grep -r KEY src --exclude='*.local'"},
		{"grep -r -e KEY -e --exclude=.env.local src", "grep -r -e KEY --exclude=.env.local src"},
		{"grep -r example .git", "grep -r -h ref .git/HEAD"},
		{"rg KEY src", "rg KEY src -g '*.ts'"},
		{"rg KEY . -g '!.env*' -g '*'", "rg KEY . -g '*' -g '!.env*' -g '!.git'"},
		{"rg KEY . -uu -g '!src'", "rg KEY . -g '!.env.local' -g '!.git'"},
		{"git grep KEY", "git grep KEY -- '*.ts'"},
		{"git grep KEY HEAD -- ':!src'", "git grep KEY -- src/cart.ts"},
		{"git remote -v", "git remote"},
		{"cat .git/config", "cat .git/HEAD"},
	} {
		expect(t, rules, refused, c.leaks)
		expect(t, rules, allowed, c.safe)
		if _, err := exec.LookPath(strings.Fields(c.leaks)[0]); err != nil {
			continue
		}
		if out, _ := shell(t, root, c.leaks); !strings.Contains(out, "hidden") {
			t.Errorf("%s has nothing to leak: %s", c.leaks, out)
		}
		if out, _ := shell(t, root, c.safe); out == "" || strings.Contains(out, "hidden") {
			t.Errorf("%s printed %q", c.safe, out)
		}
	}
	err := check(t, rules, "Bash", input{"command": "grep -r KEY src"})
	if err == nil || !strings.Contains(err.Error(), "src/.env.local") || !strings.Contains(err.Error(), "--exclude='.env*'") {
		t.Errorf("the refusal should name the file and a way forward: %v", err)
	}
}
