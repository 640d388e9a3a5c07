package config

import (
	"github.com/tidwall/gjson"

	"mull/internal/files/jsondoc"
)

const projectsField = "projects"

// PerProject reports whether a project may have its own value of a setting.
func PerProject(name string) bool { return name == Recall }

// In returns the settings as they are in one project.
func (c Config) In(identity string) Config {
	stored := c.projects.Get(gjson.Escape(identity) + "." + Recall)
	if !stored.Exists() || c.faulty[Recall] {
		return c
	}
	setting, _ := Lookup(Recall)
	inProject := c.clone()
	inProject.take(setting, stored)
	return inProject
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
