package plancheck

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const cartSource = `package cart

const ratesFile = "rates.json"

var logs = filepath.Join("activity", "costs")

func cartTotal(items []Item) int {
	sum := 0
	for _, item := range items {
		if item.Free {
			continue
		}
		sum += item.Price
		sum += roundCents(item.Tax)
	}
	return sum
}

// The rest is far from the total.
//
//
//
func applyCoupon() { read("max_discount") }
`

// repository returns the root of a small project, and its one commit.
func repository(t *testing.T) (root, commit string) {
	t.Helper()
	root = t.TempDir()
	for name, content := range map[string]string{
		"pkg/cart/cart.go": cartSource,
		"pkg/tax/tax.go":   "package tax\n\nfunc taxRate() {}\n",
		"README.md":        "See `pkg/cart/stale.go`.\n",
		".gitignore":       "/bin/\n.cache/\n",
		".env":             "API_TOKEN=x\n",
	} {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	script := "git init -q && git add . && git -c user.name=T -c user.email=t@example.com commit -qm First && git rev-parse HEAD"
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir = root
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return root, strings.TrimSpace(string(out))
}

func planWith(body string) string {
	return "Conclusion: Fine.\n\n## Findings\n" + body + "\n\nDone when: it works."
}

func TestHonestClaimsPass(t *testing.T) {
	t.Parallel()
	root, commit := repository(t)
	for _, body := range []string{
		"The build makes `bin/shop.sh` and `.cache/`, and reads `rates.json` and `activity/costs/`.",
		"See `time/format.go:900` (outside), `README.md:400` (outside) and `a/b.go:3` (example). It writes `out.csv`.",
		"`cart/cart.go:7` is in `tax/`.",
		"`cartTotal` (`pkg/cart/cart.go:13-14`) calls `roundCents`, and later `applyCoupon` runs.",
		"`pkg/cart/cart.go:13` calls `item.Price`, and `applyCoupon` (`:23`) follows.",
		"There is no `checkStock` in `pkg/cart/cart.go:7-17`, and `math.Floor` (outside) is unused.",
		"`max_discount` (`pkg/tax/tax.go:3`) sets it.",
		"`WRONG_GUESS` (`.env:1`) is set.",
		"## Steps\n1. Add `roundOnce` at `pkg/cart/cart.go:14`, and rename `cartTotal` (`pkg/cart/cart.go:7`) to `sumOf`.",
		"Commit " + commit[:8] + " did it, as sessions a1d04b39 and `b2e15c40` show. So did a1d04b39, and c3f26d51:202.",
		"Upstream fixed it in 9be41d7c (outside), for 1000000 rows of 017f22e2-79b0-7cc3-98c4-dc0c0c07398f.",
		"`pkg/cart/cart.go:7` fails with `ENOENT` under `valgrind`.",
		"Disproves: `pkg/rounding-1a2b3c4d`",
	} {
		if got := faults(planWith(body), root); got != "" {
			t.Errorf("%s\nfaults: %s", body, got)
		}
	}
}

func TestInventionsAreCaught(t *testing.T) {
	t.Parallel()
	root, _ := repository(t)
	const invented = "sumLines does not occur in the project's source"
	for body, want := range map[string]string{
		"`sumLines` (`pkg/cart/cart.go:7-17`) does not round.":                 invented,
		"sumLines() in pkg/cart/cart.go:7-17 rounds.":                          invented,
		"`pkg/cart/cart.go:7-17` loops, and then calls `Cart.sumLines`.":       invented,
		"## Steps\n1. Add a check to `sumLines` (`pkg/cart/cart.go:7`).":       invented,
		"`pkg/cart/cart.go:7-17`: `applyCoupon` rounds.":                       "applyCoupon does not occur in pkg/cart/cart.go:7-17 (line 23 has it)",
		"`taxRate` and `cartTotal` at `pkg/cart/cart.go:7-17` round.":          "taxRate does not occur in pkg/cart/cart.go:7-17",
		"It came with `9be41d7c`.":                                             "commit 9be41d7c does not exist",
		"In session a1d04b39 the user took back commit 1234567.":               "commit 1234567 does not exist",
		"The seed's fix came in 9be41d7c.":                                     "commit 9be41d7c does not exist",
		"## Steps\n1. In `pkg/cart/cart.go:7-17`, change `sumLines` to round.": invented,
		"See `bin/shop.sh:3`.":                                                 "bin/shop.sh does not exist",
		"See `pkg/cart/rates.json`.":                                           "pkg/cart/rates.json does not exist",
		"See `pkg/cart/stale.go`.":                                             "pkg/cart/stale.go does not exist",
	} {
		if got := faults(planWith(body), root); got != want {
			t.Errorf("%s\n got %q\nwant %q", body, got, want)
		}
	}
}

func TestTheReportSaysWhatWasChecked(t *testing.T) {
	t.Parallel()
	root, commit := repository(t)
	for body, want := range map[string]string{
		"Nothing is cited.":              "its form only",
		"`README.md` and `README.md`":    "1 path exists",
		"`README.md`, `docs/a.md` (new)": "1 path exists; 1 not checked",
		"`cartTotal` (`pkg/cart/cart.go:7-9`), `pkg/cart/cart.go:23`, commit " + commit: "1 path, 2 line ranges, 1 name and 1 commit exist",
	} {
		if got := Check(planWith(body), root).Checked(); got != want {
			t.Errorf("%s\n got %q\nwant %q", body, got, want)
		}
	}
}
