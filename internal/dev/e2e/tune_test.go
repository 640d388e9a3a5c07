//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	. "mull/internal/dev/testkit"
)

const rules = "# Rules\n\n- Run the tests.\n"

// prepareTuning commits an instruction file, and has two sessions make one correction and mention a secret file.
func prepareTuning(h *Home, file string) {
	h.T.Helper()
	h.Write("shop/.env", "KEY=made-up-secret\n")
	h.Write("shop/"+file, rules)
	h.Git("add", file)
	h.Git("commit", "-m", "Add rules")
	for i := range 2 {
		h.Session(fmt.Sprint(i), time.Hour, "> Add a total, see @"+h.Path("shop/.env")+"\n< Done.\n> No, don't use floats for money")
	}
}

func TestTuneThroughClaude(t *testing.T) {
	r := newSetUpRig(t)
	prepareTuning(r.Home, "CLAUDE.md")
	proposal := answer(centsProposal)
	for _, c := range []struct {
		reply    step
		cap, why string
	}{{proposal, "0.0002", "the cost cap is reached"}, {answer(`{"edits": "none"}`), "1", "malformed"}, {step{status: http.StatusBadRequest}, "1", "scripted failure"}} {
		r.api.asked, r.api.answers = nil, slices.Repeat([]step{c.reply}, 20) // claude tries again
		out, _ := r.Command(binary, "tune", "--yes", "--max-cost", c.cap).CombinedOutput()
		Contains(t, string(out), "nothing was changed", c.why)
		Equal(t, "the file", r.Read("shop/CLAUDE.md"), rules)
	}

	r.api.asked, r.api.answers = nil, []step{proposal}
	Equal(t, "it has a cost", r.Run("tune", "--yes", "--json").Get("cost_usd").Num > 0, true)
	Equal(t, "the commit", r.Git("show", "HEAD:CLAUDE.md"), rules+"- Keep $$ in cents.")
	Contains(t, r.api.asked[0], "don't use floats for money", "Run the tests.", "sonnet")
	Lacks(t, r.api.asked[0], "made-up-secret")
	Equal(t, "tools", gjson.Get(r.api.asked[0], "tools.#.name").Raw, `["StructuredOutput"]`)
	Equal(t, "stats", r.Run("stats", "--json").Get("[sessions,relapses.0.before.count]").Raw, "[2,2]")
}
