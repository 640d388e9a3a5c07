package tune

import (
	"cmp"
	"embed"
	"strings"

	"mull/internal/files/jsondoc"
	"mull/internal/host"
	"mull/internal/text/redact"
)

//go:embed prompts
var prompts embed.FS

func prompt(name string) string {
	data, _ := prompts.ReadFile("prompts/" + name + ".md")
	return string(data)
}

// template is the target's prompt, with a place added for whatever it has none for.
func (t Target) template() string {
	places := []struct{ name, section string }{
		{"{targetContent}", "# The file: {fileName}\n\n<file>\n{targetContent}\n</file>"},
		{"{context}", "# Context\n\n{context}"},
		{"{transcripts}", "# Evidence\n\n{transcripts}"},
	}
	template := redact.Text(cmp.Or(t.Prompt, prompt(t.Goal)))
	for _, place := range places {
		if !strings.Contains(template, place.name) {
			template = strings.TrimRight(template, "\n") + "\n\n" + place.section + "\n"
		}
	}
	return template
}

// questionParts are what every batch is shown. All are redacted.
type questionParts struct{ template, fileName, content, background string }

const earlierEditsHeading = "\n# Proposed from other evidence\n\n" +
	"These are not in the file yet. Repeat one, with new quotes, only if this evidence supports it too.\n\n"

func (q questionParts) question(batch string, earlier []Edit) host.Question {
	input := strings.NewReplacer(
		"{fileName}", q.fileName,
		"{targetContent}", q.content,
		"{transcripts}", batch,
		"{context}", cmp.Or(q.background, "None."),
	).Replace(q.template)
	if len(earlier) > 0 {
		input += earlierEditsHeading + redact.Text(string(jsondoc.Marshal(earlier))) + "\n"
	}
	return host.Question{Instructions: prompt("edits"), Input: input, Schema: answerSchema()}
}

// answer is what the model makes of one batch.
type answer struct {
	Summary string
	Edits   []Edit
}

func answerSchema() host.Schema {
	passage := host.String("Copied exactly from the file")
	edit := host.Object(map[string]host.Schema{
		"type":          host.String("The kind of edit", strengthen, add, remove, merge),
		"section":       host.String("The heading that it is under"),
		"reason":        host.String("Why"),
		"old_text":      passage,
		"after_text":    passage,
		"merge_sources": host.Array(passage),
		"new_text":      host.String("Literal Markdown"),
		"evidence":      host.Array(host.String("Copied exactly from the evidence")),
	}, "section", "reason", "old_text", "after_text", "merge_sources", "new_text", "evidence")
	return host.Object(map[string]host.Schema{
		"summary": host.String("What you found, in a sentence or two"),
		"edits":   host.Array(edit),
	}, "summary")
}
