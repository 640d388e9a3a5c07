// Package editor is mull's side of being $VISUAL: the prompt file that an agent
// hands over, the drafts that mull has replaced, and the user's real editor.
package editor

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/hosts"
	"mull/internal/text"
	"mull/internal/text/hint"
)

const maxPromptSize safefile.Limit = 64 * safefile.MB

// IsPromptFile reports whether path is the file behind Claude Code's or Codex's Ctrl+G.
func IsPromptFile(path string) bool { return hosts.IsAnyPromptFile(path) }

// Prompt is a prompt file. Nothing is written to it until the user asks.
type Prompt struct {
	Path   string
	Drafts Drafts
}

// promptContent is a prompt file as it was read.
type promptContent struct {
	// preamble is what the host put above the user's draft.
	preamble string
	draft    string
	// decodedFrom is the file's bytes if they were text, so that it can be saved in the same encoding.
	decodedFrom []byte
}

// read takes a missing file for an empty one.
func (p Prompt) read() (promptContent, error) {
	data, err := maxPromptSize.Read(p.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return promptContent{}, fmt.Errorf("cannot read %s: %w", p.Path, err)
	}
	var content promptContent
	// A draft is never refused: one that is not text is carried along byte for byte.
	if decoded, err := text.DecodeKeepingLineEnds(data); err == nil {
		content.decodedFrom = data
		data = decoded
	}
	content.preamble, content.draft = hosts.SplitPrompt(string(data))
	return content, nil
}

// write saves the file with another draft.
func (p Prompt) write(content promptContent, draft string) error {
	edited := endParagraph(content.preamble) + draft
	return maxPromptSize.Write(p.Path, text.EncodeLike(content.decodedFrom, []byte(edited)))
}

// Draft returns what the user has typed.
func (p Prompt) Draft() (string, error) {
	content, err := p.read()
	return content.draft, err
}

// Append puts text below the draft. If that fails, the error names a file that holds the text.
func (p Prompt) Append(text string) error {
	err := p.addParagraph(text)
	if err == nil {
		return nil
	}
	if path, keepErr := p.Drafts.Rescue(text); keepErr == nil {
		return hint.Add(err, "your draft is unchanged, and the text is saved in %s", path)
	}
	return err
}

func (p Prompt) addParagraph(paragraph string) error {
	content, err := p.read()
	if err != nil {
		return err
	}
	if strings.TrimSpace(content.draft) == "" {
		return p.write(content, paragraph)
	}
	// The draft is still whole in the file, so failing to keep a copy loses nothing.
	_, _ = p.Drafts.Keep(content.draft)
	return p.write(content, endParagraph(content.draft)+paragraph)
}

// Replace swaps the draft for another, after keeping a copy of it.
func (p Prompt) Replace(text string) error {
	content, err := p.read()
	if err != nil {
		return err
	}
	if _, err := p.Drafts.Rescue(content.draft); err != nil {
		return hint.Add(err, "your draft is unchanged, since no copy of it could be kept")
	}
	return p.write(content, text)
}

// endParagraph adds the line ends that make what follows a paragraph of its own.
func endParagraph(s string) string {
	plain := strings.ReplaceAll(s, "\r", "")
	switch {
	case s == "" || strings.HasSuffix(plain, "\n\n"):
		return s
	case strings.HasSuffix(plain, "\n"):
		return s + "\n"
	}
	return s + "\n\n"
}

// Edit opens the prompt file in the real editor. Whatever the editor saved counts,
// even if it then failed: the caller of mull would discard it on a non-zero exit.
func (p Prompt) Edit(editor Command) error {
	before, err := p.Draft()
	if err != nil {
		return err
	}
	editErr := editor.Run(p.Path)
	after, _ := p.Draft()
	if after == before {
		return editErr
	}
	_, _ = p.Drafts.Keep(before)
	return nil
}
