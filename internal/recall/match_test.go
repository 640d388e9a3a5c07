package recall

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mull/internal/dev/testkit"
)

func filesOf(answer Answer) string {
	var files []string
	for _, task := range answer.Tasks {
		files = append(files, task.Files...)
	}
	return strings.Join(files, " ")
}

func TestWhichPastTasksAreRecalled(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.past("coupon", 48*time.Hour, couponTask)
	s.past("invoice", 24*time.Hour, "> Show the VAT on each invoice line\nedit src/vat.ts\nedit src/invoice.ts")
	s.past("question", 12*time.Hour, "> Explain how the session cookies are signed here\nread src/session.ts")
	s.past("reply", 6*time.Hour, "> yes, with the blue banner above the footer\nedit src/banner.ts")
	s.past("later", -time.Hour, "> Migrate the product search from postgres to meilisearch\nedit src/search.ts")
	s.update()
	for _, c := range []struct{ name, session, prompt, want string }{
		{"the same prompt", "new", couponPrompt, "src/pricing.ts"},
		{"other words", "new", "fix the rounding of coupon discounts at checkout", "src/pricing.ts"},
		{"a few words in common", "new", "Email a coupon for a discount to whoever abandons the checkout twice in a week or asks support", ""},
		{"a named file, which goes first", "new", "add a discount column in src/invoice.ts", "src/invoice.ts src/vat.ts"},
		{"likeness before a named file", "new", couponPrompt + " in vat.ts", "src/pricing.ts src/vat.ts src/invoice.ts"},
		{"another subject", "new", unrelated, ""},
		{"too few words", "new", "fix the coupon discount", ""},
		{"an answer to the agent", "new", "Yes, " + couponPrompt, ""},
		{"a past answer to the agent", "new", "Put the blue banner above the footer in banner.ts", ""},
		{"the session's own task", "coupon", couponPrompt, ""},
		{"a task with no edits", "new", "Explain how the session cookies are signed here", ""},
		{"a task yet to come", "new", "Migrate the product search from postgres to meilisearch", ""},
	} {
		testkit.Equal(t, c.name, filesOf(s.ask(c.session, c.prompt)), c.want)
	}
	told := s.ask("new", couponPrompt).Text
	testkit.Contains(t, told, "- Past task, ", "test-first, editing src/pricing.ts. Outcome: passed `npm test`.")
}

func TestTwoLikeRequestsRecallInAProjectOfThreeFiles(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.past("first", time.Hour, "> Add pagination to the user list\nedit api.js\nedit db.js\nedit app.js")
	s.update()
	testkit.Equal(t, "files", filesOf(s.ask("new", "the user list needs pagination")), "api.js db.js app.js")
}

func TestLikeRequestsThatLedToDifferentFilesAreAFormula(t *testing.T) {
	t.Parallel()
	const formula = "Address the reviewer's comments and resolve each thread"
	s := newShop(t)
	s.past("one", 3*time.Hour, "> "+formula+"\nedit a.go")
	s.past("two", 2*time.Hour, "> "+formula+"\nedit b.go\nedit a.go")
	s.update()
	testkit.Equal(t, "with a file in common", filesOf(s.ask("new", formula)), "b.go a.go a.go")

	s.past("three", time.Hour, "> "+formula+"\nedit b.go")
	s.update()
	answer := s.ask("new", formula)
	testkit.Equal(t, "with none", filesOf(answer), "")
	testkit.Contains(t, s.recaller.reasonsFrom(t.Context(), answer.grounds)[0].Text, "led to different files")
}

func TestAFileThatManyTasksEditedSinglesOutNone(t *testing.T) {
	t.Parallel()
	const prompt = "describe the licence in README.md"
	s := newShop(t)
	for i, area := range areas {
		s.past(area, time.Duration(10-i)*time.Hour, "> "+requestAbout(area)+"\nedit README.md\nedit "+area+".ts")
	}
	s.update()
	testkit.Equal(t, "the latest of five", filesOf(s.ask("new", prompt)), "README.md upload.ts README.md search.ts")
	s.past("sixth", time.Hour, "> "+unrelated+"\nedit README.md")
	s.update()
	testkit.Equal(t, "of six", filesOf(s.ask("new", prompt)), "")
}

func TestWhichFilesARequestNames(t *testing.T) {
	t.Parallel()
	files := []string{".env", "README.md", "docs/README.md", "app/(shop)/page.tsx", "app/[id]/page.tsx", "src/Cart.svelte"}
	for wording, want := range map[string]string{
		"see cart.svelte.":                            "[src/Cart.svelte]",
		"(src/Cart.svelte:12)":                        "[src/Cart.svelte]",
		"[Cart.svelte](https://example.com/a)":        "[src/Cart.svelte]",
		`C:\shop\src\Cart.svelte`:                     "[src/Cart.svelte]",
		"請修正Cart.svelte的問題":                           "[src/Cart.svelte]",
		"./README.md and .env":                        "[.env README.md]",
		"docs/README.md":                              "[docs/README.md]",
		"@app/(shop)/page.tsx":                        "[app/(shop)/page.tsx]",
		"page.tsx":                                    "[]",
		"lib/Cart.svelte, minicart.svelte or a cart.": "[]",
	} {
		testkit.Equal(t, wording, fmt.Sprint(readRequest(wording).named(files)), want)
	}
}
