package repeats

import (
	_ "embed" // for the instructions
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/history/repeat"
	"mull/internal/host"
	"mull/internal/lessons"
	"mull/internal/lessons/trigger"
	"mull/internal/text"
	"mull/internal/text/redact"
)

//go:embed instructions.md
var task string

var instructions = task + "\n# Triggers\n\n" + trigger.Guide

const (
	// endLength is how many characters of each end of a message are sent. People write above or below what they paste.
	endLength = 220
	// These bound the parts of the request, in bytes.
	messagesRoom = 240_000
	filesRoom    = 30_000
	lessonsRoom  = 8_000

	// bytesPerToken is low for English, and about right for code and Chinese.
	bytesPerToken = 3
	// answerTokens allows for thirty findings, and for thought before them.
	answerTokens = 8000
)

// Size is how much there is to read.
type Size struct{ Messages, Sessions, Bytes int }

func sizeOf(messages []repeat.Message) Size {
	size := Size{Messages: len(messages), Sessions: len(repeat.OnePerSession(messages))}
	for _, m := range messages {
		size.Bytes += len(lineOf(m))
	}
	return size
}

// Estimate returns about what one reading of it costs.
func (s Size) Estimate(price host.Price, files []InstructionFile) float64 {
	bytes := len(instructions) + len(DescribeFiles(files)) + min(s.Bytes, messagesRoom)
	return price.Of(bytes/bytesPerToken, answerTokens/2)
}

// roomWithin returns how many bytes of messages a cap leaves, beside the rest of the request and a long answer.
func roomWithin(capUSD float64, price host.Price, otherBytes int) int {
	left := capUSD - price.Of(otherBytes/bytesPerToken, answerTokens)
	return int(min(messagesRoom, left/price.Of(1, 0)*bytesPerToken))
}

func lineOf(m repeat.Message) string {
	runes := []rune(text.Line(m.Quote + "\n"))
	if len(runes) <= 2*endLength {
		return string(runes)
	}
	return string(runes[:endLength]) + " […] " + string(runes[len(runes)-endLength:])
}

// fitting takes whole sessions, the last active first, until the room is full. Of one that does not fit, it takes
// the start, since a session is read from its start. It returns the messages in the order in which they are sent.
func fitting(unread []repeat.Message, room int) (taken []repeat.Message) {
	bySession := map[string][]repeat.Message{}
	for _, m := range slices.Backward(unread) {
		bySession[m.Session] = append(bySession[m.Session], m)
	}
	for _, newest := range repeat.OnePerSession(unread) {
		session := bySession[newest.Session]
		count := 0
		for count < len(session) && room > 0 {
			room -= len(lineOf(session[count]))
			count++
		}
		taken = slices.Concat(session[:count], taken)
	}
	return taken
}

// InstructionFile is one that the agent is given in every session. Name is as the user would know it.
type InstructionFile struct{ Name, Text string }

// DescribeFiles is the part of a request that shows them, masked and cut to size.
func DescribeFiles(files []InstructionFile) string {
	var out strings.Builder
	out.WriteString("# Instruction files\n")
	for _, file := range files {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n", file.Name, text.Fenced(redact.Clip(file.Text, filesRoom/len(files))))
	}
	return out.String()
}

func describeLessons(listing lessons.Listing) string {
	out := "# Lessons\n\n"
	for _, l := range listing.Lessons {
		if l.Status == lessons.Active && len(out) < lessonsRoom {
			out += fmt.Sprintf("- %s: %s\n", text.Line(l.ID), text.Line(l.Title))
		}
	}
	return out
}

func describeKnown(findings []finding) string {
	out := "# Found before\n\n"
	for i, found := range findings {
		out += fmt.Sprintf("K%d. %s\n", i+1, found.Text)
	}
	return out
}

func describeMessages(messages []repeat.Message) string {
	var out strings.Builder
	out.WriteString("# Messages\n")
	for i, m := range messages {
		if i == 0 || m.Session != messages[i-1].Session {
			fmt.Fprintf(&out, "\n## A session on %s\n", m.Time.Local().Format(time.DateOnly))
		}
		fmt.Fprintf(&out, "[%d] %s\n", i+1, lineOf(m))
	}
	return out.String()
}

// entry is one item of the model's answer.
type entry struct {
	Text     string      `json:"text"`
	Kind     repeat.Kind `json:"kind"`
	Messages []int       `json:"messages"`
	Lasting  bool        `json:"lasting"`
	// Known is the number of what was found before, if this is more of that.
	Known int `json:"known"`
	// WrittenIn names a file or a lesson, and WrittenAs is the proof.
	WrittenIn  string `json:"written_in"`
	WrittenAs  string `json:"written_as"`
	ReversedBy int    `json:"reversed_by"`
	Trigger    string `json:"trigger"`
}

func answerSchema() host.Schema {
	number := func(description string) host.Schema {
		return host.Schema{"type": "integer", "description": description}
	}
	item := host.Object(map[string]host.Schema{
		"text":        host.String("The rule or routine, in one sentence"),
		"kind":        host.String("What it is", string(repeat.Rule), string(repeat.Routine)),
		"messages":    host.Array(number("A message that says it")),
		"lasting":     {"type": "boolean", "description": "Whether a message states it as holding for later work"},
		"known":       number("The number of the entry under Found before that this is"),
		"written_in":  host.String("The instruction file or lesson that has it already"),
		"written_as":  host.String("The words in which it stands there"),
		"reversed_by": number("A later message that takes it back"),
		"trigger":     host.String("The flags of a trigger for the rule"),
	}, "trigger", "lasting", "known", "written_in", "written_as", "reversed_by")
	return host.Object(map[string]host.Schema{"repeats": host.Array(item)})
}
