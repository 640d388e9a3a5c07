package lessons

import (
	"errors"
	"strings"

	"mull/internal/files/yamldoc"
	"mull/internal/text"
)

// Page is a lesson with its text.
type Page struct {
	Lesson
	// Body is the Markdown below the frontmatter, with its heading.
	Body string `json:"body"`
	// front is the frontmatter as it was read, and asRead is what it said.
	front  string
	asRead Lesson
	// extra is the parsed frontmatter, kept for the fields that Lesson lacks, such as a new lesson's section.
	extra yamldoc.Node
}

var errNoText = errors.New("it has no text")

// ParsePage reads a lesson's file. Frontmatter is optional.
func ParsePage(data []byte) (Page, error) {
	source, err := decodeMerged(data)
	if err != nil {
		return Page{}, err
	}
	front, body, firstLine, err := splitFront(source)
	if err != nil {
		return Page{}, err
	}
	p := Page{Body: body, front: front}
	p.extra, err = yamldoc.Parse(front, firstLine)
	if err != nil {
		return p, err
	}
	if err := p.readFront(p.extra); err != nil {
		return p, err
	}
	p.readBody()
	p.asRead = p.Lesson
	if p.Title == "" {
		return p, errNoText
	}
	return p, nil
}

// decodeMerged returns a file's text, unless it holds a merge conflict.
func decodeMerged(data []byte) (string, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return "", err
	}
	source := string(decoded)
	number := 0
	// A marker counts even inside a fence, since a conflict may leave one open. An example can indent its markers.
	for line := range strings.Lines(source) {
		number++
		if strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return "", &yamldoc.Fault{Line: number, Cause: "a merge conflict is not resolved"}
		}
	}
	return source, nil
}

// Text is the page as a file. Of a page that was read, only the fields that have changed are written anew.
func (p Page) Text() string {
	wanted := p.frontFields()
	front := p.editedFront(wanted)
	if !readsAs(front, wanted) {
		front = p.freshFront(wanted)
	}
	return "---\n" + front + "---\n" + strings.TrimRight(p.Body, "\n") + "\n"
}

// SetText gives the page a heading and a text.
func (p *Page) SetText(title, markdown string) {
	p.Body = strings.TrimSpace(headingOf(title)+"\n\n"+strings.TrimSpace(markdown)) + "\n"
	p.readBody()
}

func headingOf(title string) string { return "# " + strings.Join(strings.Fields(title), " ") }

// Prose is the page's text without its title.
func (p Page) Prose() string {
	body := strings.TrimSpace(p.Body)
	first, rest, _ := strings.Cut(body, "\n")
	if heading().MatchString(first) {
		return strings.TrimSpace(rest)
	}
	return body
}

// Stated returns a list in the frontmatter that is no part of a lesson, such as a writer's reuse checks.
func (p Page) Stated(name string) []string { return p.extra.Get(name).List() }

// StatedText is Stated for a field that holds one text.
func (p Page) StatedText(name string) string { return p.extra.Get(name).Text }

// States reports whether the frontmatter has a field, even an empty one.
func (p Page) States(name string) bool { return p.extra.Get(name).Line > 0 }
