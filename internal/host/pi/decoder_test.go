package pi

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"mull/internal/host/transcript"
	"mull/internal/host/transcript/transcripttest"
)

func shopSession(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/transcripts/pi.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestPiSession(t *testing.T) {
	t.Parallel()
	const usage = "usage {20 300 7000 500}"
	end := transcripttest.Expect(t, Host{}, shopSession(t),
		"prompt: The cart total is a cent short when a coupon applies. Please fix it.",
		"shell t1: go test ./cart", "read t2: cart/total.go", usage, "failed t1: --- FAIL: TestTotalWithCoupon (0.00s)", "ok t2: package cart",
		"edit t3: cart/total.go", usage, "ok t3: Replaced 1 block.", "shell t4: go test ./cart", usage, "ok t4: ok  \tshop/cart\t0.004s",
		"reply: The total is now rounded, and the test passes.", usage, "title: Coupon rounding",
		"prompt: No, don't use floats for money. Keep it in integer cents.", "shell t5: go test ./...", usage, "interrupt t5")
	if want := (transcript.Header{Agent: "pi", Session: "5d0c7e52-91ab-4f36-b2d8-7a41c6e09f13", Dir: "/home/dev/shop"}); end.Header != want || end.Skipped.Total() != 0 {
		t.Errorf("header %+v, skipped %+v", end.Header, end.Skipped)
	}
}

// piLine is a message that was made and written at the given seconds.
func piLine(made, written int64, message string) string {
	const start = 1773046800
	return fmt.Sprintf(`{"type":"message","id":"m1","timestamp":%q,"message":{%s,"timestamp":%d}}`+"\n",
		time.Unix(start+written, 0).UTC().Format(time.RFC3339), message, (start+made)*1000)
}

func piUser(words string) string { return `"role":"user","content":` + transcripttest.Quote(words) }

func TestPiEntries(t *testing.T) {
	t.Parallel()
	const (
		call  = `"role":"assistant","content":[{"type":"toolCall","id":"c1","name":"write","arguments":{"path":"a.go"}}]`
		reply = `"role":"assistant","content":[{"type":"text","text":"Done."}],"stopReason":"stop"`
		skill = "<skill name=\"review\" location=\"/x\">\nbody\n</skill>"
	)
	for _, c := range []struct {
		name, session string
		want          []string
	}{
		{"steering", piLine(0, 0, call) + piLine(1, 2, piUser("tabs")), []string{"edit c1: a.go", "mid-turn: tabs"}},
		{"a queued message", piLine(0, 0, piUser("go")) + piLine(0, 9, reply) + piLine(5, 9, piUser("then")) + piLine(9, 12, reply) + piLine(20, 20, piUser("go")),
			[]string{"prompt: go", "reply: Done.", "mid-turn: then", "reply: Done.", "prompt: go"}},
		{"commands", piLine(0, 0, piUser("/model")) + piLine(1, 1, piUser(skill)) + piLine(2, 2, piUser(skill+"\n\nthe cart")), []string{"command: /skill:review the cart"}},
		{"attached files", piLine(0, 0, piUser("<file name=\"/a\">\nx\n</file>\n<file name=\"/b\"></file>\nread these")), []string{"prompt: read these"}},
		{"not the person's words", piLine(0, 0, `"role":"custom","content":"x"`) + piLine(1, 1, `"role":"bashExecution","command":"ls"`), nil},
		{"stopped while writing a call", piLine(0, 0, call+`,"stopReason":"aborted"`) + piLine(1, 1, piUser("no")), []string{"interrupt", "prompt: no"}},
		{"refused", piLine(0, 0, `"role":"toolResult","toolCallId":"c1","content":"Blocked by user","isError":true`), []string{"rejection c1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if end := transcripttest.Expect(t, Host{}, c.session, c.want...); end.Skipped.Total() != 0 {
				t.Errorf("skipped %+v", end.Skipped)
			}
		})
	}
}

func TestPiRecordsSurviveAForkAndAMigration(t *testing.T) {
	t.Parallel()
	session := shopSession(t)
	fork := strings.Replace(session, "5d0c7e52", "00000000", 1)
	withoutIDs := regexp.MustCompile(`"id":"\w{8}","parentId":[^,]*,`).ReplaceAllString(session, "")
	for _, other := range []string{fork, withoutIDs} {
		if got, want := transcripttest.Records(Host{}, other), transcripttest.Records(Host{}, session); other == session || !slices.Equal(got, want) {
			t.Errorf("the copy has %q, its origin %q", got, want)
		}
	}
	transcripttest.ExpectNoSharedRecord(t, Host{}, session, strings.ReplaceAll(session, "2026-03-09T", "2026-03-10T"))
	transcripttest.ExpectNoSharedRecord(t, Host{}, piLine(0, 0, piUser("one")), piLine(0, 0, piUser("two")))
}

func FuzzPi(f *testing.F) {
	f.Add(shopSession(f))
	for line := range strings.Lines(shopSession(f)) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, session string) { transcripttest.Read(t, Host{}, session) })
}
