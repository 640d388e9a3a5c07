package plancheck

import "testing"

func TestAVerdictIsReadHoweverItIsDressed(t *testing.T) {
	for line, want := range map[string]string{
		"Verdict: do": "do", "**Verdict:** `nothing`.\r": "nothing", "## verdict: **Decide** first": "decide", "Verdict: do nothing": "nothing",
		"Verdict: doubtful": "", "The verdict: nothing": "", "```\nVerdict: nothing\n```": "",
	} {
		if got := VerdictOf("Conclusion: Fine.\n\n" + line + "\n"); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
