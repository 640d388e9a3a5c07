package lessons

import "testing"

func TestUnderlinedHeadingsAreHeadings(t *testing.T) {
	for source, want := range map[string]string{
		"Notes\n=====\n\nLoyalty scheme\n---\n\nText": "# Notes\n\n## Loyalty scheme\n\nText",
		"### Status\n\nPhase 1 is done.\n---\n":       "### Status\n\nPhase 1 is done.\n---\n",
		"### Status\n\n- One row a customer\n---\n":   "### Status\n\n- One row a customer\n---\n",
	} {
		if got := withMarkedHeadings(source); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}
