package lessons

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mull/internal/files/yamldoc"
	"mull/internal/lessons/trigger"
	"mull/internal/text/redact"
)

// splitFront parts a page into its frontmatter and its body. firstLine is where the frontmatter starts in the file.
func splitFront(source string) (front, body string, firstLine int, err error) {
	lines := slices.Collect(strings.Lines(source))
	opening := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if opening < 0 || !isDashes(lines[opening]) {
		return "", source, 1, nil
	}
	rest := lines[opening+1:]
	closing := slices.IndexFunc(rest, closesFront)
	if closing < 0 {
		return "", "", 0, &yamldoc.Fault{Line: opening + 1, Cause: `the frontmatter has no closing "---"`}
	}
	return strings.Join(rest[:closing], ""), strings.Join(rest[closing+1:], ""), opening + 2, nil
}

func closesFront(line string) bool { return isDashes(line) || strings.TrimSpace(line) == "..." }

func isDashes(line string) bool {
	return strings.HasPrefix(line, "---") && strings.Trim(line, "- \t\n") == ""
}

func (l *Lesson) readFront(front yamldoc.Node) error {
	if err := front.Single("status", "origin", "branch", "created", "updated", "last_seen", "promoted"); err != nil {
		return err
	}
	status := front.Get("status")
	l.Status = cmp.Or(Status(strings.ToLower(status.Text)), Active)
	if !slices.Contains(Statuses, l.Status) {
		return status.Faultf("the status %q is not one of active, temporary, resolved, superseded, abandoned", status.Text)
	}
	l.Origin = Origin(strings.ToLower(front.Get("origin").Text))
	l.Branch = front.Get("branch").Text
	l.Key = front.Get("key").Text
	l.Replaces = front.Get("replaces").Text
	l.Revises = front.Get("revises").Text
	l.Tags = front.Get("tags").List()
	l.Paths = front.Get("paths").List()
	l.Related = front.Get("related").List()
	l.Sources = readSources(front.Get("sources"))
	l.readTrigger(front.Get("trigger"))
	return l.readDates(front)
}

// readTrigger leaves the lesson whole if its trigger is broken.
func (l *Lesson) readTrigger(node yamldoc.Node) {
	if node.Line == 0 {
		return
	}
	read, err := trigger.Read(node)
	if err != nil {
		l.TriggerFault = masked(err.Error())
		return
	}
	l.Trigger = &read
}

// triggerField stands for a broken trigger by a text of its own, so that the field is rewritten only if that changes.
func (l Lesson) triggerField() frontField {
	switch {
	case l.Trigger != nil:
		return frontField{name: "trigger", yaml: "trigger:\n" + l.Trigger.YAML()}
	case l.TriggerFault != "":
		return textField("trigger", "broken")
	}
	return textField("trigger", "")
}

var dateSpellings = strings.NewReplacer("T", " ", "/", "-", ".", "-")

func (l *Lesson) readDates(front yamldoc.Node) error {
	// The moment is known only if one of the two fields has a time of day.
	l.WrittenAt, _ = time.Parse(time.RFC3339, cmp.Or(front.Get("written_at").Text, front.Get("created").Text))
	l.AcceptedAt, _ = time.Parse(time.RFC3339, front.Get("accepted_at").Text)
	dates := []struct {
		name string
		into *Date
	}{
		{"created", &l.Created},
		{"updated", &l.Updated},
		{"last_seen", &l.LastSeen},
		{"promoted", &l.Promoted},
	}
	for _, date := range dates {
		field := front.Get(date.name)
		if field.Text == "" {
			continue
		}
		day, _, _ := strings.Cut(dateSpellings.Replace(field.Text), " ")
		parsed, err := time.ParseInLocation("2006-1-2", day, time.Local)
		if err != nil {
			return field.Faultf("%s is %q, and not a date such as 2026-03-31", date.name, field.Text)
		}
		*date.into = DateOf(parsed)
	}
	return nil
}

// readSources reads a list of citations. An item may also be an object, as mull prints it in JSON.
func readSources(list yamldoc.Node) (sources []Source) {
	list.Items = slices.Clone(list.Items)
	for i, item := range list.Items {
		kind := item.Get("kind", "type").Text
		ref := item.Get("ref", "id").Text
		if kind != "" && ref != "" {
			written := kind + " " + ref + ":" + item.Get("line").Text
			list.Items[i] = yamldoc.Node{Text: strings.TrimSuffix(written, ":")}
		}
	}
	for _, written := range list.List() {
		sources = append(sources, ParseSource(written))
	}
	return sources
}

// frontField is a field of the frontmatter. Its yaml is "" if it has no value.
type frontField struct{ name, yaml string }

func textField(name, value string) frontField {
	return frontField{name: name, yaml: yamldoc.Text(name, value)}
}

func listField(name string, values []string) frontField {
	return frontField{name: name, yaml: yamldoc.List(name, values)}
}

func momentField(name string, moment time.Time) frontField {
	if moment.IsZero() {
		return textField(name, "")
	}
	return textField(name, moment.UTC().Format(time.RFC3339))
}

// frontFields returns the frontmatter's fields as they are written, in order.
func (l Lesson) frontFields() []frontField {
	var sources []string
	for _, source := range l.Sources {
		sources = append(sources, source.String())
	}
	return []frontField{
		textField("status", string(l.Status)),
		textField("origin", string(l.Origin)),
		textField("created", string(l.Created)),
		textField("updated", string(l.Updated)),
		momentField("written_at", l.WrittenAt),
		momentField("accepted_at", l.AcceptedAt),
		textField("last_seen", string(l.LastSeen)),
		textField("promoted", string(l.Promoted)),
		textField("branch", l.Branch),
		textField("key", l.Key),
		textField("replaces", l.Replaces),
		textField("revises", l.Revises),
		listField("tags", l.Tags),
		listField("paths", l.Paths),
		listField("related", l.Related),
		listField("sources", sources),
		l.triggerField(),
	}
}

// editedFront returns the frontmatter as it was read, with only the changed fields replaced.
func (p Page) editedFront(wanted []frontField) string {
	before := p.asRead.frontFields()
	front := p.front
	for i, field := range wanted {
		if field != before[i] || p.front == "" {
			front = yamldoc.Replace(front, field.name, field.yaml)
		}
	}
	return front
}

// readsAs reports whether a frontmatter gives exactly these fields.
func readsAs(front string, wanted []frontField) bool {
	parsed, err := yamldoc.Parse(front, 1)
	if err != nil {
		return false
	}
	var read Lesson
	if err := read.readFront(parsed); err != nil {
		return false
	}
	return slices.Equal(read.frontFields(), wanted)
}

// freshFront is for a layout that cannot be edited, such as one mapping in braces. The old text stays as a comment.
func (p Page) freshFront(wanted []frontField) string {
	var front strings.Builder
	front.WriteString(yamldoc.Text("title", redact.Text(p.extra.Get("title").Text)))
	for _, field := range wanted {
		front.WriteString(field.yaml)
	}
	for line := range strings.Lines(p.front) {
		front.WriteString("# " + line)
	}
	return front.String()
}

// HasForeignFront reports whether the frontmatter has a line that mull would not write, such as a comment.
func (p Page) HasForeignFront() bool {
	var own []string
	for _, field := range p.frontFields() {
		own = slices.AppendSeq(own, strings.Lines(field.yaml))
	}
	for line := range strings.Lines(p.front) {
		if !slices.Contains(own, line) {
			return true
		}
	}
	return false
}
