package transcript

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"
	"time"

	"mull/internal/host/transcript/rawjson"
	"mull/internal/text"
)

// This file holds what the decoders of several hosts need.

// MaxMessageLength is how much of a message is worth keeping; the rest is a paste.
const MaxMessageLength = 8000

// ParseTime reads an RFC 3339 timestamp. Anything else is the zero time.
func ParseTime(stamp string) time.Time {
	parsed, _ := time.Parse(time.RFC3339, stamp)
	return parsed
}

// Digest makes a short identity from texts, for a record that has no id of its own.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = io.WriteString(hash, part+"\x00")
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// KeptName prepares an id or a path for the header or the saved state. One of absurd length is dropped.
func KeptName(name string) string {
	const longest = 1024
	if len(name) > longest {
		return ""
	}
	return strings.Clone(strings.ToValidUTF8(name, "\ufffd"))
}

// IsUUID reports whether s has the length, the dashes and the digits of a UUID.
func IsUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && strings.Trim(strings.ToLower(s), "0123456789abcdef-") == ""
}

var bareCommand = text.Pattern(`^/[\w:-]+$`)

// IsBareCommand reports whether words are a slash command with no arguments.
func IsBareCommand(words string) bool {
	return strings.HasPrefix(words, "/") && bareCommand().MatchString(words)
}

// ContentText reads a message's content as models' APIs write it: a string, or a list of typed blocks.
func ContentText(content rawjson.Value) string {
	if !content.IsList() {
		return strings.TrimSpace(content.Text())
	}
	var parts []string
	for item := range content.Items() {
		block := item.Object()
		if block.Text("type") == "text" {
			parts = append(parts, block.Text("text"))
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
