package editor

import (
	"fmt"
	"os"
	"path/filepath"

	"mull/internal/text/hint"
)

// Revise opens text in the editor as NAME.md and, if the user changed it, passes the
// result to save. If save refuses, the error names a kept copy of what they wrote.
func (c Command) Revise(drafts Drafts, name, text string, save func([]byte) error) (changed bool, err error) {
	dir, err := os.MkdirTemp("", "mull-")
	if err != nil {
		return false, fmt.Errorf("cannot make a file to edit: %w", err)
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, name+".md")
	if err := maxPromptSize.Write(path, []byte(text)); err != nil {
		return false, err
	}
	editErr := c.Run(path)
	edited, err := maxPromptSize.Read(path)
	if err != nil {
		return false, fmt.Errorf("cannot read what %s saved: %w", c.Name(), err)
	}
	if string(edited) == text {
		return false, editErr
	}
	err = save(edited)
	if err == nil {
		return true, nil
	}
	kept, _ := drafts.Rescue(string(edited))
	if kept == "" {
		return false, err
	}
	return false, hint.Add(err, "your edit is kept in %s", kept)
}
