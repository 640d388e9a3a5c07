package pane

import "testing"

func FuzzOutputReadsTheSameWhereverItIsCut(f *testing.F) {
	f.Add("a\x1b]0;✳ title\ab\x1b]8;;file:///é\x1b\\c\x1b[1m", uint(5))
	f.Fuzz(func(t *testing.T, output string, cut uint) {
		var whole, parts oscFilter
		cut %= uint(len(output) + 1)
		if want, got := string(whole.clean([]byte(output))), string(parts.clean([]byte(output[:cut])))+string(parts.clean([]byte(output[cut:]))); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
