package lessons

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mull/internal/files/yamldoc"
	"mull/internal/text"
	"mull/internal/text/redact"
)

// Page is a lesson with its text.
type Page struct {
	Lesson
	// Body is the Markdown below the frontmatter, with its heading.
	Body string `json:"body"`
	// front is the frontmatter as it was read, and read what that said.
	front string
	read  Lesson
	// extra are the fields of the frontmatter, for those that only a new lesson has.
	extra yamldoc.Node
}

var errNoText = errors.New("it has no text")

// ParsePage reads a lesson's file. Frontmatter is optional.
func ParsePage(data []byte) (p Page, err error) {
	if data, err = text.Decode(data); err != nil {
		return p, err
	}
	source := string(data)
	if err := checkMerged(source); err != nil {
		return p, err
	}
	var firstLine int
	if p.front, p.Body, firstLine, err = splitFront(source); err != nil {
		return p, err
	}
	if p.extra, err = yamldoc.Parse(p.front, firstLine); err != nil {
		return p, err
	}
	if err := p.readFront(p.extra); err != nil {
		return p, err
	}
	p.readBody()
	if p.read = p.Lesson; p.Title == "" {
		return p, errNoText
	}
	return p, nil
}

func checkMerged(source string) error {
	number := 0
	// Also inside a fence, since a conflict may leave one open. An example that must show a marker can indent it.
	for line := range strings.Lines(source) {
		if number++; strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return &yamldoc.Fault{Line: number, Cause: "a merge conflict is not resolved"}
		}
	}
	return nil
}

func splitFront(source string) (front, body string, firstLine int, err error) {
	lines := slices.Collect(strings.Lines(source))
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	isRule := func(line string) bool {
		return len(line) >= 3 && strings.Trim(line, "- \t\n") == "" && strings.HasPrefix(line, "---")
	}
	if start < 0 || !isRule(lines[start]) {
		return "", source, 1, nil
	}
	length := slices.IndexFunc(lines[start+1:], func(line string) bool { return isRule(line) || strings.TrimSpace(line) == "..." })
	if length < 0 {
		return "", "", 0, &yamldoc.Fault{Line: start + 1, Cause: `the frontmatter has no closing "---"`}
	}
	return strings.Join(lines[start+1:start+1+length], ""), strings.Join(lines[start+2+length:], ""), start + 2, nil
}

var dateSpellings = strings.NewReplacer("T", " ", "/", "-", ".", "-")

func (p *Page) readFront(front yamldoc.Node) error {
	if err := front.Single("status", "origin", "branch", "created", "updated", "last_seen", "promoted"); err != nil {
		return err
	}
	status := front.Get("status")
	if p.Status = Status(cmp.Or(strings.ToLower(status.Text), string(Active))); !slices.Contains(Statuses, p.Status) {
		return status.Faultf("the status %q is not one of active, temporary, resolved, superseded, abandoned", status.Text)
	}
	p.Origin, p.Branch = Origin(strings.ToLower(front.Get("origin").Text)), front.Get("branch").Text
	p.Key, p.Revises = front.Get("key").Text, front.Get("revises").Text
	p.Tags, p.Paths, p.Related = front.Get("tags").List(), front.Get("paths").List(), front.Get("related").List()
	p.Sources = readSources(front.Get("sources"))
	p.WrittenAt, _ = time.Parse(time.RFC3339, cmp.Or(front.Get("written_at").Text, front.Get("created").Text))
	for name, date := range map[string]*Date{"created": &p.Created, "updated": &p.Updated, "last_seen": &p.LastSeen, "promoted": &p.Promoted} {
		field := front.Get(name)
		if field.Text == "" {
			continue
		}
		day, _, _ := strings.Cut(dateSpellings.Replace(field.Text), " ")
		parsed, err := time.ParseInLocation("2006-1-2", day, time.Local)
		if err != nil {
			return field.Faultf("%s is %q, and not a date such as 2026-03-31", name, field.Text)
		}
		*date = DateOf(parsed)
	}
	return nil
}

// readSources also takes them as mull prints them in JSON.
func readSources(list yamldoc.Node) (sources []Source) {
	list.Items = slices.Clone(list.Items)
	for i, item := range list.Items {
		if kind, ref := item.Get("kind", "type").Text, item.Get("ref", "id").Text; kind != "" && ref != "" {
			list.Items[i] = yamldoc.Node{Text: strings.TrimSuffix(kind+" "+ref+":"+item.Get("line").Text, ":")}
		}
	}
	for _, written := range list.List() {
		sources = append(sources, ParseSource(written))
	}
	return sources
}

