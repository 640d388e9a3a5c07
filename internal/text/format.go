package text

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// UTF16Len counts characters as JavaScript does, and so as hosts do when they state a limit.
func UTF16Len(s string) int {
	length := 0
	for _, r := range s {
		length += utf16.RuneLen(r)
	}
	return length
}

// Clip shortens s to at most limit runes, ending in an ellipsis if it was cut.
func Clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:max(0, limit-1)]) + "…"
}

// Count writes a number with its noun: "1 seed", "2 seeds".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "x") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first items, and counts the rest.
func Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// And lists items as a sentence does: "a", "a and b", "a, b and c".
func And(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Bytes writes a size: "12 KB", "3.4 MB", "350 MB".
func Bytes(n int64) string {
	size := float64(n) / 1024
	units := []string{"KB", "MB", "GB"}
	for size >= 1000 && len(units) > 1 {
		size /= 1024
		units = units[1:]
	}
	if size < 10 {
		return fmt.Sprintf("%.1f %s", size, units[0])
	}
	return fmt.Sprintf("%.0f %s", size, units[0])
}

// Dollars writes a cost for people.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}

// Spent writes what a model's work took: its cost or, if none was reported, its tokens.
func Spent(usd float64, tokens int64) string {
	if usd == 0 && tokens > 0 {
		return Amount(tokens) + " tokens"
	}
	return Dollars(usd)
}

// Age writes a duration in its largest unit: "now", "5m", "2h", "3d", "4mo", "2y".
func Age(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 60*day:
		return fmt.Sprintf("%dd", d/day)
	case d < 365*day:
		return fmt.Sprintf("%dmo", d/(30*day))
	}
	return fmt.Sprintf("%dy", d/(365*day))
}

// Ago is Age in a sentence: "just now", "2h ago".
func Ago(d time.Duration) string {
	if d < time.Minute {
		return "just now"
	}
	return Age(d) + " ago"
}

// ShortID is enough of a session's or a commit's id to name it in a command.
func ShortID(id string) string {
	const length = 8
	isLongHex := len(id) >= 32 && strings.Trim(id, "0123456789abcdef-") == ""
	if !isLongHex {
		return id
	}
	// A UUID of version 7 starts with the time, which its neighbours share.
	if len(id) == 36 && id[14] == '7' {
		return id[len(id)-length:]
	}
	return id[:length]
}

// Capitalised starts a text with a capital.
func Capitalised(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// Amount writes a large count: "950", "12k", "3.4M", "1.2B".
func Amount(n int64) string {
	size := float64(n)
	units := []string{"", "k", "M", "B"}
	for size >= 999.5 && len(units) > 1 {
		size /= 1000
		units = units[1:]
	}
	if size < 9.95 && units[0] != "" {
		return fmt.Sprintf("%.1f%s", size, units[0])
	}
	return fmt.Sprintf("%.0f%s", size, units[0])
}
