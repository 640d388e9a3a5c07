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
	"mull/internal/system/clock"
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
	name := clock.System().Now().UTC().Format(draftTimeLayout) + suffix
	earlier, _ := os.ReadDir(d.dir)
	// Making room first spares the new draft, whatever the clock says.
	safefile.KeepNewest(d.dir, keptDrafts-1)
	path := filepath.Join(d.dir, name)
	if err := maxPromptSize.Write(path, []byte(text)); err != nil {
		return "", err
	}
	// Earlier copies of the same text go, so that the list shows it once.
	for _, file := range earlier {
		if strings.HasSuffix(file.Name(), suffix) && file.Name() != name {
			_ = os.Remove(filepath.Join(d.dir, file.Name()))
		}
	}
	return path, nil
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
	if tempErr == nil {
		tempErr = file.Close()
	}
	if tempErr != nil {
		return "", err // The first failure is the one that the user can mend.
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
		data, err := maxPromptSize.Read(filepath.Join(d.dir, file.Name()))
		if nameErr == nil && err == nil {
			drafts = append(drafts, Draft{Text: string(data), Kept: kept})
		}
	}
	return drafts
}