// frontFields are the frontmatter's fields as they are written, in order.
func (l Lesson) frontFields() [][2]string {
	var sources []string
	for _, source := range l.Sources {
		sources = append(sources, source.String())
	}
	writtenAt := ""
	if !l.WrittenAt.IsZero() {
		writtenAt = l.WrittenAt.UTC().Format(time.RFC3339)
	}
	one := func(name, value string) [2]string { return [2]string{name, yamldoc.Text(name, value)} }
	many := func(name string, values []string) [2]string { return [2]string{name, yamldoc.List(name, values)} }
	return [][2]string{
		one("status", string(l.Status)), one("origin", string(l.Origin)), one("created", string(l.Created)), one("updated", string(l.Updated)),
		one("written_at", writtenAt), one("last_seen", string(l.LastSeen)), one("promoted", string(l.Promoted)), one("branch", l.Branch), one("key", l.Key), one("revises", l.Revises),
		many("tags", l.Tags), many("paths", l.Paths), many("related", l.Related), many("sources", sources),
	}
}

// Text is the page as a file. Of a page that was read, only the fields that have changed are written anew.
func (p Page) Text() string {
	wanted, before := p.frontFields(), p.read.frontFields()
	edited, fresh := p.front, ""
	for i, field := range wanted {
		if fresh += field[1]; field != before[i] || p.front == "" {
			edited = yamldoc.Replace(edited, field[0], field[1])
		}
	}
	body := strings.TrimRight(p.Body, "\n") + "\n"
	var check Page
	if front, err := yamldoc.Parse(edited, 1); err == nil && check.readFront(front) == nil && slices.Equal(check.frontFields(), wanted) {
		return fmt.Sprintf("---\n%s---\n%s", edited, body)
	}
	// An unusual layout, such as one mapping in braces, stays as a comment.
	for line := range strings.Lines(p.front) {
		fresh += "# " + line
	}
	return fmt.Sprintf("---\n%s%s---\n%s", yamldoc.Text("title", redact.Text(p.extra.Get("title").Text)), fresh, body)
}

// SetText gives the page a heading and a text.
func (p *Page) SetText(title, markdown string) {
	p.Body = strings.TrimSpace("# "+strings.Join(strings.Fields(title), " ")+"\n\n"+strings.TrimSpace(markdown)) + "\n"
	p.readBody()
}

// Prose is the page's text without its title.
func (p Page) Prose() string {
	if first, rest, _ := strings.Cut(strings.TrimSpace(p.Body), "\n"); heading().MatchString(first) {
		return strings.TrimSpace(rest)
	}
	return strings.TrimSpace(p.Body)
}

// Stated returns a list in the frontmatter that is no part of a lesson, such as a writer's reuse checks.
func (p Page) Stated(name string) []string { return p.extra.Get(name).List() }

// States reports whether the frontmatter has a field, even an empty one.
func (p Page) States(name string) bool { return p.extra.Get(name).Line > 0 }

// ParseNew reads a lesson that is to be added: a page, or JSON with the same fields and a title and a text.
// Its frontmatter may also name its section.
func ParseNew(data []byte) (Page, error) {
	decoded, err := text.Decode(data)
	source := strings.TrimSpace(string(decoded))
	if err != nil {
		return Page{}, err
	} else if strings.HasPrefix(source, "{") {
		if decoded, err = pageOfJSON(decoded); err != nil {
			return Page{}, err
		}
	}
	p, err := ParsePage(decoded)
	if err != nil {
		return p, err
	}
	switch first, rest, _ := strings.Cut(strings.TrimSpace(p.Body), "\n"); {
	case heading().MatchString(first):
	case p.States("title"):
		p.SetText(p.Title, p.extra.Get("text", "body", "summary").Text+"\n"+p.Body)
	case len(first) <= titleLength:
		p.SetText(first, rest)
	}
	if p.Title == "" {
		return p, errNoText
	}
	// Its frontmatter is written afresh, without what was only for the gate.
	p.Section, p.front, p.read = p.extra.Get("section").Text, "", Lesson{}
	return p, nil
}

// pageOfJSON puts the text below the frontmatter, where it may be long.
func pageOfJSON(data []byte) ([]byte, error) {
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %w", err)
	}
	body := ""
	for _, name := range []string{"summary", "body", "text"} {
		if given, _ := fields[name].(string); given != "" {
			body = given
		}
		delete(fields, name)
	}
	if title, _ := fields["title"].(string); title != "" && !strings.HasPrefix(body, "# "+title+"\n") {
		body = "# " + strings.Join(strings.Fields(title), " ") + "\n\n" + body
	}
	front, err := json.Marshal(fields)
	return fmt.Appendf(nil, "---\n%s\n---\n%s", front, body), err
}
