package setup

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mull/internal/files/safefile"
	"mull/internal/project"
)

func (m Machine) skillDir(name string) string { return filepath.Join(m.Dirs.Claude, "skills", name) }

// linkedSkill reports whether a skill's own folder is a link. That of all subagents may well be one, into dotfiles.
func linkedSkill(path string) bool {
	return filepath.Base(path) == "SKILL.md" && safefile.IsLink(filepath.Dir(path))
}

func (p *Plan) installSkills() error {
	for _, s := range p.machine.skills() {
		path := filepath.Join(p.machine.Dirs.Claude, s.File)
		present, err := readOptional(path)
		if dir := filepath.Dir(path); linkedSkill(path) {
			// It leads into someone's checkout, which is not ours to write in.
			if present, err = nil, nil; !slices.Contains(p.unlinking, dir) {
				p.note("%s is a link, so %s was not installed. Remove the link and run mull setup again.", dir, s.Name)
				continue
			}
		}
		if err != nil {
			return err
		}
		installed, hash := p.record.Skills[path], project.Hash(s.Text)
		p.record.Skills[path] = hash
		switch {
		case present == nil && installed != "" && p.refresh:
			continue
		case present != nil && (*present == s.Text || installed == hash && strings.TrimSpace(*present) != ""):
			continue // ours, or the user's edit of this very version
		case present == nil || strings.TrimSpace(*present) == "":
			p.describe(linkSkills, path, "install %s", s.Name)
		case project.Hash(*present) == installed:
			p.describe(linkSkills, path, "update %s", s.Name)
		default:
			kept := p.setAside(path, "install "+s.Name)
			if installed == "" {
				p.record.Displaced[path] = kept
			}
		}
		p.then(func() error { return safefile.Write(path, []byte(s.Text)) })
	}
	return nil
}

// setAside plans to rename a file that the user wrote or edited.
func (p *Plan) setAside(path, purpose string) string {
	kept := safefile.UnusedName(path+".yours-", "")
	p.describe(linkSkills, path, "%s, keeping your version as %s", purpose, filepath.Base(kept))
	p.then(func() error { return os.Rename(path, kept) })
	return kept
}

func (p *Plan) removeSkills() error {
	installed := p.record.Skills
	for _, s := range p.machine.skills() {
		path := filepath.Join(p.machine.Dirs.Claude, s.File)
		// With the record lost, an unedited skill is still recognisable.
		if present, _ := readOptional(path); present != nil && *present == s.Text {
			installed[path] = project.Hash(s.Text)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(installed)) {
		present, err := readOptional(path)
		switch {
		case err != nil:
			return err
		case present == nil || linkedSkill(path):
			continue
		case project.Hash(*present) == installed[path]:
			p.describe(linkSkills, path, "remove it")
			p.then(func() error { return os.Remove(path) })
		default:
			p.setAside(path, "remove it")
		}
		earlier := p.record.Displaced[path]
		if _, err := os.Lstat(earlier); err == nil {
			p.describe(linkSkills, path, "put your earlier one back")
			p.then(func() error { return os.Rename(earlier, path) })
		}
		p.then(func() error {
			_ = syscall.Rmdir(filepath.Dir(path)) // succeeds only when it is empty
			return nil
		})
	}
	return nil
}
