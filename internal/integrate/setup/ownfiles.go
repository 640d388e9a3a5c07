package setup

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mull/internal/files/safefile"
	"mull/internal/files/userfile"
	"mull/internal/host"
	"mull/internal/project"
)

// PutFiles plans to install or update files that are wholly mull's.
func (p *Plan) PutFiles(files []host.OwnFile) error {
	for _, file := range files {
		if err := p.putFile(file); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) putFile(file host.OwnFile) error {
	if !isLinkedSkill(file.Path) {
		present, err := userfile.Read(file.Path)
		if err == nil {
			p.putOver(present, file)
		}
		return err
	}
	dir := filepath.Dir(file.Path)
	if slices.Contains(p.unlinked, dir) {
		p.putOver(userfile.File{Path: file.Path}, file)
	} else {
		p.Note("%s is a link, so %s was not installed. Remove the link and run mull setup again.", dir, file.Name)
	}
	return nil
}

// isLinkedSkill reports whether a skill's own folder is a link. That leads into someone's checkout,
// which is not mull's to write in. A folder that many files share may well be a link, into dotfiles.
func isLinkedSkill(path string) bool {
	return filepath.Base(path) == "SKILL.md" && safefile.IsLink(filepath.Dir(path))
}

// putOver plans to write a file, given what lies in its place.
func (p *Plan) putOver(present userfile.File, file host.OwnFile) {
	lastHash, wasInstalled := p.record.Installed[file.Path]
	newHash := project.Hash(file.Text)
	p.record.Installed[file.Path] = newHash

	part := cmp.Or(file.Part, host.SkillsPart)
	isBlank := strings.TrimSpace(present.Bytes) == ""
	removedByUser := p.refresh && wasInstalled && !present.Exists
	// The user's edit stays for as long as mull has no newer version.
	editOfThisVersion := lastHash == newHash && !isBlank
	switch {
	case present.Bytes == file.Text, removedByUser, editOfThisVersion:
		return
	case isBlank:
		p.Describe(part, file.Path, "install %s", file.Name)
	case project.Hash(present.Bytes) == lastHash:
		p.Describe(part, file.Path, "update %s", file.Name)
	default:
		kept := p.setAside(part, file.Path, "install "+file.Name)
		if !wasInstalled {
			p.record.Displaced[file.Path] = kept
		}
	}
	p.then(func() error { return safefile.Write(file.Path, []byte(file.Text)) })
}

// setAside plans to rename a file that the user wrote or edited, and returns its new path.
func (p *Plan) setAside(part host.Part, path, purpose string) string {
	kept := safefile.UnusedName(path+".yours-", "")
	p.Describe(part, path, "%s, keeping your version as %s", purpose, filepath.Base(kept))
	p.then(func() error { return os.Rename(path, kept) })
	return kept
}

// RemoveFiles plans to remove the files that setup installed, and to put back those that they displaced.
func (p *Plan) RemoveFiles(files []host.OwnFile) error {
	installed := p.record.Installed
	parts := map[string]host.Part{}
	for _, file := range files {
		parts[file.Path] = file.Part
		// With the record lost, an unedited file is still recognisable.
		if present, _ := userfile.Read(file.Path); present.Bytes == file.Text {
			installed[file.Path] = project.Hash(file.Text)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(installed)) {
		present, err := userfile.Read(path)
		if err != nil {
			return err
		}
		if present.Exists && !isLinkedSkill(path) {
			p.removeFile(cmp.Or(parts[path], host.SkillsPart), present)
		}
	}
	return nil
}

func (p *Plan) removeFile(part host.Part, present userfile.File) {
	path := present.Path
	if project.Hash(present.Bytes) == p.record.Installed[path] {
		p.Describe(part, path, "remove it")
		p.then(func() error { return os.Remove(path) })
	} else {
		p.setAside(part, path, "remove it")
	}
	if earlier := p.record.Displaced[path]; safefile.Exists(earlier) {
		p.Describe(part, path, "put your earlier one back")
		p.then(func() error { return os.Rename(earlier, path) })
	}
	p.then(func() error {
		_ = syscall.Rmdir(filepath.Dir(path)) // It succeeds only if the folder is empty.
		return nil
	})
}
