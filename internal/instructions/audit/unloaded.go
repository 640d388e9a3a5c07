package audit

import (
	"fmt"
	"path/filepath"
	"strings"

	"mull/internal/host"
	"mull/internal/instructions/tune"
	"mull/internal/project"
	"mull/internal/text"
)

// neverLoaded reports words that were written for the agent and do not reach it.
func (a Auditor) neverLoaded() (findings []Finding) {
	for _, file := range a.Files {
		switch {
		case file.CutAt > 0:
			lost := strings.Count(strings.TrimRight(file.Text, "\n"), "\n") + 2 - file.CutAt
			detail := fmt.Sprintf("the memory is past its limit, so the agent never sees the last %s", text.Count(lost, "line"))
			findings = append(findings, Finding{Type: NeverLoaded, Place: a.place(file, file.CutAt), Detail: detail})
		case file.IsMissed(a.Files) && a.isMeantToLoad(file):
			detail := "the agent is not given this file: " + file.Why
			findings = append(findings, Finding{Type: NeverLoaded, Place: a.place(file, 1), Detail: detail, Mend: a.importOf(file)})
		}
	}
	return findings
}

// isMeantToLoad is false for a file above the project, and for a short one that only sends other agents on to the host's own.
func (a Auditor) isMeantToLoad(file host.InstructionFile) bool {
	const mostPassages = 3
	isShort := len(passagesOf(&file)) <= mostPassages
	pointsOn := isShort && file.TurnedOffBy != "" && strings.Contains(file.Text, filepath.Base(file.TurnedOffBy))
	return file.Level != host.ParentLevel && !pointsOn
}

// importOf returns the edit by which the file that turns another off would import it.
func (a Auditor) importOf(file host.InstructionFile) *Mend {
	rival, isListed := a.Files.At(file.TurnedOffBy)
	isBeside := filepath.Dir(file.Path) == a.Root && project.Within(a.Root, rival.Path)
	if !isListed || !isBeside || rival.Unread != nil {
		return nil
	}
	relative, _ := filepath.Rel(filepath.Dir(rival.Path), file.Path)
	edit := tune.Edit{Type: "add", NewText: "@" + relative}
	if passages := passagesOf(&rival); len(passages) > 0 {
		edit.AfterText = passages[0].text()
	}
	return &Mend{rival.Path, edit}
}
