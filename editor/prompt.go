// Package editor is mull's side of being $VISUAL: the prompt file that an agent
// hands over, the drafts that mull has replaced, and the user's real editor.
package editor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"mull/internal/files/safefile"
	"mull/internal/host/hosts"
	"mull/internal/text/hint"
)

const (
	maxPromptSize = 64 * safefile.MB
	// Claude Code may put its last response, as comments, above the draft.
	responseBlockStart = "# ─── Claude's last response"
	responseBlockEnd   = "\n# ─── Write your reply below this line"
)

// IsPromptFile reports whether path is the file behind Claude Code's or Codex's Ctrl+G.
func IsPromptFile(path string) bool {
	codexName, _ := filepath.Match(".tmp*.md", filepath.Base(path))
	return hosts.IsPromptFile(path) || codexName && filepath.Base(filepath.Dir(path)) == "editor"
}

// Prompt is a prompt file. Nothing is written to it until the user asks.
type Prompt struct {
	Path   string
	Drafts Drafts
}

// read splits the file so that preamble+draft is every byte of it.
func (p Prompt) read() (preamble, draft string, err error) {
	data, err := safefile.Read(p.Path, maxPromptSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", fmt.Errorf("cannot read %s: %w", p.Path, err)
	}
	whole := string(data)
	draft = strings.TrimPrefix(whole, "\ufeff")
	if _, afterMarker, found := strings.Cut(draft, responseBlockEnd); found && strings.HasPrefix(draft, responseBlockStart) {
		_, draft, _ = strings.Cut(afterMarker, "\n")
		draft = strings.TrimPrefix(strings.TrimPrefix(draft, "\r"), "\n")
	}
	return whole[:len(whole)-len(draft)], draft, nil
}

// Draft returns what the user has typed.
func (p Prompt) Draft() (string, error) {
	_, draft, err := p.read()
	return draft, err
}

// Append puts text below the draft. If that fails, the error names a file that holds the text.
func (p Prompt) Append(text string) error {
	preamble, draft, err := p.read()
	if err == nil {
		// The draft is still whole in the file, so failing to keep a copy loses nothing.
		_, _ = p.Drafts.Keep(draft)
		if strings.TrimSpace(draft) == "" {
			draft = ""
		}
		err = p.write(preamble, endParagraph(draft)+text)
	}
	if err == nil {
		return nil
	}
	if path, keepErr := p.Drafts.Rescue(text); keepErr == nil {
		return hint.Add(err, "your draft is unchanged, and the text is saved in %s", path)
	}
	return err
}

// Replace swaps the draft for another, after keeping a copy of it.
func (p Prompt) Replace(text string) error {
	preamble, draft, err := p.read()
	if err != nil {
		return err
	}
	if _, err := p.Drafts.Rescue(draft); err != nil {
		return hint.Add(err, "your draft is unchanged, since no copy of it could be kept")
	}
	return p.write(preamble, text)
}

func (p Prompt) write(preamble, draft string) error {
	if strings.Contains(preamble, responseBlockEnd) {
		preamble = endParagraph(preamble)
	}
	return safefile.Write(p.Path, []byte(preamble+draft))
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
	if after, _ := p.Draft(); after == before {
		return editErr
	}
	_, _ = p.Drafts.Keep(before)
	return nil
}
