package git

import "testing"

func TestWhatIsARevert(t *testing.T) {
	t.Parallel()
	const line = "This reverts commit 0123abc."
	for _, c := range []struct{ subject, body, want string }{
		{`Revert "Add a cache"`, line, "revert"},
		{`chore: revert "Add a cache"`, "", "revert"},
		{`[shop] revert(cart): the cache`, "", "revert"},
		{`Drop the cache`, line, "revert"},
		{`Revert "feat: revert button"`, line, "revert"},
		{`Revert "Revert "Add a cache""`, line, "restores"},
		{`Reapply "Add a cache"`, line, "restores"},
		{`Revert "Reapply "Add a cache""`, line, "revert"},
		{`Revert "Revert "Revert "Add a cache"""`, line, "revert"},
		{`feat: revert button`, "", ""},
		{`Add coupons (#7)`, "* Revert \"Try floats\"\n\n" + line, ""},
		{`Explain how to revert a release`, "", ""},
	} {
		got := ""
		if revert, ok := (Commit{Subject: c.subject, Body: c.body}).Revert(); ok {
			got = map[bool]string{false: "revert", true: "restores"}[revert.Restores]
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.subject, got, c.want)
		}
	}
}
