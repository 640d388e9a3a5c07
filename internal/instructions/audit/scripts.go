package audit

import (
	"path/filepath"
	"slices"

	"mull/internal/files/jsondoc"
	"mull/internal/files/safefile"
	"mull/internal/text"
)

// runsScript needs "run", or else a name with a colon, since "pnpm vitest" may as well start a program.
var runsScript = text.Pattern(
	`\b(?:(npm|pnpm|yarn|bun) run ([A-Za-z][\w:-]*\w)|(pnpm|yarn|bun) ([A-Za-z][\w-]*:[\w:-]*\w)|(npm) (test))(?:$|[\s;&|)])`)

// deadScripts reports a script that no package.json of the project has. It judges none if one of those cannot be read.
func (a Auditor) deadScripts(passages []passage) (findings []Finding) {
	names, areKnown := a.runnableNames()
	for _, p := range passages {
		if !areKnown || !isAboutProject(*p.file) || tellsOfAbsence().MatchString(p.text()) {
			continue
		}
		for _, s := range p.snippets() {
			for _, match := range runsScript().FindAllStringSubmatch(s.code, -1) {
				manager := match[1] + match[3] + match[5]
				script := match[2] + match[4] + match[6]
				isProgram := manager != "npm" && safefile.Exists(filepath.Join(a.Root, "node_modules", ".bin", script))
				if slices.Contains(names, script) || isProgram {
					continue
				}
				findings = append(findings, Finding{
					Type:      DeadScript,
					Place:     a.placeIn(p, s.at),
					Reference: script,
					Detail:    "no package.json has a script named " + script,
				})
			}
		}
	}
	return findings
}

func (a Auditor) runnableNames() (names []string, areKnown bool) {
	for _, file := range a.ProjectFiles {
		if filepath.Base(file) != "package.json" {
			continue
		}
		data, _ := safefile.Read(filepath.Join(a.Root, file), safefile.MB)
		manifest, err := jsondoc.Parse(data)
		if err != nil {
			return nil, false
		}
		areKnown = true
		for name := range manifest.Get("scripts").Map() {
			names = append(names, name)
		}
	}
	return names, areKnown
}
