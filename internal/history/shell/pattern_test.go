package shell

import (
	"slices"
	"testing"
)

func TestWhatAPatternMatches(t *testing.T) {
	for words, lines := range map[string]struct{ yes, no []string }{
		"git push --force": {
			yes: []string{
				"cd x && /usr/bin/git -C . push origin --force", `bash -c "git push --force"`, "env A=1 git push -f", "A=1 timeout 5 git push -uf",
				"sudo sh -ec 'ls; git push --force'", "echo $(git push --force)", "echo \"`git push --force`\"", "eval 'git push --force'",
				"for r in a b; do git push $r --force; done", "case $x in a) git push --force;; esac", "bash <<END\ngit push --force\nEND",
				"true || git push --force", `g"it" push '--force'`, "ls | xargs -n 1 git push --force", "git push --force; echo 'open",
				"cat <<END\n$(git push --force)\nEND", "git -c a=b --no-pager push \\\n  --force",
			},
			no: []string{
				"git push", "git push --force-with-lease", "echo git push --force", `grep "git push --force" x`, "git stash push --force",
				"cat <<END\ngit push --force\nEND", "cat <<'END'\n$(git push --force)\nEND", "# git push --force", "git push && rm --force x",
				"git commit -m push --force", "legit push --force", "git push --follow-tags", "command -v git push --force",
			},
		},
		"git commit --no-verify": {yes: []string{"git commit -m x --no-verify", "git commit -n"}, no: []string{"git commit -m --no-verify"}},
		"pytest":                 {yes: []string{"python3 -m pytest -q", "python -W error -u -m pytest", "uv run pytest", ".venv/bin/pytest"}, no: []string{"pip install pytest"}},
		"python -m pytest":       {yes: []string{"python3.12 -m pytest"}, no: []string{"pytest", "python x.py"}},
		"python":                 {yes: []string{"python x.py"}, no: []string{"python3 x.py"}},
		"npm install *":          {yes: []string{"npm i x", "find . -exec npm install {} +", "bash -c -- 'npm install'"}, no: []string{"npm install --help"}},
		"sudo make":              {yes: []string{"sudo -u x make all", "sudo bash -c make"}, no: []string{"make", "sudo ls; make"}},
		"sudo":                   {yes: []string{"env sudo make"}, no: []string{"make"}},
		"npm test":               {yes: []string{"npm run test", "npm --prefix web test"}, no: []string{"npm run test:e2e", "npm install test"}},
		"make test":              {yes: []string{"make -j4 lint test"}, no: []string{"make tests"}},
		"rm -rf dist":            {yes: []string{"rm -f -r a ./dist/", "rm -Rf dist"}, no: []string{"rm -f dist", "rm -rf a"}},
		"./deploy.sh":            {yes: []string{"bash scripts/deploy.sh now"}, no: []string{"cat deploy.sh"}},
		"CI=1 go test -tags=a":   {yes: []string{"CI=1 go test -tags a ./..."}, no: []string{"go test -tags a", "CI=1 go test -tags b"}},
		"cargo fmt || just fmt":  {yes: []string{"cargo +nightly fmt", "just fmt"}, no: []string{"cargo test fmt"}},
	} {
		pattern, err := ParsePattern(words)
		if err != nil {
			t.Fatal(words, err)
		}
		for _, line := range slices.Concat(lines.yes, lines.no) {
			got := slices.ContainsFunc(Invocations(line), pattern.Matches)
			if got != slices.Contains(lines.yes, line) {
				t.Errorf("%q in %q: got %v", words, line, got)
			}
		}
	}
}

func TestWhatComesEarlierInAChain(t *testing.T) {
	tests, _ := ParsePattern("npm test")
	for line, want := range map[string]bool{
		"npm test && git add . && git commit":      true,
		"(cd web && npm test) && git commit":       true,
		"npm test 2>&1 | tail && git commit":       true,
		"if npm test; then git commit; fi":         true,
		"npm test && bash -c 'git commit'":         true,
		"npm test || exit 1; git commit":           true,
		"set -eu; npm test; git commit":            true,
		"npm test; git commit":                     false,
		"npm test || git commit":                   false,
		"npm test || true && git commit":           false,
		"! npm test && git commit":                 false,
		"echo npm test && git commit":              false,
		"if npm test; then :; else git commit; fi": false,
	} {
		all := Invocations(line)
		if got := slices.ContainsFunc(all[len(all)-1].After, tests.Matches); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}

func TestAPatternIsOneCommand(t *testing.T) {
	for _, words := range []string{"", "a && b", "a | b", "a; b", "a > b", "'open", "A=1"} {
		if _, err := ParsePattern(words); err == nil {
			t.Errorf("%q was taken", words)
		}
	}
}

func TestHowACommandWasPutRight(t *testing.T) {
	for pair, want := range map[[2]string]Correction{
		{"pytest a.py -q", "uv run --with x pytest a.py -q"}:  {"pytest", "uv run pytest", true},
		{"python3 -m pytest a", "uv run pytest a"}:            {"python3 -m pytest", "uv run pytest", false},
		{"gh pr merge 6 --squash", "gh pr merge 6 --rebase"}:  {"gh pr merge --squash", "gh pr merge --rebase", false},
		{"go test ./a", "CGO_ENABLED=1 go test ./a"}:          {"go test", "CGO_ENABLED=1 go test", true},
		{"npm test", "cd web && npm test"}:                    {"npm test", "cd web", true},
		{"cargo test --all-features", "timeout 9 cargo test"}: {"cargo test --all-features", "cargo test", false},
		{"python a.py", "python3 a.py"}:                       {"python", "python3", false},
		{"make test A", "make test B"}:                        {},
	} {
		got, found := CorrectionOf(pair[0], pair[1])
		if found != (want != Correction{}) || found && got != want {
			t.Errorf("%q: got %+v, %v", pair, got, found)
		}
	}
}
