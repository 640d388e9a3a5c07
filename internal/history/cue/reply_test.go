package cue

import "testing"

func TestExplanation(t *testing.T) {
	for reply, want := range map[string]string{
		"All tests pass. Now let me update the call sites. I'll do the docs too.":        "",
		"Fixed: the rate was read before config.load() ran. Tests pass. I'll commit it.": "the rate was read before config.load() ran.",
		"The tests pass only with TZ=UTC, because the fixture has a local date.":         "The tests pass only with TZ=UTC, because the fixture has a local date.",
		"Done. The table is generated.\nWould you like me to add a hook?":                "The table is generated.",
		"价格表是生成的。先运行生成命令。":                                                               "价格表是生成的。先运行生成命令。",
	} {
		if got := Explanation(reply); got != want {
			t.Errorf("%q gives %q, want %q", reply, got, want)
		}
	}
}
