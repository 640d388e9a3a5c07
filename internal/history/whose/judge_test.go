package whose

import (
	"slices"
	"strings"
	"testing"
)

// facts are words such as "branch:wrap". A repository and a session are both made from them.
func facts(words, kind string) (values []string) {
	for word := range strings.FieldsSeq(words) {
		if value, found := strings.CutPrefix(word, kind+":"); found {
			values = append(values, value)
		}
	}
	return values
}

func keys(names []string) map[key]bool {
	set := map[key]bool{}
	for _, name := range names {
		set[keyOf(name)] = true
	}
	return set
}

func repositoryOf(path, words string) *repository {
	r := &repository{
		path: path, worktrees: facts(words, "worktree"), commits: map[string]bool{},
		remotes: keys(facts(words, "remote")), branches: keys(facts(words, "branch")), files: keys(facts(words, "file")),
	}
	for _, id := range facts(words, "commit") {
		r.commits[id] = true
	}
	return r
}

func sessionOf(words string) Session {
	s := Session{Dir: strings.Fields(words)[0]}
	s.Commits = facts(words, "commit")
	for _, name := range facts(words, "remote") {
		s.AddRemote(name)
	}
	for _, name := range facts(words, "branch") {
		s.AddBranch(name)
	}
	for _, name := range facts(words, "file") {
		s.AddFile(s.Dir, name)
	}
	return s
}

const (
	shop, blog, left = "/me/shop", "/me/blog", ""
	inBoth           = " branch:main branch:wrap commit:template file:README.md file:src/index.ts file:src/money.ts"
)

var both = []*repository{
	repositoryOf(shop, "remote:acme/shop commit:s1 worktree:/listed branch:fee branch:gift-wrap-fee "+
		"file:src/cart.ts file:src/tax.ts file:src/stock.ts"+inBoth),
	repositoryOf(blog, "remote:acme/blog commit:b1 branch:rss file:src/post.ts"+inBoth),
}

func TestASessionIsPlacedOnlyByEvidenceThatFitsOneRepository(t *testing.T) {
	for words, want := range map[string]string{
		"/listed/src":                            shop,
		"/t/1 commit:s1":                         shop,
		"/t/1 remote:acme/blog":                  blog,
		"/t/shop commit:b1":                      blog,
		"/t/1 commit:template":                   left,
		"/t/1 commit:template remote:acme/blog":  blog,
		"/t/1 commit:template remote:other/fork": left,
		"/t/1 commit:s1 remote:acme/blog":        left,

		"/me/shop-fee branch:fee":          shop,
		"/me/shop.worktrees/1 branch:wrap": shop,
		"/t/1 branch:gift-wrap-fee":        shop,
		"/t/1 branch:fee":                  left,
		"/t/1 branch:wrap":                 left,
		"/t/shop branch:main":              left,
		"/t/shopping branch:fee":           left,
		"/t/shop branch:rss":               left,

		"/t/shop/1 file:src/cart.ts":                              shop,
		"/t/shop/src file:cart.ts":                                shop,
		"/t/1 branch:wrap file:src/post.ts":                       blog,
		"/t/1 file:src/cart.ts file:src/tax.ts file:src/stock.ts": shop,
		"/t/1 file:src/cart.ts":                                   left,
		"/t/shop file:README.md file:src/index.ts":                left,
		"/t/shop branch:rss file:src/cart.ts":                     left,
		"/t/shop branch:fee file:a/x1.c file:a/x2.c file:a/x3.c":  left,
		"/t/shop file:src/cart.ts remote:other/shop":              left,
	} {
		if got := judgeAll([]Session{sessionOf(words)}, both)[0]; got != want {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestTheOtherSessionsOfAFolderAreOneSign(t *testing.T) {
	for name, c := range map[string]struct{ sessions, want []string }{
		"with a second":      {[]string{"/t/shop commit:s1", "/t/shop"}, []string{shop, shop}},
		"alone":              {[]string{"/t/1 commit:s1", "/t/1"}, []string{shop, left}},
		"contradicted":       {[]string{"/t/shop commit:s1", "/t/shop branch:rss"}, []string{shop, left}},
		"a folder of either": {[]string{"/t/shop commit:s1", "/t/shop commit:b1", "/t/shop"}, []string{shop, blog, left}},
	} {
		var sessions []Session
		for _, words := range c.sessions {
			sessions = append(sessions, sessionOf(words))
		}
		if got := judgeAll(sessions, both); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
