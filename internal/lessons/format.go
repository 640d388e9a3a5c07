package lessons

import (
	"fmt"
	"slices"
	"strings"

	"mull/internal/text/hint"
)

// Format says what a briefing holds.
type Format struct {
	Sections []Section
	// Uncited is set if a briefing's lines need no citations.
	Uncited  bool
	MaxLines int
	// Source is the file's text, or the default's.
	Source string
}

// indexOf returns the place of the section that has a folder, or -1.
func (f Format) indexOf(folder string) int {
	return slices.IndexFunc(f.Sections, func(s Section) bool { return s.Folder == folder })
}

func (f Format) inFolder(folder string) (Section, bool) {
	at := f.indexOf(folder)
	if at < 0 {
		return Section{}, false
	}
	return f.Sections[at], true
}

// Of returns a lesson's section, if the format has it.
func (f Format) Of(l Lesson) (Section, bool) {
	if section, ok := f.inFolder(l.Section); ok {
		return section, true
	}
	return f.inFolder(FolderOf(l.Section))
}

// Section finds a section by its name or folder. With no name it returns the one for gotchas, or else the first after the conventions.
func (f Format) Section(name string) (Section, error) {
	if name == "" {
		return f.forOrFirst(Gotchas), nil
	}
	wanted := FolderOf(name)
	for _, s := range f.Sections {
		if s.Folder == wanted || s.Folder == wanted+"s" {
			return s, nil
		}
	}
	err := fmt.Errorf("there is no section %q", name)
	return Section{}, hint.Add(err, "use one of %s, or add it to .mull/format.yaml", strings.Join(f.Folders(), ", "))
}

// Folders returns the sections' folders, in order.
func (f Format) Folders() (folders []string) {
	for _, s := range f.Sections {
		folders = append(folders, s.Folder)
	}
	return folders
}

func (f Format) forOrFirst(role Role) Section {
	if section, ok := f.For(role); ok {
		return section
	}
	// The conventions come first, and take nothing that was not meant for them.
	return f.Sections[min(1, len(f.Sections)-1)]
}

// For returns the first section that plays a role.
func (f Format) For(role Role) (Section, bool) {
	for _, s := range f.Sections {
		if s.Plays(role) {
			return s, true
		}
	}
	return Section{}, false
}
