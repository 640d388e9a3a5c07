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

// masked removes escape codes, which would act on the terminal of whoever prints the file, and hides secrets.
func masked(s string) string { return redact.Text(text.Printable(s)) }

// mask makes every part of a page fit to be saved.
func (p *Page) mask() {
	p.Body = masked(p.Body)
	p.readBody()
	p.Title = masked(p.Title)
	p.front = maskedFront(text.Printable(p.front))
	p.Branch = masked(p.Branch)
	p.Key = text.Printable(p.Key)
	p.Tags = maskedList(p.Tags)
	p.Paths = maskedList(p.Paths)
	p.Related = maskedList(p.Related)
	p.Sources = slices.Clone(p.Sources)
	for i, source := range p.Sources {
		p.Sources[i].Ref = masked(source.Ref)
	}
}

func maskedList(list []string) []string {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = masked(item)
	}
	return list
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
