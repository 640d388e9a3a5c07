package main

import (
	"strings"
	"testing"

	"mull/internal/dev/testkit"
)

func TestACorpusHasOneProjectOrSeveral(t *testing.T) {
	h := testkit.NewHome(t, "mull")
	for _, file := range []string{"blog/projects/b/1.jsonl", "shop/projects/s/1.jsonl", "shop/projects/s/2.jsonl"} {
		h.Write("wide/"+file, "")
	}
	blog, shop := h.Path("wide/blog"), h.Path("wide/shop")
	several := projectsIn(h.Path("wide"))
	testkit.Equal(t, "several", strings.Join(several, " "), blog+" "+shop)
	testkit.Equal(t, "largest", largestOf(several), shop)
	testkit.Equal(t, "one", strings.Join(projectsIn(blog), " "), blog)
}
