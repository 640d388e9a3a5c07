package recall

import (
	"testing"
	"time"

	"mull/internal/project/config"
)

func FuzzWhateverDecodesCanBeAsked(f *testing.F) {
	m := Memory{
		sessions: []pastSession{{id: "a"}, {"b", 1}}, files: []pastFile{{"src/cart.ts", "cart"}}, branches: []string{"coupons"},
		tasks:    []pastTask{{words: 2, direct: 1, started: 1, ended: 2, edited: []int{0}, detail: "{}"}, {session: 1, read: []int{0}}},
		postings: table(map[string]string{"cart": "\x01\x00", "coupon": "\x01\x00"}), fixes: table(map[string]string{"Error: no rate": `[{"id":"f"}]`}),
	}
	sound := m.encode(nil)
	for end := range len(sound) - checksumLength + 1 {
		f.Add(string(sound[:end]))
	}
	f.Fuzz(func(_ *testing.T, data string) {
		var m Memory
		if !m.decode(data + checksum([]byte(data))) {
			return
		}
		here := m.situate(Query{Prompt: "the coupon in cart.ts", Session: "b", Now: time.Now(), Replay: true})
		chances := here.chances(here.pointers())
		matches := here.matches(chances)
		here.advise(matches, config.Config{})
		(&reply{Answer: &Answer{}}).addTasks(here, matches, chances, func(string) bool { return true })
		m.KnownFix("", "Error: no rate", "b")
	})
}
