package lessons

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"mull/internal/text"
)

// ParseNew reads a lesson that is to be added: a page, or JSON with the same fields and a title and a text.
// Its frontmatter may also name its section.
func ParseNew(data []byte) (Page, error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return Page{}, err
	}
	if bytes.HasPrefix(bytes.TrimSpace(decoded), []byte("{")) {
		decoded, err = pageOfJSON(decoded)
		if err != nil {
			return Page{}, err
		}
	}
	p, err := ParsePage(decoded)
	if err != nil {
		return p, err
	}
	first, rest, _ := strings.Cut(strings.TrimSpace(p.Body), "\n")
	switch {
	case heading().MatchString(first):
	// It has its title already.
	case p.States("title"):
		p.SetText(p.Title, p.extra.Get("text", "body", "summary").Text+"\n"+p.Body)
	case len(first) <= titleLength:
		p.SetText(first, rest)
	}
	if p.Title == "" {
		return p, errNoText
	}
	if p.TriggerFault != "" {
		return p, fmt.Errorf("its trigger cannot be used: %s", p.TriggerFault)
	}
	p.Section = p.extra.Get("section").Text
	// Its frontmatter is written afresh, without what was only for the gate.
	p.front = ""
	p.asRead = Lesson{}
	return p, nil
}

// pageOfJSON turns an object into a page. The text goes below the frontmatter, where it may be long.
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
	title, _ := fields["title"].(string)
	if title != "" && !strings.HasPrefix(body, "# "+title+"\n") {
		body = headingOf(title) + "\n\n" + body
	}
	front, err := json.Marshal(fields)
	return fmt.Appendf(nil, "---\n%s\n---\n%s", front, body), err
}
