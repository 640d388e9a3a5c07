package config

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
)

const projectsField = "projects"

// PerProject reports whether a project may have its own value of a setting.
func PerProject(name string) bool { return name == Recall }

// In returns the settings as they are in one project.
func (c Config) In(identity string) Config {
	if own := c.projects.Get(gjson.Escape(identity) + "." + Recall); own.Exists() && !c.faulty[Recall] {
		setting, _ := Lookup(Recall)
		c.values, c.faulty, c.Problems = maps.Clone(c.values), maps.Clone(c.faulty), slices.Clip(c.Problems)
		c.take(setting, own)
	}
	return c
}

// SaveIn is Save for one project.
func (c Config) SaveIn(identity string, setting Setting, value string) error {
	typed, err := setting.Parse(value)
	if err != nil {
		return err
	}
	return c.ChangeOwn(projectsField, func(projects gjson.Result) any {
		all := jsondoc.Empty
		if projects.IsObject() {
			all = jsondoc.Doc(projects.Raw)
		}
		return all.Set(gjson.Escape(identity)+"."+setting.Name, typed)
	})
}
