package lessons

import (
	"slices"

	"mull/internal/text"
	"mull/internal/text/redact"
)

// HoldsSecret reports whether the page's file seems to hold a secret.
func (p Page) HoldsSecret() bool {
	return redact.Text(p.Body) != p.Body || maskedFront(p.front) != p.front
}

// mask hides the secrets in every part of a page.
func (p *Page) mask() {
	p.Body = redact.Text(p.Body)
	p.readBody()
	p.Title = redact.Text(p.Title)
	p.front = maskedFront(p.front)
	p.Branch = redact.Text(p.Branch)
	p.Tags = maskedList(p.Tags)
	p.Paths = maskedList(p.Paths)
	p.Related = maskedList(p.Related)
	p.Sources = slices.Clone(p.Sources)
	for i, source := range p.Sources {
		p.Sources[i].Ref = redact.Text(source.Ref)
	}
}

func maskedList(list []string) []string {
	masked := slices.Clone(list)
	for i, item := range masked {
		masked[i] = redact.Text(item)
	}
	return masked
}

var keyField = text.Pattern(`(?m)^key: [\w-]+$`)

// maskedFront passes over the field "key", which only its name makes look secret.
func maskedFront(front string) string {
	at := keyField().FindStringIndex(front)
	if at == nil {
		return redact.Text(front)
	}
	start, end := at[0], at[1]
	return redact.Text(front[:start]) + front[start:end] + redact.Text(front[end:])
}
