package places

import (
	"path/filepath"
	"slices"

	"mull/internal/project"
)

// Respell moves each of the projects whose path is not in its one spelling.
func (o Observer) Respell(paths []string) {
	for _, k := range o.Known {
		paths = append(paths, k.Path)
	}
	slices.Sort(paths)
	first := map[string]string{}
	for _, path := range slices.Compact(paths) {
		if !filepath.IsAbs(path) && !project.IsWindowsPath(path) {
			continue
		}
		spelled := project.Spell(path)
		if project.IsWindowsPath(path) {
			found, _ := project.Find(path) // Under WSL, it may turn out to be inside a repository.
			spelled = found.Identity
		}
		folded := project.Folded(spelled)
		if first[folded] == "" {
			first[folded] = spelled
		}
		if first[folded] == path {
			continue
		}
		k, wasKnown := o.Find(path)
		o.Drop(path)
		k.Path = first[folded]
		if _, isTaken := o.Find(k.Path); wasKnown && !isTaken {
			o.Put(k)
		}
		o.add(path, k.Path, o.Now)
	}
}
