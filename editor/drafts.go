package editor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mull/internal/files/safefile"
	"mull/internal/project"
	"mull/internal/project/state"
)

const (
	keptDrafts      = 200
	draftTimeLayout = "20060102T150405.000000Z"
)

// Drafts keeps the last texts that mull changed, parked or could not deliver, one file each.
type Drafts struct{ dir string }

// OpenDrafts returns the drafts in mull's state folder.
func OpenDrafts(stateDir string) Drafts { return Drafts{state.Open(stateDir).Drafts()} }

// Draft is a kept text.
type Draft struct {
	Text string
	Kept time.Time
}

// Keep saves text as the newest draft and returns its file. Blank text is not kept.
func (d Drafts) Keep(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", nil
	}
	suffix := "-" + project.Hash(text) + ".md"
	name := time.Now().UTC().Format(draftTimeLayout) + suffix
	earlier, _ := os.ReadDir(d.dir)
	// Making room first spares the new draft, whatever the clock says.
	safefile.KeepNewest(d.dir, keptDrafts-1)
	if err := safefile.Write(filepath.Join(d.dir, name), []byte(text)); err != nil {
		return "", err
	}
	for _, file := range earlier {
		if strings.HasSuffix(file.Name(), suffix) && file.Name() != name {
			_ = os.Remove(filepath.Join(d.dir, file.Name()))
		}
	}
	return filepath.Join(d.dir, name), nil
}

// Holds reports whether path is one of the listed drafts.
func (d Drafts) Holds(path string) bool { return filepath.Dir(path) == d.dir }

// Rescue is Keep, falling back on the system's temporary folder.
func (d Drafts) Rescue(text string) (string, error) {
	path, err := d.Keep(text)
	if err == nil {
		return path, nil
	}
	file, tempErr := os.CreateTemp("", "mull-recovered-*.md")
	if tempErr != nil || file.Close() != nil {
		return "", err
	}
	return file.Name(), safefile.Write(file.Name(), []byte(text))
}

// List returns the kept drafts, newest first.
func (d Drafts) List() []Draft {
	var drafts []Draft
	files, _ := os.ReadDir(d.dir)
	for _, file := range slices.Backward(files) {
		stamp, _, _ := strings.Cut(file.Name(), "-")
		kept, nameErr := time.Parse(draftTimeLayout, stamp)
		data, err := safefile.Read(filepath.Join(d.dir, file.Name()), maxPromptSize)
		if nameErr == nil && err == nil {
			drafts = append(drafts, Draft{string(data), kept})
		}
	}
	return drafts
}
