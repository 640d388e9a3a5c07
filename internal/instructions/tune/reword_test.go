package tune

import (
	"fmt"
	"testing"

	. "mull/internal/dev/testkit"
)

func TestAUsersWordingIsCheckedAndCanBeTakenBack(t *testing.T) {
	const before = "- one, and more\r\n- two\r\n- three\r\n- a long line, which keeps the file above half of its size\r\n"
	for name, c := range map[string]struct {
		edit                    Edit
		written, after, refusal string
	}{
		"within a line":       {edit: replacing("one", "uno"), written: "eins\n", after: "- eins, and more\r\n"},
		"saved by Notepad":    {edit: adding("two", "- x"), written: "\ufeff- y\r\n- z\r\n", after: "- two\r\n- y\r\n- z\r\n- three"},
		"a removal":           {edit: removing("- two\n"), written: "- two, at times\n", after: "\r\n- two, at times\r\n- three"},
		"emptied":             {edit: adding("two", "- x"), written: "\n", refusal: "no new text"},
		"what the file has":   {edit: adding("two", "- x"), written: "- Three\n", refusal: "already says"},
		"what another adds":   {edit: adding("two", "- x"), written: "- other\n", refusal: "the same text"},
		"a marker":            {edit: adding("two", "- x"), written: "<!-- mull:begin -->\n", refusal: "marker"},
		"a control character": {edit: adding("two", "- x"), written: "- \x1b[31mred\n", refusal: "control characters"},
		"a secret":            {edit: adding("two", "- x"), written: "- sk-ant-api03-Zm9vYmFyMDEyMzQ1Njc4OWFiY2RlZmdoaWprbG1u\n", refusal: "secret"},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewScratch(t)
			p, err := FromEdits(Target{Path: s.Write("AGENTS.md", before)}, []Edit{c.edit, adding("long line", "- other")})
			s.Must(err)
			proposed := p.Document.with(p.Edits)

			err = p.Reword(0, []byte(c.written))
			if c.refusal == "" {
				s.Must(err)
				Contains(t, p.Document.with(p.Edits), c.after)
			} else {
				Contains(t, fmt.Sprint(err), c.refusal)
				Equal(t, "the file after a refusal", p.Document.with(p.Edits), proposed)
				Equal(t, "what the editor opens on", p.Edits[0].Wording(), c.written)
			}
			s.Must(p.Restore(0))
			Equal(t, "the file once it is taken back", p.Document.with(p.Edits), proposed)
			Equal(t, "reworded", p.Edits[0].IsReworded(), false)
		})
	}
}
